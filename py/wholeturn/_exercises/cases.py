"""What an exercise is made of: messages, the histories to try, and a judge of answers."""

from collections import namedtuple
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

from .mistakes import Mistake


class Message(namedtuple("Message", "role tokens kind")):
    """Answers to `m.tokens`, `m["tokens"]` and unpacking alike, since courses differ."""

    __slots__ = ()

    def __getitem__(self, key: Any) -> Any:
        return self._asdict()[key] if isinstance(key, str) else super().__getitem__(key)

    def get(self, key: str, default: object = None) -> Any:
        return self._asdict().get(key, default)


Turn = tuple[Message, ...]


def turn(calls: int, tokens: Iterable[int]) -> Turn:
    """Return `calls` tool calls and then their results, or with no calls an exchange of text."""
    asked = [("assistant", "tool_use")] * calls or [("assistant", "text")]
    answered = [("user", "tool_result")] * calls or [("user", "text")]
    return tuple(Message(role, n, kind) for (role, kind), n in zip(asked + answered, tokens, strict=False))


class History:
    """A task and whole turns, so that it is sound however it is built or shrunk."""

    def __init__(self, task_tokens: int, turns: Iterable[Turn]) -> None:
        self.turns = tuple(turns)
        self.messages = (Message("user", task_tokens, "task"), *chain.from_iterable(self.turns))
        # Where each turn starts, and last where the newest one ends.
        self.edges = list(accumulate(map(len, self.turns), initial=1))

    def without(self, position: int) -> "History":
        return History(self.messages[0].tokens, self.turns[:position] + self.turns[position + 1 :])

    def cut_at(self, cut: int) -> list[int]:
        """Return the indices of the task and of every message from `cut` on."""
        return [0, *range(cut, len(self.messages))]

    def tokens(self, kept: Iterable[int]) -> int:
        return sum(self.messages[i].tokens for i in kept)

    def pairs(self) -> list[tuple[int, int]]:
        """Return the index of each call with that of its result. Results come in the calls' order."""
        calls = [i for i, message in enumerate(self.messages) if message.kind == "tool_use"]
        results = [i for i, message in enumerate(self.messages) if message.kind == "tool_result"]
        return list(zip(calls, results, strict=True))


class Case(NamedTuple):
    history: History
    limit: int  # The function's second argument: a budget, or a number of messages.


class Exercise(NamedTuple):
    function: str
    parameter: str
    histories: Callable[[], Sequence[History]]  # The first is the lesson's example.
    limits: Callable[[History], Sequence[int]]  # Those worth trying, the plainest first.
    right: Callable[[Case], list[int] | None]
    read: Callable[[Case, object], list[int] | Mistake | None]  # From a returned value to kept indices.
    judge: Callable[[Case, list[int] | None], Mistake | None]
    spell: Callable[[list[int] | None], str]  # From kept indices back to Python.
    # Causes come before their symptoms. One bug fails many cases in different ways, and the learner is told
    # of the way that stands first here: dropping single messages also misses None, but it is a split pair.
    mistakes: Sequence[str]


LESSON = History(1200, [turn(1, sizes) for sizes in [(300, 4000), (200, 2500), (250, 3000), (150, 900)]])


def broken_structure(history: History, kept: list[int]) -> Mistake | None:
    """Name what is wrong with `kept` whatever the limit: the faults that both exercises share."""
    chosen = set(kept)
    if 0 not in chosen:
        return Mistake.of("task_dropped", rows=[0])
    for call, result in history.pairs():
        if (call in chosen) != (result in chosen):
            stays, goes = (call, result) if call in chosen else (result, call)
            return Mistake.of("split_pair", rows=[call, result], stays=stays, goes=goes)
    if kept != sorted(chosen):
        return Mistake.of("out_of_order")
    return None


def gap(history: History, kept: list[int]) -> Mistake | None:
    """Name the first message that is dropped although an older one, other than the task, stays."""
    if len(kept) == 1:
        return None
    missing = sorted(set(history.cut_at(kept[1])) - set(kept))
    if not missing:
        return None
    return Mistake.of("newest_dropped_first", rows=missing, stays=kept[1], goes=missing[0])


def none_missing(case: Case) -> Mistake:
    history, budget = case
    newest = history.edges[-2] if history.turns else 1
    return Mistake.of("none_missing", needed=history.tokens(history.cut_at(newest)), budget=budget)
