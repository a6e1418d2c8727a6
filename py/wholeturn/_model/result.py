"""What `fit` and `repair` return."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from .edits import Edit
from .findings import Finding

Counted = Literal["given", "estimated", "measured"]
_H = TypeVar("_H")


@dataclass(kw_only=True)
class Result(Generic[_H]):
    """A new history, and how it was made from the old one."""

    history: _H  # In the shape of the input. Untouched messages are the caller's own objects.
    kept: list[int]
    dropped: list[int]
    tokens: int
    counted: Counted
    edits: list[Edit]
    unmended: list[Finding]  # The errors that `repair` could not clear. `fit` does not look for any.
