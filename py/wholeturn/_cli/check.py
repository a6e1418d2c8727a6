"""`wholeturn check`, on one history or on a whole dataset."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import chain
from typing import NamedTuple

from wholeturn._formats import every_rule
from wholeturn._model.data import Json
from wholeturn._model.errors import UnreadableHistory
from wholeturn._text.datasets import listed_histories

from . import streams
from .arguments import add_reading_flags
from .datasets import histories_in, history_files
from .report import UNUSABLE, Report, finding_line, findings_as_data, findings_of, plural
from .source import Source

SUMMARY = "list what an API is known to refuse in one history or many"


class _Checked(NamedTuple):
    """The report on one history, or the reason why it could not be read."""

    outcome: Report | UnreadableHistory | OSError
    file: str
    line: int | None = None  # Where the file has a history on each line.
    item: int | None = None  # Where the file is a list of histories.

    @property
    def place(self) -> str:
        name = streams.shown_name(self.file)
        if self.item is not None:
            return f"{name}[{self.item}]"
        return f"{name}:{self.line}" if self.line else name

    @property
    def report(self) -> Report:
        outcome = self.outcome
        if isinstance(outcome, Report):
            return outcome
        if isinstance(outcome, OSError):
            cause = str(outcome.strerror)
        elif self.item is not None:  # The item was written out anew, so its columns are not the file's.
            cause = outcome._cause.text
        else:
            cause = f"column {outcome.column}: {outcome._cause.text}" if self.line else str(outcome)
        return Report(UNUSABLE, [f"unreadable: {cause}"], [], {"error": cause})


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [FILE ...] [options]"
    about_files = "files or folders; a file may hold many requests; standard input by default"
    parser.add_argument("files", nargs="*", default=["-"], metavar="FILE", help=about_files)
    about_codes = "leave out the findings with this code; repeatable"
    parser.add_argument(
        "--ignore", type=_codes, action="extend", default=[], metavar="CODE", help=about_codes
    )
    add_reading_flags(parser)


def run(arguments: Namespace) -> Report:
    every = (checked for name in arguments.files for checked in _check_path(name, arguments))
    first = next(every)
    is_alone = arguments.files == [first.file] and first.line is None and first.item is None
    if not is_alone:
        return _report_on_many(chain([first], every), arguments.json)
    if not isinstance(first.outcome, Report):
        arguments.file = first.file  # An unreadable history is reported under this name.
        raise first.outcome
    report = first.outcome
    return report._replace(lines=[*report.lines, _verdict(_severities(report))])


def _check_path(name: str, arguments: Namespace) -> Iterator[_Checked]:
    if name != "-" and os.path.isdir(name):
        files, errors = history_files(name)
        yield from (_Checked(error, error.filename) for error in errors)
    else:
        files = [name]
    for file in files:
        try:
            with streams.opened(file) as stream:
                for line, content in histories_in(stream):
                    yield from _check_content(content, file, line, arguments)
        except OSError as error:
            yield _Checked(error, file)


def _check_content(content: bytes, file: str, line: int | None, arguments: Namespace) -> Iterator[_Checked]:
    try:
        text = streams.decode(content)
    except UnreadableHistory as error:
        yield _Checked(error, file, line)
        return
    outcome = _check(text, arguments)
    if isinstance(outcome, UnreadableHistory) and line is None and (items := listed_histories(text)):
        yield from (_Checked(_check(item, arguments), file, item=index) for index, item in enumerate(items))
    else:
        yield _Checked(outcome, file, line)


def _check(text: str, arguments: Namespace) -> Report | UnreadableHistory:
    try:
        source = Source(text, arguments)
        findings = [each for each in findings_of(source.history) if each.code not in arguments.ignore]
    except UnreadableHistory as error:
        return error
    status = int(any(finding.severity == "error" for finding in findings))
    lines = [finding_line(finding) for finding in findings]
    return source.report(status, lines, [], {"findings": findings_as_data(findings)})


def _report_on_many(every: Iterator[_Checked], as_json: bool) -> Report:
    """Show each history's lines as soon as they are known, so that a long job shows signs of life."""
    tally: Counter[str] = Counter()
    results: list[Json] = []
    for each in every:
        report = each.report
        tally += _severities(report)
        tally["unreadable" if report.status == UNUSABLE else "checked"] += 1
        if as_json:
            results.append({"file": each.file, "line": each.line, "item": each.item, **report.data})
        else:
            streams.tell(f"{each.place}: {notice}" for notice in report.data.get("notices", ()))
            streams.show(f"{each.place}: {line}" for line in report.lines)

    checked, unreadable = tally["checked"], tally["unreadable"]
    total = f"{plural(checked, 'history', 'histories')} checked: {_verdict(tally)}"
    if unreadable:
        total += f"; {unreadable:,} unreadable"
    counts = {"checked": checked, "errors": tally["error"], "warnings": tally["warning"]}
    status = UNUSABLE if unreadable else int(tally["error"] > 0)
    return Report(status, [total], [], {**counts, "unreadable": unreadable, "histories": results})


def _severities(report: Report) -> Counter[str]:
    return Counter(finding["severity"] for finding in report.data.get("findings", ()))


def _verdict(tally: Counter[str]) -> str:
    found = [plural(tally[severity], severity) for severity in ("error", "warning") if tally[severity]]
    return ", ".join(found) or "no known problems"


def _codes(typed: str) -> list[str]:
    """A code that is misspelt would ignore nothing, and say nothing."""
    codes = [code.strip() for code in typed.split(",")]
    for code in codes:
        if code not in every_rule():
            nearest = get_close_matches(code, list(every_rule()), 1)
            advice = f". Try `{nearest[0]}`" if nearest else ""
            raise ArgumentTypeError(f"no finding has the code `{code}`{advice}")
    return codes
