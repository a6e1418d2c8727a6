"""Telling when each line of a text must be read by itself: in a damaged log, and in a dataset."""

from itertools import islice

from wholeturn._text.faults import TextError
from wholeturn._text.logs import SAMPLE, reader_of

from .parsing import LINE, Parsed
from .shapes import is_run


def is_damaged_log(text: str, start: int, end: int) -> bool:
    """Say whether most of the first lines of a text that could not be read are those of an agent's log."""
    last = max((line.end() for line in islice(LINE.finditer(text, start, end), SAMPLE)), default=start)
    lines = Parsed(text[start:last], 0, by_line=True).values
    return reader_of(lines) is not None and 2 * lines.count(None) <= len(lines)


def is_run_on_one_line(line: str) -> bool:
    """Say whether a line is flawless JSON that holds a whole request or run, and not one message of it."""
    try:
        values = Parsed(line, 0, by_line=True).values
    except TextError:
        return False
    return len(values) == 1 and bool(values[0]) and is_run(values[0])
