"""Choosing how far down the ladder to go for one budget, and turning that into edits."""

from __future__ import annotations

from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from wholeturn._model.edits import Edit, insert
from wholeturn._model.errors import CannotFit
from wholeturn._model.steps import Steps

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
        turns, bounds, loose = self.dropped_turns(), self.ladder.turns.bounds, self.ladder.loose
        members = [i for turn in turns for i in range(bounds[turn], bounds[turn + 1]) if i not in loose]
        return sorted([*self.ladder.old_notes, *members]) if turns else []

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

    def trimmed(self) -> Any:
        """The new history, in the shape of the input."""
        return self.ladder.history.edited(self.edits())

    def edits(self) -> list[Edit]:
        dropped = self.dropped_messages()
        notes = set(self.ladder.old_notes)
        new = tuple.__new__  # Twice as fast as calling `Edit`, and a long history drops many messages.
        edits = [new(Edit, ("drop", (i,), "old-note" if i in notes else "old-turn", None)) for i in dropped]
        if self.note:
            reason = "note" if self.ladder.options.summary_tokens is None else "summary"
            edits.insert(0, insert((self.note_position(),), self.note.message, reason))
        if rewrites := self.rewrites():
            for index in sorted(rewrites.keys() - set(dropped)):
                edits += rewrites[index]
        return edits


def choose(ladder: Ladder, room: int, *, stable: bool = True) -> Steps[Plan]:
    """The plan for a room, which is the budget less the reserve. It has no note yet.

    Without `stable`, the option `target` is the caller's business.
    """
    options = ladder.options
    if ladder.needed > room:
        raise CannotFit(ladder.needed + options.reserve)
    level, share = ladder.level_for(room), options.retrieve or 0
    outgrown = level > ladder.forced
    if ladder.drops_at(level):
        level = ladder.level_for(room - share)
    if stable and outgrown and options.target is not None:
        lower = len(ladder.shrinks) + max(ladder.forced, _stable_drops(ladder, room, options.target))
        if lower > level and ladder.totals[lower] <= room:
            level = lower
    plan = Plan(ladder, level, ladder.totals[level])
    if share and ladder.drops_at(level):
        return (yield from retrieve.recall(plan, room - ladder.allowance))
    return plan


def _stable_drops(ladder: Ladder, room: int, target: int) -> int:
    """Replay the run: cut down to the target whenever it outgrows the room, and otherwise not at all.

    The outcome depends only on the history, so the next call finds the same cut without being told.
    """
    bounds, droppable = ladder.turns.bounds, ladder.droppable
    # Up to the first cut the history is as it came. From then on it is edited, and has its note.
    untouched = list(accumulate(ladder.meter.costs, initial=ladder.meter.fixed))
    edited = list(accumulate(ladder.costs, initial=ladder.meter.fixed))
    added = ladder.allowance + (ladder.options.retrieve or 0) - sum(ladder.costs[i] for i in ladder.old_notes)
    drops, cut = 0, False
    for turn, end in enumerate(bounds[1:]):
        if (edited[end] + added if cut else untouched[end]) > room:
            cut = True
            while (
                edited[end] + added > min(target, room) and drops < len(droppable) and droppable[drops] < turn
            ):
                added -= ladder.weights[drops]
                drops += 1
    return drops
