"""Edits, and the one function that applies them.

Inside the package, a path that starts with a number is relative to the message list, and one that starts
with a key is relative to the request body. `History.rooted` makes both relative to the caller's input.
"""

from collections.abc import Iterable
from copy import copy as shallow_copy
from typing import Any, Literal, NamedTuple

from .data import Json, Path, as_dict, is_dataclass

MARK = "[wholeturn]"  # Opens every text that the package writes into a history.
MISSING_RESULT = f"{MARK} No result was recorded for this call."
NO_REPLY = f"{MARK} No reply was recorded."
NO_REASON = f"{MARK} The tool failed and gave no reason."
CONTINUE = f"{MARK} Continue."
LEAD_IN = f"{MARK} A note follows."  # The reply ahead of a note, where roles must alternate.


class Edit(NamedTuple):
    """One change at a path in the original. An insert goes in front of the item at its path."""

    action: Literal["drop", "replace", "insert"]
    path: Path
    reason: str
    value: Any = None


def drop(path: Path, reason: str = "") -> Edit:
    return Edit("drop", path, reason)


def replace(path: Path, value: Any, reason: str = "") -> Edit:
    return Edit("replace", path, reason, value)


def insert(path: Path, value: Any, reason: str = "") -> Edit:
    return Edit("insert", path, reason, value)


def apply(data: Any, edits: Iterable[Edit], depth: int = 0) -> Any:
    """Return a copy of `data` with the edits made. Whatever no edit touches is shared, not copied.

    Where edits overlap, the outer one wins, and a drop wins over a replacement.
    """
    dropped: set[Any] = set()
    replaced: dict[Any, Any] = {}
    inserted: dict[Any, list[Any]] = {}
    deeper: dict[Any, list[Edit]] = {}
    for edit in edits:
        path = edit.path
        key = path[depth]
        if len(path) > depth + 1:
            deeper.setdefault(key, []).append(edit)
        elif edit.action == "drop":
            dropped.add(key)
        elif edit.action == "replace":
            replaced[key] = edit.value
        else:
            inserted.setdefault(key, []).append(edit.value)

    copy: Any = list(data) if isinstance(data, (list, tuple)) else dict(as_dict(data))
    for key, inner in deeper.items():
        copy[key] = apply(copy[key], inner, depth + 1)
    for key, value in replaced.items():
        copy[key] = value
    if isinstance(copy, dict):
        fields = {key: value for key, value in copy.items() if key not in dropped}
        return _like(data, fields) if is_dataclass(data) and fields.keys() == as_dict(data).keys() else fields
    items = _spliced(copy, dropped, inserted)
    return tuple(items) if isinstance(data, tuple) else items


def _spliced(items: list[Any], dropped: set[int], inserted: dict[int, list[Any]]) -> list[Any]:
    if not inserted:
        return [item for position, item in enumerate(items) if position not in dropped]
    spliced = []
    for position, item in enumerate(items):
        if position in inserted:
            spliced += inserted[position]
        if position not in dropped:
            spliced.append(item)
    return spliced + inserted.get(len(items), [])


def _like(original: Any, fields: Json) -> Any:
    """`dataclasses.replace` would run the class's own checks again, and lose what is not a field."""
    twin = shallow_copy(original)
    for name, value in fields.items():
        object.__setattr__(twin, name, value)
    return twin
