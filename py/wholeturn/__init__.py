"""Shorten an agent's history to a token budget by whole turns, so no tool call loses its result."""

from . import lesson
from ._check import check
from ._counting.meter import count
from ._edits import Edit
from ._errors import CannotFit, UnreadableHistory
from ._findings import Finding
from ._fit import afit, fit
from ._reading import load
from ._repair import repair
from ._result import Result
from ._strategies.digest import digest

__all__ = [
    "CannotFit",
    "Edit",
    "Finding",
    "Result",
    "UnreadableHistory",
    "afit",
    "check",
    "count",
    "digest",
    "fit",
    "lesson",
    "load",
    "repair",
]
