"""A history as text that `load` reads back."""

from ._data import to_json
from ._formats import lesson
from ._history import History


def write(history: History) -> str:
    if history.format.name == "lesson":
        return lesson.write(history)
    # A lone surrogate is legal in JSON only as an escape.
    return to_json(history.source, indent=2).encode(errors="backslashreplace").decode() + "\n"
