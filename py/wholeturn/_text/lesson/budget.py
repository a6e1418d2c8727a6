"""The line that gives the budget, such as `budget 10000` or `Token budget: 10k`."""

import re
from typing import NamedTuple

from wholeturn._text.counts import TOKENS, parse_count

from .lines import BULLET, GAP, MARKS, Line, lines

BUDGET_WORDS = ("budget", "بودجه")
_BUDGET = rf"{BULLET}(?i:(?:token[ _])?budget|بودجه)(?![^\W\d]){GAP}*+(?P<tokens>(?:.*[^{MARKS}])?){GAP}*+"


class Budget(NamedTuple):
    tokens: int
    span: tuple[int, int]
    """Where its number stands in the text."""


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
    if not any(word in text[start:end].lower() for word in BUDGET_WORDS):
        return []
    return [
        budget
        for line in lines(text, start, end)
        if (match := re.fullmatch(_BUDGET, line.text))
        and re.match(r"-?\d", match["tokens"])
        and (budget := budget_on(line))
    ]
