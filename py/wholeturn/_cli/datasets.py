"""Many histories at once: the files in a folder, and the lines of a file that has a request on each."""

import os
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO

from wholeturn._model.limits import MAX_BYTES
from wholeturn._text.data.by_line import is_run_on_one_line

SUFFIXES = (".json", ".jsonl", ".ndjson", ".traj", ".txt")

_FIRST_LINES = 50  # Enough to find three that are not blank.
# Not a fence, a comment or a logger's `[INFO]`, which may all stand around one history.
_OPENS_DATA = re.compile(rb"(\xef\xbb\xbf)?\s*(\{|\[\s*[][{(])")


def files_in(folder: str, unlisted: list[OSError]) -> list[str]:
    """Return the files at any depth but the hidden ones. Folders that cannot be listed go into `unlisted`."""
    found = []
    for parent, folders, names in os.walk(folder, onerror=unlisted.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += [os.path.join(parent, name) for name in sorted(names) if not name.startswith(".")]
    return found


def histories_in(file: BinaryIO) -> Iterator[tuple[int | None, bytes]]:
    """Yield each request with its line's number or, if the file is one history, all of it with None.

    The lines are read one at a time, so the limit on size holds for each and not for the file.
    """
    lines = _lines(file)
    first: list[bytes] = []
    for line in islice(lines, _FIRST_LINES):
        first.append(line)
        if len(line) > MAX_BYTES or sum(not seen.isspace() for seen in first) == 3:
            break
    filled = [line for line in first if not line.isspace()]
    # The first line may be the damaged one. Between a list's brackets, a line is no history of its own.
    several = sum(bool(_OPENS_DATA.match(line)) for line in filled) > 1
    if several and filled[0].rstrip()[-1:] not in b"[," and any(map(_is_run, filled[:2])):
        yield from (
            (number, line) for number, line in enumerate(chain(first, lines), 1) if not line.isspace()
        )
    else:
        head = b"".join(first)
        yield None, head + file.read(max(MAX_BYTES + 1 - len(head), 0))


def _lines(file: BinaryIO) -> Iterator[bytes]:
    """Of a line past the limit, yield just enough to show that it is."""
    while line := file.readline(MAX_BYTES + 1):
        yield line
        while len(line) > MAX_BYTES and not line.endswith(b"\n"):
            line = file.readline(MAX_BYTES + 1)


def _is_run(line: bytes) -> bool:
    return is_run_on_one_line(line.decode(errors="replace"))
