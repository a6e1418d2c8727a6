"""One row for each message: what it is, what becomes of it, and why."""

from functools import cache, partial

from wholeturn._formats.catalogue import FINDINGS
from wholeturn._model.data import Json
from wholeturn._model.findings import Violation
from wholeturn._model.history import History, Part

from .outcome import Outcome
from .session import Session

_PREVIEW = 140
_MAX_LINKS = 6
_KINDS = {"call": "tool_use", "result": "tool_result", "server_call": "server_tool_use"}


def rows(session: Session, request: Json, outcome: Outcome, window: range) -> list[Json]:
    plan = outcome.plan
    rungs, history = plan.ladder, plan.ladder.history
    links = session.stage("links", history, lambda: _links(history))
    faults = session.stage(
        "faults by row", (history, request.get("unchecked")), lambda: _by_row(session.faults(request))
    )
    ignored = session.stage("ignored", history, lambda: history.format.ignored(history))
    described = session.stage("described", history, lambda: cache(partial(describe, history)))
    noted = plan.note_position() if plan.note else None
    made = []
    for index in window:
        turn = rungs.turns.of(index)
        row = {
            **described(index),
            "tokens": rungs.meter.costs[index],
            "turn": turn + 1,
            "opens": turn >= 0 and index == rungs.turns.bounds[turn],
            "closes": turn >= 0 and index == rungs.turns.bounds[turn + 1] - 1,
            "dropped": not outcome.stays[index],
            "why": outcome.why(index, ignored),
            "links": links.get(index, [])[:_MAX_LINKS],
            "findings": [finding(fault) for fault in faults.get(index, [])[:_MAX_LINKS]],
        }
        if outcome.stays[index] and index in outcome.rewrites.reasons:
            row["sent"] = outcome.rewrites.costs[index]
        if plan.note and index == noted:
            row["note"] = {
                "tokens": plan.note.tokens,
                "text": history.format.parts(plan.note.message, 0)[0].text,
            }
        made.append(row)
    return made


def describe(history: History, index: int) -> Json:
    message, parts = history.messages[index], history.parts[index]
    if history.format.name == "lesson":
        return {"index": index, "role": message["role"], "kind": message["kind"], "preview": ""}
    kinds = [
        _KINDS.get(part.kind) or (part.kind in ("media", "other") and part.name) or part.kind
        for part in parts
    ]
    main = next((kind for kind in kinds if kind not in ("text", "thinking")), kinds[-1] if kinds else "")
    # What the model did says more than what it thought or said first.
    telling = sorted(parts[:20], key=lambda part: {"call": 0, "thinking": 2}.get(part.kind, 1))
    preview = " · ".join(filter(None, map(_preview, telling)))
    return {
        "index": index,
        "role": str(message.get("role") or history.roles[index])[:20],
        "kind": main[:30] + (f" ×{kinds.count(main)}" if kinds.count(main) > 1 and main != "text" else ""),
        "preview": preview[:_PREVIEW],
    }


def finding(fault: Violation) -> Json:
    return {
        "index": fault.index,
        "severity": fault.severity,
        "sentence": FINDINGS(fault.code),
        "detail": fault.detail[:80],
    }


def _preview(part: Part) -> str:
    words = " ".join(part.text[: 2 * _PREVIEW].split())
    return f"{part.name} {words}".strip() if part.kind.endswith("call") else words


def _links(history: History) -> dict[int, list[int]]:
    """For each message, those that hold the other halves of its pairs."""
    links: dict[int, list[int]] = {}
    for call, result in dict.fromkeys((call.at, result.at) for call, result in history.pairing.pairs):
        if call != result:
            links.setdefault(call, []).append(result)
            links.setdefault(result, []).append(call)
    return links


def _by_row(faults: list[Violation]) -> dict[int | None, list[Violation]]:
    by_row: dict[int | None, list[Violation]] = {}
    for fault in faults:
        by_row.setdefault(fault.index, []).append(fault)
    return by_row
