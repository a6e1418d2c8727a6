"""The lesson's rule for real histories."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypedDict, Unpack

from wholeturn._counting.meter import Meter
from wholeturn._formats import view
from wholeturn._model.result import Counted, Result
from wholeturn._model.steps import Callables, Steps, run, run_async

from . import ladder
from .digest import digest
from .measure import measured_plan
from .notes import add_note
from .options import Options, require_count
from .plan import Plan, choose
from .retrieve import bm25

OFFLINE: Callables = {"summarise": digest, "rank": bm25}
SUMMARY_TOKENS = 500
_CALLABLES = ("count_message", "count_request", "summarise", "rank")


class FitOptions(TypedDict, total=False):
    format: str | None
    model: str | None
    count_message: Callable[[Any], Any] | None
    count_request: Callable[[Any], Any] | None
    known_tokens: int | None
    reserve: int
    pin: Iterable[int]
    pin_latest_user: bool
    thinking: Literal["keep", "strip"] | None
    keep_turns: int | None
    clear_results: int | None
    clear_exempt: Iterable[str]
    clip_results: int | None
    note: bool
    target: int | None
    summarise: Callable[[list[Any], int], Any] | None
    summary_tokens: int
    retrieve: int | None
    rank: Callable[[str, Sequence[str]], Any] | None


def fit(
    history: Any,
    budget: int,
    *,
    format: str | None = None,
    model: str | None = None,
    count_message: Callable[[Any], float] | None = None,
    count_request: Callable[[Any], int] | None = None,
    known_tokens: int | None = None,
    reserve: int = 0,
    pin: Iterable[int] = (),
    pin_latest_user: bool = False,
    thinking: Literal["keep", "strip"] | None = None,
    keep_turns: int | None = None,
    clear_results: int | None = None,
    clear_exempt: Iterable[str] = (),
    clip_results: int | None = None,
    note: bool = False,
    target: int | None = None,
    summarise: Callable[[list[Any], int], str] | None = None,
    summary_tokens: int = SUMMARY_TOKENS,
    retrieve: int | None = None,
    rank: Callable[[str, Sequence[str]], Iterable[float]] | None = None,
) -> Result:
    """Shorten a message list or request body to `budget` tokens by dropping whole turns, oldest first.

    System messages, tools, the task and the newest turn stay; if they alone are too much, this raises
    `CannotFit`. The input is never changed, and an error in a callable passes through.

    Args:
        format: The provider's format, if it should not be recognised from the data.
        model: The model, if the body does not name it. Some rules and the estimate depend on it.
        count_message: Gives one message's tokens. Without it they are estimated.
        count_request: Gives the provider's own count of a whole candidate, which then decides.
        known_tokens: The real size of this history, to which the estimate is scaled.
        reserve: Tokens of the budget to leave for the reply.
        pin: Indices of messages that stay, with their turns.
        pin_latest_user: Pins the newest thing that the user typed.
        thinking: Whether thinking behind a change is kept or stripped. By default it is stripped unless
            the model is known to accept it.
        keep_turns: Keeps at most this many of the latest turns, even if more would fit.
        clear_results: Before dropping a turn, clears old tool results, all but this many of the newest.
        clear_exempt: Names of tools whose results are never cleared.
        clip_results: Before anything else, clips results of more tokens than this to their head and tail.
        note: Leaves the model a line that says what was cut.
        target: Once over budget, cuts down to this many tokens, so that the cut stays put for a while.
        summarise: Given the dropped messages and a number of tokens, gives the text that replaces them.
        summary_tokens: How much of the budget a summary may take.
        retrieve: Tokens of the budget for the old turns that are most relevant to the newest.
        rank: Given the newest turn's text and those of the old turns, scores each. BM25 by default.
    """
    return run(*_prepare(**locals()))


async def afit(history: Any, budget: int, **options: Unpack[FitOptions]) -> Result:
    """`fit`, with the same options, awaiting those of the callables that are async."""
    defaults = fit.__kwdefaults__ or {}
    if unknown := options.keys() - defaults.keys():
        raise TypeError(f"afit() got an unexpected keyword argument {min(unknown)!r}")
    return await run_async(*_prepare(history, budget, **{**defaults, **options}))


def _prepare(history: Any, budget: int, **given: Any) -> tuple[Steps[Result], Callables]:
    callables = {name: given[name] for name in _CALLABLES if given[name] is not None}
    exempt = given["clear_exempt"]
    options = Options(**{name: given[name] for name in Options._fields})._replace(
        pin=tuple(given["pin"]),
        clear_exempt=(exempt,) if isinstance(exempt, str) else tuple(exempt),
        note=bool(given["note"]),
        summary_tokens=given["summary_tokens"] if "summarise" in callables else None,
    )
    opened = view(history, given["format"], given["model"])
    options.validate(opened)
    if not isinstance(budget, int) or isinstance(budget, bool):
        raise TypeError(f"budget must be a whole number of tokens, not {budget!r}")
    if given["known_tokens"] is not None:
        require_count("known_tokens", given["known_tokens"], 1)
        if "count_message" in callables:
            raise ValueError("known_tokens scales the estimate, so it cannot go with count_message")
    if "summarise" in callables:
        require_count("summary_tokens", options.summary_tokens, 1)
    if "rank" in callables and options.retrieve is None:
        raise ValueError("rank needs retrieve, the number of tokens to spend on old turns")

    def steps() -> Steps[Result]:
        if "count_message" in callables:
            meter = yield from Meter.from_caller(opened)
        else:
            meter = Meter.offline(opened, given["known_tokens"])
        if "count_request" not in callables:
            return result_of((yield from plan_for(meter, budget, options)), meter.counted)
        rungs = yield from ladder.build(meter, options)
        return result_of((yield from measured_plan(rungs, budget - options.reserve)), "measured")

    return steps(), {**OFFLINE, **callables}


def plan_for(meter: Meter, budget: int, options: Options) -> Steps[Plan]:
    rungs = yield from ladder.build(meter, options, budget - options.reserve)
    return (yield from plan_on(rungs, budget))


def plan_on(rungs: ladder.Ladder, budget: int) -> Steps[Plan]:
    room = budget - rungs.options.reserve
    return (yield from add_note((yield from choose(rungs, room)), room))


def result_of(plan: Plan, counted: Counted) -> Result:
    history, edits = plan.ladder.history, plan.edits()
    dropped = {edit.path[0] for edit in edits if edit.action == "drop" and len(edit.path) == 1}
    rooted = history.rooted(edits)
    return Result(
        history=history.edited(rooted),
        kept=[index for index in range(len(history)) if index not in dropped],
        dropped=sorted(dropped),
        tokens=plan.tokens,
        counted=counted,
        edits=rooted,
        unmended=[],
    )
