"""The command line: `wholeturn trim|check|repair [FILE]`."""

import json
from argparse import Namespace
from collections.abc import Sequence

from wholeturn._formats import view
from wholeturn._model.errors import UnreadableHistory
from wholeturn._text import locate, read
from wholeturn._text.writing import write
from wholeturn.claude import ClaudeError

from . import streams
from .arguments import parser
from .commands import COMMANDS, UsageError

_UNUSABLE, _INTERRUPTED = 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0 if all is well, 1 if it cannot fit or has errors, and 2 if the job could not be done."""
    arguments = parser().parse_args(argv)
    try:
        return _run(arguments)
    except UnreadableHistory as error:
        name = "standard input" if arguments.file == "-" else arguments.file
        return _fail(arguments, f"{name}: {error}", line=error.line, column=error.column)
    except OSError as error:
        return _fail(arguments, f"{error.filename or 'input or output'}: {error.strerror}")
    except (UsageError, ClaudeError) as error:
        return _fail(arguments, str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED


def _run(arguments: Namespace) -> int:
    text = streams.read_text(arguments.file)
    reading = read(text)
    try:
        history = view(reading.history, arguments.format, arguments.model)
    except UnreadableHistory as error:
        raise locate(text, error) from None
    report = COMMANDS[arguments.command](history, reading, arguments)

    if arguments.output is not None and report.history is not None:
        streams.write_text(arguments.output, write(history.reopened(report.history)))
    show = streams.tell if arguments.output == "-" else streams.show
    if arguments.json:
        show([json.dumps({"format": history.format.name, **report.data})])
        return report.status
    if not history.format.schematic:
        streams.tell([f"Read as {history.format.name}."])
    show(report.lines)
    streams.tell(report.hints)
    return report.status


def _fail(arguments: Namespace, message: str, **place: int | None) -> int:
    streams.tell([f"wholeturn: {message}"])
    if arguments.json and arguments.output != "-":
        with streams.best_effort():
            streams.show([json.dumps({"error": message, **place})])
    return _UNUSABLE
