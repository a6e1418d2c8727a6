"""`wholeturn check`, on one history or on a whole dataset."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import chain
from typing import NamedTuple

from wholeturn._formats.catalogue import FINDINGS
from wholeturn._model.data import Json
from wholeturn._model.errors import UnreadableHistory

from . import streams
from .arguments import add_reading_flags
from .datasets import SUFFIXES, files_in, histories_in
from .report import UNUSABLE, Report, finding_line, findings_as_data, findings_of
from .source import Source

SUMMARY = "list what an API is known to refuse in one history or many"


class _Entry(NamedTuple):
    """A history that is still to be read, or the reason why its file could not be."""

    file: str
    line: int | None
    content: bytes | OSError


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [FILE ...] [options]"
    about_files = "files, folders, or JSON Lines with a request on each line; standard input by default"
    parser.add_argument("files", nargs="*", default=["-"], metavar="FILE", help=about_files)
    about_codes = "leave out the findings with this code; repeatable"
    parser.add_argument(
        "--ignore", type=_codes, action="extend", default=[], metavar="CODE", help=about_codes
    )
    add_reading_flags(parser)


def run(arguments: Namespace) -> Report:
    entries = chain.from_iterable(map(_entries, arguments.files))
    first = next(entries)
    if arguments.files != [first.file] or first.line is not None:
        return _check_many(chain([first], entries), arguments)
    if isinstance(first.content, OSError):
        raise first.content
    arguments.file = first.file  # An unreadable history is reported under this name.
    report = _check(first.content, arguments)
    return report._replace(lines=[*report.lines, _verdict(_severities(report))])


def _check(content: bytes, arguments: Namespace) -> Report:
    source = Source(streams.decode(content), arguments)
    findings = [finding for finding in findings_of(source.history) if finding.code not in arguments.ignore]
    status = int(any(finding.severity == "error" for finding in findings))
    return source.report(
        status, list(map(finding_line, findings)), [], {"findings": findings_as_data(findings)}
    )


def _check_many(entries: Iterator[_Entry], arguments: Namespace) -> Report:
    """Show each history's lines as soon as they are known, so that a long job shows signs of life."""
    tally: Counter[str] = Counter()
    results: list[Json] = []
    for file, line, content in entries:
        try:
            if isinstance(content, OSError):
                raise content
            report = _check(content, arguments)
        except (UnreadableHistory, OSError) as error:
            cause = _cause(error, line)
            report = Report(UNUSABLE, [f"unreadable: {cause}"], [], {"error": cause})
        tally += _severities(report)
        tally["unreadable" if report.status == UNUSABLE else "checked"] += 1
        if arguments.json:
            results.append({"file": file, "line": line, **report.data})
            continue
        place = streams.shown_name(file) + (f":{line}" if line else "")
        streams.tell(f"{place}: {notice}" for notice in report.data.get("notices", ()))
        streams.show(f"{place}: {text}" for text in report.lines)

    checked, unreadable = tally["checked"], tally["unreadable"]
    total = f"{checked:,} {'history' if checked == 1 else 'histories'} checked: {_verdict(tally)}"
    if unreadable:
        total += f"; {unreadable:,} unreadable"
    counts = {"checked": checked, "errors": tally["error"], "warnings": tally["warning"]}
    status = UNUSABLE if unreadable else int(tally["error"] > 0)
    return Report(status, [total], [], {**counts, "unreadable": unreadable, "histories": results})


def _entries(name: str) -> Iterator[_Entry]:
    if name != "-" and os.path.isdir(name):
        yield from _entries_in_folder(name)
        return
    try:
        with streams.opened(name) as file:
            yield from (_Entry(name, line, content) for line, content in histories_in(file))
    except OSError as error:
        yield _Entry(name, None, error)


def _entries_in_folder(folder: str) -> Iterator[_Entry]:
    unlisted: list[OSError] = []
    files = files_in(folder, unlisted)
    histories = [file for file in files if file.lower().endswith(SUFFIXES)]
    endings = ", ".join(SUFFIXES)
    if others := len(files) - len(histories):
        streams.tell([f"{folder}: passed over {_counted(others, 'file')} not ending in {endings}."])
    if not histories and not unlisted:
        unlisted.append(OSError(0, f"No file here ends in {endings}", folder))
    yield from (_Entry(error.filename, None, error) for error in unlisted)
    yield from chain.from_iterable(map(_entries, histories))


def _cause(error: UnreadableHistory | OSError, line: int | None) -> str:
    if isinstance(error, OSError):
        return str(error.strerror)
    return str(error) if line is None else f"column {error.column}: {error._cause.text}"


def _severities(report: Report) -> Counter[str]:
    return Counter(finding["severity"] for finding in report.data.get("findings", ()))


def _verdict(tally: Counter[str]) -> str:
    found = [_counted(tally[severity], severity) for severity in ("error", "warning") if tally[severity]]
    return ", ".join(found) or "no known problems"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _codes(typed: str) -> list[str]:
    """A code that is misspelt would ignore nothing, and say nothing."""
    codes = [code.strip() for code in typed.split(",")]
    for code in codes:
        if code not in FINDINGS.templates:
            guesses = get_close_matches(code, list(FINDINGS.templates), 1)
            raise ArgumentTypeError(
                f"no finding has the code `{code}`" + "".join(f". Try `{g}`" for g in guesses)
            )
    return codes
