"""One history and budget under each strategy, and the run replayed under the chosen one."""

from typing import NotRequired, TypedDict

from wholeturn._trimming.options import SUMMARY_TOKENS, Options
from wholeturn._trimming.replay import replay

from .fates import Fates
from .groups import groups
from .protocol import Group, Settings
from .session import Session, offline_ladder, options_from

_REPLAYED_TURNS = 100  # Each turn is a whole `fit`.


class Kept(TypedDict):
    tokens: int | None
    groups: list[Group]
    turns: int
    of: int
    modelCalls: int
    found: bool | None


class Strategy(TypedDict):
    name: str
    settings: Settings
    chosen: bool
    outcome: NotRequired[Kept]  # Absent where the strategy needs text that the history does not have.


class Replay(TypedDict):
    requests: list[tuple[int, int | None, int]]  # Tokens untrimmed, sent, and sent again.
    breaks: int
    resent: int
    whole: bool


class Strategies(TypedDict):
    strategies: list[Strategy]
    replay: Replay


def _presets(budget: int) -> dict[str, Settings]:
    return {
        "truncate": {},
        "stable": {"target": budget * 3 // 5},
        "clear": {"clear_results": 2},
        "summarise": {"summary_tokens": max(1, min(SUMMARY_TOKENS, budget // 4))},
        "retrieve": {"retrieve": budget // 3},
    }


def panel(session: Session, find: str) -> Strategies:
    meter, budget, chosen = session.meter, session.budget, session.options
    plain = {name: getattr(chosen, name) for name in ("reserve", "pin", "pin_latest_user", "thinking")}
    find = find.strip().casefold()
    strategies = []
    for name, settings in _presets(budget).items():
        options = options_from(plain | settings)
        entry: Strategy = {"name": name, "settings": settings, "chosen": _kind(options) == _kind(chosen)}
        if meter.history.format.has_text or not options.needing_text():
            plan, fits = session.nearest_plan(offline_ladder(meter, options))
            fates = Fates(session, plan)
            entry["outcome"] = {
                "tokens": plan.tokens if fits else None,
                "groups": groups(fates),
                "turns": plan.ladder.outline.turns.total - len(fates.dropped_turns),
                "of": plan.ladder.outline.turns.total,
                "modelCalls": int(plan.note is not None),
                "found": _holds(fates, find) if find and fits else None,
            }
        strategies.append(entry)

    requests = list(replay(meter, budget, chosen, _REPLAYED_TURNS))
    return {
        "strategies": strategies,
        "replay": {
            "requests": [(r.untrimmed, r.plan.tokens if r.plan else None, r.resent) for r in requests],
            "breaks": sum(r.broke_cache for r in requests),
            "resent": sum(r.resent for r in requests),
            "whole": not requests or requests[-1].length == len(meter.history),
        },
    }


def _kind(options: Options) -> tuple[object, ...]:
    """Which strategies are on, whatever their numbers."""
    return options.needing_text(), options.keep_turns is None, options.target is None


def _holds(fates: Fates, phrase: str) -> bool:
    sent = fates.outline.history.reopened(fates.plan.trimmed())
    return any(phrase in part.text.casefold() for parts in sent.parts for part in parts)
