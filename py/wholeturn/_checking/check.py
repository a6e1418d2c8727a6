"""Finding what an API is known to refuse."""

from collections.abc import Collection
from typing import Any

from wholeturn._formats import FormatName, view
from wholeturn._formats.recognise import foreign_messages
from wholeturn._formats.shared.message_rules import ENDS_ON_ASSISTANT, unless_filled
from wholeturn._model.findings import Finding, Violation
from wholeturn._model.history import History


def check(history: Any, *, format: FormatName | None = None, model: str | None = None) -> list[Finding]:
    """Return the known problems of a history, in the order of its messages.

    Rules that are unsure, or that depend on a model that is not known, give warnings. An empty list
    means no known problems, not that the API will accept the request.
    """
    return [violation.finding() for violation in violations(view(history, format, model))]


def violations(history: History, confirmed: Collection[str] = ()) -> list[Violation]:
    """`confirmed` are the codes of warnings for which the API has refused this history. They are errors."""
    found = foreign_messages(history)
    # What the rules say of a message that they cannot read would mislead, and their fixes would harm it.
    foreign = {violation.index for violation in found}
    own = (violation for violation in history.format.violations(history) if violation.index not in foreign)
    found += (unless_filled(history, violation) for violation in own)
    if history.log:  # A finished run ends on the answer. The agent adds to it before it sends it again.
        found = [violation for violation in found if violation.rule is not ENDS_ON_ASSISTANT]
    found = [each._replace(severity="error") if each.code in confirmed else each for each in found]
    return sorted(found, key=lambda violation: -1 if violation.index is None else violation.index)
