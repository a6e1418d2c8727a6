"""One module for each provider: how it writes a history, and what makes it refuse one."""

from .recognise import FORMATS, view

__all__ = ["FORMATS", "view"]
