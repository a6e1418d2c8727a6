"""Step 2: everything that may be done to shorten a history, in the order in which it is done.

The steps are: drop the turns beyond `keep_turns`, clip results, clear results, drop turns. Each kind
goes oldest first. Level `n` is the history after `n` steps, and `totals[n]` is its size. None of this
depends on the budget, so a new budget costs one bisection.
"""

from bisect import bisect_left
from itertools import accumulate
from operator import neg, sub
from typing import NamedTuple

from wholeturn._model.steps import Steps

from . import notes, shrink
from .outline import Outline
from .shrink import Rewrite


class Ladder(NamedTuple):
    outline: Outline
    shrinks: list[dict[int, Rewrite]]  # The steps that clip or clear, each with the messages it rewrites.
    stripped: dict[int, Rewrite]  # Messages without their thinking, in case something before them changes.
    costs: list[int]  # Of each message, after every rewrite.
    weights: list[int]  # Of each droppable turn, after every rewrite.
    allowance: int  # Set aside for a note once a turn is dropped.
    first_changes: list[int]  # For each level, the first message that it changes.
    totals: list[int]
    rooms: list[int]  # For each level from the forced one: the least room that it or an earlier level fits.
    needed: int  # The smallest total of any level.

    def drops_at(self, level: int) -> int:
        """How many turns are dropped at a level."""
        return max(self.outline.forced, level - len(self.shrinks))

    def level_for(self, room: int) -> int:
        """The lowest level that fits with room for a note or, failing that, the smallest."""
        forced = self.outline.forced
        level = forced + bisect_left(self.rooms, -room, key=neg)
        return level if level < len(self.totals) else self.totals.index(self.needed, forced)

    def thresholds(self) -> list[int]:
        """The rooms at which the level changes, largest first."""
        return list(dict.fromkeys([*self.rooms, self.needed]))


def untouched(outline: Outline) -> Ladder:
    """A ladder with no step, for a history that fits as it is. Nothing more is counted for it."""
    costs, total = outline.meter.costs, outline.meter.total
    return Ladder(outline, [], {}, costs, [], 0, [len(costs)], [total], [total], total)


def ladder_of(outline: Outline) -> Steps[Ladder]:
    forced = outline.forced
    shrinks = yield from shrink.steps(outline)
    first_changes = _first_changes(outline, shrinks)
    stripped = yield from shrink.strip_thinking(outline, first_changes[-1])
    allowance = yield from notes.allowance(outline)

    costs = list(outline.meter.costs)
    for rewrites in (stripped, *shrinks):
        for index, rewrite in rewrites.items():
            costs[index] = rewrite.cost
    weights = _weights(outline, costs)

    # What each step saves by itself. The first turn to be dropped takes the old notes along.
    old_notes = sum(costs[index] for index in outline.old_notes)
    dropping = [weights[0] + old_notes, *weights[1:]] if weights else []
    shrinking = [sum(rewrite.saved for rewrite in step.values()) for step in shrinks]
    totals = list(accumulate([outline.meter.total, *dropping[:forced], *shrinking, *dropping[forced:]], sub))
    if stripped:
        totals = _less_thinking(totals, first_changes, stripped, len(costs))

    first_noted = forced or len(shrinks) + 1  # The first level that drops a turn, and so needs a note.
    with_note = [*totals[forced:first_noted], *(total + allowance for total in totals[first_noted:])]
    rooms, needed = list(accumulate(with_note, min)), min(totals[forced:])
    return Ladder(outline, shrinks, stripped, costs, weights, allowance, first_changes, totals, rooms, needed)


def _first_changes(outline: Outline, shrinks: list[dict[int, Rewrite]]) -> list[int]:
    forced, end = outline.forced, len(outline.history)
    oldest = [outline.turns.bounds[turn] for turn in outline.droppable[:1]]
    first_dropped = min([end, *oldest, *outline.old_notes])
    forced_drops, other_drops = [first_dropped] * forced, len(outline.droppable) - forced
    firsts = list(accumulate([end, *forced_drops, *map(min, shrinks)], min))
    return firsts + [min(firsts[-1], first_dropped)] * other_drops


def _less_thinking(
    totals: list[int], first_changes: list[int], stripped: dict[int, Rewrite], length: int
) -> list[int]:
    """Each level also loses the thinking from its first change on."""
    saved = [stripped[index].saved if index in stripped else 0 for index in range(length)]
    saved_from = list(accumulate(reversed(saved), initial=0))[::-1]
    return [total - saved_from[first] for total, first in zip(totals, first_changes, strict=True)]


def _weights(outline: Outline, costs: list[int]) -> list[int]:
    bounds, own = outline.turns.bounds, list(costs)
    for index in outline.loose:
        own[index] = 0
    before = list(accumulate(own, initial=0))
    return [before[bounds[turn + 1]] - before[bounds[turn]] for turn in outline.droppable]
