"""The one message that stands in for dropped turns: a note of what was cut, or a summary."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from wholeturn._model.edits import MARK
from wholeturn._model.history import History
from wholeturn._model.steps import Steps, ask

from .plan import Note, Plan

if TYPE_CHECKING:
    from .ladder import Ladder

_CUT = f"{MARK} Earlier messages were cut to save space."
SUMMARY = f"{MARK} Summary of earlier messages:"
EXTRACTED = "(extracted, not model-written)"
_TOOLS_NAMED = 5


def earlier_notes(ladder: Ladder) -> list[int]:
    """Notes from an earlier call. A loop that keeps only the trimmed history would pile them up."""
    history, options = ladder.history, ladder.options
    if not (ladder.droppable and (options.note or options.summary_tokens)):
        return []
    headings = (_CUT, SUMMARY) if options.summary_tokens else (_CUT,)
    # One that opens the conversation may be all that keeps the assistant from coming first.
    opening = next(index for index, role in enumerate([*history.roles, ""]) if role != "system")
    return [
        index
        for index in range(max(opening + 1, ladder.unread), ladder.turns.bounds[-2])
        if history.roles[index] == "user" and index not in ladder.pins
        if len(parts := history.parts[index]) == 1 and parts[0].kind == "text"
        if parts[0].text.startswith(headings)
    ]


def allowance(ladder: Ladder) -> Steps[int]:
    """How much room a plan that drops a turn needs for its note."""
    if ladder.options.summary_tokens or not ladder.options.note:
        return ladder.options.summary_tokens or 0
    everything = [*ladder.old_notes, *(i for turn in ladder.droppable for i in ladder.members(turn))]
    longest = f"{_CUT} {_cut_text(ladder.history, everything)}".strip()
    (tokens,) = yield from ladder.meter.count([ladder.history.format.message("user", longest)])
    return max(tokens, 1)


def add_note(plan: Plan, room: int) -> Steps[Plan]:
    """Add the note if turns are dropped. Where little room is left, it is cut short or left out."""
    ladder = plan.ladder
    if not (ladder.allowance and plan.dropped_turns()):
        return plan
    history, limit, spare = ladder.history, ladder.options.summary_tokens, room - plan.tokens
    if limit is None:
        return (yield from _with_note(plan, _CUT, _cut_text(history, plan.dropped_messages()), spare))

    spare = min(spare, limit)
    (heading,) = yield from ladder.meter.count([history.format.message("user", SUMMARY)])
    if spare <= heading:
        return plan
    messages = [history.originals[index] for index in plan.dropped_messages()]
    asked = spare - heading
    summary = yield from _ask_summary(messages, asked)
    # A digest counts with an estimate of its own. It is free, so it can choose again and not be cut off.
    while asked and summary.startswith(EXTRACTED):
        (tokens,) = yield from ladder.meter.count([history.format.message("user", f"{SUMMARY} {summary}")])
        if tokens <= spare:
            break
        asked = int(asked * spare / tokens * 0.95)
        summary = yield from _ask_summary(messages, asked)
    return (yield from _with_note(plan, SUMMARY, summary, spare))


def _ask_summary(messages: list[Any], tokens: int) -> Steps[str]:
    summary = yield from ask("summarise", messages, tokens)
    if not isinstance(summary, str) or not summary.strip():
        raise ValueError(f"summarise must return the summary as text, not {summary!r:.80}")
    return summary.strip()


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
            return plan._replace(note=Note(heading, text, message, tokens), tokens=plan.tokens + tokens)
        if not length:
            return plan
        length = int(length * min(0.9, max(spare, 0) / max(tokens, 1)))


def _cut_text(history: History, indices: Iterable[int]) -> str:
    tools: Counter[str] = Counter()
    for part in history.parts_in(indices):
        if part.kind == "call":
            tools[part.name] += 1
        elif part.kind == "text" and part.text.startswith(_CUT):
            tools.update({name: int(n) for name, n in re.findall(r" (\S+) \((\d{1,9})\)", part.text)})
    named = ", ".join(f"{name} ({count})" for name, count in tools.most_common(_TOOLS_NAMED))
    return f"They held calls to: {named}." if named else ""
