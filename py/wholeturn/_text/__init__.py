"""Turn the text that people have at hand into a history, or say where and why it cannot be done."""

from .document import Document, load, locate, read, read_number
from .refusal import Refusal, read_refusal

__all__ = ["Document", "Refusal", "load", "locate", "read", "read_number", "read_refusal"]
