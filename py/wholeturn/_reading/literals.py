"""Read data as Python prints it, and JSON as people edit it: comments, trailing commas, bare keys.

A call with keyword arguments, such as `TextBlock(text='Hi', type='text')`, is read as the object that
the SDK would send. No name is ever looked up, so nothing can run. The standard library's `ast` is not
used: it takes several times as long, recurses on deep input, and cannot say what was meant.
"""

import re
from keyword import iskeyword
from math import isfinite
from typing import Any

from . import strings
from .counts import INVISIBLE
from .faults import Fault, Path, excerpt, say
from .json_text import Parsed
from .limits import MAX_DEPTH, MAX_MESSAGES

_SPACE = rf"\s*+(?:(?:[{INVISIBLE}]|\#[^\r\n]*+|//[^\r\n]*+|/\*(?s:.*?)\*/)\s*+)*+"
_NAME = r"[A-Za-z_][\w.]*+"

# One match takes a key, a value and its comma, since the cost is in the number of matches.
_ENTRY = re.compile(
    rf"""{_SPACE}
    (?: (?P<key> '[^'\\\r\n]*+' | "[^"\\\r\n]*+" | [\w$]++ | {strings.PATTERN} ) \s*+ (?P<sign>[:=]) {_SPACE} )?+
    (?: (?P<opening> [\[{{(] | {_NAME} (?:\[[\w.~, \[\]]{{0,200}}\])? \( )
      | (?: (?P<plain> '[^'\\\r\n]*+' (?!') | "[^"\\\r\n]*+" (?!") )
          | (?P<closing> [\]}})] )
          | (?P<string> {strings.PATTERN} )
          | (?P<word> [-+]?+\.?\w (?:[\w.]|(?<=\d[eE])[-+])*+ )
          | <{_NAME}:\ (?P<enum> '\w*+' ) >
        ) {_SPACE} (?P<comma>,)?
      | )
    """,
    re.VERBOSE,
)
_TAIL = re.compile(rf"(?:{_SPACE}(?:[;`]|>>>))*+{_SPACE}")

_WORDS = {"None": None, "True": True, "False": False, "null": None, "true": True, "false": False}
_CLOSING = {"[": "]", "{": "}", "(": ")"}

# Only the class gives these their role, or their print leaves data out.
_FOREIGN_CLASSES = {
    "LangChain": r"(?:AI|Human|System|Tool|Function)Message(?:Chunk)?\((?!\s*role=)",
    "Gemini": r"(?:User|Model)?Content\(\s*(?:parts|role)=|Part\(",
    "Pydantic AI": r"Model(?:Request|Response)\(\s*parts=",
}
_FOREIGN = re.compile(rf"(?:\w+\.)*(?:{'|'.join(f'({pattern})' for pattern in _FOREIGN_CLASSES.values())})")
# The SDKs' `parse` helpers add these fields for the caller and never send them.
_NEVER_SENT = ("parsed_output", "parsed_arguments", "parsed")

_Offsets = dict[int, dict[str | int, int]]


def parse_literals(text: str, start: int) -> Parsed:
    """Read the values from `start` to the end of the text."""
    return _parse(text, start, None)


def offset_in_value(text: str, start: int, path: Path) -> int:
    """Return where `path` leads inside the value at `start`, by reading that value again."""
    offsets: _Offsets = {}
    value = _parse(text, start, offsets).values[0]
    for step in path:
        if step not in offsets.get(id(value), ()):
            break
        start, value = offsets[id(value)][step], value[step]
    return start


