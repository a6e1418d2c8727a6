"""What a printed SDK object, such as `TextBlock(text='Hi', type='text')`, stands for."""

import re
from keyword import iskeyword
from typing import Any

# A class name and its bracket. A generic class prints its parameter too: `ParsedTextBlock[Recipe](`.
CALL = r"[A-Za-z_][\w.]*+(?:\[[\w.~, \[\]]{0,200}\])?\("

# Only the class gives these their role, or their print leaves data out.
_UNSUPPORTED = {
    "LangChain": r"(?:AI|Human|System|Tool|Function)Message(?:Chunk)?\((?!\s*role=)",
    "Gemini": r"(?:User|Model)?Content\(\s*(?:parts|role)=|Part\(",
    "Pydantic AI": r"Model(?:Request|Response)\(\s*parts=",
}
_ANY_UNSUPPORTED = rf"(?:\w+\.)*+(?:{'|'.join(f'({pattern})' for pattern in _UNSUPPORTED.values())})"

# The SDKs' `parse` helpers add these fields for the caller, and they are no part of a request.
_NEVER_SENT = ("parsed", "parsed_arguments", "parsed_output")


def unsupported_product(text: str, offset: int) -> str | None:
    """Return whose class is called at `offset`, if its print cannot be read."""
    match = re.compile(_ANY_UNSUPPORTED).match(text, offset)
    return list(_UNSUPPORTED)[match.lastindex - 1] if match and match.lastindex else None


def as_sent(fields: dict[str, Any]) -> dict[str, Any]:
    """Return what the SDK sends for an object: an unset field prints as None, and `async` as `async_`."""
    return {
        name[:-1] if name.endswith("_") and iskeyword(name[:-1]) else name: value
        for name, value in fields.items()
        if value is not None and name not in _NEVER_SENT
    }
