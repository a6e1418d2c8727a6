"""The lesson's report of what was dropped and kept."""

from collections.abc import Iterable, Sequence

CANNOT_FIT = "cannot fit"


def report(kept: Sequence[int] | None, total: int, tokens: int) -> str:
    """The lesson's report. It stays in English and ASCII in every language."""
    if kept is None:
        return CANNOT_FIT
    return two_lines(map(str, sorted({*range(total)} - {*kept})), map(str, kept), tokens)


def two_lines(dropped: Iterable[str], kept: Iterable[str], tokens: int) -> str:
    return f"dropped: {' '.join(dropped) or 'none'}\nkept: {' '.join(kept) or 'none'} ({tokens:,} tokens)"