def _parse(text: str, start: int, offsets: _Offsets | None) -> Parsed:
    """Read with a stack of open brackets. With `offsets`, note where values start, and read just one."""
    values: list[Any] = []
    starts: list[int] = []
    stack: list[tuple[Any, str, str | None, int]] = []
    container: Any = values
    bracket = ""  # What opened `container`: a bracket, or a call's name and bracket.
    parted = True  # Whether a comma or an opening bracket came last.
    pieces: list[str] = []  # A string that pprint has spread over lines.
    key: str | None = None
    at = start
    is_python, all_finite = False, True
    value: Any

    for match in _ENTRY.finditer(text, start):
        name, sign, opening, plain, closing, string, word, enum, comma = match.groups()

        if closing and not name:
            if not stack or closing != _CLOSING[bracket[-1]]:
                raise _wrong_bracket(match, bracket)
            value = container
            if len(bracket) > 1:
                value = value if bracket == "dict(" else _as_sent(value, offsets)
            elif bracket == "(" and len(value) == 1 and not parted:
                value = value[0]
            container, bracket, key, at = stack.pop()
        else:
            if not (opening or plain or string or word or enum):
                if not stack and not name and _TAIL.fullmatch(text, match.end()):
                    break
                raise _stuck(match, bracket, stack[-1][3] if stack else start)
            if not pieces:
                at = match.start(_value_group(opening, plain, string, word))
                if not parted and stack:
                    raise _fault("comma", text, match.start("key") if name else at)
                if name and sign == (":" if bracket == "{" else "=" if len(bracket) > 1 else None):
                    key = (
                        name if name[-1] not in "'\"" else _unquote(name, at) if "\\" in name else name[1:-1]
                    )
                    if name[0] == "'":
                        is_python = True
                elif name or bracket == "{" or len(bracket) > 1:
                    raise _misplaced(match, bracket, at, stack[-1][3] if stack else at)
                else:
                    key = None
            elif name or not (plain or string):
                raise _fault("comma", text, match.start("key") if name else match.end())

            if opening:
                if len(stack) == MAX_DEPTH:
                    raise Fault(say("too-deep", limit=MAX_DEPTH), at)
                if len(opening) > 1:
                    is_python = True
                    if foreign := _FOREIGN.match(text, at):
                        product = list(_FOREIGN_CLASSES)[(foreign.lastindex or 1) - 1]
                        raise Fault(say("unsupported-objects", product=product), at)
                stack.append((container, bracket, key, at))
                container, bracket, parted = [] if opening in "[(" else {}, opening, True
                continue
            if word:
                value = _WORDS[word] if word in _WORDS else _number(word, at)
                all_finite &= type(value) is not float or isfinite(value)
            else:
                value = plain[1:-1] if plain else _unquote(string or enum, at)
                # In JSON, a string that follows a string is a missing comma.
                goes_on = (
                    not comma and (is_python or bracket == "(") and text.startswith(_QUOTES, match.end())
                )
                if goes_on:
                    pieces.append(value)
                    continue
                if pieces:
                    value, pieces = "".join([*pieces, value]), []

        parted = comma is not None
        if key is None:
            container.append(value)
            if len(container) > MAX_MESSAGES and (len(stack) < 2 or stack[-1][2] == "messages"):
                raise Fault(say("too-many", limit=MAX_MESSAGES), at)
        elif container.setdefault(key, value) is not value and container[key] != value:
            raise Fault(say("duplicate-key", found=excerpt(key)), at)
        if not stack:
            if not isinstance(value, dict | list):
                raise _fault("unexpected", text, at)
            starts.append(at)
            if offsets is not None:
                break
        elif offsets is not None:
            offsets.setdefault(id(container), {})[len(container) - 1 if key is None else key] = at
    return Parsed(values, starts, is_python, all_finite)


_QUOTES = ("'", '"', "b'", 'b"')


def _value_group(opening: str | None, plain: str | None, string: str | None, word: str | None) -> str:
    return "plain" if plain else "opening" if opening else "string" if string else "word" if word else "enum"


def _as_sent(fields: dict[str, Any], offsets: _Offsets | None) -> dict[str, Any]:
    """Turn an SDK object's fields into what the SDK sends: an unset field prints as None."""
    for name in [name for name, value in fields.items() if value is None or name in _NEVER_SENT]:
        del fields[name]
    for name in [name for name in fields if name[-1] == "_" and iskeyword(name[:-1])]:
        fields[name[:-1]] = fields.pop(name)
    return fields


def _unquote(literal: str, at: int) -> str:
    try:
        return strings.unquote(literal)
    except ValueError:
        raise Fault(say("escape"), at) from None


def _number(word: str, at: int) -> int | float:
    try:
        # Python refuses to convert thousands of digits. As a float they are infinite, and refused as that.
        return (
            int(word) if word.lstrip("+-").replace("_", "").isdecimal() and len(word) < 400 else float(word)
        )
    except ValueError:
        name = "shortened" if word in ("Object", "Array") else "code" if word[0].isalpha() else "unexpected"
        raise Fault(say(name, found=excerpt(word)), at) from None


def _fault(name: str, text: str, at: int, **values: str) -> Fault:
    return Fault(say(name, found=excerpt(text[at : at + 50].splitlines()[0]), **values), at)


def _wrong_bracket(match: re.Match[str], bracket: str) -> Fault:
    at = match.start("closing")
    if bracket:
        return Fault(say("bracket", expected=_CLOSING[bracket[-1]], found=match["closing"]), at)
    return Fault(say("unexpected", found=match["closing"]), at)


def _misplaced(match: re.Match[str], bracket: str, at: int, opened: int) -> Fault:
    text = match.string
    if match["key"]:
        return _fault("key" if bracket == "{" else "unexpected", text, match.start("key"))
    return _fault("key", text, at) if bracket == "{" else _fault("code", text, opened)


def _stuck(match: re.Match[str], bracket: str, opened: int) -> Fault:
    text = match.string
    at = match.start("closing") if match["closing"] else match.end()
    if at == len(text):
        return Fault(say("cut-off", opening=bracket), opened)
    if text[at] in "'\"":
        return Fault(say("open-string"), at)
    if text[at] in "“”‘’„":
        return Fault(say("curly-quote", found=text[at]), at)
    return _fault("shortened" if text.startswith(("...", "…", "<"), at) else "unexpected", text, at)
