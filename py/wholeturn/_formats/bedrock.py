"""Bedrock Converse, as in the bedrock-runtime model of https://github.com/boto/botocore

Each block is an object with one key. Many rules depend on whose model is behind the API.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .._data import Json, Path, as_dict, as_list, as_text, to_json
from .._edits import MARK, Edit, drop, insert, replace
from .._findings import Fault
from .._history import History, Part
from . import claude_rules, rules
from .base import MISSING_RESULT, NO_REPLY, Format

_CALL_ID = re.compile(r"[a-zA-Z0-9_.:-]{1,64}")
_FAMILY = re.compile("claude|qwen|nova|llama|mistral")
_MEDIA = ("image", "document", "video", "audio")


class Bedrock(Format):
    name = "bedrock"
    strict_system = True

    def parts(self, message: Json, index: int) -> list[Part]:
        blocks = as_list(message.get("content"))
        parts = [_part(as_dict(block), (index, "content", i)) for i, block in enumerate(blocks)]
        if message.get("role") == "assistant" and len(parts) > 1:
            # A built-in tool's call and result share one assistant message.
            served = {p.id for p in parts if p.kind == "result"} & {p.id for p in parts if p.kind == "call"}
            paired = ("call", "result")
            return [
                p._replace(kind=f"server_{p.kind}") if p.kind in paired and p.id in served else p
                for p in parts
            ]
        return parts

    def preamble(self, body: Json) -> tuple[str, list[Json]]:
        tools = map(as_dict, as_list(as_dict(body.get("toolConfig")).get("tools")))
        return _text(body.get("system")), [tool for tool in tools if "cachePoint" not in tool]

    def ties(self, history: History) -> Iterable[tuple[int, int]]:
        return [*super().ties(history), *claude_rules.waiting_server_calls(history)]

    def anchors(self, history: History, kept_old: Sequence[int]) -> dict[int, str]:
        return claude_rules.system_anchor(history)

    def answer_span(self, history: History, call: int) -> range:
        return super().answer_span(history, call)[
            :1
        ]  # Unlike on Anthropic's API, one message holds them all.

    def binds_thinking(self, history: History) -> bool | None:
        if _family(history) not in ("claude", None):
            return False
        return claude_rules.binds_thinking(
            history.model, as_dict(history.body.get("additionalModelRequestFields"))
        )

    def faults(self, history: History) -> Iterator[Fault]:
        family = _family(history)
        yield from rules.has_messages(history)
        yield from rules.known_roles(history, self.role_names)
        yield from rules.content_shapes(history, strings=False)
        yield from rules.emptiness(history)
        yield from rules.pair_faults(history)
        yield from rules.server_pair_faults(history)
        yield from rules.call_ids(history, _CALL_ID.fullmatch)
        yield from rules.starts_with_user(history, family not in ("claude", "qwen") if family else None)
        yield from _tool_config(history)
        yield from _block_faults(history, family)
        if family == "claude":
            yield from rules.ends_on_user(history, claude_rules.since(history.model, 4, 6))
            yield from rules.results_first(history)
            yield from claude_rules.system_faults(history)
            yield from claude_rules.thinking_faults(history, _is_signed)
        elif family != "nova":
            yield from rules.ends_on_user(history, None)
            if family is None:
                unsure = (*rules.results_first(history), *claude_rules.thinking_faults(history, _is_signed))
                yield from (fault.doubted() for fault in unsure)
            # Roles once had to alternate. Claude and Nova are known to take repeats now.
            for index in range(1, len(history)):
                noted = any(part.text.startswith(MARK) for part in history.parts[index][:1])
                if history.roles[index] == history.roles[index - 1] and not noted:
                    yield Fault("repeated-role", index).doubted()

    def text_block(self, text: str) -> Json:
        return {"text": text}

    def stand_in(self, call: Part) -> Json:
        return {"toolResult": {"toolUseId": call.id, "content": [{"text": MISSING_RESULT}]}}

    def rename(self, part: Part, call_id: str) -> Edit:
        return replace((*part.path, "toolUse" if part.kind == "call" else "toolResult", "toolUseId"), call_id)

    def rewrite_result(self, result: Part, text: str, reason: str) -> Edit:
        return replace((*result.path, "toolResult", "content"), [{"text": text}], reason)


def _family(history: History) -> str | None:
    match = _FAMILY.search(history.model.lower())
    return match[0] if match else None


def _part(block: Json, path: Path) -> Part:
    key = str(next((key for key, value in block.items() if value is not None), ""))
    inner = as_dict(block.get(key))
    if key == "text":
        return Part("text", path, block, as_text(block[key]))
    if key == "toolUse":
        kind = "server_call" if inner.get("type") == "server_tool_use" else "call"
        text = to_json(inner.get("input"))
        return Part(kind, path, block, text, as_text(inner.get("toolUseId")), as_text(inner.get("name")))
    if key == "toolResult":
        kind = "server_result" if inner.get("type") else "result"
        return Part(kind, path, block, _text(inner.get("content")), as_text(inner.get("toolUseId")))
    if key == "reasoningContent":
        return Part("thinking", path, block, as_text(as_dict(inner.get("reasoningText")).get("text")))
    if key in _MEDIA:
        return Part("media", path, block, name=key)
    if key == "citationsContent":
        return Part("other", path, block, _text(inner.get("content")), name=key)
    return Part("other", path, block, "" if key == "cachePoint" else to_json(block.get(key)), name=key)


def _text(blocks: Any) -> str:
    return "\n".join(text for block in as_list(blocks) if (text := _part(as_dict(block), ()).text))


def _is_signed(thinking: Part) -> object:
    inner = as_dict(thinking.raw["reasoningContent"])
    return inner.get("redactedContent") or as_dict(inner.get("reasoningText")).get("signature")


def _tool_config(history: History) -> Iterator[Fault]:
    used = history.find("call", "result")
    if history.key and used and not history.body.get("toolConfig"):
        spec = {
            "description": f"{MARK} A tool that was used earlier.",
            "inputSchema": {"json": {"type": "object"}},
        }
        names = dict.fromkeys(part.name for part in used if part.name)
        specs = [{"toolSpec": {"name": name, **spec}} for name in names]
        yield Fault(
            "missing-tool-config", used[0].at, [replace(("toolConfig",), {"tools": specs})] if specs else []
        )


def _block_faults(history: History, family: str | None) -> Iterator[Fault]:
    for index, parts in enumerate(history.parts):
        kinds = {part.kind for part in parts}
        media = {part.name for part in parts if part.kind == "media"}
        if media & {"image", "document"} and history.roles[index] == "assistant":
            yield Fault("media-from-assistant", index)
        elif "document" in media and "text" not in kinds:
            caption = insert((index, "content", len(parts)), {"text": f"{MARK} See the document."})
            yield Fault("document-without-text", index, [caption])
        if "result" in kinds and (beside := [part for part in parts if part.kind in ("text", "media")]):
            refused = None if family is None else family in ("llama", "mistral")
            if family == "claude" and media & {"document", "video"}:
                refused = None  # Reported as refused, but recorded as accepted with a PDF.
            # Adjacent user messages are joined, so a reply has to part the two.
            fix = [
                *(drop(part.path) for part in beside),
                insert((index + 1,), history.format.message("assistant", NO_REPLY)),
                insert(
                    (index + 1,), {"role": "user", "content": [rules.original(history, p) for p in beside]}
                ),
            ]
            yield from Fault("content-beside-result", index, fix).where(refused)
