"""What a command finds, as lines for people and as data for programs."""

from collections.abc import Sequence
from typing import NamedTuple

from wholeturn._checking.check import violations
from wholeturn._model.data import Json
from wholeturn._model.edits import Edit
from wholeturn._model.findings import Finding
from wholeturn._model.history import History
from wholeturn._model.result import Counted

UNUSABLE = 2  # The exit status for unreadable input or wrong usage.


class Report(NamedTuple):
    """`preface` and `hints` go to standard error, so that the lines can be compared or piped."""

    status: int
    lines: Sequence[str]
    hints: Sequence[str]
    data: Json
    """What `--json` prints in place of all the text."""
    preface: Sequence[str] = ()


def plural(count: int, one: str, many: str = "") -> str:
    """Such as "1 error" or "1,200 errors"."""
    return f"1 {one}" if count == 1 else f"{count:,} {many or one + 's'}"


def label(counted: Counted) -> str:
    """What follows a number of tokens, to say where it comes from."""
    return "" if counted == "given" else f", {counted}"


def findings_of(history: History) -> list[Finding]:
    return [violation.finding() for violation in violations(history)]


def finding_line(finding: Finding) -> str:
    place = "request" if finding.index is None else f"message {finding.index}"
    return f"{place}: {finding.severity} [{finding.code}] {finding.message}"


def findings_as_data(findings: Sequence[Finding]) -> list[Json]:
    return [finding._asdict() for finding in findings]


def edits_as_data(edits: Sequence[Edit]) -> list[Json]:
    return [{"action": edit.action, "path": edit.path, "reason": edit.reason} for edit in edits]


def edited_index(edit: Edit) -> int | None:
    """The message that an edit changes, or None if it changes the body around the messages."""
    return next((step for step in edit.path[:2] if isinstance(step, int)), None)
