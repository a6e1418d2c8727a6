"""OpenAI Responses, as typed in https://github.com/openai/openai-python

The history is a flat list of items. Other items may stand between a call and its output, and item types
that are not named here pass through as the model's own.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from .._data import Json, as_dict, as_list, as_text, to_json
from .._edits import Edit, drop, insert, replace
from .._findings import Fault
from .._history import History, Part
from . import rules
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
_ID_PREFIXES = {"function_call": "fc", "custom_tool_call": "ctc", "reasoning": "rs", "message": "msg"}


class OpenAIResponses(Format):
    name = "openai-responses"
    role_names: ClassVar[Mapping[str, str]] = {**Format.role_names, "developer": "system"}

    def role(self, message: Json) -> str | None:
        if message.get("role") is not None:
            return super().role(message)
        if not (as_text(message.get("type")) or message.get("id")) or message.get("type") == "message":
            return None
        return "tool" if _side(message) == "result" else "assistant"

    def parts(self, message: Json, index: int) -> list[Part]:
        kind = as_text(message.get("type")) or ("message" if message.get("role") else "item_reference")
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
        return content_text(body.get("instructions")), [as_dict(tool) for tool in as_list(body.get("tools"))]

    def ties(self, history: History) -> list[tuple[int, int]]:
        running = [call.at for call in history.pairing.unanswered if call.kind == "server_call"]
        return [*super().ties(history), *((index, len(history) - 1) for index in running[-1:])]

    def anchors(self, history: History, kept_old: Sequence[int]) -> dict[int, str]:
        return {part.at: "compaction" for part in history.find("compaction")[-1:]}

    def answer_span(self, history: History, call: int) -> range:
        return range(call + 1, len(history))

    def faults(self, history: History) -> Iterator[Fault]:
        body = history.body
        stored = body.get("previous_response_id") or body.get("conversation")
        referenced = any(part.name == "item_reference" for part in history.find("other"))
        if not (stored or body.get("prompt")):
            yield from rules.has_messages(history)
        yield from rules.known_roles(history, self.role_names)
        answered = {(history.run_ends[call.at], call.id) for call, _ in history.pairing.pairs}
        for fault in rules.pair_faults(history):
            index = fault.index or 0
            if fault.code == "orphan-result":
                yield from fault.where(False if stored else None if referenced else True)
            elif fault.code == "unanswered-call":
                # Whether one output serves a repeated id, and whether `async` lifts the rule, is unknown.
                unsure = (
                    history.messages[index].get("async")
                    or (history.run_ends[index], fault.detail) in answered
                )
                yield from fault.where(None if unsure or referenced else True)
            else:
                yield fault.doubted() if fault.code == "duplicate-result" else fault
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
        optional = item.get("type") in (*_PLAIN_CALLS, "message") and history.roles[index] == "assistant"
        return [drop((index, "id"), "thinking")] if optional and item.get("id") else []


def _side(item: Json) -> str:
    return "other" if item.get("execution") == "server" else _SIDES.get(as_text(item.get("type")), "other")


def _item_faults(history: History) -> Iterator[Fault]:
    seen: set[str] = set()
    for index, item in enumerate(history.messages):
        kind, item_id = as_text(item.get("type")), as_text(item.get("id"))
        forget = drop(
            (index,) if kind in ("reasoning", "item_reference", "") and "role" not in item else (index, "id")
        )
        if item_id in seen:
            yield Fault("duplicate-item-id", index, [forget], item_id)
        elif item_id and not item_id.startswith(_ID_PREFIXES.get(kind, "")):
            yield Fault("bad-item-id", index, [forget], item_id)
        if item_id and kind != "local_shell_call_output":
            seen.add(item_id)
        if kind == "function_call" and not isinstance(item.get("arguments"), str):
            fix = replace((index, "arguments"), to_json(item.get("arguments") or {}))
            yield Fault("bad-arguments", index, [fix], as_text(item.get("call_id")))
        elif kind in ("message", "") and item.get("role") and item.get("content") is None:
            yield Fault("empty-message", index, [drop((index,))])


def _reasoning_faults(history: History) -> Iterator[Fault]:
    """https://github.com/vercel/ai/issues/11036"""
    for run in history.runs("assistant"):
        led = False  # Whether the next item is one that reasoning can have led to.
        followers: list[Edit] = []
        for index in reversed(run):
            item = history.messages[index]
            item_id = as_text(item.get("id"))
            if item.get("type") != "reasoning":
                led = bool(item_id)
                followers += history.format.strip_thinking(history, index)
            elif item_id and not led:
                yield Fault("reasoning-without-follower", index, [drop((index,))], item_id)
            elif history.body.get("store") is False and not item.get("encrypted_content"):
                yield Fault("reasoning-not-stored", index, [drop((index,)), *followers], item_id)
                followers = []
