"""The one message that stands in for dropped turns: a note of what was cut, or a summary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from .._edits import MARK
from .._history import History
from .._steps import Steps, ask
from .options import Options
from .plan import Note, Plan

if TYPE_CHECKING:
    from .ladder import Ladder

_CUT = f"{MARK} Earlier messages were cut to save space."
SUMMARY = f"{MARK} Summary of earlier messages:"
_TOOLS_NAMED = 5


def earlier_notes(history: History, head: int, options: Options, pins: Collection[int]) -> list[int]:
    """Notes from an earlier call. A loop that keeps only the trimmed history would pile them up."""
    if options.summary_tokens is None and not options.note:
        return []
    heading = _CUT if options.summary_tokens is None else SUMMARY
    alone = ((index, history.parts[index]) for index in range(head) if index not in pins)
    return [index for index, parts in alone if len(parts) == 1 and parts[0].text.startswith(heading)]


def allowance(ladder: Ladder) -> Steps[int]:
    """How much more room a plan needs for its note."""
    tokens = ladder.options.summary_tokens or 0
    if ladder.options.note and not tokens:
        longest = _cut_text(ladder.history, (i for turn in ladder.droppable for i in ladder.members(turn)))
        (tokens,) = yield from ladder.meter.count(
            [ladder.history.format.message("user", f"{_CUT} {longest}")]
        )
    return max(1, tokens - _freed(ladder)) if tokens else 0


def add_note(plan: Plan, room: int) -> Steps[Plan]:
    """Add the note if turns are dropped. Where little room is left, it is cut short or left out."""
    ladder = plan.ladder
    if not (ladder.allowance and plan.dropped_turns()):
        return plan
    history, limit = ladder.history, ladder.options.summary_tokens
    spare = room - plan.tokens + _freed(ladder)
    if limit is None:
        return (yield from _with_note(plan, _CUT, _cut_text(history, plan.dropped_messages()), spare))

    spare = min(spare, limit)
    (heading,) = yield from ladder.meter.count([history.format.message("user", SUMMARY)])
    if spare <= heading:
        return plan
    messages = [history.originals[index] for index in (*ladder.old_notes, *plan.dropped_messages())]
    summary = yield from ask("summarise", messages, spare - heading)
    if not isinstance(summary, str) or not summary.strip():
        raise ValueError(f"summarise must return the summary as text, not {summary!r:.80}")
    return (yield from _with_note(plan, SUMMARY, summary.strip(), spare))


def shorter_note(plan: Plan, note: Note, share: float) -> Steps[Plan]:
    """The plan with somewhat less than a share of this note."""
    return _with_note(plan, note.heading, note.text, int(note.tokens * share * 0.9))


def _with_note(plan: Plan, heading: str, text: str, spare: int) -> Steps[Plan]:
    ladder, length = plan.ladder, len(text)
    while True:
        shown = text if length == len(text) else f"{text[:length].rstrip()}…"
        message = ladder.history.format.message("user", f"{heading} {shown}" if length else heading)
        (tokens,) = yield from ladder.meter.count([message])
        if tokens <= spare and (length or heading == _CUT):
            note = Note(heading, text, message, tokens)
            return plan._replace(note=note, tokens=plan.tokens + tokens - _freed(ladder))
        if not length:
            return plan
        length = int(length * min(0.9, max(spare, 0) / max(tokens, 1)))


def _freed(ladder: Ladder) -> int:
    return sum(ladder.costs[index] for index in ladder.old_notes)


def _cut_text(history: History, indices: Iterable[int]) -> str:
    tools = Counter(part.name for part in history.parts_in(indices) if part.kind == "call")
    named = ", ".join(f"{name} ({count})" for name, count in tools.most_common(_TOOLS_NAMED))
    return f"They held calls to: {named}." if named else ""
