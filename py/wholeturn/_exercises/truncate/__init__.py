"""Exercise 2: mend `truncate_history(messages, keep_last)`, so that it never splits a pair.

A cut inside a turn may move to either end of that turn, so a case can have several right answers.
"""

import reprlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import count, product
from random import Random

from wholeturn._exercises.cases import LESSON, Case, Exercise, History, Message, broken_structure, gap, turn
from wholeturn._exercises.mistakes import Mistake


def _history(calls: Iterable[int]) -> History:
    sizes = count(110, 10)  # No two messages are equal, so a copy of one still tells which it is.
    return History(100, [turn(n, sizes) for n in calls])


def _histories() -> list[History]:
    small = [_history(calls) for length in range(4) for calls in product((1, 2, 0), repeat=length)]
    random = Random(2)
    seeded = [_history(random.choices((0, 1, 1, 2, 3, 5), k=length)) for length in (4, 5, 6, 8)]
    return [LESSON, *small, _history([1, 3, 1]), _history([1, 6, 1]), *seeded]


def _counts(history: History) -> list[int]:
    return [*range(1, len(history.messages) + 3), 0]


def _bounds(case: Case) -> tuple[int, int]:
    """Return the edges of the turn that the shortcut cuts in; they are equal if it cuts between turns."""
    edges = case.history.edges
    cut = max(1, edges[-1] - case.limit)
    return edges[bisect_right(edges, cut) - 1], edges[bisect_left(edges, cut)]


def _right(case: Case) -> list[int]:
    return case.history.cut_at(_bounds(case)[0])


def _read(case: Case, answer: object) -> list[int] | Mistake | None:
    if answer is None:
        return None
    if not isinstance(answer, list):
        return Mistake.of("wrong_type", type=type(answer).__name__)
    kept = []
    for item in answer:
        if isinstance(item, int):
            return Mistake.of("indices_for_messages")
        fields = tuple(map(item.get, Message._fields)) if isinstance(item, dict) else item
        if fields not in case.history.messages:
            return Mistake.of("bad_message", item=reprlib.repr(item))
        kept.append(case.history.messages.index(fields))
    return kept


def _judge(case: Case, kept: list[int] | None) -> Mistake | None:
    history, keep_last = case
    if kept is None:
        return Mistake.of("needless_none")
    if mistake := broken_structure(history, kept) or gap(history, kept):
        return mistake
    if history.turns and keep_last > 0 and kept == [0]:
        return Mistake.of("newest_turn_dropped", rows=range(*history.edges[-2:]))
    earliest, latest = _bounds(case)
    cut = kept[1] if len(kept) > 1 else len(history.messages)
    if cut < earliest:
        return Mistake.of("too_little_dropped", rows=range(cut, earliest), index=cut)
    if cut > latest:
        return Mistake.of("too_much_dropped", rows=range(latest, cut), index=cut - 1)
    return None


def _spell(kept: list[int] | None) -> str:
    return "None" if kept is None else f"[{', '.join(f'messages[{i}]' for i in kept)}]"


_MISTAKES = (
    "indices_for_messages", "wrong_type", "bad_message", "task_dropped", "split_pair", "out_of_order",
    "newest_dropped_first", "newest_turn_dropped", "needless_none", "too_little_dropped",
    "too_much_dropped", "input_changed",
)  # fmt: skip
EXERCISE = Exercise(
    "truncate_history", "keep_last", _histories, _counts, _right, _read, _judge, _spell, _MISTAKES
)
