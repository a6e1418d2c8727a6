"""The estimate beside the usual guess, and measuring, for which the page makes the requests."""

from typing import TypedDict

from wholeturn._checking.claude_request import countable
from wholeturn._counting.estimate import Estimator
from wholeturn._model.data import to_json
from wholeturn._model.errors import CannotFit
from wholeturn._trimming.measure import measured_plan

from .fates import Fates
from .session import OFFLINE, Session


class Counts(TypedDict):
    quarter: int
    error: tuple[int, int] | None  # The median and the 90th percentile, in percent.


class Candidate(TypedDict):
    body: str
    betas: str


class Measured(TypedDict):
    measured: int
    estimated: int


class Needed(TypedDict):
    needed: int


def panel(session: Session) -> Counts:
    history = session.history
    system, tools = history.format.preamble(history.body)
    texts = (system, *map(to_json, tools), *(part.text for parts in history.parts for part in parts))
    return {"quarter": sum(map(len, texts)) // 4, "error": Estimator(history).error()}


def measure(session: Session, count: int | None = None) -> Candidate | Measured | Needed:
    """Start a search or, given the `count` of its last candidate, go on with it."""
    ladder, budget = session.ladder, session.budget
    try:
        if session.measuring is None or count is None:
            session.measured = None
            session.measuring = measured_plan(ladder, budget - ladder.outline.options.reserve)
            ask = next(session.measuring)
        else:
            ask = session.measuring.send([count + session.meter.unlogged])
        while ask.name != "count_request":
            ask = session.measuring.send([OFFLINE[ask.name](*arguments) for arguments in ask.calls])
    except CannotFit as error:
        return {"needed": error.needed}
    except StopIteration as done:
        plan = done.value
        session.measured = (budget, plan)
        estimate = session.meter.fixed + Fates(session, plan).sent() + (plan.note.tokens if plan.note else 0)
        return {"measured": plan.tokens, "estimated": estimate}
    ((candidate,),) = ask.calls
    parameters = countable(candidate, {"model": session.history.model})
    betas = parameters.pop("betas", ())
    return {
        "body": to_json({**parameters, "model": session.history.model}),
        "betas": ",".join(map(str, betas)),
    }
