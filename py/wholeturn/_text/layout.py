"""Find the history among what was pasted with it: Markdown fences, prose, a prompt, `messages =`."""

import re
from itertools import cycle, islice

from . import curl
from .counts import INVISIBLE
from .errors import TextError, say
from .lesson.lines import LINE_START, MESSAGE_START

Span = tuple[int, int]

# What a text is shows within its first lines. Looking no further keeps the cost apart from its size.
_REACH = 100_000

_FENCE = r"(?:```|~~~)(?<![`~]{4})[`~]*+[ \t]*+[\w+-]*+[\w=\". -]*+(?![^\r\n])"
_FIELD = r"""(?<![\w.])(?:role|call_id|parts)["']?\s*+[:=]|["'](?i:user|assistant)["'],\s*+\d"""
_MESSAGE = f"{LINE_START}{MESSAGE_START}|{_FIELD}"
_MESSAGE_OUTSIDE_PROSE = rf"""{LINE_START}(?:{MESSAGE_START}|[\[{{][\s\[{{"']{{0,20}}(?:{_FIELD}))"""

# A class name and its bracket. A generic class prints its parameter too: `ParsedTextBlock[Recipe](`.
CALL = r"[A-Za-z_][\w.]*+(?:\[[\w.~, \[\]]{0,200}\])?\("

# A bracket that opens data, unlike those in `[INFO]`, `Out[3]:` or `list[dict]`.
_OPENING = rf"""
    \[ \s*+ (?: [{{\[("'“‘#] | // | /\* | \Z | {CALL} ) | (?<![\w\]]) \[ \s*+ \] (?!\s*\w)
  | \{{ \s*+ (?: ["'“‘}}#\\] | // | /\* | \Z | \w++\s*+: )
  | \( \s*+ (?: [{{(] | ["'](?:user|assistant)["'] )
  | (?<![\w.]) {CALL} \s*+ \w++=
"""
_FIRST_SIGN = rf"""(?x)
    (?P<data>{_OPENING}) | (?P<comment>(?:\#|(?<!:)//)[^\r\n]*+) | {LINE_START}{MESSAGE_START}
"""


def split(text: str) -> tuple[str, Span, list[Span]]:
    """Return the text without a shell's quoting, the history's part, and the prose outside any fence."""
    (start, end), prose = _unfenced(text)
    command = curl.first_command(text, start, min(end, start + _REACH))
    if command is None or _first_sign(text[start:command]):  # After data has begun, it is a message's text.
        return text, (start, end), prose
    plain, body = curl.unquoted(text, command, end)
    return (plain, body, [*prose, (start, command)]) if body else (text, (start, end), prose)


def _unfenced(text: str) -> tuple[Span, list[Span]]:
    """Fences cut the text into parts. Return the one that has messages, and the others outside a fence."""
    fences = _fences(text)
    if not fences or any(quotes in text[: fences[0][0]] for quotes in ('"""', "'''")):
        return (0, len(text)), []  # After triple quotes, a fence is part of a string.

    edges = [0, *(edge for fence in fences for edge in fence), len(text)]
    parts = list(zip(edges[::2], edges[1::2], strict=True))
    heads = [text[start : min(end, start + _REACH)] for start, end in parts]
    signs = cycle([_MESSAGE_OUTSIDE_PROSE, _MESSAGE])  # The parts lie outside and inside a fence in turn.
    histories = [part for part, head in zip(parts, heads, strict=True) if re.search(next(signs), head)]
    if len(histories) > 1:
        raise TextError(say("several-histories"), _skip_space(text, *histories[1]))
    history = histories[0] if histories else parts[1]
    return history, [part for part in parts[::2] if part != history]


def data_start(text: str, start: int, end: int) -> int | None:
    """Return where JSON or Python data begins, or None if this is the lesson format."""
    start = _skip_space(text, start, end)
    if start == end:
        raise TextError(say("empty"), 0)
    head = text[start : min(end, start + _REACH)]
    if not any(bracket in head for bracket in "[{("):
        return None
    if head[:40].replace(" ", "").replace("\n", "").startswith(("[{", '{"')):
        return start

    sign = _first_sign(head)
    if sign is None:
        return start if head[0] in "[{" else None
    if not sign["data"]:
        return None

    # Quotes and braces are the remains of data, which must not be passed over as prose.
    harmless = r"""(?:#|//)[^\r\n]*+|["']\w++["']\s*+:\s*+\Z|(?<=\w)'(?=\w)"""
    if re.search(r"""["'{}]""", re.sub(harmless, "", head[: sign.start()])):
        is_quoted = re.search(r"""(?:^|[\s=$b])["']\s*+\Z""", head[: sign.start()])
        raise TextError(say("quoted" if is_quoted else "text-before"), start + sign.start())
    return start + sign.start()


def _first_sign(head: str) -> re.Match[str] | None:
    return next((match for match in re.finditer(_FIRST_SIGN, head) if not match["comment"]), None)


def shows_messages(text: str) -> bool:
    """Say whether a message, in any format, can be made out in a text that may be unreadable."""
    return re.search(_MESSAGE, text[:_REACH]) is not None


def _fences(text: str) -> list[Span]:
    if "```" not in text and "~~~" not in text:
        return []
    # Searching for the marks first, and for the line's start second, is several times as fast.
    marks = islice(re.finditer(_FENCE, text), _REACH)
    return [mark.span() for mark in marks if _starts_line(text, mark.start())]


def _starts_line(text: str, offset: int) -> bool:
    before = text[max(offset - 40, 0) : offset].rstrip(f" \t{INVISIBLE}")
    return not before or before[-1] in "\r\n"


def _skip_space(text: str, start: int, end: int) -> int:
    return end - len(text[start:end].lstrip(f" \t\r\n\u00a0{INVISIBLE}"))
