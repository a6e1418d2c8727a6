"""Where a history's tokens went: the meter's total, shared out among the kinds of content."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import accumulate, chain, pairwise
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
    texts: dict[int, str]
    """For each of those messages, the longest text that belongs to this share."""


class _Piece(NamedTuple):
    label: _Label
    tokens: int
    at: int | None = None  # Its message, if it is in one.
    text: str = ""


def breakdown(meter: Meter) -> list[Share]:
    """Return the shares, largest first. Their tokens add up to exactly the meter's total."""
    by_label: dict[_Label, list[_Piece]] = {}
    for piece in chain(_fixed_pieces(meter), _message_pieces(meter)):
        if piece.tokens:
            by_label.setdefault(piece.label, []).append(piece)
    return sorted(map(_share, by_label.values()), key=lambda share: -share.tokens)


def largest_messages(meter: Meter, shares: Sequence[Share], count: int) -> list[tuple[int, Share]]:
    """Return the largest messages, each with the share that takes up most of it."""
    indices = nlargest(count, range(len(meter.costs)), key=meter.costs.__getitem__)
    return [
        (index, max(shares, key=lambda share: share.messages.get(index, 0)))
        for index in indices
        if meter.costs[index]
    ]


def _share(pieces: list[_Piece]) -> Share:
    share = Share(*pieces[0].label, sum(piece.tokens for piece in pieces), {}, {})
    for _, tokens, index, text in pieces:
        if index is not None:
            share.messages[index] = share.messages.get(index, 0) + tokens
            share.texts[index] = max(share.texts.get(index, ""), text, key=len)
    return share


def _fixed_pieces(meter: Meter) -> list[_Piece]:
    history = meter.history
    if not history.format.has_text:
        return [_Piece(("fixed", ""), meter.fixed)]
    estimator = Estimator(history)
    system, tools = history.format.preamble(history.body)
    preamble = estimator.preamble()
    weights: dict[Kind, float] = {"system": min(estimator.text(system), preamble) if system else 0}
    weights["tools"] = preamble - weights["system"] if tools else 0
    weights["other"] = preamble - weights["system"] - weights["tools"] + estimator.framing()
    amounts = _shared_out(meter.fixed - meter.unlogged, list(weights.values()))
    pieces = [_Piece((kind, ""), tokens) for kind, tokens in zip(weights, amounts, strict=True)]
    return [_Piece(("fixed", ""), meter.unlogged), *pieces]


def _message_pieces(meter: Meter) -> Iterator[_Piece]:
    history = meter.history
    estimator = Estimator(history) if history.format.has_text else None
    tools_answered = {result.path: call.name for call, result in history.pairing.pairs}
    for index, parts in enumerate(history.parts):
        if not parts:
            yield _Piece(("other", ""), meter.costs[index], index)
            continue
        weights = _weights(estimator, parts) if estimator and len(parts) > 1 else [1] * len(parts)
        for part, tokens in zip(parts, _shared_out(meter.costs[index], weights), strict=True):
            yield _Piece(_label(history, part, tools_answered), tokens, index, part.text)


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
