"""The answer to a budget: the verdict, the bar, the report and the rows in view."""

from itertools import compress

from wholeturn import lesson
from wholeturn._formats.lesson import CANNOT_FIT, triples, two_lines
from wholeturn._model.data import Json
from wholeturn._model.turns import latest_typed
from wholeturn._trimming.ladder import Ladder
from wholeturn._trimming.options import Options

from .outcome import Outcome
from .rows import finding, rows
from .session import Session, asked_options

ALL_ROWS = 150  # Up to here every row is sent. Beyond it, only those that the page asks for.
_MAX_TICKS = 60
_MAX_LISTED = 20
_INVERT = bytes.maketrans(b"\0\1", b"\1\0")


def view(session: Session, request: Json) -> Json:
    plan, fits = session.plan(request)
    rungs, outcome = plan.ladder, Outcome(session, plan)
    history = rungs.history
    window = range(len(history))
    if len(history) > ALL_ROWS:
        window = window[slice(*request.get("window", (0, 40)))]
    return {
        "sheet": session.stage("sheet", (rungs, request.get("unchecked")), lambda: _sheet(session, request)),
        "verdict": _verdict(session, outcome, fits),
        "bar": outcome.bar(),
        "report": _report(session, outcome, request["budget"]) if fits else CANNOT_FIT,
        "rows": rows(session, request, outcome, window),
        "needsText": not history.format.has_text and bool(Options(**asked_options(request)).needing_text()),
    }


def _report(session: Session, outcome: Outcome, budget: int) -> str:
    history, stays = outcome.ladder.history, outcome.stays
    if history.format.name == "lesson" and outcome.ladder.options == Options() and len(history) <= ALL_ROWS:
        # Learners are shown this very function as the code that is running.
        kept = set(lesson.trim(triples(history), budget) or ())
        stays = bytearray(index in kept for index in range(len(history)))
    labels = session.stage("labels", history, lambda: list(map(str, range(len(history)))))
    return two_lines(compress(labels, stays.translate(_INVERT)), compress(labels, stays), outcome.plan.tokens)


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
        "checked": not request.get("unchecked"),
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
    typed = session.stage("typed", history, lambda: latest_typed(history))
    loses_typed = fits and history.format.name != "lesson" and typed is not None and not outcome.stays[typed]
    measured = session.measured is not None and session.measured[1] is plan
    return {
        "fits": fits,
        "tokens": plan.tokens,
        "needed": rungs.needed + rungs.options.reserve,
        "reserve": rungs.options.reserve,
        "measured": measured,
        "dropped": len(outcome.dropped_turns),
        "recalled": len(plan.recalled),
        "clipped": outcome.rewritten("clipped"),
        "cleared": outcome.rewritten("cleared"),
        "stripped": outcome.rewritten("thinking"),
        "losesTyped": typed if loses_typed else None,
    }
