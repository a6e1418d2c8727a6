"""The tokens in a text, without a vocabulary.

Each byte of UTF-8 has one of 16 classes, and costs a fraction of a token that depends on its class and on
the class before it. That is enough to tell prose from code, numbers, ids and the major scripts.
"""

from collections.abc import Callable, Sequence
from functools import cache
from zlib import adler32

# The classes by their letters, in the order of their numbers. Later ones take bytes from earlier ones.
_CLASSES: dict[str, Sequence[int]] = {
    "n": b"\r\n",  # It has number 0, so a text starts as a line does.
    ".": [*range(10), 11, 12, *range(14, 128)],
    '"': b'",:',  # The punctuation that JSON's tokens string together.
    " ": b" \t",
    "0": b"0123456789",
    "A": range(65, 91),
    "b": range(97, 123),
    "a": b"aeiouy",
    "k": b"jkqxz",  # Rare in English, so a sign of an id or of another language.
    "+": range(0x80, 0xC0),  # The rest of a character. The classes below are first bytes.
    "é": range(0xC0, 0xCD),
    "я": range(0xCD, 0xD7),
    "ف": range(0xD7, 0xE0),
    "क": (0xE0, 0xE1),
    "中": range(0xE3, 0xEF),
    "→": (0xE2, *range(0xEF, 0x100)),
}
_ANY, _SMALL, _MARKS = "".join(_CLASSES), "abk", '."'

# What is counted: a byte of one of the second classes that follows a byte of one of the first.
TERMS = {
    "word": ("n ", "Aabk"),
    "word after a mark": (_MARKS, "Aabk"),
    "word after a digit": ("0", "Aabk"),
    "small letter": (_ANY, _SMALL),
    "rare letter": (_ANY, "k"),
    "two consonants": ("bk", "bk"),
    "capital": (_ANY, "A"),
    "capital inside a word": (_SMALL, "A"),
    "consonant after a capital": ("A", "bk"),
    "capital after a digit": ("0", "A"),
    "number": (_ANY.replace("0", ""), "0"),
    "number after a space": (" ", "0"),
    "further digit": ("0", "0"),
    "mark": ("nAabk0+", _MARKS),
    "mark after a space": (" ", _MARKS),
    "further mark": (_MARKS, "."),
    "further mark of JSON": (_MARKS, '"'),
    "line break": (_ANY[1:], "n"),
    "further white space": ("n ", "n "),
    "space after another script": ("+", " "),
    "accented letter": (_ANY, "é"),
    "Greek or Cyrillic": (_ANY, "я"),
    "Arabic or Hebrew": (_ANY, "ف"),
    "Indic or Thai": (_ANY, "क"),
    "Chinese, Japanese or Korean": (_ANY, "中"),
    "symbol or emoji": (_ANY, "→"),
}

_NUMBERS = {byte: number for number, members in enumerate(_CLASSES.values()) for byte in members}
_CLASS_OF = bytes(_NUMBERS[byte] for byte in range(256))
# Pairs cannot tell a word from a long run of letters in one case, which costs a token for every four.
_CASES = bytes(97 if 97 <= byte <= 122 else 65 if 65 <= byte <= 90 else 0 for byte in range(256))
_RUN = 32
_SMALL_RUN, _CAPITAL_RUN = b"a" * _RUN, b"A" * _RUN
_UNIT = 80  # Costs are held in one byte each, in 80ths of a token.
_STRIDE = 256  # The most bytes whose sum is sure to stay below the modulus of Adler-32.


def pairs(data: bytes) -> bytes:
    """For each byte of a text, the class before it in the high four bits and its own in the low four."""
    classes = int.from_bytes(data.translate(_CLASS_OF))
    return (classes | classes >> 4).to_bytes(len(data))


def pairs_in(term: str) -> list[int]:
    before, own = TERMS[term]
    return [_ANY.index(first) << 4 | _ANY.index(second) for first in before for second in own]


@cache
def counter(weights: tuple[float, ...]) -> Callable[[str], float]:
    """Return the function that counts with these weights, one for each of `TERMS`."""
    costs = [0.0] * 256
    for term, weight in zip(TERMS, weights, strict=True):
        for pair in pairs_in(term):
            costs[pair] += weight
    table = bytes(min(round(cost * _UNIT), 255) for cost in costs)

    def count(text: str) -> float:
        data = text.encode("utf-8", "surrogatepass")
        each = pairs(data).translate(table)
        # The low half of Adler-32 is the sum of the bytes, which `sum` takes several times as long to find.
        total = adler32(each[:_STRIDE], 0) & 0xFFFF
        if len(data) < _RUN:
            return total / _UNIT
        for start in range(_STRIDE, len(each), _STRIDE):
            total += adler32(each[start : start + _STRIDE], 0) & 0xFFFF
        cases = data.translate(_CASES)
        return total / _UNIT + (cases.count(_SMALL_RUN) + cases.count(_CAPITAL_RUN)) * _RUN / 4

    return count
