"""One folder for each provider: how it writes a history, and what makes it refuse one."""

from .recognise import message_list, view
from .registry import SIGNS, FormatName, every_format, every_rule, format_named

__all__ = ["SIGNS", "FormatName", "every_format", "every_rule", "format_named", "message_list", "view"]
