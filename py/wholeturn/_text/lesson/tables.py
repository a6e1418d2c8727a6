"""Messages in a table whose header names the columns, which may then be many and in any order."""

import re
from itertools import pairwise
from typing import NamedTuple

from wholeturn._text.errors import TextError, say

from .lines import ROLES, Line

_COLUMNS = (("role", "نقش"), ("tokens", "token", "توکن"), ("kind", "type", "نوع"))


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


def _cells(text: str, delimiter: str | None) -> list[str]:
    import csv

    rows = csv.reader([text], delimiter=delimiter, skipinitialspace=True) if delimiter else [text.split()]
    return [cell.strip().strip("`*") for row in rows for cell in row]
