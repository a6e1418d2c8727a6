"""The rule on one screen, for histories in which every message is (role, tokens, kind)."""

from collections.abc import Sequence
from typing import TypeVar

__all__ = ["trim", "truncate_history"]

_Messages = Sequence[tuple[str, int, str]]
_T = TypeVar("_T")


def trim(messages: _Messages, budget: int) -> list[int] | None:
    """Return the indices to keep, or None if the task and the newest turn alone are too much."""
    tokens = [count for _role, count, _kind in messages]
    total = sum(tokens)
    starts = _turn_starts(messages)

    dropped = 0
    while total > budget:
        if dropped >= len(starts) - 1:
            return None  # Only the newest turn is left, and it always stays.
        total -= sum(tokens[starts[dropped] : starts[dropped + 1]])
        dropped += 1

    if dropped == 0:
        return list(range(len(messages)))
    return [*range(starts[0]), *range(starts[dropped], len(messages))]


def _turn_starts(messages: _Messages) -> list[int]:
    """Return where each turn begins: 1, 3, 5, ... in a sound history.

    Going by roles, not by twos, keeps pairs whole even where a message is missing.
    """
    roles = ["user", *(role for role, _count, _kind in messages[1:])]
    starts = [i for i in range(1, len(roles)) if roles[i] == "assistant" and roles[i - 1] != "assistant"]
    if roles[-1] == "assistant" and len(starts) > 1:
        starts.pop()  # A final reply stays with the message it answers.
    return starts


def truncate_history(messages: Sequence[_T], keep_last: int = 4) -> list[_T]:
    """Return the first message and the last `keep_last`.

    This is the widely taught shortcut, here for comparison. It counts messages, not turns, so it can
    keep a result and drop its call.
    """
    if keep_last < 0:
        raise ValueError(f"keep_last must be 0 or more, not {keep_last}")
    if len(messages) <= keep_last + 1:
        return list(messages)
    return [messages[0], *messages[len(messages) - keep_last :]]
