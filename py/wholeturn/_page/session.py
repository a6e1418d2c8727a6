"""What the page has open. Each stage is kept until its inputs change, so a new budget costs little."""

from collections.abc import Callable
from typing import Any, TypeVar

from wholeturn._checking.check import violations
from wholeturn._counting.meter import Meter
from wholeturn._formats import view
from wholeturn._model.data import Json
from wholeturn._model.findings import Violation
from wholeturn._model.history import History
from wholeturn._model.steps import Steps, run
from wholeturn._text import Document, read
from wholeturn._trimming import ladder
from wholeturn._trimming.fit import OFFLINE, plan_on
from wholeturn._trimming.options import MINIMUMS, Options
from wholeturn._trimming.plan import Plan

_T = TypeVar("_T")


class Session:
    def __init__(self) -> None:
        self.text = ""
        self.measuring: Steps[Plan] | None = None
        self.measured: tuple[int, Plan] | None = None  # A budget, and the plan that was measured for it.
        self._stages: dict[str, tuple[Any, Any]] = {}

    def read(self, request: Json) -> Json:
        self._stages.clear()
        self.text, self.measuring, self.measured = request["text"], None, None
        if self.document.budget_span is None:
            return {"budgetLine": None}
        # JavaScript counts in UTF-16 units.
        start, end = (
            len(self.text[:offset].encode("utf-16-le", "surrogatepass")) // 2
            for offset in self.document.budget_span
        )
        return {"budgetLine": {"start": start, "end": end, "value": self.document.budget}}

    def stage(self, name: str, key: Any, make: Callable[[], _T]) -> _T:
        """What `make` gives, worked out anew only when `key` differs from the last time."""
        if name not in self._stages or self._stages[name][0] != key:
            self._stages[name] = (key, make())
        return self._stages[name][1]  # type: ignore[no-any-return]

    @property
    def document(self) -> Document:
        return self.stage("document", None, lambda: read(self.text))

    def history(self, request: Json) -> History:
        choice = (request["settings"].get("format"), request["settings"].get("model"))
        return self.stage("history", choice, lambda: view(self.document.history, *choice))

    def faults(self, request: Json) -> list[Violation]:
        """None yet where the page asks for a long history's picture ahead of its findings."""
        if request.get("unchecked"):
            return []
        history = self.history(request)
        return self.stage("faults", history, lambda: violations(history))

    def known_tokens(self, request: Json) -> int | None:
        known = request["settings"].get("known_tokens") or self.document.known_tokens
        return known if self.history(request).format.has_text else None

    def meter(self, request: Json) -> Meter:
        history, known = self.history(request), self.known_tokens(request)
        return self.stage("meter", (history, known), lambda: Meter.offline(history, known))

    def options(self, request: Json) -> Options:
        """The page's settings as options. A half-typed or outdated one is brought into range, not refused."""
        history, given = self.history(request), asked_options(request)
        given |= {name: max(given[name], least) for name, least in MINIMUMS.items() if name in given}
        given["pin"] = tuple(index for index in given.get("pin", ()) if index < len(history))
        given["clear_exempt"] = tuple(given.get("clear_exempt", ()))
        options = Options(**given)
        return options if history.format.has_text else options.without_text()

    def ladder(self, request: Json) -> ladder.Ladder:
        meter, options = self.meter(request), self.options(request)
        return self.stage("ladder", (meter, options), lambda: run(ladder.build(meter, options), OFFLINE))

    def plan(self, request: Json) -> tuple[Plan, bool]:
        """The plan for the budget and whether it fits. If not, the plan shows what must stay."""
        rungs, budget = self.ladder(request), request["budget"]
        if self.measured and self.measured[0] == budget and self.measured[1].ladder is rungs:
            return self.measured[1], True
        return nearest_plan(rungs, budget)


def asked_options(request: Json) -> Json:
    return {name: value for name, value in request["settings"].items() if name in Options._fields}


def nearest_plan(rungs: ladder.Ladder, budget: int) -> tuple[Plan, bool]:
    needed = rungs.needed + rungs.options.reserve
    return run(plan_on(rungs, max(budget, needed)), OFFLINE), budget >= needed
