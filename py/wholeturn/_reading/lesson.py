"""The lesson format: an optional budget line, then a role, a count and a kind on each line."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .counts import INVISIBLE, TOKENS, UNIT, parse_count
from .faults import Fault, Path, excerpt, say
from .limits import MAX_MESSAGES

ROLES = ("user", "assistant")
KINDS = ("task", "text", "tool_use", "tool_result")


class Message(NamedTuple):
    role: str
    tokens: int
    kind: str


class Budget(NamedTuple):
    tokens: int
    span: tuple[int, int]


# What parts fields: spaces and delimiters, and the quotes and marks that CSV and Markdown add.
_MARKS = r"""\s,;،؛|:="'“”‘’`*"""
_GAP = f"[{_MARKS}]"
_LEAD = rf"[{_MARKS}>•+-]*+"
_NUMBERING = rf"(?:\d++[.)]?{_GAP}++)?"
_CELL = rf"\d[^{_MARKS}]*+(?:[,،'’]\d++)*+|[^{_MARKS}]++"
_ROW = rf"""(?xi) {_LEAD} {_NUMBERING}
    (?P<role>[^{_MARKS}]++) (?P<gap>{_GAP}++)
    (?P<tokens>[^{_MARKS}]++ (?:{_GAP}\d[^{_MARKS}]*+)*+ (?:\s{UNIT}\b)? (?:\s{TOKENS}\b)?) {_GAP}++
    (?P<kind>(?:tool\s)?[^{_MARKS}]++) {_GAP}*+
"""
_BUDGET = (
    rf"(?i){_LEAD}(?:token[ _])?(?:budget|بودجه)(?![^\W\d]){_GAP}*+(?P<tokens>(?:.*[^{_MARKS}])?){_GAP}*+"
)
_RULE = rf"[{_MARKS}>+_~─—-]*+"
_COLUMNS = {"role": 0, "نقش": 0, "tokens": 1, "token": 1, "توکن": 1, "kind": 2, "type": 2, "نوع": 2}
_LONGEST_LINE = 2000

# How a message's line starts, for telling this format from the others.
_LOOSE_GAP = rf"(?:(?![\r\n])[{_MARKS}{INVISIBLE}])"
MESSAGE_START = rf"(?:{_LOOSE_GAP}|[\d.)>•+-])*+(?i:user|assistant){_LOOSE_GAP}++\d"


class _Line(NamedTuple):
    """A line without its comment and its invisible characters."""

    text: str
    raw: str
    start: int

    def offset(self, column: int) -> int:
        """Return where the character at `column` stands in the whole text."""
        if len(self.text) == len(self.raw):
            return self.start + column
        visible = [i for i, character in enumerate(self.raw) if character not in INVISIBLE]
        return self.start + [*visible, len(self.raw)][column]

    def refuse(self, name: str) -> Fault:
        indent = len(self.text) - len(self.text.lstrip())
        return Fault(say(name, found=excerpt(self.text)), self.offset(indent))


def read_lesson(text: str, start: int, end: int) -> tuple[list[Message], list[int], list[Budget]]:
    """Return the messages, the offset of each, and what budget lines there are."""
    messages: list[Message] = []
    offsets: list[int] = []
    budgets: list[Budget] = []
    order: list[int] | None = None
    match_row = re.compile(_ROW).fullmatch

    for line in _lines(text, start, end):
        row = match_row(line.text)
        if row and row["role"].lower() in ROLES and not order and (messages or not _is_title(line)):
            message = _message(row, line)
        elif re.fullmatch(_RULE, line.text):
            continue
        elif budget := _budget(line):
            if budgets:
                raise Fault(say("two-budgets"), line.start)
            budgets.append(budget)
            continue
        elif columns := _header(line):
            order = None if columns == [0, 1, 2] else columns
            continue
        elif order:
            message = _reordered(line, order)
        elif not messages and _is_title(line):
            continue
        elif row and re.search(r"\d", row["tokens"]):
            message = _message(row, line)
        else:
            raise line.refuse("fields")

        if len(messages) == MAX_MESSAGES:
            raise Fault(say("too-many", limit=MAX_MESSAGES), line.start)
        messages.append(message)
        offsets.append(line.start)
    return messages, offsets, budgets


def budgets_in_prose(text: str, start: int, end: int) -> Iterator[Budget]:
    """Yield the budget lines in the text around a history, where all else is passed over."""
    if re.compile("(?i)budget|بودجه").search(text, start, end):
        for line in _lines(text, start, end):
            match = re.fullmatch(_BUDGET, line.text)
            if match and re.match(r"-?\d", match["tokens"]) and (budget := _budget(line)):
                yield budget


def is_lesson_item(item: Any) -> bool:
    """Say whether parsed data is meant as a message of this format."""
    if isinstance(item, list):
        return any(isinstance(field, str) for field in item[:1]) and not (
            len(item) == 2 and isinstance(item[1], str)  # LangChain's (role, text)
        )
    return isinstance(item, dict) and "content" not in item and len(item.keys() & Message._fields) > 1


