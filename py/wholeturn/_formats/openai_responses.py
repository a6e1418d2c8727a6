"""OpenAI Responses, as typed in https://github.com/openai/openai-python

The history is a flat list of items. Other items may stand between a call and its output, and item types
that are not named here pass through as the model's own.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from wholeturn._model.data import Json, as_dicts, as_text, to_json
from wholeturn._model.edits import Edit, drop, insert, replace
from wholeturn._model.findings import Violation
from wholeturn._model.history import History, Part

from . import message_rules, pair_rules, server_rules
from .base import MISSING_RESULT, Format
from .openai_chat import content_parts, content_text

_PLAIN_CALLS = ("function_call", "custom_tool_call")
_CALLS = {*_PLAIN_CALLS, "computer_call", "shell_call", "local_shell_call", "apply_patch_call"}
_OUTPUTS = {f"{call}_output" for call in _CALLS}
_SIDES = {
    **dict.fromkeys((*_CALLS, "tool_search_call", "mcp_approval_request"), "call"),
    **dict.fromkeys((*_OUTPUTS, "tool_search_output", "mcp_approval_response"), "result"),
    "program": "server_call",
    "program_output": "server_result",
}
_ID_PREFIXES = {
    "message": "msg",
    "reasoning": "rs",
    "function_call": "fc",
    "function_call_output": "fc",
    "custom_tool_call": "ctc",
}


class OpenAIResponses(Format):
    name = "openai-responses"
    role_names: ClassVar[Mapping[str, str]] = {**Format.role_names, "developer": "system"}
    answers_late = True

    def role(self, message: Json) -> str | None:
        if message.get("role") is not None:
            return super().role(message)
        if not (as_text(message.get("type")) or message.get("id")) or message.get("type") == "message":
            return None
        return "tool" if _side(message) == "result" else "assistant"

    def parts(self, message: Json, index: int) -> list[Part]:
        kind = _type(message)
        if kind == "message":
            return content_parts(message, index)
        if kind == "reasoning":
            return [Part("thinking", (index,), message, content_text(message.get("summary")))]
        if kind == "compaction":
            return [Part("compaction", (index,), message)]
        side = _side(message)
        call_id = as_text(message.get("call_id") or message.get("approval_request_id") or message.get("id"))
        payload = next((message[key] for key in ("arguments", "input", "output") if key in message), None)
        if payload is None:
            payload = {
                k: v for k, v in message.items() if k not in ("id", "call_id", "type", "status", "result")
            }
        name = "" if side.endswith("result") else as_text(message.get("name")) or kind
        return [Part(side, (index,), message, content_text(payload), call_id, name)]

    def preamble(self, body: Json) -> tuple[str, list[Json]]:
        return content_text(body.get("instructions")), as_dicts(body.get("tools"))

    def ties(self, history: History) -> list[tuple[int, int]]:
        running = [call.at for call in history.pairing.unanswered if call.kind == "server_call"]
        repeats = [(call, index) for index, call in _repeated_outputs(history).items()]
        return [*super().ties(history), *repeats, *((index, len(history) - 1) for index in running[-1:])]

    def anchors(self, history: History, kept_old: Sequence[int]) -> dict[int, str]:
        return {part.at: "compaction" for part in history.find("compaction")[-1:]}

    def answer_span(self, history: History, call: int) -> range:
        return range(call + 1, len(history))

    def faults(self, history: History) -> Iterator[Violation]:
        body = history.body
        if not (_continues_stored(body) or body.get("prompt")):
            yield from message_rules.has_messages(history)
        yield from message_rules.known_roles(history, self.role_names)
        yield from _pair_faults(history)
        yield from _item_faults(history)
        yield from _reasoning_faults(history)

    def message(self, role: str, text: str) -> Json:
        return {"role": role, "content": text}

    def stand_in(self, call: Part) -> Json | None:
        kind = call.raw["type"]
        if kind not in _PLAIN_CALLS:
            return None
        return {"type": f"{kind}_output", "call_id": call.id, "output": MISSING_RESULT}

    def place_results(self, history: History, span: range, results: list[Any]) -> list[Edit]:
        end = history.run_ends[span.start - 1]
        if end < len(history) and history.roles[end] == "tool":
            end = history.run_ends[end]
        return [insert((end,), result) for result in results]

    def rewrite_result(self, result: Part, text: str, reason: str) -> Edit | None:
        plain = result.raw["type"].removesuffix("_output") in _PLAIN_CALLS
        return replace((*result.path, "output"), text, reason) if plain else None

    def strip_thinking(self, history: History, index: int) -> list[Edit]:
        # An item that keeps its id needs the reasoning item that it came with.
        item = history.messages[index]
        if item.get("type") == "reasoning":
            return [drop((index,), "thinking")]
        optional = _type(item) in (*_PLAIN_CALLS, "message") and history.roles[index] == "assistant"
        return [drop((index, "id"), "thinking")] if optional and item.get("id") else []


def _type(item: Json) -> str:
    return as_text(item.get("type")) or ("message" if item.get("role") else "item_reference")


def _side(item: Json) -> str:
    return "other" if item.get("execution") == "server" else _SIDES.get(as_text(item.get("type")), "other")


def _continues_stored(body: Json) -> bool:
    return bool(body.get("previous_response_id") or body.get("conversation"))


def _repeated_outputs(history: History) -> dict[int, int]:
    """For each output whose call was answered before, where that call is."""
    repeated: dict[int, int] = {}
    if extra := {part.at for part in (*history.pairing.orphans, *history.pairing.duplicates)}:
        calls: dict[str, int] = {}
        for part in history.find("call", "result"):
            if part.kind == "call":
                calls[part.id] = part.at
            elif part.at in extra and part.id in calls:
                repeated[part.at] = calls[part.id]
    return repeated


def _pair_faults(history: History) -> Iterator[Violation]:
    # A reference may stand for either half of a pair.
    referenced = any(part.name == "item_reference" for part in history.find("other"))
    stored, repeated = _continues_stored(history.body), _repeated_outputs(history)
    answered = {(history.run_ends[call.at], call.id) for call, _ in history.pairing.pairs}
    # An output is often given the id of its call's item in place of the `call_id`.
    meant = {
        as_text(call.raw.get("id")): call.id for call in history.pairing.unanswered if call.raw.get("id")
    }
    for fault in (*pair_rules.pair_faults(history), *server_rules.orphans(history)):
        index = fault.index or 0
        if index in repeated:
            yield fault._replace(code="duplicate-result").doubted()
        elif fault.code == "orphan-result" and meant.get(fault.detail, fault.detail) != fault.detail:
            yield Violation(
                "bad-call-id", index, [replace((index, "call_id"), meant[fault.detail])], fault.detail
            )
        elif fault.code in ("orphan-result", "orphan-server-result"):
            yield from fault.where(False if stored else None if referenced else True)
        elif fault.code == "unanswered-call":
            # Whether one output serves a repeated id, and whether `async` lifts the rule, is unknown.
            unsure = (
                history.messages[index].get("async") or (history.run_ends[index], fault.detail) in answered
            )
            yield from fault.where(None if unsure or referenced else True)
        else:
            yield fault


def _item_faults(history: History) -> Iterator[Violation]:
    firsts: dict[str, int] = {}
    for index, item in enumerate(history.messages):
        kind, item_id = _type(item), as_text(item.get("id"))
        if item_id and kind != "local_shell_call_output":  # Its id is that of its call.
            first = firsts.setdefault(item_id, index)
            if first != index or not item_id.startswith(_ID_PREFIXES.get(kind, "")):
                code = "bad-item-id" if first == index else "duplicate-item-id"
                yield Violation(code, index, [_without_id(history, index, first)], item_id)
        if kind == "function_call" and not isinstance(item.get("arguments"), str):
            fix = replace((index, "arguments"), to_json(item.get("arguments") or {}))
            yield Violation("bad-arguments", index, [fix], as_text(item.get("call_id")))
        elif kind == "function_call_output":
            yield from message_rules.result_shape((index, "output"), item.get("output"))
            if item.get("output") is None:
                yield Violation("empty-message", index, [replace((index, "output"), "")])
        elif kind == "message" and item.get("content") is None:
            yield Violation("empty-message", index, [drop((index,))])


def _without_id(history: History, index: int, first: int) -> Edit:
    """Take an item's id away. The item goes too if it needs one, or only repeats the first with that id."""
    texts = [[part.text for part in history.parts[at]] for at in (first, index)]
    copied = first != index and texts[0] == texts[1] and (index,) not in history.answers
    item = history.messages[index]
    needs_id = _type(item) not in ("message", "compaction") and _side(item) == "other"
    return drop((index,) if copied or needs_id else (index, "id"))


def _reasoning_faults(history: History) -> Iterator[Violation]:
    """https://github.com/vercel/ai/issues/11036"""
    items = history.messages
    next_other = len(items)  # The first item behind this one that is not reasoning.
    limit = len(items)  # Where the next reasoning item is.
    for index in reversed([part.at for part in history.find("thinking")]):
        if index + 1 != limit:
            next_other = index + 1
        item_id, end = as_text(items[index].get("id")), history.run_ends[index]
        code = ""
        if item_id and not (next_other < end and items[next_other].get("id")):
            code = "reasoning-without-follower"
        elif history.body.get("store") is False and not items[index].get("encrypted_content"):
            code = "reasoning-not-stored"
        if code:
            led = range(index, min(limit, end))
            yield Violation(
                code, index, [e for i in led for e in history.format.strip_thinking(history, i)], item_id
            )
        limit = index
