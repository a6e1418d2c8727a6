"""Turn the text that people have at hand into a history, or say where and why it cannot be done."""

from .reading import Reading, load, locate, read, read_number
from .refusal import Refusal, read_refusal

__all__ = ["Reading", "Refusal", "load", "locate", "read", "read_number", "read_refusal"]
