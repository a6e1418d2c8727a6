"""Text that holds several histories, which `read` refuses and `wholeturn check` takes one by one."""

import json

from .data.parsing import Parsed
from .data.shapes import find_history, holds_history
from .errors import DataError, TextError
from .layout import data_start, split


def is_history_on_one_line(line: str) -> bool:
    """Say whether a line is flawless JSON that holds a whole history, and not one message of it."""
    try:
        values = Parsed(line, 0, by_line=True).values
    except TextError:
        return False
    return len(values) == 1 and bool(values[0]) and holds_history(values[0])


def listed_histories(text: str) -> list[str]:
    """Return each item of a list of requests or runs as JSON. Any other text gives none."""
    try:
        text, (start, end), _prose = split(text)
        if (opening := data_start(text, start, end)) is not None:
            parsed = Parsed(text[:end], opening)
            find_history(parsed.values)
    except DataError as error:
        if error.sentence.key == "unreadable.several-runs":
            return [json.dumps(item, ensure_ascii=False) for item in parsed.at(error.path)]
    except TextError:
        pass
    return []
