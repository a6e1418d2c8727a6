"""The estimate beside the usual guess, and measuring, for which the page makes the requests."""

from wholeturn._checking.claude_request import countable
from wholeturn._counting.estimate import Estimator
from wholeturn._model.data import Json, to_json
from wholeturn._model.errors import CannotFit
from wholeturn._trimming.fit import OFFLINE
from wholeturn._trimming.measure import measured_plan

from .outcome import Outcome
from .session import Session


def panel(session: Session, request: Json) -> Json:
    history = session.history(request)
    system, tools = history.format.preamble(history.body)
    texts = (system, *map(to_json, tools), *(part.text for parts in history.parts for part in parts))
    return {"quarter": sum(map(len, texts)) // 4, "error": Estimator(history).error()}


def measure(session: Session, request: Json) -> Json:
    """Start a search or, given the `count` of its last candidate, go on with it."""
    rungs, budget = session.ladder(request), request["budget"]
    try:
        if session.measuring is None or "count" not in request:
            session.measured = None
            session.measuring = measured_plan(rungs, budget - rungs.options.reserve)
            ask = next(session.measuring)
        else:
            ask = session.measuring.send([request["count"]])
        while ask.name != "count_request":
            ask = session.measuring.send([OFFLINE[ask.name](*arguments) for arguments in ask.calls])
    except CannotFit as error:
        return {"needed": error.needed}
    except StopIteration as done:
        plan = done.value
        session.measured = (budget, plan)
        estimate = rungs.meter.fixed + Outcome(session, plan).sent() + (plan.note.tokens if plan.note else 0)
        return {"measured": plan.tokens, "estimated": estimate}
    ((candidate,),) = ask.calls
    parameters = countable(candidate, {"model": rungs.history.model})
    betas = parameters.pop("betas", ())
    return {"body": to_json({**parameters, "model": rungs.history.model}), "betas": ",".join(map(str, betas))}
