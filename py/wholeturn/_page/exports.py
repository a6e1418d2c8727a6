"""What the user takes away: the result, the repair, the call that makes it, and a copy without text."""

from collections.abc import Iterator

from wholeturn._checking.repair import mend
from wholeturn._formats import sizes
from wholeturn._formats.catalogue import FINDINGS
from wholeturn._model.data import Json, to_json
from wholeturn._model.steps import run
from wholeturn._model.turns import is_typed
from wholeturn._text.writing import write
from wholeturn._trimming.fit import OFFLINE
from wholeturn._trimming.ladder import Ladder
from wholeturn._trimming.options import Options

from .session import Session

_MAX_LISTED = 50


def result(session: Session, request: Json) -> Json:
    plan, _ = session.plan(request)
    return {"text": write(plan.ladder.history.reopened(plan.trimmed()))}


def repaired(session: Session, request: Json) -> Json:
    history = session.history(request)
    mended = mend(history)
    budget_line = f"budget {request['budget']}\n" if history.format.name == "lesson" else ""
    edits = [
        {
            "action": edit.action,
            "place": edit.path[-1],
            "causes": [FINDINGS(code) for code in edit.reason.split(", ") if code in FINDINGS.templates],
        }
        for edit in mended.edits[:_MAX_LISTED]
    ]
    return {
        "text": budget_line + write(history.reopened(mended.history)),
        "edits": edits,
        "count": len(mended.edits),
        "unmended": len(mended.unmended),
    }


def python_call(session: Session, request: Json) -> Json:
    settings, options = request["settings"], session.options(request)
    given = {
        "format": settings.get("format"),
        "model": settings.get("model"),
        "known_tokens": session.known_tokens(request),
    }
    arguments = [f"{name}={value!r}" for name, value in given.items() if value]
    for name, value, default in zip(Options._fields, options, Options(), strict=True):
        if name == "summary_tokens" and value:
            arguments.append("summarise=wholeturn.digest")
        if value != default:
            arguments.append(f"{name}={list(value) if isinstance(value, tuple) else value!r}")
    return {
        "text": "from pathlib import Path\n\nimport wholeturn\n\n"
        'history = wholeturn.load(Path("history.txt").read_text(encoding="utf-8"))  # What you pasted.\n'
        f"result = wholeturn.fit({', '.join(['history', str(request['budget']), *arguments])})\n"
        "print(result.dropped, result.tokens)  # Send result.history.\n"
    }


def sizes_only(session: Session, request: Json) -> Json:
    """The history in the format of _formats/sizes.py, one message a line."""
    rungs = session.ladder(request)
    history = rungs.history
    heading = {
        sizes.KEY: sizes.VERSION,
        "fixed": rungs.meter.fixed,
        "bound": history.format.binds_thinking(history) is not False,
        "ignored": history.format.ignored(history),
        "faults": [[fault.index, fault.code, fault.severity] for fault in session.faults(request)],
    }
    lines = ",\n".join(map(to_json, _reduced(rungs)))
    return {"text": f'{to_json(heading)[:-1]},"messages":[\n{lines}\n]}}\n'}


def _reduced(rungs: Ladder) -> Iterator[Json]:
    history, turns = rungs.history, rungs.turns
    numbers = {half.path: n for n, pair in enumerate(history.pairing.pairs) for half in pair}
    for index, parts in enumerate(history.parts):
        # The package's own notes are not the user's words, so `pin_latest_user` must pass them by.
        ours = history.roles[index] == "user" and not is_typed(history, index)
        message: Json = {
            "role": history.roles[index],
            "kinds": ["other" if ours and part.kind == "text" else part.kind for part in parts],
            "tokens": rungs.meter.costs[index],
        }
        if halves := [part for part in parts if part.kind.endswith(("call", "result"))]:
            message["ids"] = [numbers.setdefault(half.path, len(numbers)) for half in halves]
        if edits := history.format.strip_thinking(history, index):
            if (lean := history.edited_message(index, edits)) is None:
                message["gone"] = True
            else:
                (message["lean"],) = run(rungs.meter.count([lean]), OFFLINE)
        turn = turns.of(index)
        if turn >= 0 and index == turns.bounds[turn]:
            message["turn"] = True
            if turns.held.get(turn) in sizes.HOLDS:
                message["stays"] = turns.held[turn]
        yield message
