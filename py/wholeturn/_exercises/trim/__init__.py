"""Exercise 1: write `trim(messages, budget)`. The right answer is `wholeturn.lesson.trim`'s."""

import reprlib
from itertools import pairwise, product
from random import Random

from wholeturn import lesson
from wholeturn._exercises.cases import (
    LESSON,
    Case,
    Exercise,
    History,
    Message,
    broken_structure,
    gap,
    none_missing,
    turn,
)
from wholeturn._exercises.mistakes import Mistake


def _histories() -> list[History]:
    # A small turn behind a large one tempts a solution to skip; equal turns defeat `messages.index`.
    shapes = [turn(1, (100, 200)), turn(1, (200, 700)), turn(0, (300, 100))]
    small = [History(500, turns) for length in range(4) for turns in product(shapes, repeat=length)]
    random = Random(1)
    seeded = [
        History(
            random.randint(1, 3000),
            [turn(random.choice((0, 1, 1)), random.choices(range(1, 4000), k=2)) for _ in range(length)],
        )
        for length in (4, 5, 6, 8, 12)
    ]
    return [LESSON, *small, *seeded]


def _budgets(history: History) -> list[int]:
    """Return the budgets at and around each total at which the answer changes."""
    totals = [history.tokens(history.cut_at(edge)) for edge in history.edges]
    return [*(total + 50 for total in totals), *totals, *(total - 1 for total in totals), 0]


def _right(case: Case) -> list[int] | None:
    return lesson.trim(case.history.messages, case.limit)


def _read(case: Case, answer: object) -> list[int] | Mistake | None:
    if answer is None:
        return None
    if not isinstance(answer, list) or not answer:
        if _right(case) is None:
            return none_missing(case)  # False, -1, [] or "cannot fit" stands in for None.
        return [] if isinstance(answer, list) else Mistake.of("wrong_type", type=type(answer).__name__)
    last = len(case.history.messages) - 1
    for item in answer:
        if isinstance(item, Message | dict) or (isinstance(item, tuple) and item in case.history.messages):
            return Mistake.of("messages_for_indices")
        if type(item) is not int or not 0 <= item <= last:
            return Mistake.of("bad_index", item=reprlib.repr(item), last=last)
    return list(answer)


def _judge(case: Case, kept: list[int] | None) -> Mistake | None:
    history, budget = case
    right = _right(case)
    if kept == right:
        return None
    if kept == _right(Case(history, budget - 1)):
        return Mistake.of("strict_comparison", budget=budget)
    if kept is None:
        return Mistake.of("needless_none")
    if mistake := broken_structure(history, kept) or _split_turn(history, kept) or gap(history, kept):
        return mistake
    if history.turns and kept == [0]:
        return Mistake.of("newest_turn_dropped", rows=range(*history.edges[-2:]))
    if right is None:
        return none_missing(case)
    differing = sorted(set(kept) ^ set(right))
    if len(kept) > len(right):
        return Mistake.of("over_budget", rows=differing, tokens=history.tokens(kept), budget=budget)
    return Mistake.of("too_much_dropped", rows=differing, index=differing[-1])


def _split_turn(history: History, kept: list[int]) -> Mistake | None:
    for start, end in pairwise(history.edges):
        if (start in kept) != (end - 1 in kept):
            stays, goes = (start, end - 1) if start in kept else (end - 1, start)
            return Mistake.of("split_turn", rows=range(start, end), stays=stays, goes=goes)
    return None


_MISTAKES = (
    "messages_for_indices", "wrong_type", "bad_index", "task_dropped", "split_pair", "out_of_order",
    "split_turn", "newest_dropped_first", "newest_turn_dropped", "needless_none", "over_budget",
    "none_missing", "too_much_dropped", "strict_comparison", "input_changed",
)  # fmt: skip
EXERCISE = Exercise("trim", "budget", _histories, _budgets, _right, _read, _judge, repr, _MISTAKES)
