"""OpenAI Chat Completions, as typed in https://github.com/openai/openai-python"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, ClassVar

from wholeturn._model.data import Json, Path, as_dict, as_dicts, as_list, as_text, to_json
from wholeturn._model.edits import Edit, drop, insert, replace
from wholeturn._model.findings import Violation
from wholeturn._model.history import History, Part

from . import message_rules, pair_rules
from .base import MISSING_RESULT, Format

# Ids have a limit. It is widely reported as 40, but not documented, so only twice that is an error.
_USUAL_ID_LIMIT = 40
_OPENAI_MODEL = re.compile(r"(ft:)?(gpt-|chatgpt-|o\d)(?!oss)")


class OpenAIChat(Format):
    name = "openai-chat"
    role_names: ClassVar[Mapping[str, str]] = {
        **Format.role_names,
        "developer": "system",
        "tool": "tool",
        "function": "tool",
    }
    merges_replies = False
    result_role = "tool"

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
        return "", [*as_dicts(body.get("tools")), *as_dicts(body.get("functions"))]

    def ties(self, history: History) -> Iterable[tuple[int, int]]:
        # Full pairing would double the time of `fit`, and only a stray result can tie two turns.
        waiting: set[Any] = set()
        with suppress(AttributeError, TypeError):  # SDK objects and wrong types take the full path.
            for role, message in zip(history.roles, history.messages, strict=True):
                if role == "assistant":
                    waiting = {call.get("id") for call in message.get("tool_calls") or ()}
                elif role == "tool" and message.get("tool_call_id") not in waiting:
                    break
            else:
                return []
        return super().ties(history)

    def faults(self, history: History) -> Iterator[Violation]:
        yield from message_rules.has_messages(history)
        yield from message_rules.known_roles(history, self.role_names)
        yield from message_rules.content_shapes(history, strings=True)
        for fault in pair_rules.pair_faults(history):
            # It is not known whether the API checks the pairing of the deprecated form.
            message = history.messages[fault.index or 0]
            legacy = message.get("role") == "function" or message.get("function_call")
            yield fault.doubted() if legacy and not message.get("tool_calls") else fault
        yield from pair_rules.distinct_ids(history)
        for call in history.find("call"):
            if call.path[1] == "tool_calls":
                yield from _call_faults(history, call)
        yield from _message_faults(history)
        yield from _role_faults(history)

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


def _call_faults(history: History, call: Part) -> Iterator[Violation]:
    if not call.id or len(call.id) > _USUAL_ID_LIMIT:
        fix = pair_rules.renamed(history, call) if call.name else [drop(call.path)]
        sure = not call.id or (len(call.id) > 2 * _USUAL_ID_LIMIT and _OPENAI_MODEL.match(history.model))
        yield from Violation("bad-call-id", call.at, fix, call.label).where(True if sure else None)
    function = as_dict(call.raw.get("function"))
    if function and not isinstance(function.get("arguments"), str):
        written = replace((*call.path, "function", "arguments"), to_json(function.get("arguments") or {}))
        yield Violation("bad-arguments", call.at, [written], call.id)


def _message_faults(history: History) -> Iterator[Violation]:
    for index, message in enumerate(history.messages):
        calls = message.get("tool_calls")
        if calls is not None and not calls:
            yield Violation("empty-tool-calls", index, [drop((index, "tool_calls"))])
        elif calls and not isinstance(calls, (list, tuple)):
            yield Violation("malformed-content", index, [replace((index, "tool_calls"), [calls])])
        elif not calls and message.get("content") in (None, []):
            if message["role"] == "tool":
                yield Violation("empty-message", index, [replace((index, "content"), "")])
            elif not (history.parts[index] or message.get("refusal") or message.get("audio")):
                yield Violation("empty-message", index, [drop((index,))])


def _role_faults(history: History) -> Iterator[Violation]:
    model, legacy = history.model, history.body.get("functions")
    for index, message in enumerate(history.messages):
        role = message["role"]
        if role == "function":
            if not message.get("name"):
                called = [p.name for p in history.parts[index - 1][-1:] if p.kind == "call" and p.name]
                fix = replace((index, "name"), called[0]) if called else drop((index,))
                yield Violation("missing-function-name", index, [fix])
            refused = "gpt-5" in model if model else None
            yield from Violation("unsupported-role", index, detail=role).where(refused)
        elif role == "tool":
            if legacy:
                yield Violation("mixed-function-styles", index)
        elif role in ("system", "developer") and "o1-mini" in model:
            yield Violation("unsupported-role", index, [message_rules.recast(history, index)], role)
