"""One history and budget under each strategy, and the run replayed under the chosen one."""

from typing import TypedDict

from wholeturn._trimming.replay import replay

from .session import Session
from .strategies import Strategy, phrase_in, strategies

_REPLAYED_TURNS = 100  # Each turn is a whole `fit`.


class Replay(TypedDict):
    requests: list[tuple[int, int | None, int]]  # Tokens untrimmed, sent, and sent again.
    breaks: int
    resent: int
    whole: bool


class Strategies(TypedDict):
    strategies: list[Strategy]
    isAbsent: bool  # The phrase to follow is not in the history at all.
    replay: Replay


def panel(session: Session, find: str) -> Strategies:
    meter, budget, chosen = session.meter, session.budget, session.options
    phrase = phrase_in(session.history, find)
    requests = list(replay(meter, budget, chosen, _REPLAYED_TURNS))
    return {
        "strategies": list(strategies(session, phrase)),
        "isAbsent": phrase is None and bool(find.strip()) and session.history.format.has_text,
        "replay": {
            "requests": [(r.untrimmed, r.plan.tokens if r.plan else None, r.resent) for r in requests],
            "breaks": sum(r.broke_cache for r in requests),
            "resent": sum(r.resent for r in requests),
            "whole": not requests or requests[-1].length == len(meter.history),
        },
    }
