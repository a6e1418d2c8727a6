"""Everything that may be done to shorten a history, in the order in which it is done.

The steps are: drop the turns beyond `keep_turns`, clip results, clear results, drop turns. Each kind
goes oldest first. Level `n` is the history after `n` steps, and `totals[n]` is its size. None of this
depends on the budget, so a new budget costs one bisection.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from operator import neg

from wholeturn._counting.meter import Meter
from wholeturn._model.edits import Edit
from wholeturn._model.steps import Steps
from wholeturn._model.turns import latest_typed, split

from . import notes, shrink
from .options import Options


class Ladder:
    def __init__(self, meter: Meter, options: Options) -> None:
        self.meter, self.options = meter, options
        self.history = history = meter.history
        self.pins = {index % len(history) for index in options.pin}
        if options.pin_latest_user and (typed := latest_typed(history)) is not None:
            self.pins.add(typed)
        starts = history.format.turn_starts(history)
        self.turns = turns = split(history, starts, self.pins, recalls=bool(options.retrieve))

        # Turns that the server ignores cost nothing, so dropping them gains nothing.
        self.unread = unread = history.format.ignored(history)
        self.droppable = [
            t for t in range(turns.total) if t not in turns.held and turns.bounds[t + 1] > unread
        ]
        self.forced = bisect_left(self.droppable, turns.total - (options.keep_turns or turns.total))
        self.strips = options.thinking == "strip" or (
            options.thinking is None and history.format.binds_thinking(history) is not False
        )
        self.old_notes = notes.earlier_notes(self)  # They go with the first turn that goes.

        self.shrinks: list[shrink.Step] = []
        self.stripping: dict[int, list[Edit]] = {}  # The edits that take the thinking out of a message.
        self.costs = list(meter.costs)  # After every edit short of dropping.
        self.weights: list[int] = []  # What each droppable turn costs by the time that it is dropped.
        self.totals = [meter.total]
        self.first_changes = [len(history)]  # For each level, where thinking is stripped from.
        self.allowance = 0  # Set aside for a note once a turn is dropped.
        self.scores: Sequence[float] | None = None  # Retrieval's ranking of the droppable turns.

    def members(self, turn: int) -> list[int]:
        """The messages that go when a turn is dropped."""
        return [index for index in self.turns.span(turn) if index not in self.loose]

    @cached_property
    def loose(self) -> set[int]:
        """Messages that do not share their turn's fate: system messages, and earlier notes."""
        return {*self.old_notes, *(i for i, role in enumerate(self.history.roles) if role == "system")}

    def drops_at(self, level: int) -> int:
        """How many turns are dropped at a level."""
        return max(self.forced, level - len(self.shrinks))

    def level_for(self, room: int) -> int:
        """The lowest level that fits with room for a note or, failing that, the smallest."""
        level = self.forced + bisect_left(self._bests, -room, key=neg)
        return level if level < len(self.totals) else self.totals.index(self.needed, self.forced)

    @cached_property
    def needed(self) -> int:
        return min(self.totals[self.forced :])

    @cached_property
    def rooms(self) -> list[int]:
        """The rooms at which the level changes, largest first."""
        return list(dict.fromkeys([*self._bests, self.needed]))

    @cached_property
    def _bests(self) -> list[int]:
        padded = self.totals[self.forced :]
        if self.allowance:
            padded = [t + self.allowance * bool(self.drops_at(n)) for n, t in enumerate(padded, self.forced)]
        return list(accumulate(padded, min))

    def _build(self) -> Steps[None]:
        yield from self._drop(self.droppable[: self.forced])
        gone = set(self.droppable[: self.forced])
        for step in (yield from shrink.steps(self, gone)):
            total = self.totals[-1] - (yield from self._change_at(min(step.costs)))
            for index, cost in step.costs.items():
                total += cost - self.costs[index]
                self.costs[index] = cost
            self.shrinks.append(step)
            self.totals.append(total)
            self.first_changes.append(min(self.first_changes[-1], *step.costs))
        yield from self._drop(self.droppable[self.forced :])
        self.allowance = yield from notes.allowance(self)

    def _drop(self, turns: list[int]) -> Steps[None]:
        if not turns:
            return
        bounds = self.turns.bounds
        first = min(self.first_changes[-1], bounds[turns[0]], *self.old_notes)
        total = self.totals[-1] - (yield from self._change_at(first))
        if not self.weights:
            total -= sum(self.costs[index] for index in self.old_notes)
        going = list(self.costs)
        for index in self.loose:
            going[index] = 0
        before = list(accumulate(going, initial=0))
        weights = [before[bounds[turn + 1]] - before[bounds[turn]] for turn in turns]
        self.weights += weights
        self.totals += [total - dropped for dropped in accumulate(weights)]
        self.first_changes += [first] * len(turns)

    def _change_at(self, first: int) -> Steps[int]:
        """Strip the thinking that a change at this index spoils, and return the tokens saved."""
        history = self.history
        spoiled = range(first, self.first_changes[-1]) if self.strips else ()
        stripping = {i: edits for i in spoiled if (edits := history.format.strip_thinking(history, i))}
        self.stripping |= stripping
        lean = {index: history.edited_message(index, edits) for index, edits in stripping.items()}
        left = {i: message for i, message in lean.items() if message is not None and i >= self.unread}
        counts = dict(zip(left, (yield from self.meter.count(list(left.values()))), strict=True))
        saved = 0
        for index in stripping:
            saved += self.costs[index] - counts.get(index, 0)
            self.costs[index] = counts.get(index, 0)
        return saved


def build(meter: Meter, options: Options, room: int | None = None) -> Steps[Ladder]:
    """Given a `room` that the history fits as it is, no step is worked out and nothing more is counted."""
    ladder = Ladder(meter, options)
    if room is None or meter.total > room or ladder.forced:
        yield from ladder._build()
    return ladder
