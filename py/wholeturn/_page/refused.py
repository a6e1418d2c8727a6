"""What the API's error means for the history that it refused."""

from typing import TypedDict

from wholeturn._text import named_ids, read_error

from .protocol import Settings
from .session import Session


class Refusal(TypedDict):
    index: int | None
    limit: int | None
    settings: Settings  # Those under which the refused request no longer fits.
    isSizeUnknown: bool  # The request is only known to be too long, so `known_tokens` is a lower bound.
    confirmed: list[str]  # The codes of the warnings that the error confirms.


def refusal(session: Session, text: str) -> Refusal:
    said, ids = read_error(text), named_ids(text)
    index = _message_named(session, said.index, ids)
    settings: Settings = {}
    room = (said.limit or 0) - session.options.reserve
    is_size_unknown = said.limit is not None and not said.tokens and session.meter.total <= room
    if said.tokens or is_size_unknown:
        settings["known_tokens"] = said.tokens or room + 1
    return {
        "index": index,
        "limit": said.limit,
        "settings": settings,
        "isSizeUnknown": is_size_unknown,
        "confirmed": [] if index is None else _confirmed(session, index),
    }


def _message_named(session: Session, index: int | None, ids: tuple[str, ...]) -> int | None:
    """An id is surer than an index, which counts after the API has joined adjacent messages."""
    history = session.history
    parts = (part for parts in history.parts for part in parts) if ids else ()
    holders = [part.at for part in parts if part.id in ids or part.raw.get("id") in ids]
    faulty = {violation.index for violation in session.violations}
    named = min(holders, key=lambda i: (i not in faulty, abs(i - (index or 0))), default=index)
    return named if named is not None and named < len(history) else None


def _confirmed(session: Session, index: int) -> list[str]:
    """The warnings on the message that was refused, unless an error there already explains the refusal."""
    there = [violation for violation in session.violations if violation.index == index]
    if any(violation.severity == "error" for violation in there):
        return []
    return sorted({violation.code for violation in there})
