"""The ways of trimming that a replay compares, and the requests that each makes of a run."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from wholeturn._model.steps import run as answered

from ..digest import digest
from ..fit import callables_of
from ..ladder import ladder_of
from ..options import SUMMARY_TOKENS, Options
from ..outline import outline_of
from ..plan import plan_for
from .cuts import START, Cut, counted, follow
from .run import Run, Sent, edited

Requests = Iterator[tuple[Cut, int]]  # For each request, the cut that it stands on and its size.


class Policy(NamedTuple):
    name: str
    walk: Callable[[Run, Sequence[int]], Requests]
    options: Options
    python: str  # The line that does the same in an agent.


def policies(budget: int, reserve: int = 0) -> list[Policy]:
    reserved = {"reserve": reserve} if reserve else {}
    room = max(budget - reserve, 16)

    def arguments(options: dict[str, Any]) -> str:
        written = (
            f"{name}={'wholeturn.digest' if value is digest else value}" for name, value in options.items()
        )
        return ", ".join([f"{budget:_}", *written])

    def trimmer(name: str, **own: Any) -> Policy:
        options = Options(pin_latest_user=True, reserve=reserve, **own)
        return Policy(name, _trimmer, options, f"trimmer = wholeturn.Trimmer({arguments(reserved | own)})")

    return [
        Policy("none", _untrimmed, Options(), ""),
        Policy(
            "fit", _fit, Options(reserve=reserve), f"wholeturn.fit(history, {arguments(reserved)}).history"
        ),
        trimmer("trimmer"),
        trimmer("trimmer-clear", clear_results=3),
        trimmer("trimmer-summarise", summarise=digest, summary_tokens=min(SUMMARY_TOKENS, room // 8)),
        trimmer("trimmer-retrieve", retrieve=room // 6),
    ]


def _untrimmed(run: Run, ends: Sequence[int]) -> Requests:
    return ((START, counted(run, START, end)) for end in ends)


def _trimmer(run: Run, ends: Sequence[int]) -> Requests:
    cut, callables = START, callables_of(run.options)
    for end in ends:
        new, tokens = answered(follow(run, cut, [end]), callables)
        cut = new[-1] if new else cut
        yield cut, tokens


def _fit(run: Run, ends: Sequence[int]) -> Requests:
    """What `fit` makes of the whole history at each request.

    It drops the oldest turns first, so what it has dropped once it drops every time. Leaving those turns out
    keeps the replay's time in proportion to the run. The first stays, with the cost of them all, so that
    `fit` still sees that the history is too large and where it changes.
    """
    window: list[Sent] = []
    start = 0
    for end in ends:
        if (tokens := counted(run, START, end)) <= run.room:
            yield START, tokens
            continue
        window += run.untouched(start, end)
        meter, start = run.meter_of(window), end
        ladder = answered(ladder_of(outline_of(meter, run.options)), {})
        plan = answered(plan_for(ladder, max(run.room, ladder.needed)), {})
        sent = answered(edited(window, meter, plan.edits()), {})
        yield Cut(end, sent, plan.tokens - meter.fixed, plan.tokens), plan.tokens

        if turns := plan.dropped_turns()[1:]:
            gone = {index for turn in turns for index in ladder.outline.members(turn)}
            first = plan.dropped_messages()[0]
            window[first] = window[first]._replace(
                cost=meter.costs[first] + sum(meter.costs[i] for i in gone)
            )
            window = [entry for index, entry in enumerate(window) if index not in gone]
