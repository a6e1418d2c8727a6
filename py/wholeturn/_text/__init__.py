"""Turn the text that people have at hand into a history, or say where and why it cannot be done."""

from .reading import Reading, load, locate, read, read_number
from .refusal import Refusal, named_ids, read_error

__all__ = ["Reading", "Refusal", "load", "locate", "named_ids", "read", "read_error", "read_number"]
