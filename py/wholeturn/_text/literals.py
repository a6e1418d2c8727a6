"""Read data as Python prints it and JSON as people edit it, or say what is wrong and where.

No name is ever looked up, so nothing can run. The standard library's `ast` is not used: it knows no
JavaScript comments, recurses in C on deep input, and cannot say what was meant.
"""

import re
from collections.abc import Iterator
from math import isfinite
from typing import Any

from wholeturn._model.limits import MAX_DEPTH, MAX_MESSAGES

from . import strings
from .counts import INVISIBLE
from .faults import Fault, Path, excerpt, say
from .json_text import Parsed
from .sdk_objects import CALL, as_sent, unsupported_product

_SPACE = rf"\s*+(?:(?:[{INVISIBLE}]|\#[^\r\n]*+|//[^\r\n]*+|/\*(?s:.*?)\*/)\s*+)*+"
_TOKEN = re.compile(
    rf"""{_SPACE}
    (?: (?P<mark> [\]}}),:=] )
      | (?P<string> {strings.PATTERN} )
      | (?P<opening> [\[{{(] | {CALL} )
      | (?P<word> [-+]?+\.?\w (?:[\w.]|(?<=\d[eE])[-+])*+ )
      | (?P<enum> <[\w.]++:\ '\w*+'> )
      | (?P<end> \Z )
      | (?P<other> . ) )
    """,
    re.VERBOSE,
)
# What may follow the data: a statement's end, the backticks of inline code, the next prompt.
_TAIL = re.compile(rf"(?:{_SPACE}(?:[;`]|>>>))*+{_SPACE}")

_WORDS = {"None": None, "True": True, "False": False, "null": None, "true": True, "false": False}
_CLOSING = {"[": "]", "{": "}", "(": ")"}
_LONGEST_INTEGER = 400


def parse_literals(text: str, start: int) -> Parsed:
    """Read the values from `start` to the end of the text."""
    parser = _Parser(text, start)
    values: list[Any] = []
    starts: list[int] = []
    while not _TAIL.fullmatch(text, parser.offset):
        if parser.kind != "opening":
            raise parser.refuse("unexpected")
        starts.append(parser.offset)
        values.append(parser.value(0))
        parser.require_few(values)
        if parser.token == ",":
            parser.advance()
    return Parsed(values, starts, parser.is_python, parser.all_finite)


def offset_in_value(text: str, start: int, path: Path) -> int:
    """Return where `path` leads inside the value at `start`, which has been read before."""
    parser = _Parser(text, start)
    for step in path:
        if parser.kind != "opening":
            break
        for place in parser.places():
            if place == step:
                break
            parser.value(0)
    return parser.offset


