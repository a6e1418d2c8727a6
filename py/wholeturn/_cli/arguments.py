"""The flags. Those of `trim` are `fit`'s options, under the same names."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any, NoReturn

from wholeturn._formats import FORMATS
from wholeturn._model.errors import UnreadableHistory
from wholeturn._text import read_number
from wholeturn._trimming.fit import SUMMARY_TOKENS

from .streams import printable


class _Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would be broken by tomorrow's flag.
        super().__init__(**settings, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"wholeturn: {printable(message)}\nSee `{self.prog} --help`.\n")


def parser() -> ArgumentParser:
    top = _Parser(
        prog="wholeturn",
        description="Shorten an agent's history by whole turns, so that no tool call loses its result.",
        epilog="Exit status: 0 fine; 1 cannot fit, or errors found; 2 unreadable input or wrong usage.",
    )
    top.set_defaults(output=None)
    commands = top.add_subparsers(dest="command", required=True)
    for name, summary in {
        "trim": "shorten a history to a token budget",
        "check": "list what an API is known to refuse in a history",
        "repair": "clear a history's errors with as few edits as possible",
    }.items():
        usage = "%(prog)s [FILE] [options]"
        command = commands.add_parser(name, help=summary, description=summary, usage=usage)
        flag = command.add_argument
        flag("file", nargs="?", default="-", metavar="FILE", help="standard input by default")
        if name == "trim":
            flag(
                "--budget", type=_count, metavar="N", help="such as 10000 or 10k; else the text's budget line"
            )
            _add_fit_flags(command)
        if name != "check":
            flag("-o", "--output", metavar="FILE", help="write the new history; - is standard output")
        flag("--json", action="store_true", help="report as JSON")
        flag("--format", choices=FORMATS, metavar="NAME", help=f"one of {', '.join(FORMATS)}")
        flag("--model", metavar="NAME", help="the model, on which some rules and the estimate depend")
    return top


def _add_fit_flags(command: ArgumentParser) -> None:
    count: dict[str, Any] = {"type": _count, "metavar": "N"}
    flag = command.add_argument_group("counting").add_argument
    flag("--measure", action="store_true", help="count with Claude's API, using ANTHROPIC_API_KEY")
    flag("--known-tokens", **count, help="the history's real size, to which the estimate is scaled")
    flag("--reserve", **count, default=0, help="tokens to leave for the reply")

    flag = command.add_argument_group("what stays").add_argument
    flag(
        "--pin", type=int, action="append", default=[], metavar="INDEX", help="keep this message; repeatable"
    )
    flag("--pin-latest-user", action="store_true", help="keep the newest thing that the user typed")
    flag("--thinking", choices=("keep", "strip"), help="what happens to thinking behind a change")

    flag = command.add_argument_group("strategies").add_argument
    flag("--keep-turns", **count, help="keep at most the last N turns")
    flag("--clip-results", **count, help="clip results of more than N tokens to their head and tail")
    flag("--clear-results", **count, help="clear old results before dropping turns, all but the newest N")
    flag(
        "--clear-exempt",
        action="append",
        default=[],
        metavar="TOOL",
        help="never clear this tool; repeatable",
    )
    flag("--note", action="store_true", help="leave the model a line that says what was cut")
    flag("--target", **count, help="once over budget, cut down to N tokens so that the cut stays put")
    flag("--summarise", choices=("digest", "claude"), help="replace dropped turns; a digest needs no model")
    flag("--summary-tokens", **count, help=f"the summary's allowance, {SUMMARY_TOKENS} by default")
    flag("--summary-model", metavar="NAME", help="the Claude model that summarises; else the history's")
    flag("--retrieve", **count, help="spend N tokens on the old turns most relevant to the newest")


def _count(typed: str) -> int:
    try:
        return read_number(typed)
    except UnreadableHistory as error:
        raise ArgumentTypeError(error._cause.text) from None