def lesson_item(item: Any, path: Path) -> Message:
    """Read a parsed triple or object."""
    fields = [item.get(name) for name in Message._fields] if isinstance(item, dict) else item
    if not isinstance(fields, list) or len(fields) != 3 or None in fields:
        raise Fault(say("fields", found=excerpt(str(item))), path)
    role, tokens, kind = fields
    try:
        return Message(_role(str(role), 0), parse_count(str(tokens), 0), _kind(str(kind), 0))
    except Fault as fault:
        raise Fault(fault.sentence, path) from None


def _lines(text: str, start: int, end: int) -> Iterator[_Line]:
    hide = re.compile(f"[{INVISIBLE}]").sub
    # A line that is blank or all comment is passed over inside the search, where that costs least.
    for match in re.compile(r"(?:\s*[\r\n]|\s*+#[^\r\n]*+)*+([^\r\n#]*+)").finditer(text, start, end):
        raw = match[1]
        if len(raw) > _LONGEST_LINE and len(raw := raw.rstrip()) > _LONGEST_LINE:
            raise Fault(say("fields", found=excerpt(raw)), match.start(1))
        if raw:
            yield _Line(raw if raw.isascii() else hide("", raw), raw, match.start(1))


def _message(row: re.Match[str], line: _Line) -> Message:
    role, gap, tokens, kind = row.groups()
    try:
        role = _role(role, row.start("role"))
        count = parse_count(tokens, row.start("tokens"))
        if len(gap) == 1 and gap.isspace() and gap in tokens and re.search(rf"\d{gap}\d", tokens):
            # With the same space between fields, 300 400 may as well be two counts.
            raise Fault(say("ambiguous-count", found=excerpt(tokens), plain=str(count)), row.start("tokens"))
        return Message(role, count, _kind(kind, row.start("kind")))
    except Fault as fault:
        assert isinstance(fault.place, int)
        raise Fault(fault.sentence, line.offset(fault.place)) from None


def _role(typed: str, offset: int) -> str:
    role = typed.strip().lower()
    if role not in ROLES:
        raise Fault(say("role", found=excerpt(typed)), offset)
    return role


def _kind(typed: str, offset: int) -> str:
    kind = typed if typed in KINDS else re.sub(r"\\_|[\s-]", "_", typed.strip().lower())
    if kind not in KINDS:
        raise Fault(say("kind", found=excerpt(typed)), offset)
    return kind


def _budget(line: _Line) -> Budget | None:
    match = re.fullmatch(_BUDGET, line.text)
    if match is None or (line.text.lstrip()[0] == "B" and re.fullmatch(r"\D+\s\D+", match["tokens"])):
        return None  # "Budget trimming example" is a title.
    start = line.offset(match.start("tokens"))
    tokens = parse_count(match["tokens"], start)
    number = re.sub(rf"(?i)\s*{TOKENS}$", "", match["tokens"])
    return Budget(tokens, (start, line.offset(match.start("tokens") + len(number) - 1) + 1))


def _header(line: _Line) -> list[int] | None:
    """Return which field each column holds, if the line names the three."""
    names = re.findall(_CELL, line.text.lower())
    columns = [_COLUMNS.get(name, -1) for name in names]
    return columns if sorted(columns) == [0, 1, 2] else None


def _reordered(line: _Line, order: list[int]) -> Message:
    cells = list(re.finditer(_CELL, line.text))
    if len(cells) != 3:
        raise line.refuse("fields")
    role, tokens, kind = ((cells[i][0], line.offset(cells[i].start())) for i in map(order.index, range(3)))
    return Message(_role(*role), parse_count(*tokens), _kind(*kind))


def _is_title(line: _Line) -> bool:
    """Say whether a line above the first message is prose. A mistyped message or budget must not pass."""
    text = line.text.lower()
    words = re.findall(r"[^\W\d]+", re.sub(rf"(?<=\d)\s?{UNIT}\b", "", text))
    if not re.search(r"\d", text):
        return not (words and words[0] in ROLES and (len(words) == 1 or words[-1] in KINDS))
    if re.match(MESSAGE_START, text) or (set(words) & set(ROLES) and set(words) & set(KINDS)):
        return False

    from difflib import get_close_matches

    def resembles(word: str, *names: str) -> bool:
        return bool(get_close_matches(word, names, cutoff=0.7))

    if re.fullmatch(r"\W*\d+(?:[,٬_]\d{3})*\s?k?\W*", text):
        raise line.refuse("budget-line")
    named = re.search(rf"([^\W\d]++){_GAP}*+\d[\d,._٬]*+\s?k?(?:\s{TOKENS})?\W*$", text)
    if named and len(words) <= 3 and resembles(named[1], "budget", "limit", "max", "max_tokens", "tokens"):
        raise line.refuse("budget-line")
    if not 0 < len(words) <= 2:
        return True
    speaks = resembles(words[0], *ROLES) or words[0] in ("system", "developer", "tool", "human", "ai")
    return not (speaks or (resembles(words[-1], *KINDS) and not re.search(r"^\W*\w+\W+\d+\W*$", text)))
