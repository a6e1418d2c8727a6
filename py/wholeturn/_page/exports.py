"""What the user takes away: the result, the call that makes it, and a copy without text."""

from collections.abc import Iterator
from typing import TypedDict

from wholeturn._formats import sizes
from wholeturn._model.data import Json, to_json
from wholeturn._model.steps import run
from wholeturn._model.turns import is_typed
from wholeturn._text.writing import write
from wholeturn._trimming.ladder import Ladder

from .session import OFFLINE, Session


class Export(TypedDict):
    text: str


def result(session: Session) -> Export:
    plan, _ = session.plan
    return {"text": write(plan.ladder.outline.history.reopened(plan.trimmed()))}


def python_call(session: Session, repairs: list[str] | None = None) -> Export:
    """`repairs` are the lines that lead from the text as it was pasted to the text that Repair wrote."""
    imports, arguments = ["import wholeturn"], ["history", str(session.budget)]
    for name, value in (session.options.changed() | known_from_log(session)).items():
        literal = repr(list(value) if isinstance(value, tuple) else value)
        arguments.append(f"{name}={'wholeturn.digest' if name == 'summarise' else literal}")
    if session.measurement is not None:
        imports.append("import wholeturn.claude  # It takes the key from ANTHROPIC_API_KEY.")
        arguments.append(f"count_request=wholeturn.claude.counter(model={session.history.model!r})")
    lines = [
        "from pathlib import Path",
        "",
        *imports,
        "",
        'history = wholeturn.load(Path("history.txt").read_text(encoding="utf-8"))  # What you pasted.',
        *(repairs or ()),
        f"result = wholeturn.fit({', '.join(arguments)})",
        "print(result.dropped, result.tokens)  # Send result.history.",
    ]
    return {"text": "\n".join(lines) + "\n"}


def known_from_log(session: Session) -> Json:
    """`load` gives a log's messages alone, so what else the log knows has to be passed as options."""
    history, meter, options = session.history, session.meter, session.options
    if history.log is None:
        return {}
    known: Json = {"format": history.format.name, "model": history.model or None}
    if history.log.usage:
        known |= {"known_tokens": meter.total - meter.unlogged, "reserve": options.reserve + meter.unlogged}
        known |= {"target": options.target and max(options.target - meter.unlogged, 0)}
    return {name: value for name, value in known.items() if value is not None}


def sizes_only(session: Session) -> Export:
    """The history in the format of _formats/sizes.py, one message a line."""
    ladder = session.ladder
    history = ladder.outline.history
    heading = {
        sizes.KEY: sizes.VERSION,
        "fixed": ladder.outline.meter.fixed,
        "bound": history.format.binds_thinking(history) is not False,
        "ignored": history.format.ignored(history),
        "faults": [[violation.index, violation.code, violation.severity] for violation in session.violations],
    }
    lines = ",\n".join(map(to_json, _reduced(ladder)))
    return {"text": f'{to_json(heading)[:-1]},"messages":[\n{lines}\n]}}\n'}


def _reduced(ladder: Ladder) -> Iterator[Json]:
    history, turns = ladder.outline.history, ladder.outline.turns
    numbers = {half.path: n for n, pair in enumerate(history.pairing.pairs) for half in pair}
    for index, parts in enumerate(history.parts):
        # The package's own notes are not the user's words, so `pin_latest_user` must pass them by.
        ours = history.roles[index] == "user" and not is_typed(history, index)
        message: Json = {
            "role": history.roles[index],
            "kinds": ["other" if ours and part.kind == "text" else part.kind for part in parts],
            "tokens": ladder.outline.meter.costs[index],
        }
        if halves := [part for part in parts if part.kind.endswith(("call", "result"))]:
            message["ids"] = [numbers.setdefault(half.path, len(numbers)) for half in halves]
        if edits := history.format.strip_thinking(history, index):
            if (lean := history.edited_message(index, edits)) is None:
                message["gone"] = True
            else:
                (message["lean"],) = run(ladder.outline.meter.count([lean]), OFFLINE)
        turn = turns.of(index)
        if turn >= 0 and index == turns.bounds[turn]:
            message["turn"] = True
            if turns.held.get(turn) in sizes.HOLDS:
                message["stays"] = turns.held[turn]
        yield message
