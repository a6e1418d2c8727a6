"""Following a run turn by turn, to see what each request would have held and cost."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from wholeturn._counting.meter import Meter
from wholeturn._model.errors import CannotFit
from wholeturn._model.steps import run
from wholeturn._model.turns import turn_starts

from .fit import callables_of, fitting_plan
from .options import Options
from .plan import Plan


class Request(NamedTuple):
    length: int  # How many messages the run had by then.
    untrimmed: int
    plan: Plan | None  # None where it could not fit.
    broke_cache: bool  # The previous request is not a prefix of this one.
    resent: int  # Tokens that were sent before, or stand in for such, and now follow a change.


def replay(meter: Meter, budget: int, options: Options, limit: int | None = None) -> Iterator[Request]:
    """One request for each turn, up to `limit`, made from all the messages up to that turn's end."""
    history = meter.history
    ends = [*turn_starts(history)[1:], len(history)]
    previous: list[tuple[Any, ...]] = []
    sent = 0
    for length in ends[:limit]:
        earlier = meter.over(history.holding(history.originals[:length]), meter.costs[:length])
        pins = tuple(index for index in options.pin if index < length)
        try:
            plan = run(fitting_plan(earlier, budget, replace(options, pin=pins)), callables_of(options))
        except CannotFit:
            yield Request(length, earlier.total, None, False, 0)
            continue
        prompt = _prompt(plan)
        shared = next(
            (n for n, (a, b) in enumerate(zip(previous, prompt, strict=False)) if a != b), len(previous)
        )
        broke = prompt[: len(previous)] != previous
        resent = sum(tokens for index, tokens, _ in prompt[shared:] if index < sent) if broke else 0
        yield Request(length, earlier.total, plan, broke, resent)
        previous, sent = prompt, length


def _prompt(plan: Plan) -> list[tuple[Any, ...]]:
    """Each message sent: its index, its size, and whatever was done to it."""
    dropped, rewrites = set(plan.dropped_messages()), plan.rewrites()
    prompt: list[tuple[Any, ...]] = [
        (i, rewrites[i].cost, rewrites[i].edits) if i in rewrites else (i, cost, None)
        for i, cost in enumerate(plan.ladder.outline.meter.costs)
        if i not in dropped
    ]
    if plan.note:
        position = plan.note_position()
        prompt.insert(sum(entry[0] < position for entry in prompt), (-1, plan.note.tokens, plan.note.message))
    return prompt
