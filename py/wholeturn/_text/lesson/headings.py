"""What may stand above the messages of the lesson format: a title, the budget and the columns' names."""

import re
from collections.abc import Iterable
from itertools import islice, pairwise
from typing import NamedTuple

from wholeturn._text.counts import TOKENS, UNIT, parse_count
from wholeturn._text.faults import TextError, say

from .lines import BULLET, GAP, KINDS, MARKS, MESSAGE_START, ROLES, Line, lines

MOST_TITLE_LINES = 200

_COLUMNS = (("role", "نقش"), ("tokens", "token", "توکن"), ("kind", "type", "نوع"))

# What people write in place of the format's own words.
_ROLE_WORDS = (*ROLES, "system", "developer", "human", "کاربر", "دستیار", "سیستم", "ابزار")
_SHORT_ROLE_WORDS = ("tool", "ai", "bot", "asst", "sys", "llm", "مدل")  # Too short to allow for a slip.
_KIND_WORDS = (*KINDS, "کار", "وظیفه", "متن")
_BUDGET_WORDS = ("budget", "بودجه")
_LIMIT_WORDS = (*_BUDGET_WORDS, "limit", "max", "max_tokens", "tokens", "سقف", "حداکثر", "توکن")

_WORD = r"[^\W\d]+"
_NAME_AND_COUNT = rf"{BULLET}(?:\d++[.)]?{GAP}++)?({_WORD}){GAP}*+\d"
_LAST_NUMBER = rf"(?:(?<![^\W\d])([^\W\d]++)|^){GAP}*+\d[\d,._٬]*+\s?{UNIT}?(?:\s{TOKENS})?\W*$"
_BUDGET = rf"{BULLET}(?i:(?:token[ _])?budget|بودجه)(?![^\W\d]){GAP}*+(?P<tokens>(?:.*[^{MARKS}])?){GAP}*+"


class Budget(NamedTuple):
    tokens: int
    span: tuple[int, int]


def budget_on(line: Line) -> Budget | None:
    match = re.fullmatch(_BUDGET, line.text)
    if match is None:
        return None
    typed, column = match["tokens"], match.start("tokens")
    if " " in typed and line.text.lstrip()[0].isupper() and not re.search(r"\d", typed):
        return None  # "Budget trimming example" is a title.
    start = line.offset(column)
    tokens = parse_count(typed, start)
    number = typed if typed.isdecimal() else re.sub(rf"(?i)\s*{TOKENS}$", "", typed)
    return Budget(tokens, (start, line.offset(column + len(number) - 1) + 1))


def budgets_in_prose(text: str, start: int, end: int) -> list[Budget]:
    """Return the budgets in the text around a history, where all else is passed over."""
    if not any(word in text[start:end].lower() for word in ("budget", "بودجه")):
        return []
    return [
        budget
        for line in lines(text, start, end)
        if (match := re.fullmatch(_BUDGET, line.text))
        and re.match(r"-?\d", match["tokens"])
        and (budget := budget_on(line))
    ]


def slips_in_prose(text: str, start: int, end: int) -> list[Line]:
    """Return the lines around a history that would not pass for titles inside it, such as `budgt 5000`."""
    nearby = islice(lines(text, start, end), MOST_TITLE_LINES)
    return [line for line in nearby if len(line.raw) < 100 and re.search(r"\d", line.text) and _is_slip(line)]


def _is_slip(line: Line) -> bool:
    try:
        return not (budget_on(line) or is_title(line))
    except TextError:
        return True


class Header(NamedTuple):
    delimiter: str | None
    width: int
    places: list[int]
    """The columns of the role, the count and the kind."""

    def fields(self, line: Line) -> list[str] | None:
        """Return the role, the count and the kind, if the line is laid out as the header says."""
        cells = _cells(line.text, self.delimiter)
        ends_in_note = max(self.places) < self.width - 1
        if len(cells) <= max(self.places) or (len(cells) > self.width and not ends_in_note):
            return None
        fields = [cells[place] for place in self.places]
        if fields[0].lower() not in ROLES:
            return None
        if len(cells) > self.width:  # The note holds the delimiter, unless a count such as 1,200 does.
            self._refuse_parted_count(cells, line)
        return fields

    def _refuse_parted_count(self, cells: list[str], line: Line) -> None:
        if self.delimiter not in (",", None):
            return
        for first, second in pairwise(cells[: self.places[1] + 2]):
            if first.isdecimal() and len(first) <= 3 and re.fullmatch(r"\d{3}(?:\.\d+)?", second):
                found = f"{first}{self.delimiter or ' '}{second}"
                at = line.offset(max(line.text.find(found), 0))
                raise TextError(say("ambiguous-count", found=found, plain=first + second), at)


def header_on(line: Line) -> Header | None:
    text = line.text.lower()
    if not all(any(name in text for name in names) for names in _COLUMNS):
        return None
    delimiter = next((mark for mark in "|\t;," if mark in text), None)
    cells = _cells(text, delimiter)
    places = [place for names in _COLUMNS for place, cell in enumerate(cells) if cell in names]
    return Header(delimiter, len(cells), places) if len(places) == len(_COLUMNS) else None


def is_title(line: Line) -> bool:
    """Say whether a line above the first message is prose. A mistyped message or budget must not pass."""
    text = line.text.lower()
    words = re.findall(_WORD, re.sub(rf"(?<=\d)(?:\s?{UNIT}\b)?(?:\s?{TOKENS}\b)?", "", text))
    if not re.search(r"\d", text):
        return not (words and words[0] in ROLES and (len(words) <= 2 or words[-1] in KINDS))
    if re.match(MESSAGE_START, text) or (set(words) & set(ROLES) and set(words) & set(KINDS)):
        return False

    ending = re.search(_LAST_NUMBER, text)
    if ending and len(words) <= 3:
        is_named = ending[1] and _resembles(ending[1], *_LIMIT_WORDS)
        is_bare = not ending[1] and not re.search(r"\d\.\d\d?\.", text)  # 25.12.2026 is a date.
        if is_named or is_bare:
            raise line.refuse("budget-line")
    if len(words) > 2:
        # `system 500 system prompt` opens as a message does, and `me 500 tool use` ends as one.
        opening = re.match(_NAME_AND_COUNT, text)
        return not (opening and (_is_role(opening[1]) or "_".join(words[1:]) in KINDS))
    if not words:
        return True
    if _is_role(words[0]):
        return False
    return not _resembles(words[-1], *_KIND_WORDS) or bool(ending and len(words) == 1)  # "Task 2" is a title.


def refuse_budget_in_title(title: Iterable[Line]) -> None:
    """With no budget line, "The budget is 10,000" is meant as one and must not be passed over."""
    for line in title:
        for before in re.findall(rf"(?i)(\D++)(?:\d[,._٬\d]{{2}}|\d++\s?{UNIT}\b)|\D++", line.text.lower()):
            if any(_resembles(word, *_BUDGET_WORDS) for word in re.findall(r"[^\W\d_]+", before)):
                raise line.refuse("budget-line")


def _is_role(word: str) -> bool:
    return word in _SHORT_ROLE_WORDS or _resembles(word, *_ROLE_WORDS)


def _cells(text: str, delimiter: str | None) -> list[str]:
    import csv

    rows = csv.reader([text], delimiter=delimiter, skipinitialspace=True) if delimiter else [text.split()]
    return [cell.strip().strip("`*") for row in rows for cell in row]


def _resembles(word: str, *names: str) -> bool:
    from difflib import get_close_matches

    return bool(get_close_matches(word, names, cutoff=0.7))
