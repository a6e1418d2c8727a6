"""Making tool results smaller in place: clipping the oversized ones, then clearing the old ones."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from wholeturn._counting.estimate import Estimator
from wholeturn._model.edits import MARK, Edit
from wholeturn._model.history import Part
from wholeturn._model.steps import Steps

if TYPE_CHECKING:
    from .ladder import Ladder

CLEARED = f"{MARK} This old result was cleared."
_GAP = "characters were cut here."


class Step(NamedTuple):
    """The edits to one turn's results, and what the messages that they touch cost afterwards."""

    edits: list[Edit]
    costs: dict[int, int]


def steps(ladder: Ladder, gone: Collection[int]) -> Steps[list[Step]]:
    history, options, turns = ladder.history, ladder.options, ladder.turns
    if options.clip_results is None and options.clear_results is None:
        return []
    spared = {-1, *gone, *(turns.of(index % len(history)) for index in options.pin)}
    # A result that has strayed into a reply is left alone, since the reply's thinking may go as well.
    results = [
        r for r in history.find("result") if r.at >= ladder.unread and history.roles[r.at] != "assistant"
    ]
    rewrites: list[list[tuple[Part, str, str]]] = [[], []]
    if options.clip_results is not None:
        estimator = Estimator(history)
        for result in results:
            if (text := _clipped(result.text, options.clip_results, estimator)) is not None:
                rewrites[0].append((result, text, "clipped"))
    if options.clear_results is not None:
        exempt = {result.path for call, result in history.pairing.pairs if call.name in options.clear_exempt}
        for result in results[: max(0, len(results) - options.clear_results)]:
            # The model has yet to read the newest turn's results.
            if result.path not in exempt and result.at < turns.bounds[-2:][0]:
                rewrites[1].append((result, CLEARED, "cleared"))

    found: list[Step] = []
    made: dict[int, list[Edit]] = {}
    costs = list(ladder.costs)
    for rewrite in rewrites:
        by_turn: dict[int, dict[int, list[Edit]]] = {}
        for result, text, reason in rewrite:
            turn, edit = turns.of(result.at), history.format.rewrite_result(result, text, reason)
            if edit and turn not in spared and not 0 < len(result.text) <= len(text):
                by_turn.setdefault(turn, {}).setdefault(result.at, []).append(edit)
        for by_message in by_turn.values():
            edited = [history.edited_message(i, made.get(i, []) + edits) for i, edits in by_message.items()]
            step = Step([], {})
            for (index, edits), cost in zip(
                by_message.items(), (yield from ladder.meter.count(edited)), strict=True
            ):
                if cost < costs[index]:
                    step.edits.extend(edits)
                    step.costs[index] = costs[index] = cost
                    made[index] = made.get(index, []) + edits
            if step.edits:
                found.append(step)
    return found


def _clipped(text: str, limit: int, estimator: Estimator) -> str | None:
    """The head and tail of a text, within `limit` estimated tokens, or None if it is within it already."""
    # Gemini wraps a clipped text in JSON again, which must not get it clipped anew on every call.
    if _GAP in text and estimator.text(text) <= 2 * limit:
        return None
    clipped, keep = None, len(text) // 2
    while keep and (size := estimator.text(clipped or text)) > limit:
        keep = int(keep * limit / size * 0.98)
        clipped = head_and_tail(text, keep)
    return clipped


def head_and_tail(text: str, keep: int) -> str:
    gap = f"{MARK} {len(text) - 2 * keep:,} {_GAP}"
    return f"{text[:keep]}\n{gap}\n{text[len(text) - keep :]}"
