"""A history as text that `load` reads back."""

import re

from wholeturn._model.data import to_json
from wholeturn._model.history import History

# A terminal obeys these control characters and direction overrides, and a lone surrogate has no UTF-8 form.
_TO_ESCAPE = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def write(history: History) -> str:
    if (lines := history.format.as_lines(history)) is not None:
        return lines
    return (
        re.sub(_TO_ESCAPE, lambda found: f"\\u{ord(found[0]):04x}", to_json(history.source, indent=2)) + "\n"
    )
