"""Find the history among what was pasted with it: Markdown fences, prose, a prompt, `messages =`."""

import re

from .counts import INVISIBLE
from .faults import Fault, say
from .lesson import MESSAGE_START

Span = tuple[int, int]

_LINE_START = r"(?<![^\r\n])"
_FENCE = rf"{_LINE_START}[ \t{INVISIBLE}]*+(?:```+|~~~+)[ \t]*+[\w+-]*+(?: [\w=\". -]*+)?(?![^\r\n])"
_FIELD = r"""\b(?:role|call_id|parts)["']?\s*[:=]|["'](?:user|assistant)["'],\s*\d"""
_CALL = r"(?<![\w.])[A-Za-z_][\w.]*+(?:\[[\w.~, \[\]]*\])?\(\s*+\w++="
_OPENING = rf"""
    \[ \s*+ (?: [{{\[("'“‘#] | // | \Z | [A-Za-z_][\w.]*+ [(\[] ) | (?<![\w\]]) \[ \s*+ \] (?!\s*\w)
  | \{{ \s*+ (?: ["'“‘}}#\\] | // | \Z | \w++\s*+: ) | \( \s*+ (?: [{{(] | ["'](?:user|assistant)["'] ) | {_CALL}
"""
_REACH = 100_000


def split(text: str) -> tuple[Span, list[Span]]:
    """Return the part of the text that holds the history, and the prose outside any fence."""
    fences = list(re.finditer(_FENCE, text)) if "```" in text or "~~~" in text else []
    if not fences or re.search("\"\"\"|'''", text[: fences[0].start()]):  # Those fence a string's text.
        return (0, len(text)), []

    edges = [0, *(edge for fence in fences for edge in fence.span()), len(text)]
    parts = list(zip(edges[::2], edges[1::2], strict=True))
    prose, blocks = parts[::2], parts[1::2]
    in_block = re.compile(f"{_LINE_START}{MESSAGE_START}|{_FIELD}").search
    in_prose = re.compile(rf"{_LINE_START}(?:{MESSAGE_START}|[\s\[{{\"']{{1,20}}(?:{_FIELD}))").search
    histories = sorted(
        [part for part in blocks if in_block(text, *part)] + [part for part in prose if in_prose(text, *part)]
    )
    if len(histories) > 1:
        raise Fault(say("several-histories"), histories[1][0])
    history = (histories or blocks)[0]
    return history, [part for part in prose if part != history]


def data_start(text: str, start: int, end: int) -> int | None:
    """Return where JSON or Python data begins, or None if this is the lesson format."""
    head = text[start : min(end, start + _REACH)]
    if not re.search(r"[\[{(]", head):
        return None
    decisive = (
        rf"(?x)(?P<data>{_OPENING}) | (?P<comment>(?:\#|(?<!:)//)[^\r\n]*) | {_LINE_START}{MESSAGE_START}"
    )
    match = next((match for match in re.finditer(decisive, head) if not match["comment"]), None)
    if match is None or not match["data"]:
        bare = re.match(rf"[\s{INVISIBLE}]*+(?=[\[{{])", head)
        return start + bare.end() if bare and match is None else None

    # Quotes and closing braces are the remains of data, which must not be passed over as prose.
    before = re.sub(r"""(?:#|//)[^\r\n]*|["']\w+["']\s*:\s*$|(?<=\w)'(?=\w)""", "", head[: match.start()])
    if re.search(r"""["'{}]""", before):
        raise Fault(say("text-before"), start + match.start())
    return start + match.start()


def holds_messages(text: str) -> bool:
    return bool(re.search(f"{_LINE_START}{MESSAGE_START}|{_FIELD}", text[:_REACH]))
