"""Rules on calls and their results that several providers share. Each format picks its own."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from wholeturn._model.data import Json, as_dict
from wholeturn._model.edits import Edit, drop, insert, replace
from wholeturn._model.findings import Violation
from wholeturn._model.history import History, Part


def pair_faults(history: History) -> Iterator[Violation]:
    """Every call has one result, in the place where the format expects it."""
    format, pairing, roles = history.format, history.pairing, history.roles
    for code, results in (("orphan-result", pairing.orphans), ("duplicate-result", pairing.duplicates)):
        yield from (Violation(code, r.at, [drop(r.path)], r.label) for r in results if r.kind == "result")
    for call in history.find("call"):
        if roles[call.at] != "assistant":
            yield Violation("call-from-user", call.at, [drop(call.path)], call.label)

    missing: _Placings = {}
    for call in pairing.unanswered:
        if call.kind == "call" and roles[call.at] == "assistant":
            fault = Violation("unanswered-call", call.at, [], call.label)
            if (stand_in := format.stand_in(call)) is None:
                yield fault._replace(fix=[drop(call.path)])
            else:
                span = format.answer_span(history, call.at)
                missing.setdefault((span.start, span.stop), []).append((fault, stand_in))
    yield from _placed(history, missing)

    astray: _Placings = {}
    for call, result in pairing.pairs:
        if call.kind == "call" and roles[call.at] == "assistant":
            span = format.answer_span(history, call.at)
            if result.at not in span:
                fault = Violation("misplaced-result", result.at, [drop(result.path)], result.label)
                astray.setdefault((span.start, span.stop), []).append((fault, history.original(result)))
    yield from _placed(history, astray)


# For each place where results belong: the faults, each with the result that would mend it there.
# A range will not do as the key, since all empty ranges are equal.
_Placings = dict[tuple[int, int], list[tuple[Violation, Any]]]


def _placed(history: History, placings: _Placings) -> Iterator[Violation]:
    for span, entries in placings.items():
        faults = [fault for fault, _ in entries]
        inserts = history.format.place_results(history, range(*span), [result for _, result in entries])
        # Results that need a new message share it, and the first fault brings it.
        for position, fault in enumerate(faults):
            yield fault._replace(fix=[*fault.fix, *inserts[position : position + 1]])


def results_first(history: History) -> Iterator[Violation]:
    """Results open the user's turn. The API words this as if they were missing."""
    blockers: dict[int, Part] = {}  # For each run of user messages, by its end: its first other part.
    late: dict[int, list[Part]] = {}
    for index, parts in enumerate(history.parts):
        if history.roles[index] == "user":
            run = history.run_ends[index]
            for part in parts:
                if part.kind != "result":
                    blockers.setdefault(run, part)
                elif run in blockers:
                    late.setdefault(run, []).append(part)
    calls = {result.path: call for call, result in history.pairing.pairs} if late else {}
    for run, parts in late.items():
        # A result that is in the wrong message altogether has a fault of its own.
        paired = (part for part in parts if part.path in calls)
        results = [r for r in paired if r.at in history.format.answer_span(history, calls[r.path].at)]
        if results:
            blocker, blocks = blockers[run], [history.original(result) for result in results]
            if isinstance(blocker.path[-1], int):
                moved = [insert(blocker.path, block) for block in blocks]
            else:
                moved = [insert((blocker.at,), {"role": "user", "content": blocks})]
            fix = [*(drop(result.path) for result in results), *moved]
            yield Violation("result-not-first", results[0].at, fix, results[0].label)


def distinct_ids(history: History) -> Iterator[Violation]:
    """Ids differ within one reply."""
    merges = history.format.merges_replies
    firsts: dict[tuple[int, str], Part] = {}
    for call in history.find("call"):
        first = firsts.setdefault((history.run_ends[call.at] if merges else call.at, call.id), call)
        if first is not call and call.id:
            copied = (call.name, call.text) == (first.name, first.text) and call.path not in history.answers
            fix = [drop(call.path)] if copied else renamed(history, call)
            yield Violation("duplicate-call-id", call.at, fix, call.id)


def valid_ids(history: History, is_valid: Callable[[str], object]) -> Iterator[Violation]:
    for call in history.find("call"):
        if not is_valid(call.id):
            yield Violation("bad-call-id", call.at, renamed(history, call), call.label)


def renamed(history: History, call: Part) -> list[Edit]:
    """Give a call and its result an id that every API takes."""
    fresh = f"wholeturn_{call.at}_{call.path[-1]}"
    halves = (call, history.answers.get(call.path))
    return [history.format.rename(half, fresh) for half in halves if half]


def object_arguments(call: Part, holder: Json, *steps: str) -> Iterator[Violation]:
    """Arguments are an object, not JSON text. They are in `holder`, under the last of `steps`."""
    arguments = holder.get(steps[-1])
    if isinstance(arguments, dict) or as_dict(arguments):
        return
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments or "{}")
    if not isinstance(arguments, dict):
        arguments = {} if arguments is None else {"input": arguments}
    yield Violation("bad-arguments", call.at, [replace((*call.path, *steps), arguments)], call.label)
