"""What `fit` and `repair` return."""

from dataclasses import dataclass
from typing import Any, Literal

from .edits import Edit
from .findings import Finding

Counted = Literal["given", "estimated", "measured"]


@dataclass(kw_only=True)
class Result:
    """A new history, and how it was made from the old one."""

    history: Any  # In the shape of the input. Untouched messages are the caller's own objects.
    kept: list[int]
    dropped: list[int]
    tokens: int
    counted: Counted
    edits: list[Edit]
    unmended: list[Finding]  # The errors that `repair` could not clear. `fit` does not look for any.
