"""The flags. Those of `trim` are `fit`'s options, under the same names."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import Any, NoReturn

from wholeturn._model.errors import UnreadableHistory
from wholeturn._text import read_number
from wholeturn._trimming.options import OPTIONS

from .streams import printable

_GROUPS = {"reading": "counting", "keeping": "what stays", "gentler": "losing less"}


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
        _add_option(flag, "format")
        _add_option(flag, "model")
    return top


def _add_fit_flags(command: ArgumentParser) -> None:
    flags = {group: command.add_argument_group(title).add_argument for group, title in _GROUPS.items()}
    for name, option in OPTIONS.items():
        if option.kind != "callable" and name not in ("format", "model"):  # Every command has those two.
            _add_option(flags[option.group], name)
    flags["reading"](
        "--measure", action="store_true", help="count with Claude's API, using ANTHROPIC_API_KEY"
    )
    flag = flags["gentler"]
    flag("--summarise", choices=("digest", "claude"), help="replace dropped turns; a digest needs no model")
    flag("--summary-model", metavar="NAME", help="the Claude model that summarises; else the history's")


def _add_option(flag: Callable[..., object], name: str) -> None:
    """A flag that is not given is None, so that the option keeps its default."""
    option = OPTIONS[name]
    by_kind: dict[str, dict[str, Any]] = {
        "count": {"type": _count, "metavar": "N"},
        "switch": {"action": "store_true"},
        "choice": {"choices": option.choices},
        "text": {"metavar": "NAME"},
        "indices": {"type": int, "action": "append", "metavar": "INDEX"},
        "names": {"action": "append", "metavar": "TOOL"},
    }
    repeatable = "; repeatable" if option.kind in ("indices", "names") else ""
    flag(flag_of(name), **by_kind[option.kind], default=None, help=option.help + repeatable)


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _count(typed: str) -> int:
    try:
        return read_number(typed)
    except UnreadableHistory as error:
        raise ArgumentTypeError(error._cause.text) from None
