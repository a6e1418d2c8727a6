"""Files and the standard streams."""

import errno
import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TextIO

from wholeturn._model.errors import UnreadableHistory
from wholeturn._model.limits import MAX_BYTES, MAX_MEGABYTES
from wholeturn._text.faults import say

_JOINERS = "\u200c\u200d"  # Unseen, but part of Persian spelling.


def read_text(name: str) -> str:
    if name != "-":
        with open(name, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    elif sys.stdin is None:
        data = b""
    else:
        if sys.stdin.isatty():
            tell(["Paste a history, then press Ctrl-D (on Windows, Ctrl-Z and Enter)."])
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise UnreadableHistory(say("too-large", limit=MAX_MEGABYTES), 1, 1)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        lines = (data[: error.start] + b"?").splitlines()
        raise UnreadableHistory(say("binary"), len(lines), len(lines[-1].decode("utf-8-sig"))) from None


def write_text(name: str, text: str) -> None:
    """Write UTF-8. A file either keeps its old content or has all of the new."""
    if name == "-":
        return _send(sys.stdout, text, "utf-8")
    try:
        return _replace(Path(name), text.encode())
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None  # Not the draft's name.


def _replace(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # A device or a pipe cannot be replaced.
        return
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".wholeturn-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def show(lines: Iterable[str]) -> None:
    """Write lines to standard output."""
    _send(sys.stdout, _shown(lines))


def tell(lines: Iterable[str]) -> None:
    """Write lines to standard error."""
    with best_effort():
        _send(sys.stderr, _shown(lines))


def best_effort() -> AbstractContextManager[None]:
    """For output whose failure could not be reported anywhere."""
    return suppress(OSError)


def printable(line: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    if line.isprintable():
        return line
    return "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in line)


def _shown(lines: Iterable[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)


def _send(stream: TextIO | None, text: str, encoding: str | None = None) -> None:
    if stream is None:
        return
    try:
        stream.buffer.write(text.encode(encoding or stream.encoding, "backslashreplace"))
        stream.buffer.flush()
    except OSError as error:
        # Python would flush again on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):  # A reader such as `head` has all that it wants.
            raise
