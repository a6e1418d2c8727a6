"""Shorten an agent's history to a token budget by whole turns, so no tool call loses its result."""

from . import lesson
from ._errors import CannotFit, UnreadableHistory

__all__ = ["CannotFit", "UnreadableHistory", "lesson"]