class _Parser:
    """A recursive descent. `token` is the next to be read, `kind` its group in _TOKEN."""

    def __init__(self, text: str, start: int) -> None:
        self._text = text
        self._matches = _TOKEN.finditer(text, start)
        self._open = 0
        self.is_python = False
        self.all_finite = True
        self.token = ""
        self.advance()

    def advance(self) -> str:
        passed, match = self.token, next(self._matches)
        self.kind = kind = match.lastgroup or ""
        self.token, self.offset = match[kind], match.start(kind)
        return passed

    def value(self, depth: int) -> Any:
        if self.kind == "string":
            return self._string()
        if self.kind == "opening":
            return self._container(depth + 1)
        if self.kind == "word":
            return self._word()
        if self.kind == "enum":
            return self.advance().split("'")[1]
        raise self.refuse("unexpected")

    def places(self) -> Iterator[str | int]:
        """Step through a bracket. Each key or index is yielded when its value is the next to be read."""
        start, opening = self.offset, self.advance()
        closing = _CLOSING[opening[-1]]
        self._open += 1
        index = 0
        while self.token != closing:
            yield index if opening in "[(" else self._key(":" if opening == "{" else "=", start)
            index += 1
            if self.token == ",":
                self.advance()
            elif self.token in ("]", "}", ")") and self.token != closing:
                raise Fault(say("bracket", expected=closing, found=self.token), self.offset)
            elif self.token != closing:
                raise self.refuse("unexpected" if self.kind in ("mark", "other") else "comma")
        self._open -= 1
        self.advance()

    def require_few(self, items: list[Any]) -> None:
        if len(items) > MAX_MESSAGES:
            raise Fault(say("too-many", limit=MAX_MESSAGES), self.offset)

    def refuse(self, name: str, offset: int | None = None) -> Fault:
        """Return the fault at `offset`: `name`, unless the text there shows a likelier cause."""
        offset = self.offset if offset is None else offset
        rest = self._text[offset:].rstrip()
        is_last_line = "\n" not in rest and "\r" not in rest
        is_open_string = self.kind == "other" and self.token in "'\"" and offset == self.offset
        if rest.startswith(("...", "…", "<")):
            name = "shortened"
        elif rest.startswith(tuple("“”‘’„")):
            name = "curly-quote"
        elif self._open and is_last_line and (is_open_string or not re.search(r"[\]})]", rest)):
            return Fault(say("cut-off"), len(self._text.rstrip()))
        elif is_open_string and self._open:
            name = "open-string"
        return Fault(say(name, found=excerpt(re.split(r"[\r\n]", rest[:50])[0])), offset)

    def _container(self, depth: int) -> Any:
        opening = self.token
        if depth > MAX_DEPTH:
            raise Fault(say("too-deep", limit=MAX_DEPTH), self.offset)
        self.is_python |= opening[-1] == "("
        if opening in "[(":
            items = []
            for _index in self.places():
                items.append(self.value(depth))
                if depth <= 2:  # Deeper lists are not lists of messages.
                    self.require_few(items)
            # Round brackets around one string only let it run over lines.
            return items[0] if opening == "(" and len(items) == 1 and isinstance(items[0], str) else items

        if opening != "{" and (product := unsupported_product(self._text, self.offset)):
            raise Fault(say("unsupported-objects", product=product), self.offset)
        members: dict[Any, Any] = {}
        for key in self.places():
            start, value = self.offset, self.value(depth)
            if members.setdefault(key, value) is not value and members[key] != value:
                raise Fault(say("duplicate-key", found=excerpt(str(key))), start)
        return members if opening in ("{", "dict(") else as_sent(members)

    def _key(self, sign: str, bracket_start: int) -> str:
        start = self.offset
        if self.kind in ("string", "word"):
            key = self._piece() if self.kind == "string" else self.advance()
            if self.token == sign:
                self.advance()
                return key
        if self.kind in ("other", "end"):
            raise self.refuse("key")
        raise self.refuse("key", start) if sign == ":" else self.refuse("code", bracket_start)

    def _string(self) -> str:
        # pprint spreads a string over lines. In JSON a string that follows a string is a missing comma.
        pieces = [self._piece()]
        while self.kind == "string" and self.is_python:
            start = self.offset
            pieces.append(self._piece())
            if self.token == ":":
                raise self.refuse("comma", start)
        return "".join(pieces)

    def _piece(self) -> str:
        self.is_python |= self.token[-1] == "'"
        try:
            piece = strings.unquote(self.token)
        except ValueError:
            raise Fault(say("escape"), self.offset) from None
        self.advance()
        return piece

    def _word(self) -> Any:
        word = self.token
        if word in _WORDS:
            return _WORDS[self.advance()]
        try:
            # Python refuses to convert thousands of digits. As a float they are infinite, and refused so.
            is_integer = word.lstrip("+-").replace("_", "").isdecimal() and len(word) <= _LONGEST_INTEGER
            number = int(word) if is_integer else float(word)
        except ValueError:
            if word in ("Object", "Array"):  # Node prints these for what lies too deep.
                raise Fault(say("shortened", found=f"[{word}]"), self.offset) from None
            raise self.refuse("code" if word[0].isalpha() else "unexpected") from None
        self.all_finite &= is_integer or isfinite(number)
        self.advance()
        return number
