"""Choosing how far down the ladder to go for one budget, and turning that into edits."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from .._edits import Edit, drop, insert
from .._errors import CannotFit
from .._steps import Steps
from . import retrieve

if TYPE_CHECKING:
    from .ladder import Ladder


class Note(NamedTuple):
    heading: str
    text: str
    message: Any
    tokens: int


class Plan(NamedTuple):
    ladder: Ladder
    level: int
    tokens: int
    recalled: frozenset[int] = frozenset()  # Turns that the level drops and retrieval brings back.
    note: Note | None = None

    def dropped_turns(self) -> list[int]:
        turns = self.ladder.droppable[: self.ladder.drops_at(self.level)]
        return [turn for turn in turns if turn not in self.recalled] if self.recalled else turns

    def dropped_messages(self) -> list[int]:
        """The members of the dropped turns, and the earlier notes that a new one replaces."""
        bounds, roles = self.ladder.turns.bounds, self.ladder.history.roles
        members = [i for turn in self.dropped_turns() for i in range(bounds[turn], bounds[turn + 1])]
        return [*(self.ladder.old_notes if self.note else ()), *(i for i in members if roles[i] != "system")]

    def note_position(self) -> int:
        history = self.ladder.history
        position = self.ladder.turns.bounds[self.dropped_turns()[0]]
        while history.format.strict_system and position and history.roles[position - 1] == "system":
            position -= 1
        return position

    def rewrites(self) -> dict[int, list[Edit]]:
        """The edits inside messages, by index, whether or not the message is kept."""
        ladder = self.ladder
        latest = {
            edit.path: edit for step in ladder.shrinks[: self.level - ladder.forced] for edit in step.edits
        }
        first = ladder.first_changes[self.level]
        rewrites = {index: edits for index, edits in ladder.stripping.items() if index >= first}
        for path, edit in latest.items():
            rewrites[int(path[0])] = [*rewrites.get(int(path[0]), ()), edit]
        return rewrites

    def costs(self) -> list[int]:
        """What each message costs after the rewrites, whether or not it is kept."""
        ladder = self.ladder
        costs, first = list(ladder.meter.costs), ladder.first_changes[self.level]
        for index in ladder.stripping:
            if index >= first:
                costs[index] = ladder.costs[index]
        for step in ladder.shrinks[: self.level - ladder.forced]:
            for index, cost in step.costs.items():
                costs[index] = cost
        return costs

    def edits(self) -> list[Edit]:
        dropped = self.dropped_messages()
        head = self.ladder.turns.bounds[0]
        edits = [drop((index,), "old-turn" if index >= head else "old-note") for index in dropped]
        if self.note:
            reason = "note" if self.ladder.options.summary_tokens is None else "summary"
            edits.insert(0, insert((self.note_position(),), self.note.message, reason))
        if rewrites := self.rewrites():
            for index in sorted(rewrites.keys() - set(dropped)):
                edits += rewrites[index]
        return edits


def choose(ladder: Ladder, room: int) -> Steps[Plan]:
    """The plan for a room, which is the budget less the reserve. It has no note yet."""
    options = ladder.options
    if ladder.needed > room:
        raise CannotFit(ladder.needed + options.reserve)
    level = ladder.level_for(room)
    if not ladder.drops_at(level):
        return Plan(ladder, level, ladder.totals[level])

    share = options.retrieve or 0
    level = ladder.level_for(room - share)
    if options.target is not None and ladder.drops_at(level) > ladder.forced:
        set_aside = share + ladder.allowance
        drops = _stable_drops(ladder, room - set_aside, min(options.target, room) - set_aside)
        level = max(level, len(ladder.shrinks) + drops)
    plan = Plan(ladder, level, ladder.totals[level])
    return (yield from retrieve.recall(plan, room - ladder.allowance)) if share else plan


def _stable_drops(ladder: Ladder, room: int, target: int) -> int:
    """Replay the run: cut down to the target whenever it outgrows the room, and otherwise not at all.

    The outcome depends only on the history, so the next call finds the same cut without being told.
    """
    bounds, costs = ladder.turns.bounds, ladder.costs
    size, drops = ladder.meter.fixed + sum(costs[: bounds[0]]), 0
    for turn in range(ladder.turns.total):
        size += sum(costs[bounds[turn] : bounds[turn + 1]])
        if size > room:
            while size > target and drops < len(ladder.droppable) and ladder.droppable[drops] < turn:
                size -= ladder.weights[drops]
                drops += 1
    return drops
