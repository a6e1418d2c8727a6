"""OpenAI Chat Completions, as typed in https://github.com/openai/openai-python"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar

from .._data import Json, Path, as_dict, as_list, as_text, to_json
from .._edits import Edit, drop, insert, replace
from .._findings import Fault
from .._history import History, Part
from . import rules
from .base import MISSING_RESULT, Format

_USUAL_ID_LIMIT = 40  # Widely reported, but not documented.


class OpenAIChat(Format):
    name = "openai-chat"
    role_names: ClassVar[Mapping[str, str]] = {
        **Format.role_names,
        "developer": "system",
        "tool": "tool",
        "function": "tool",
    }
    merges_replies = False
    pairs_by_name = True  # The deprecated `function_call` has no id.

    def parts(self, message: Json, index: int) -> list[Part]:
        content, role = message.get("content"), message.get("role")
        if role == "tool":
            return [Part("result", (index,), message, content_text(content), _answered_id(message))]
        if role == "function":
            return [
                Part("result", (index,), message, content_text(content), "", as_text(message.get("name")))
            ]
        parts = content_parts(message, index)
        for position, entry in enumerate(as_list(message.get("tool_calls"))):
            call = as_dict(entry)
            inner = as_dict(call.get("function") or call.get("custom"))
            parts.append(_call(inner, (index, "tool_calls", position), call, as_text(call.get("id"))))
        if legacy := message.get("function_call"):
            parts.append(_call(as_dict(legacy), (index, "function_call"), as_dict(legacy), ""))
        return parts

    def preamble(self, body: Json) -> tuple[str, list[Json]]:
        return "", [as_dict(tool) for tool in (*as_list(body.get("tools")), *as_list(body.get("functions")))]

    def ties(self, history: History) -> Iterable[tuple[int, int]]:
        # Full pairing would double the time of `fit`, and only a stray result can tie two turns.
        waiting: list[Any] = []
        for role, message in zip(history.roles, history.messages, strict=True):
            if role == "assistant":
                calls = message.get("tool_calls")
                waiting = [as_dict(call).get("id") for call in as_list(calls)] if calls else []
            elif role == "tool" and message.get("tool_call_id") not in waiting:
                return super().ties(history)
        return []

    def answer_span(self, history: History, call: int) -> range:
        answered = call + 1 < len(history) and history.roles[call + 1] == "tool"
        return range(call + 1, history.run_ends[call + 1] if answered else call + 1)

    def faults(self, history: History) -> Iterator[Fault]:
        yield from rules.has_messages(history)
        yield from rules.known_roles(history, self.role_names)
        yield from rules.content_shapes(history, strings=True)
        for fault in rules.pair_faults(history):
            # It is not known whether the API checks the pairing of the deprecated form.
            message = history.messages[fault.index or 0]
            legacy = message.get("role") == "function" or message.get("function_call")
            yield fault.doubted() if legacy and not message.get("tool_calls") else fault
        yield from rules.call_ids(history, lambda call_id: True)
        for index in range(len(history)):
            yield from _message_faults(history, index)
            yield from _role_faults(history, index)

    def message(self, role: str, text: str) -> Json:
        return {"role": role, "content": text}

    def stand_in(self, call: Part) -> Json | None:
        if call.path[1] == "function_call":
            return {"role": "function", "name": call.name, "content": MISSING_RESULT}
        return {"role": "tool", "tool_call_id": call.id, "content": MISSING_RESULT} if call.id else None

    def place_results(self, history: History, span: range, results: list[Any]) -> list[Edit]:
        return [insert((span.stop,), result) for result in results]

    def rename(self, part: Part, call_id: str) -> Edit:
        return replace((*part.path, "id" if part.kind == "call" else "tool_call_id"), call_id)

    def rewrite_result(self, result: Part, text: str, reason: str) -> Edit:
        return replace((*result.path, "content"), text, reason)


def content_parts(message: Json, index: int) -> list[Part]:
    """The content of a message, in this API or in Responses."""
    content = message.get("content")
    if isinstance(content, str):
        return [Part("text", (index, "content"), message, content)]
    return [_block(as_dict(block), (index, "content", i)) for i, block in enumerate(as_list(content))]


def content_text(content: Any) -> str:
    if isinstance(content, str):
        return content
    if not isinstance(content, (list, tuple)):
        return "" if content is None else to_json(content)
    return "\n".join(text for block in content if (text := _block(as_dict(block), ()).text))


def _block(block: Json, path: Path) -> Part:
    kind = as_text(block.get("type"))
    if kind.endswith("text") or kind == "refusal":
        return Part("text", path, block, as_text(block.get("text") or block.get("refusal")))
    if kind in ("image_url", "file", "input_audio", "input_image", "input_file"):
        return Part("media", path, block, name=kind)
    return Part("other", path, block, to_json(block), name=kind)


def _call(inner: Json, path: Path, raw: Json, call_id: str) -> Part:
    arguments = content_text(inner.get("arguments", inner.get("input")))
    return Part("call", path, raw, arguments, call_id, as_text(inner.get("name")))


def _answered_id(message: Json) -> str:
    # SWE-agent saves the id as a list of one.
    return as_text(message.get("tool_call_id") or next(iter(as_list(message.get("tool_call_ids"))), ""))


def _message_faults(history: History, index: int) -> Iterator[Fault]:
    message, role = history.messages[index], history.roles[index]
    calls = [part for part in history.parts[index] if part.kind == "call"]
    if isinstance(message.get("tool_calls"), (list, tuple)) and not message["tool_calls"]:
        yield Fault("empty-tool-calls", index, [drop((index, "tool_calls"))])
    if message.get("content") in (None, []) and not (calls or message.get("refusal") or message.get("audio")):
        if role != "tool":
            yield Fault("empty-message", index, [drop((index,))])
        elif message["role"] == "tool":
            yield Fault("empty-message", index, [replace((index, "content"), "")])
    for call in calls:
        if len(call.id) > _USUAL_ID_LIMIT:
            yield Fault("bad-call-id", index, detail=call.id).doubted()
        elif not call.id and call.path[1] == "tool_calls":
            yield Fault("bad-call-id", index, [drop(call.path)], call.name)
        function = as_dict(call.raw.get("function"))
        if function and not isinstance(function.get("arguments"), str):
            fix = replace((*call.path, "function", "arguments"), to_json(function.get("arguments") or {}))
            yield Fault("bad-arguments", index, [fix], call.id)


def _role_faults(history: History, index: int) -> Iterator[Fault]:
    message, model = history.messages[index], history.model
    role = message["role"]
    if role == "function":
        if not message.get("name"):
            called = as_dict(history.messages[index - 1].get("function_call")).get("name") if index else None
            fix = replace((index, "name"), called) if called else drop((index,))
            yield Fault("missing-function-name", index, [fix])
        yield from Fault("unsupported-role", index, detail=role).where("gpt-5" in model if model else None)
    elif role in ("system", "developer") and "o1-mini" in model:
        yield Fault("unsupported-role", index, [rules.recast(history, index)], role)
    elif role == "tool" and history.body.get("functions"):
        yield Fault("mixed-function-styles", index)
