"""Finding what an API is known to refuse."""

from typing import Any

from wholeturn._formats import view
from wholeturn._formats.recognise import foreign_messages
from wholeturn._model.findings import Finding, Violation
from wholeturn._model.history import History


def check(history: Any, *, format: str | None = None, model: str | None = None) -> list[Finding]:
    """Return the known problems of a history, in the order of its messages.

    Rules that are unsure, or that depend on a model that is not known, give warnings. An empty list
    means no known problems, not that the API will accept the request.
    """
    return [fault.finding() for fault in violations(view(history, format, model))]


def violations(history: History) -> list[Violation]:
    foreign = foreign_messages(history)
    found = [Violation("foreign-message", index, detail=name) for index, name in foreign.items()]
    # What the rules say of a message that they cannot read would mislead, and their fixes would harm it.
    found += (fault for fault in history.format.faults(history) if fault.index not in foreign)
    return sorted(found, key=lambda fault: -1 if fault.index is None else fault.index)
