"""Files and the standard streams."""

import codecs
import errno
import os
import re
import shutil
import signal
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, TextIO

from wholeturn._model.errors import UnreadableHistory
from wholeturn._model.limits import MAX_BYTES, MAX_MEGABYTES
from wholeturn._text.faults import say

_MOST_LINKS = 40
_JOINERS = "\u200c\u200d"  # Unseen, but part of Persian spelling.


@contextmanager
def opened(name: str) -> Iterator[BinaryIO]:
    """Open a file or, for `-`, standard input."""
    if name != "-":
        with open(name, "rb") as file:
            yield file
    elif sys.stdin is None:
        yield BytesIO()
    else:
        if sys.stdin.isatty():
            tell(["Paste a history, then press Ctrl-D (on Windows, Ctrl-Z and Enter)."])
        yield sys.stdin.buffer


def shown_name(name: str) -> str:
    return "standard input" if name == "-" else name


def read_text(name: str) -> str:
    with opened(name) as file:
        return decode(file.read(MAX_BYTES + 1))


def decode(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise UnreadableHistory(say("too-large", limit=MAX_MEGABYTES), 1, 1)
    try:
        # A JSON log's last line may be torn inside a character. Its reader will name that line.
        text, length = codecs.utf_8_decode(data, "strict", not data.startswith(b"{"))
    except UnicodeDecodeError as error:
        lines = (data[: error.start] + b"?").splitlines()
        raise UnreadableHistory(say("binary"), len(lines), len(lines[-1].decode("utf-8-sig"))) from None
    return text if length == len(data) else text + "\ufffd"


def is_same_file(source: str, output: str) -> bool:
    """Say whether writing to `output` would replace the file that is read, under whatever name."""
    with suppress(OSError, ValueError, AttributeError):  # The output is new, or standard input is no file.
        read = os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(source)
        return output != "-" and stat.S_ISREG(read.st_mode) and os.path.samestat(read, os.stat(output))
    return False


def output_name(typed: str) -> str:
    return "-" if typed in ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1") else typed


def write_text(name: str, text: str) -> None:
    """Write UTF-8. A file either keeps its old content or has all of the new."""
    if name == "-":
        return _send(sys.stdout, text, "utf-8")
    try:
        return _replace(Path(name), text.encode())
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None  # Not the draft's name.


def _replace(path: Path, data: bytes) -> None:
    # A device or a pipe cannot be replaced, and a file that the shell has opened is not ours to replace.
    if (path.exists() and not path.is_file()) or _is_descriptor(path):
        with path.open("ab") as stream:
            stream.write(data)
        return
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".wholeturn-{os.urandom(6).hex()}.tmp")
    with _exiting_on_signals():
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


def _is_descriptor(path: Path) -> bool:
    """Say whether the path, or a link on the way from it, is one such as /dev/stderr or /dev/fd/3."""
    for _ in range(_MOST_LINKS):
        if re.fullmatch(r"/dev/fd|/proc/\d+/fd", os.path.realpath(path.parent)):
            return True
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return False


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """These signals end Python at once. As an exception, they let the `finally` blocks run first."""

    def leave(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    with ExitStack() as restoring:
        for number in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)):
            if signal.getsignal(number) == signal.SIG_DFL:  # One that is ignored, as under nohup, stays so.
                with suppress(ValueError):  # Only the main thread may set a handler.
                    restoring.callback(signal.signal, number, signal.signal(number, leave))
        yield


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
