"""The fast way through printed Python: respell it as JSON, in a few passes that each run in C.

Whatever this does not know comes out as invalid JSON, and is then left to `literals`.
"""

import re
from functools import cache

from .json_text import SDK_OBJECT, Parsed, parse_json
from .sdk_objects import CALL, unsupported_product

_STRING = re.compile(r"""('[^'\\\n]*+(?:\\.[^'\\\n]*+)*+'|"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+")""")
_SYNTAX = re.compile(rf"(?<![\w.])(?P<call>{CALL})|(?P<key>\w++)\s*+[:=]|\w++|\)")
_TRAILING_COMMA = re.compile(r",(?=\s*+[\]}])")
_MOST_STRINGS = 2_000_000  # Respelling holds several copies of each at once.
_SPELLINGS = {"None": "null", "True": "true", "False": "false", ")": "}"}
_SDK_OBJECT_OPENING = f'{{"{SDK_OBJECT}":0,'


def parse_respelled(text: str, start: int) -> Parsed | None:
    """Return the one value that runs from `start` to the end, or None if it takes a closer reading."""
    parts = _STRING.split(text[start:].rstrip("; \t\r\n"), maxsplit=_MOST_STRINGS)
    strings = parts[1::2]
    if not 0 < len(strings) < _MOST_STRINGS:
        return None
    may_join = strings[0][0] == "'"  # pprint spreads a string over lines. In JSON that is a missing comma.

    @cache  # What stands between two strings is much the same all through a history.
    def between(syntax: str) -> str:
        if may_join and syntax.isspace():
            return ""
        return '"' + _TRAILING_COMMA.sub("", _SYNTAX.sub(_respell, syntax)) + '"'

    parts[1::2] = _escaped("\n".join([string[1:-1] for string in strings])).split("\n")
    parts[::2] = map(between, parts[::2])
    respelled = "".join(parts)[1:-1]
    parsed, reached = parse_json(respelled, 0, respelled=True)
    if reached < len(respelled) or len(parsed.values) != 1:
        return None
    is_python = any(string[0] == "'" for string in strings) or _SDK_OBJECT_OPENING in respelled
    return parsed._replace(starts=[start], is_python=is_python)


def _respell(match: re.Match[str]) -> str:
    if match["key"]:
        return f'"{match["key"]}":'
    if match["call"] == "dict(":
        return "{"
    if match["call"] and not unsupported_product(match.string, match.start()):
        return _SDK_OBJECT_OPENING
    return _SPELLINGS.get(match[0], match[0])


def _escaped(contents: str) -> str:
    """Turn Python's escapes into JSON's. An escaped backslash goes first, so every other starts an escape."""
    contents = contents.replace("\\\\", "\\u005c").replace("\\'", "'").replace("\\x", "\\u00")
    return contents.replace('\\"', '"').replace('"', '\\"')
