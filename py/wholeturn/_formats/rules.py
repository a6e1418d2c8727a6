"""Rules that several providers share. Each format picks those that apply to it."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from .._data import Json, as_dict, as_list
from .._edits import Edit, drop, insert, replace
from .._findings import Fault
from .._history import History, Part
from .base import CONTINUE


def label(part: Part) -> str:
    return part.id or part.name


def original(history: History, part: Part) -> Any:
    """The caller's own object for a part."""
    value = history.originals[part.at]
    for step in part.path[1:]:
        value = value[step] if isinstance(step, int) else as_dict(value)[step]
    return value


def pair_faults(history: History) -> Iterator[Fault]:
    """Every call has one result, in the place where the format expects it."""
    format, pairing = history.format, history.pairing
    for result in pairing.orphans:
        if result.kind == "result":
            yield Fault("orphan-result", result.at, [drop(result.path)], label(result))
    for result in pairing.duplicates:
        if result.kind == "result":
            yield Fault("duplicate-result", result.at, [drop(result.path)], label(result))

    # The results that one reply lacks are put in together, so that they share one message.
    lacking: dict[range, list[tuple[Fault, Any]]] = {}
    answers: list[tuple[Part, Part | None]] = [*pairing.pairs, *((call, None) for call in pairing.unanswered)]
    for call, answer in answers:
        if call.kind != "call":
            continue
        if history.roles[call.at] != "assistant":
            yield Fault("call-from-user", call.at, [drop(call.path)], label(call))
            continue
        span = format.answer_span(history, call.at)
        if answer is None:
            fault = Fault("unanswered-call", call.at, [], label(call))
            if (stand_in := format.stand_in(call)) is None:
                yield fault._replace(fix=[drop(call.path)])
            else:
                lacking.setdefault(span, []).append((fault, stand_in))
        elif answer.at not in span:
            fault = Fault("misplaced-result", answer.at, [drop(answer.path)], label(answer))
            lacking.setdefault(span, []).append((fault, original(history, answer)))
    for span, entries in lacking.items():
        first, *others = (fault for fault, _ in entries)
        placing = format.place_results(history, span, [result for _, result in entries])
        yield first._replace(fix=[*first.fix, *placing])
        yield from others


def results_first(history: History) -> Iterator[Fault]:
    """Results open the user's turn. The API words this as if they were missing."""
    calls = {result.path: call for call, result in history.pairing.pairs}
    for run in history.runs("user"):
        late: list[Part] = []
        blocked = False
        for part in history.parts_in(run):
            if part.kind != "result":
                blocked = True
            elif blocked and part.path in calls:
                span = history.format.answer_span(history, calls[part.path].at)
                if part.at in span:
                    late.append(part)
        if late:
            moved = history.format.place_results(history, run, [original(history, part) for part in late])
            fix = [*(drop(part.path) for part in late), *moved]
            yield Fault("result-not-first", late[0].at, fix, label(late[0]))


def call_ids(history: History, is_valid: Callable[[str], object]) -> Iterator[Fault]:
    """Ids are well formed, and differ within one reply."""
    answers = {call.path: result for call, result in history.pairing.pairs}
    seen: set[tuple[int, str]] = set()
    for number, call in enumerate(history.find("call")):
        key = (history.format.answer_span(history, call.at).start, call.id)
        code = "duplicate-call-id" if call.id and key in seen else "" if is_valid(call.id) else "bad-call-id"
        seen.add(key)
        if code:
            halves = [call, *([answers[call.path]] if call.path in answers else [])]
            fresh = f"wholeturn_{call.at}_{number}"
            yield Fault(code, call.at, [history.format.rename(half, fresh) for half in halves], call.id)


