"""The answer to a budget: the verdict, the bar, the report and the rows in view."""

from itertools import groupby

from .. import lesson
from .._data import Json
from .._formats.lesson import report, triples
from .._strategies.ladder import Ladder
from .._strategies.options import Options
from .._turns import latest_typed
from .rows import Outcome, finding, rows
from .session import Session

ALL_ROWS = 150  # Up to here every row is sent. Beyond it, only those that the page asks for.
_MAX_TICKS = 60
_MAX_SEGMENTS = 60
_MAX_LISTED = 20


def view(session: Session, request: Json) -> Json:
    plan, fits = session.plan(request)
    rungs, outcome = plan.ladder, Outcome(plan)
    history = rungs.history
    kept = outcome.kept if fits else None
    if history.format.name == "lesson" and rungs.options == Options():
        # The page shows learners this very function as the code that is running.
        kept = lesson.trim(session.stage("triples", history, lambda: triples(history)), request["budget"])
    window = range(len(history))
    if len(history) > ALL_ROWS:
        window = window[slice(*request.get("window", (0, 40)))]
    return {
        "sheet": session.stage("sheet", rungs, lambda: _sheet(session, request)),
        "verdict": _verdict(session, outcome, fits),
        "bar": bar(outcome),
        "report": report(kept, len(history), plan.tokens),
        "rows": rows(session, request, outcome, window),
        "needsText": not history.format.has_text and bool(_asked(request).needing_text()),
    }


def _asked(request: Json) -> Options:
    return Options(**{name: value for name, value in request["settings"].items() if name in Options._fields})


def _sheet(session: Session, request: Json) -> Json:
    """What does not change with the budget."""
    rungs, faults = session.ladder(request), session.faults(request)
    history, meter = rungs.history, rungs.meter
    errors = [fault for fault in faults if fault.severity == "error"]
    listed = errors + [fault for fault in faults if fault.severity == "warning"]
    return {
        "format": history.format.name,
        "model": history.model,
        "hasText": history.format.has_text,
        "estimated": meter.counted == "estimated",
        "calibrated": session.known_tokens(request) is not None,
        "messages": len(history),
        "total": meter.total,
        "fixed": meter.fixed,
        "errors": len(errors),
        "warnings": len(faults) - len(errors),
        "repairable": any(fault.fix for fault in errors),
        "findings": [finding(fault) for fault in listed[:_MAX_LISTED]],
        "ticks": ticks(rungs) if len(rungs.rooms) <= _MAX_TICKS else [],
    }


def ticks(rungs: Ladder) -> list[int]:
    """The budgets at which the level changes, smallest first."""
    return [room + rungs.options.reserve for room in reversed(rungs.rooms)]


def _verdict(session: Session, outcome: Outcome, fits: bool) -> Json:
    plan = outcome.plan
    rungs, history = plan.ladder, plan.ladder.history
    reasons = [edit.reason for edits in outcome.rewrites.values() for edit in edits[-1:]]
    typed = session.stage("typed", history, lambda: latest_typed(history))
    measured = session.measured is not None and session.measured[1] is plan
    return {
        "fits": fits,
        "tokens": plan.tokens,
        "needed": rungs.needed + rungs.options.reserve,
        "reserve": rungs.options.reserve,
        "measured": measured,
        "dropped": len(outcome.dropped_turns),
        "recalled": len(plan.recalled),
        "clipped": reasons.count("clipped"),
        "cleared": reasons.count("cleared"),
        "stripped": reasons.count("thinking"),
        "losesTyped": typed
        if fits and history.format.name != "lesson" and typed in outcome.dropped
        else None,
    }


def bar(outcome: Outcome) -> list[tuple[str, int, int]]:
    """Segments of (fate, tokens before, tokens sent): one for each turn, or for each run of like turns."""
    plan = outcome.plan
    rungs = plan.ladder
    bounds, fixed = rungs.turns.bounds, rungs.meter.fixed
    fates = ["kept"] * rungs.turns.total
    for fate, turns in (
        ("held", rungs.turns.held),
        ("dropped", outcome.dropped_turns),
        ("recalled", plan.recalled),
    ):
        for turn in turns:
            fates[turn] = fate
    runs = [(fate, 1) for fate in fates]
    if len(fates) > _MAX_SEGMENTS:
        runs = [(fate, len(list(run))) for fate, run in groupby(fates)]

    def segment(fate: str, start: int, end: int) -> tuple[str, int, int]:
        return fate, sum(rungs.meter.costs[start:end]), sum(outcome.sent[start:end])

    _, before, sent = segment("held", 0, bounds[0])
    segments, turn = [("held", fixed + before, fixed + sent)], 0
    for fate, length in runs:
        segments.append(segment(fate, bounds[turn], bounds[turn + length]))
        turn += length
    if plan.note:
        segments.insert([fate for fate, _, _ in segments].index("dropped"), ("note", 0, plan.note.tokens))
    return segments
