"""Telling a title, which is passed over, from a mistyped message or budget, which must not be."""

import re
from collections.abc import Iterable
from itertools import islice

from wholeturn._text.counts import TOKENS, UNIT
from wholeturn._text.errors import TextError

from .budget import BUDGET_WORDS, budget_on
from .lines import BULLET, GAP, KINDS, MESSAGE_START, ROLES, Line, lines

MOST_TITLE_LINES = 200

# What people write in place of the format's own words.
_ROLE_WORDS = (*ROLES, "system", "developer", "human", "کاربر", "دستیار", "سیستم", "ابزار")
_SHORT_ROLE_WORDS = ("tool", "ai", "bot", "asst", "sys", "llm", "مدل")  # Too short to allow for a slip.
_KIND_WORDS = (*KINDS, "کار", "وظیفه", "متن")
_LIMIT_WORDS = (*BUDGET_WORDS, "limit", "max", "max_tokens", "tokens", "سقف", "حداکثر", "توکن")

_WORD = r"[^\W\d]+"
_AFTER_NUMBER = rf"(?<=\d)(?:\s?{UNIT}\b)?(?:\s?{TOKENS}\b)?"  # These belong to the count, and are no words.
# The words before a number as large as a budget. The second branch passes over others in one step.
_BEFORE_LARGE_NUMBER = rf"(\D++)(?:\d[,._٬\d]{{2}}|\d++\s?{UNIT}\b)|\D++"
_NAME_AND_COUNT = rf"{BULLET}(?:\d++[.)]?{GAP}++)?({_WORD}){GAP}*+\d"
_LAST_NUMBER = rf"(?:(?<![^\W\d])([^\W\d]++)|^){GAP}*+\d[\d,._٬]*+\s?{UNIT}?(?:\s{TOKENS})?\W*$"


def slips_in_prose(text: str, start: int, end: int) -> list[Line]:
    """Return the lines around a history that would not pass for titles inside it, such as `budgt 5000`."""
    nearby = islice(lines(text, start, end), MOST_TITLE_LINES)
    return [line for line in nearby if len(line.raw) < 100 and re.search(r"\d", line.text) and _is_slip(line)]


def _is_slip(line: Line) -> bool:
    try:
        return not (budget_on(line) or is_title(line))
    except TextError:
        return True


def is_title(line: Line) -> bool:
    """Say whether a line above the first message is prose. Raises TextError for a mistyped budget."""
    text = line.text.lower()
    words = re.findall(_WORD, re.sub(_AFTER_NUMBER, "", text))
    if not re.search(r"\d", text):
        lacks_only_count = words and words[0] in ROLES and (len(words) <= 2 or words[-1] in KINDS)
        return not lacks_only_count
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
    is_numbered_heading = ending is not None and len(words) == 1  # Such as "Task 2".
    return is_numbered_heading or not _resembles(words[-1], *_KIND_WORDS)


def refuse_budget_in_title(title: Iterable[Line]) -> None:
    """With no budget line, "The budget is 10,000" is meant as one and must not be passed over."""
    for line in title:
        for before in re.findall(_BEFORE_LARGE_NUMBER, line.text.lower()):
            if any(_resembles(word, *BUDGET_WORDS) for word in re.findall(r"[^\W\d_]+", before)):
                raise line.refuse("budget-line")


def _is_role(word: str) -> bool:
    return word in _SHORT_ROLE_WORDS or _resembles(word, *_ROLE_WORDS)


def _resembles(word: str, *names: str) -> bool:
    from difflib import get_close_matches

    return bool(get_close_matches(word, names, cutoff=0.7))
