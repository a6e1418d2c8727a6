"""Running a learner's code: what it printed, and what went wrong in terms of their own lines."""

import io
import linecache
import re
import sys
import textwrap
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

from .cases import Message
from .mistakes import Mistake

FILENAME = "solution.py"
OUTPUT_LIMIT = 4000

_FENCE = re.compile(r"^[ \t]*(```|~~~)[\w \t]*$", re.MULTILINE)
# No-break spaces, a byte order mark and direction marks come with pasted code, where no one can see them.
_UNSEEN = {0xA0: " ", 0x202F: " "} | dict.fromkeys(
    [0xFEFF, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
)


class _InputRead(BaseException):
    """Not an Exception, so that a loop which asks again after an error does not swallow it."""


class _NoInput(io.StringIO):
    def read(self, *_: object) -> NoReturn:
        raise _InputRead

    readline = read


class _Output(io.StringIO):
    """Keeps one character more than the limit, which shows that there was more."""

    def write(self, text: str) -> int:
        super().write(text[: OUTPUT_LIMIT + 1 - self.tell()])
        return len(text)

    def close(self) -> None:
        """Stay readable, whatever the learner's code does to its standard output."""


class Attempt(NamedTuple):
    value: object = None
    error: BaseException | None = None
    output: str = ""


def attempt(action: Callable[..., object], *arguments: object) -> Attempt:
    """Call the learner's code. Whatever it raises, `SystemExit` included, is part of the attempt."""
    output, stdin = _Output(), sys.stdin
    sys.stdin = _NoInput()
    try:
        with redirect_stdout(output), redirect_stderr(output):
            return Attempt(action(*arguments), None, output.getvalue())
    except BaseException as error:
        if isinstance(error, MemoryError):
            # Give the memory back, or there is none to write the report with.
            traceback.clear_frames(error.__traceback__)
            vars(sys.modules["solution"]).clear()
        return Attempt(None, error, output.getvalue())
    finally:
        sys.stdin = stdin


def load(source: str) -> tuple[dict[str, Any], Attempt]:
    """Import `source` as the module `solution`, and return its names. Tidying it moves no line."""
    source = textwrap.dedent(_FENCE.sub("", source.replace("\r\n", "\n").translate(_UNSEEN)))
    linecache.cache[FILENAME] = (len(source), None, source.splitlines(keepends=True), FILENAME)
    module = sys.modules["solution"] = ModuleType("solution")  # Dataclasses look their module up there.
    names = vars(module)
    names["Message"] = Message
    return names, attempt(lambda: exec(compile(source, FILENAME, "exec"), names))


_ENDINGS = {
    KeyboardInterrupt: "timeout",  # The worker interrupts the interpreter when the time is up.
    MemoryError: "memory",
    RecursionError: "recursion",
    _InputRead: "input_read",
    SystemExit: "exit_called",
}


def mistake_in(error: BaseException) -> Mistake:
    if type(error) in _ENDINGS:
        return Mistake.of(_ENDINGS[type(error)])
    if not isinstance(error, SyntaxError) or error.filename != FILENAME:
        return Mistake.of("error", error=type(error).__name__)
    line = error.lineno or 1
    if stray := re.match(r"invalid character '(.)'", error.msg):
        name = "typographic_quote" if stray[1] in "“”„‘’‚«»" else "stray_character"
        return Mistake.of(name, line=line, character=stray[1])
    return Mistake.of("syntax_error", line=line)


def describe(error: BaseException) -> tuple[str, int | None]:
    """Return the traceback, with the learner's frames alone, and the line at which it ends."""
    summary = traceback.TracebackException.from_exception(error, limit=-1000)
    summary.stack[:] = [frame for frame in summary.stack if frame.filename == FILENAME]
    line = summary.stack[-1].lineno if summary.stack else None
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        line = error.lineno
    # These two are the grader's own doing, so their names would only mislead.
    ours = isinstance(error, KeyboardInterrupt | _InputRead)
    text = "".join(summary.stack.format() if ours else summary.format(chain=False)).rstrip()
    if len(text) > OUTPUT_LIMIT:
        text = f"{text[: OUTPUT_LIMIT // 2]}\n...\n{text[-OUTPUT_LIMIT // 2 :]}"
    return text, line
