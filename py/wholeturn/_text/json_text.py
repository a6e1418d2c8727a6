"""The fast way through data: well-formed JSON and JSON Lines, read by the standard library."""

import json
import re
from itertools import accumulate
from math import isfinite
from typing import Any, NamedTuple

from wholeturn._model.limits import MAX_DEPTH

from .faults import Fault, say
from .sdk_objects import as_sent

# The first key of an object that was respelled from a call.
SDK_OBJECT = "(wholeturn: SDK object)"

_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_ALL_ELSE = bytes(set(range(256)) - set(b'[{]}"'))


class Parsed(NamedTuple):
    """The values that a text holds one after another, and where each starts."""

    values: list[Any]
    starts: list[int]
    is_python: bool
    all_finite: bool


def parse_json(text: str, start: int, *, respelled: bool = False) -> tuple[Parsed, int]:
    """Read values for as long as they are flawless JSON, and return them with the offset reached.

    What is left is for the slower reader, which knows more forms and can name a fault.
    """
    values: list[Any] = []
    starts: list[int] = []
    all_finite = True

    def number(spelled: str) -> float:
        nonlocal all_finite
        all_finite &= isfinite(value := float(spelled))
        return value

    decode = json.JSONDecoder(
        object_pairs_hook=_respelled_object if respelled else _object,
        parse_float=number,
        parse_constant=number,
    ).raw_decode
    is_python = "'" in text[start : start + 200].partition('"')[0]
    if not is_python and not _too_deep(text[start:]):
        gap = re.compile(r"\s*+,?\s*+").match
        while text.startswith(("{", "["), start):
            try:
                value, end = decode(text, start)
            except ValueError as error:
                if _is_cut_off(error) and not respelled:
                    raise Fault(say("cut-off"), len(text.rstrip())) from None
                break
            values.append(value)
            starts.append(start)
            start = match.end() if (match := gap(text, end)) else end
    return Parsed(values, starts, False, all_finite), start


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("duplicate key")
    return members


def _respelled_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return as_sent(_object(pairs[1:])) if pairs and pairs[0][0] == SDK_OBJECT else _object(pairs)


def _is_cut_off(error: ValueError) -> bool:
    """Say whether all was well until the text ran out, which spares a long file a second reading."""
    if not isinstance(error, json.JSONDecodeError):
        return False
    return error.msg.startswith("Unterminated string") or error.pos >= len(error.doc.rstrip())


def _too_deep(text: str) -> bool:
    """Measure the nesting beforehand: `json` recurses in C, and in a browser that can end the worker."""
    unescaped = text.encode("utf-8", "replace").replace(b"\\\\", b"..").replace(b'\\"', b"..")
    marks = unescaped.translate(_STEPS, _ALL_ELSE).replace(b'""', b"")
    outside_strings = b"".join(marks.split(b'"')[::2])
    return MAX_DEPTH + 1 in accumulate(memoryview(outside_strings).cast("b"))
