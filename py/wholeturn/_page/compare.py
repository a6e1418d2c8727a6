"""One history and budget under each strategy, and the run replayed under the chosen one."""

from wholeturn._model.data import Json
from wholeturn._model.steps import run
from wholeturn._trimming import ladder
from wholeturn._trimming.fit import OFFLINE, SUMMARY_TOKENS
from wholeturn._trimming.options import Options
from wholeturn._trimming.replay import replay

from .outcome import Outcome
from .session import Session, nearest_plan

_REPLAYED_TURNS = 100  # Each turn is a whole `fit`.


def _presets(budget: int) -> dict[str, Json]:
    return {
        "truncate": {},
        "stable": {"target": budget * 3 // 5},
        "clear": {"clear_results": 2},
        "summarise": {"summary_tokens": max(1, min(SUMMARY_TOKENS, budget // 4))},
        "retrieve": {"retrieve": budget // 3},
    }


def panel(session: Session, request: Json) -> Json:
    meter, budget, chosen = session.meter(request), request["budget"], session.options(request)
    plain = chosen.without_text()._replace(keep_turns=None, target=None, clear_exempt=())
    find = request["find"].strip().casefold()
    strategies = []
    for name, settings in _presets(budget).items():
        options = plain._replace(**settings)
        entry: Json = {"name": name, "settings": settings, "chosen": _kind(options) == _kind(chosen)}
        if meter.history.format.has_text or not options.needing_text():
            plan, fits = nearest_plan(run(ladder.build(meter, options), OFFLINE), budget)
            outcome = Outcome(session, plan)
            entry["outcome"] = {
                "tokens": plan.tokens if fits else None,
                "bar": outcome.bar(),
                "turns": plan.ladder.turns.total - len(outcome.dropped_turns),
                "of": plan.ladder.turns.total,
                "modelCalls": int(plan.note is not None),
                "found": _holds(outcome, find) if find and fits else None,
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


def _holds(outcome: Outcome, phrase: str) -> bool:
    sent = outcome.ladder.history.reopened(outcome.plan.trimmed())
    return any(phrase in part.text.casefold() for parts in sent.parts for part in parts)
