"""The lesson's two lines on what was dropped and kept. They stay in English and ASCII in every language."""

from collections.abc import Iterable, Sequence

CANNOT_FIT = "cannot fit"


def report(kept: Sequence[int] | None, total: int, tokens: int, label: str = "") -> str:
    """`total` is the number of messages, and `label` follows the word "tokens"."""
    if kept is None:
        return CANNOT_FIT
    dropped = sorted(set(range(total)) - set(kept))
    return two_lines(map(str, dropped), map(str, kept), tokens, label)


def two_lines(dropped: Iterable[str], kept: Iterable[str], tokens: int, label: str = "") -> str:
    size = f"{tokens:,} tokens{label}"
    return f"dropped: {' '.join(dropped) or 'none'}\nkept: {' '.join(kept) or 'none'} ({size})"
