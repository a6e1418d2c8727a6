"""What each command finds, as lines for people and as data for programs."""

import re
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from wholeturn import claude
from wholeturn._checking.check import violations
from wholeturn._checking.repair import repair_view
from wholeturn._model.data import Json
from wholeturn._model.edits import Edit
from wholeturn._model.errors import CannotFit
from wholeturn._model.findings import Finding
from wholeturn._model.history import History
from wholeturn._text import Reading
from wholeturn._text.report import report
from wholeturn._trimming.digest import digest
from wholeturn._trimming.fit import fit
from wholeturn._trimming.options import OPTIONS

from .arguments import flag_of

_NEEDS = {"clear_exempt": "clear_results", "summary_tokens": "summarise", "summary_model": "summarise"}


class UsageError(Exception):
    """The flags do not suit each other or the input."""


class Report(NamedTuple):
    status: int
    lines: list[str]
    hints: list[str]  # For standard error, so that the report can be compared or piped.
    data: Json
    history: Any = None  # What `-o` writes.


def trim(history: History, reading: Reading, arguments: Namespace) -> Report:
    budget = reading.budget if arguments.budget is None else arguments.budget
    if budget is None:
        raise UsageError("there is no budget. Give --budget N, or a first line such as `budget 10000`")
    options = _fit_options(history, reading, arguments)
    counted = "measured" if arguments.measure else history.format.counted
    label = "" if counted == "given" else f", {counted}"
    findings = _findings(history)
    try:
        result = fit(history.source, budget, **options)
    except CannotFit as error:
        hints = [f"The smallest budget that would work is {error.needed:,} tokens{label}."]
        data = {"fits": False, "budget": budget, "needed": error.needed, "counted": counted}
        lines = [report(None, len(history), 0)]
        return Report(1, lines, hints + _warned(findings), data | {"findings": _as_data(findings)})
    except ValueError as error:
        names = rf"^({'|'.join(OPTIONS)})\b"
        raise UsageError(re.sub(names, lambda name: flag_of(name[0]), str(error))) from None

    dropped = set(result.dropped)
    findings = [finding for finding in findings if finding.index not in dropped]
    lines = f"{report(result.kept, len(history), result.tokens).removesuffix(')')}{label})".splitlines()
    lines += _changes(result.edits)
    data = {
        "fits": True,
        "budget": budget,
        "tokens": result.tokens,
        "counted": counted,
        "kept": result.kept,
        "dropped": result.dropped,
        "edits": _edits_as_data(result.edits),
        "findings": _as_data(findings),
    }
    return Report(0, lines, _warned(findings), data, result.history)


def check(history: History, reading: Reading, arguments: Namespace) -> Report:
    findings = _findings(history)
    tally = Counter(finding.severity for finding in findings)
    verdict = ", ".join(f"{n:,} {severity}{'s' * (n > 1)}" for severity, n in sorted(tally.items()))
    lines = [*map(_line, findings), verdict or "no known problems"]
    return Report(int("error" in tally), lines, [], {"findings": _as_data(findings)})


def repair(history: History, reading: Reading, arguments: Namespace) -> Report:
    result = repair_view(history)
    lines = [f"{edit.action} {_place(edit)}: {edit.reason}" for edit in result.edits]
    lines += [f"not mended: {_line(finding)}" for finding in result.unmended]
    unsaved = result.edits and arguments.output is None
    hints = ["Nothing was written. Add -o FILE to save the repaired history."] if unsaved else []
    data = {"edits": _edits_as_data(result.edits), "unmended": _as_data(result.unmended)}
    return Report(int(bool(result.unmended)), lines or ["nothing to repair"], hints, data, result.history)


COMMANDS = {"trim": trim, "check": check, "repair": repair}


def _fit_options(history: History, reading: Reading, arguments: Namespace) -> dict[str, Any]:
    given = vars(arguments)
    for name, needed in _NEEDS.items():
        if given[name] is not None and given[needed] is None:
            raise UsageError(f"{flag_of(name)} needs {flag_of(needed)}")
    return {
        "known_tokens": reading.known_tokens or None,
        **{name: given[name] for name in OPTIONS if given.get(name) is not None},
        "count_request": _counter(history) if arguments.measure else None,
        "summarise": _summariser(history, arguments),
    }


def _counter(history: History) -> Callable[[Any], int]:
    if not history.format.measurable:
        raise UsageError(f"--measure counts Anthropic messages only, and this is {history.format.name}")
    if not history.model:
        raise UsageError("--measure needs --model, since the history does not name one")
    count, model = claude.counter(model=history.model), {"model": history.model}
    return (lambda body: count(body | model)) if history.key else count  # --model wins over the body's.


def _summariser(history: History, arguments: Namespace) -> Callable[..., str] | None:
    if arguments.summarise != "claude":
        return digest if arguments.summarise else None
    if not (arguments.summary_model or history.model.startswith("claude")):
        raise UsageError("--summarise claude needs --summary-model, since the history names no Claude model")
    return claude.summariser(model=arguments.summary_model or history.model)


def _findings(history: History) -> list[Finding]:
    return [fault.finding() for fault in violations(history)]


def _line(finding: Finding) -> str:
    place = "request" if finding.index is None else f"message {finding.index}"
    return f"{place}: {finding.severity} [{finding.code}] {finding.message}"


def _warned(findings: Sequence[Finding]) -> list[str]:
    errors = any(finding.severity == "error" for finding in findings)
    return [*map(_line, findings), *["Trimming mends nothing. Try `wholeturn repair`."] * errors]


def _index(edit: Edit) -> int | None:
    return next((step for step in edit.path[:2] if isinstance(step, int)), None)


def _place(edit: Edit) -> str:
    if (index := _index(edit)) is None:
        return f"`{edit.path[0]}`"
    return f"{'at ' * (edit.action == 'insert')}message {index}"


def _changes(edits: Sequence[Edit]) -> list[str]:
    """One line for each kind of edit that `dropped` does not already tell."""
    labels = {
        "clipped": "clipped",
        "cleared": "cleared",
        "thinking": "thinking stripped",
        "note": "note inserted at",
        "summary": "summary inserted at",
    }
    touched = {reason: sorted({_index(e) or 0 for e in edits if e.reason == reason}) for reason in labels}
    return [f"{labels[reason]}: {' '.join(map(str, at))}" for reason, at in touched.items() if at]


def _as_data(findings: Sequence[Finding]) -> list[Json]:
    return [finding._asdict() for finding in findings]


def _edits_as_data(edits: Sequence[Edit]) -> list[Json]:
    return [{"action": edit.action, "path": edit.path, "reason": edit.reason} for edit in edits]
