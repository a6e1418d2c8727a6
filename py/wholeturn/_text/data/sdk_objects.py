"""What a printed SDK object, such as `TextBlock(text='Hi', type='text')`, stands for."""

import re
from keyword import iskeyword
from typing import Any

from wholeturn._formats import SIGNS
from wholeturn._model.hints import Printed

# A value of the standard library: `Decimal('0.5')`, `datetime.datetime(2026, 1, 2, tzinfo=TzInfo(0))`.
_FLAT = r"[^()\r\n]{0,200}+"
VALUE = rf"""
    (?:Decimal|UUID) \( '[\w.+-]{{1,80}}' \)
  | datetime\.(?:datetime|date|time|timedelta) \( (?=\d|\w+=-?\d)
    {_FLAT} (?: \( {_FLAT} (?: \( {_FLAT} \) {_FLAT} )? \) {_FLAT} )? \)
"""
_UTC_TIME = r"datetime\.datetime\(([\d, ]+), tzinfo=(?:datetime\.timezone\.utc|TzInfo\((?:0|UTC)\))\)"

_CLASSES = {name: printed for signs in SIGNS.values() for name, printed in signs.printed.items()}

# Their print leaves data out.
_UNSUPPORTED = {"Gemini": r"(?:User|Model)?Content\(\s*(?:parts|role)=|Part\("}
_ANY_UNSUPPORTED = rf"(?>\w+\.)*+(?:{'|'.join(f'({pattern})' for pattern in _UNSUPPORTED.values())})"

# The SDKs' `parse` helpers add these fields for the caller, and they are no part of a request.
_NEVER_SENT = ("parsed", "parsed_arguments", "parsed_output")


def unsupported_product(text: str, offset: int) -> str | None:
    """Return whose class is called at `offset`, if its print cannot be read."""
    match = re.compile(_ANY_UNSUPPORTED).match(text, offset)
    return list(_UNSUPPORTED)[match.lastindex - 1] if match and match.lastindex else None


def known_class(opening: str) -> Printed | None:
    """Return what a format says of the class in an opening such as `messages.HumanMessage(`."""
    return _CLASSES.get(opening[:-1].partition("[")[0].rpartition(".")[2])


def as_written(value: str) -> str:
    """Return a `VALUE` as JSON would hold it. One with no usual form there stays as it was printed."""
    if time := re.fullmatch(_UTC_TIME, value):
        numbers = [*map(int, re.findall(r"\d+", time[1])), *[0] * 7]
        return "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:06}Z".format(*numbers)
    if day := re.fullmatch(r"datetime\.date\((\d+), (\d+), (\d+)\)", value):
        return "{:0>4}-{:0>2}-{:0>2}".format(*day.groups())
    text = re.fullmatch(r"\w+\('([^']*)'\)", value)
    return text[1] if text else value


def as_sent(fields: dict[str, Any], known: Printed | None) -> dict[str, Any]:
    """Return what the SDK sends for an object: an unset field prints as None, and `async` as `async_`."""
    # Other libraries have classes of the same names, which print their own role or type.
    if known and "role" not in fields:
        return {**known.implied, **fields}
    return {
        name[:-1] if name.endswith("_") and iskeyword(name[:-1]) else name: value
        for name, value in fields.items()
        if value is not None and name not in _NEVER_SENT
    }
