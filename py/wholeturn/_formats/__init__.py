"""One folder for each provider: how it writes a history, and what makes it refuse one."""

from .recognise import message_list, view
from .registry import FORMATS, FormatName

__all__ = ["FORMATS", "FormatName", "message_list", "view"]
