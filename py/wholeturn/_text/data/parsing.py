"""From text to values: by `json` while the text is flawless, and by the tolerant reader from there on."""

import json
import re
from itertools import accumulate
from math import isfinite
from typing import Any

from wholeturn._model.data import Path
from wholeturn._model.limits import MAX_BRACKETS, MAX_DEPTH, MAX_MESSAGES
from wholeturn._text.errors import TextError, say

_DEPTH_CHANGES = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # As signed bytes, +1 and -1.
_ALL_ELSE = bytes(set(range(256)) - set(b'[{]}"'))
LINE = re.compile(r"[^\s\ufeff][^\r\n]*+")
_GAP = re.compile(r"\s*+,?\s*+")


class Parsed:
    """The values that stand one after another in `text`, from `start` on.

    With `by_line`, each line is a value of its own, and a line that is not JSON gives None.
    """

    def __init__(self, text: str, start: int, *, by_line: bool = False) -> None:
        _refuse_the_enormous(text, start)
        self.text = text
        self._by_offset: dict[int, Any] = {}
        self.all_finite = True
        number = self._float
        self._decoder = json.JSONDecoder(object_pairs_hook=_object, parse_float=number, parse_constant=number)
        if by_line:
            self._by_offset = {line.start(): self._line(line[0]) for line in LINE.finditer(text, start)}
        elif (reached := self._read_json(start)) < len(text):
            self._read_tolerantly(reached)
        self._starts, self.values = list(self._by_offset), list(self._by_offset.values())

    def at(self, path: Path) -> Any:
        """Return what `path` leads to. Its first step chooses one of the values."""
        value: Any = self.values
        for step in path:
            value = value[step]
        return value

    def offset_of(self, path: Path) -> int:
        """Return where `path` leads in the text."""
        if len(path) == 1:
            return self._starts[int(path[0])]
        from .tolerant import TolerantReader

        start = self._starts[int(path[0]) if path else 0]
        return TolerantReader(self.text, start).offset_of(path[1:])

    def _read_json(self, start: int) -> int:
        """Read values for as long as they are flawless JSON, and return the offset reached."""
        text = self.text
        is_python = "'" in text[start : start + 200].partition('"')[0]
        if is_python or is_too_deep(text[start:]):
            return start
        while text.startswith(("{", "["), start):
            try:
                value, end = self._decoder.raw_decode(text, start)
            except ValueError as error:
                # If all was well until the text ran out, a long file is spared a second reading.
                is_open_string = str(error).startswith("Unterminated string")
                if is_open_string or getattr(error, "pos", 0) >= len(text.rstrip()):
                    raise TextError(say("cut-off"), len(text.rstrip())) from None
                break
            self._by_offset[start] = value
            start = gap.end() if (gap := _GAP.match(text, end)) else end
        return start

    def _line(self, line: str) -> Any:
        try:
            return None if is_too_deep(line) else self._decoder.decode(line.rstrip())
        except ValueError:
            return None

    def _read_tolerantly(self, start: int) -> None:
        from .tolerant import TolerantReader  # It compiles long patterns, which JSON should not wait for.

        reader = TolerantReader(self.text, start)
        self._by_offset.update(reader.values())
        self.all_finite &= reader.all_finite

    def _float(self, spelled: str) -> float:
        self.all_finite &= isfinite(value := float(spelled))
        return value


def _refuse_the_enormous(text: str, start: int) -> None:
    """Refuse what is far past a limit without taking the time to parse it."""
    if len(text) < MAX_BRACKETS:
        return
    if text.count('"role":') + text.count("'role':") > 2 * MAX_MESSAGES:  # A log may hold a copy of each.
        raise TextError(say("too-many", limit=MAX_MESSAGES), start)
    if text.count("{") + text.count("[") > MAX_BRACKETS:
        raise TextError(say("too-many-brackets", limit=MAX_BRACKETS), start)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("duplicate key")
    return members


def is_too_deep(text: str) -> bool:
    """Measure the nesting beforehand: `json` recurses in C, and in a browser that can end the worker."""
    unescaped = text.encode("utf-8", "replace").replace(b"\\\\", b"..").replace(b'\\"', b"..")
    brackets_and_quotes = unescaped.translate(_DEPTH_CHANGES, _ALL_ELSE).replace(b'""', b"")
    outside_strings = b"".join(brackets_and_quotes.split(b'"')[::2])
    depths = accumulate(memoryview(outside_strings).cast("b"))
    return MAX_DEPTH + 1 in depths
