"""Where a history's tokens went: the meter's total, shared out among the kinds of content."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from wholeturn._model.data import Path
from wholeturn._model.history import History
from wholeturn._model.injected import is_injected
from wholeturn._model.parts import Part

from .estimate import Estimator
from .meter import Meter

Kind = Literal[
    "fixed",  # The system prompt and the tools, where only their size is known.
    "system",
    "tools",
    "user",
    "injected",
    "replies",
    "thinking",
    "calls",
    "results",
    "media",
    "other",
]
_Label = tuple[Kind, str]

_BY_ROLE: dict[str, Kind] = {"system": "system", "user": "user", "assistant": "replies", "tool": "results"}
_BY_PART: dict[str, Kind] = {"thinking": "thinking", "media": "media"}


class Share(NamedTuple):
    kind: Kind
    tool: str
    """For calls and results, the tool's name if the history gives one."""
    tokens: int
    messages: dict[int, int]
    """The messages that hold some of it, oldest first, each with its tokens of this share."""


def breakdown(meter: Meter) -> list[Share]:
    """Return the shares, largest first. Their tokens add up to exactly the meter's total."""
    totals: dict[_Label, int] = {}
    holders: dict[_Label, dict[int, int]] = {}
    for index, label, tokens in _pieces(meter):
        if not tokens:
            continue
        totals[label] = totals.get(label, 0) + tokens
        messages = holders.setdefault(label, {})
        if index is not None:
            messages[index] = messages.get(index, 0) + tokens
    shares = [Share(*label, tokens, holders[label]) for label, tokens in totals.items()]
    return sorted(shares, key=lambda share: -share.tokens)


def largest_messages(meter: Meter, shares: Sequence[Share], count: int) -> list[tuple[int, Share]]:
    """Return the largest messages, each with the share that takes up most of it."""
    indices = nlargest(count, range(len(meter.costs)), key=meter.costs.__getitem__)
    return [
        (index, max(shares, key=lambda share: share.messages.get(index, 0)))
        for index in indices
        if meter.costs[index]
    ]


def _pieces(meter: Meter) -> Iterator[tuple[int | None, _Label, int]]:
    """Yield each piece of the total, with its message or else None."""
    history = meter.history
    estimator = Estimator(history) if history.format.has_text else None
    if estimator is None:
        yield None, ("fixed", ""), meter.fixed
    else:
        yield None, ("fixed", ""), meter.unlogged
        system, tools = history.format.preamble(history.body)
        preamble = estimator.preamble()
        prompt = min(estimator.text(system), preamble) if tools else preamble * bool(system)
        definitions = preamble - prompt if tools else 0
        rest = preamble - prompt - definitions + estimator.framing()
        kinds: tuple[Kind, ...] = ("system", "tools", "other")
        amounts = _shared_out(meter.fixed - meter.unlogged, [prompt, definitions, rest])
        yield from ((None, (kind, ""), tokens) for kind, tokens in zip(kinds, amounts, strict=True))

    tools_answered = {result.path: call.name for call, result in history.pairing.pairs}
    for index, parts in enumerate(history.parts):
        labels = [_label(history, part, tools_answered) for part in parts] or [("other", "")]
        if len(set(labels)) == 1:
            yield index, labels[0], meter.costs[index]
            continue
        weights = _weights(estimator, parts) if estimator else [1] * len(parts)
        for label, tokens in zip(labels, _shared_out(meter.costs[index], weights), strict=True):
            yield index, label, tokens


def _label(history: History, part: Part, tools_answered: dict[Path, str]) -> _Label:
    if part.kind.endswith(("call", "result")):
        tool = (tools_answered.get(part.path) or part.name) if history.format.has_text else ""
        return "calls" if part.kind.endswith("call") else "results", tool
    if part.name == "system-prompt":  # Some formats keep it in a message of the user's.
        return "system", ""
    if part.kind != "text":
        return _BY_PART.get(part.kind, "other"), ""
    kind = _BY_ROLE[history.roles[part.at]]
    return "injected" if kind == "user" and is_injected(part.text) else kind, ""


def _weights(estimator: Estimator, parts: list[Part]) -> list[float]:
    """What each part adds to its message. Some models read thinking only where a call stands beside it."""
    call = [part for part in parts if part.kind == "call"][:1]
    empty, call_alone = estimator.message([]), estimator.message(call)
    return [
        estimator.message([part, *call]) - call_alone
        if part.kind == "thinking"
        else estimator.message([part]) - empty
        for part in parts
    ]


def _shared_out(tokens: int, weights: Sequence[float]) -> list[int]:
    """Divide tokens in proportion. Rounding the running total, not each part, keeps the sum exact."""
    running = list(accumulate((max(weight, 1e-9) for weight in weights), initial=0.0))
    return [after - before for before, after in pairwise(round(tokens * r / running[-1]) for r in running)]
