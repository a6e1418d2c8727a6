"""One folder for each provider: how it writes a history, and what makes it refuse one."""

from .recognise import view
from .registry import FORMATS

__all__ = ["FORMATS", "view"]