def server_pair_faults(history: History) -> Iterator[Fault]:
    """A server call may wait for its result only while the user sends nothing but tool results."""
    pairing = history.pairing
    for result in (*pairing.orphans, *pairing.duplicates):
        if result.kind == "server_result":
            yield Fault("orphan-server-result", result.at, [drop(result.path)], result.id)
    interruptions = next_interruptions(history)
    for call in pairing.unanswered:
        if call.kind == "server_call" and interruptions[call.at] < len(history):
            yield Fault("unanswered-server-call", call.at, [drop(call.path)], call.id)
    for call, result in pairing.pairs:
        if call.kind == "server_call" and (index := interruptions[call.at]) < result.at:
            yield Fault("interrupted-server-call", index, [drop(call.path), drop(result.path)], call.id)


def next_interruptions(history: History) -> list[int]:
    """For each message, the next user message that holds more than results, or the length if none."""
    found = [len(history)] * (len(history) + 1)
    for index in reversed(range(len(history))):
        speaks = history.roles[index] == "user" and any(p.kind != "result" for p in history.parts[index])
        found[index] = index if speaks else found[index + 1]
    return found


def content_shapes(history: History, *, strings: bool) -> Iterator[Fault]:
    """Content is a list of blocks or, where `strings` allows it, a string."""
    key = history.format.content_key
    for index, message in enumerate(history.messages):
        content = message.get(key)
        if isinstance(content, str):
            if content and not strings:
                fix = replace((index, key), [history.format.text_block(content)])
                yield Fault("malformed-content", index, [fix])
        elif isinstance(content, (list, tuple)):
            for part in history.parts[index]:
                if part.kind == "other" and not part.raw:
                    block = original(history, part)
                    texts = [replace(part.path, history.format.text_block(block))]
                    yield Fault("malformed-content", index, texts if isinstance(block, str) else [])
        elif content is not None:
            yield Fault(
                "malformed-content", index, [replace((index, key), [content])] * bool(as_dict(content))
            )


def emptiness(history: History, exempt: Callable[[int], bool] = lambda index: False) -> Iterator[Fault]:
    """No message without content, no empty text, and no message of white space alone."""
    for index, parts in enumerate(history.parts):
        content = history.messages[index].get(history.format.content_key)
        if content is None or content == "" or (content == as_list(content) and not content):
            if not exempt(index):
                yield Fault("empty-message", index, [drop((index,))])
            continue
        blank = [part for part in parts if part.kind == "text" and (not part.text or part.text.isspace())]
        if blank and len(blank) == len(parts):
            yield Fault("blank-text", index, [drop((index,))])
        elif empty := [drop(part.path) for part in blank if not part.text]:
            yield Fault("blank-text", index, empty)


def has_messages(history: History) -> Iterator[Fault]:
    if not history:
        yield Fault("no-messages", None)


def known_roles(history: History, allowed: Iterable[str]) -> Iterator[Fault]:
    allowed = set(allowed)
    for index, message in enumerate(history.messages):
        role = message.get("role")
        if role is not None and role not in allowed:
            yield Fault("unsupported-role", index, [recast(history, index)], str(role))


def recast(history: History, index: int) -> Edit:
    """Give a message the nearest role that every model takes."""
    speaker = history.messages[index].get("role") in ("assistant", "model", "ai")
    reply_role = next(name for name, role in history.format.role_names.items() if role == "assistant")
    return replace((index, "role"), reply_role if speaker else "user")


def ends_on_user(history: History, refused: bool | None) -> Iterator[Fault]:
    if history and history.roles[-1] == "assistant":
        fix = insert((len(history),), history.format.message("user", CONTINUE))
        yield from Fault("ends-on-assistant", len(history) - 1, [fix]).where(refused)


def starts_with_user(history: History, refused: bool | None) -> Iterator[Fault]:
    if history and history.roles[0] == "assistant":
        fix = insert((0,), history.format.message("user", CONTINUE))
        yield from Fault("starts-with-assistant", 0, [fix]).where(refused)


def as_object(arguments: Any) -> Json:
    """Arguments as an object, where they were sent as JSON text or as a bare value."""
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments or "{}")
    return arguments if isinstance(arguments, dict) else {} if arguments is None else {"input": arguments}
