"""Many histories at once: the files in a folder, and the lines of a file that has a request on each."""

import os
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO

from wholeturn._model.limits import MAX_BYTES
from wholeturn._text.datasets import is_history_on_one_line

from . import streams
from .report import plural

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".traj", ".txt")

_FIRST_LINES = 50  # Enough to find three that are not blank.
# Not a fence, a comment or a logger's `[INFO]`, which may all stand around one history.
_OPENS_DATA = re.compile(rb"(\xef\xbb\xbf)?\s*(\{|\[\s*[][{(])")


def history_files(folder: str) -> tuple[list[str], list[OSError]]:
    """Return the files to read, at any depth but not hidden, and why any folder could not be used."""
    errors: list[OSError] = []
    every = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        every += [os.path.join(parent, name) for name in sorted(names) if not name.startswith(".")]
    files = [file for file in every if file.lower().endswith(_SUFFIXES)]
    endings = ", ".join(_SUFFIXES)
    if others := len(every) - len(files):
        streams.tell([f"{folder}: passed over {plural(others, 'file')} not ending in {endings}."])
    if not files and not errors:
        errors.append(OSError(0, f"No file here ends in {endings}", folder))
    return files, errors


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
    if _has_one_on_each_line([line for line in first if not line.isspace()]):
        for number, line in enumerate(chain(first, lines), 1):
            if not line.isspace():
                yield number, line
    else:
        head = b"".join(first)
        yield None, head + file.read(max(MAX_BYTES + 1 - len(head), 0))


def _has_one_on_each_line(first: list[bytes]) -> bool:
    if sum(bool(_OPENS_DATA.match(line)) for line in first) < 2:
        return False
    if first[0].rstrip().endswith((b"[", b",")):  # The lines are the items of one list.
        return False
    # Either of the two may be damaged.
    return any(is_history_on_one_line(line.decode(errors="replace")) for line in first[:2])


def _lines(file: BinaryIO) -> Iterator[bytes]:
    """Of a line past the limit, yield just enough to show that it is."""
    while line := file.readline(MAX_BYTES + 1):
        yield line
        while len(line) > MAX_BYTES and not line.endswith(b"\n"):
            line = file.readline(MAX_BYTES + 1)
