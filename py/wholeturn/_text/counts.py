"""Counts as people type them: 10000, 10,000, 10_000, 10k, 1.5M, also in Persian digits."""

import re

from wholeturn._model.limits import MAX_COUNT

from .errors import TextError, excerpt, say

# A byte-order mark, zero-width characters and direction marks: they travel with copied text, unseen.
INVISIBLE = (
    "\ufeff\u00ad\u061c\u200b\u200c\u200d\u200e\u200f\u2060"
    "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)

_POWERS = {"": 0, "k": 3, "هزار": 3, "m": 6, "میلیون": 6}
UNIT = rf"(?:{'|'.join(filter(None, _POWERS))})"
TOKENS = r"(?:tokens?|توکن)"

_SPELLING = str.maketrans(
    "۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩" + "٫" + "،٬" + "'’ \u00a0\u2009\u202f" + "−–",
    "01234567890123456789" + "." + ",," + "______" + "--",
    INVISIBLE,
)
# The whole part is bare, or in groups: 1,200,000, the Indian 12,00,000, or 1.200.000. A comma starts decimals
# only before a unit, as in 1,5k.
_COUNT = rf"""(?x)
    (?P<sign>[-+]?)
    (?P<whole> \d+ | [1-9]\d{{0,2}} (?P<mark>[,_]) (?:\d\d,)* \d{{3}} (?:(?P=mark)\d{{3}})*
                   | [1-9]\d{{0,2}} (?:\.\d{{3}}){{2,}} )
    (?: (?: \. | ,(?=\d\d?_?{UNIT}) ) (?P<decimals>\d+) )?
    (?: e\+?(?P<exponent>\d\d?) | _?(?P<unit>{UNIT}) )?
    (?: _*{TOKENS} )?
"""
_LONGEST = 60


def parse_count(typed: str, offset: int) -> int:
    """Return the count that `typed` spells, or raise a TextError at `offset`."""
    if typed.isdecimal() and len(typed) < 10:
        return int(typed)

    def refuse(name: str, **values: str | int) -> TextError:
        return TextError(say(name, found=excerpt(typed), **values), offset)

    spelled = typed.strip().translate(_SPELLING).strip("_").lower()
    if not spelled:
        raise TextError(say("no-count"), offset)
    match = re.fullmatch(_COUNT, spelled[:_LONGEST])
    if match is None:
        raise refuse("not-a-count")
    sign, whole, _mark, decimals, exponent, unit = match.groups("")
    if sign == "-":
        raise refuse("negative")
    if len(decimals) == 3 and len(whole) <= 3 and int(whole) and not exponent:
        # Half the world writes 1.200 for twelve hundred.
        raise refuse("ambiguous-count", plain=whole + decimals + unit)

    digits = int(re.sub("[,_.]", "", whole) + decimals)
    count, rest = divmod(digits * 10 ** int(exponent or _POWERS[unit]), 10 ** len(decimals))
    if count > MAX_COUNT:
        raise refuse("count-too-large", limit=MAX_COUNT)
    if len(spelled) > _LONGEST:
        raise refuse("not-a-count")
    if rest:
        raise refuse("fraction")
    return int(count)


def parse_decimal(text: str) -> float | None:
    """A factor or a price such as 0.25, or None. A comma is refused, since it may mark thousands."""
    spelled = text.strip().translate(_SPELLING)
    return float(spelled) if re.fullmatch(r"\d{1,12}(\.\d*)?|\.\d+", spelled) else None
