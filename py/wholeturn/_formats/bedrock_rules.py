"""What Bedrock Converse refuses. Many rules depend on whose model is behind the API."""

import re
from collections.abc import Iterator

from wholeturn._model.data import Path, as_dict, as_dicts, to_json
from wholeturn._model.edits import MARK, drop, insert, replace
from wholeturn._model.findings import Violation
from wholeturn._model.history import History, Part

from . import claude_rules, message_rules, pair_rules, server_rules
from .base import NO_REASON, NO_REPLY

_CALL_ID = re.compile(r"[a-zA-Z0-9_.:-]{1,64}")
_FAMILY = re.compile("claude|qwen|nova|llama|mistral")


def faults(history: History) -> Iterator[Violation]:
    family = model_family(history)
    yield from message_rules.has_messages(history)
    yield from message_rules.known_roles(history, history.format.role_names)
    yield from message_rules.content_shapes(history, strings=False)
    yield from message_rules.empty_messages(history)
    yield from message_rules.blank_texts(history, beside_others=True)
    yield from message_rules.starts_with_user(history, family not in ("claude", "qwen") if family else None)
    yield from pair_rules.pair_faults(history)
    yield from pair_rules.distinct_ids(history)
    yield from pair_rules.valid_ids(history, _CALL_ID.fullmatch)
    yield from server_rules.server_pair_faults(history)
    yield from _tool_config(history)
    yield from _result_shapes(history)
    yield from _block_faults(history, family)
    yield from _order_doubts(history, family)
    if family == "claude":
        yield from _claude_faults(history)
    elif family is None:
        yield from (fault.doubted() for fault in _claude_faults(history))
    elif family != "nova":
        yield from message_rules.ends_on_user(history, None)


def model_family(history: History) -> str | None:
    match = _FAMILY.search(history.model.lower())
    return match[0] if match else None


def _claude_faults(history: History) -> Iterator[Violation]:
    yield from message_rules.ends_on_user(history, claude_rules.refuses_prefill(history))
    yield from pair_rules.results_first(history)
    yield from claude_rules.system_faults(history)
    yield from claude_rules.thinking_faults(history, _is_signed)
    for call in history.find("call"):
        yield from pair_rules.object_arguments(call, as_dict(call.raw["toolUse"]), "toolUse", "input")
        # Converse takes `.` and `:` in an id. Whether they get past Claude is unknown.
        if _CALL_ID.fullmatch(call.id) and not claude_rules.CALL_ID.fullmatch(call.id):
            yield Violation("bad-call-id", call.at, detail=call.id).doubted()
    for result in history.find("result"):
        inner = as_dict(result.raw["toolResult"])
        if inner.get("status") == "error" and not inner.get("content"):
            fix = replace((*result.path, "toolResult", "content"), [{"text": NO_REASON}])
            yield Violation("empty-error", result.at, [fix], result.id)

    tools = as_dict(history.body.get("toolConfig")).get("tools")
    marks: list[Path] = [
        (*path, position)
        for path, blocks in ((("toolConfig", "tools"), tools), (("system",), history.body.get("system")))
        for position, block in enumerate(as_dicts(blocks))
        if block.get("cachePoint")
    ]
    marks += [part.path for part in history.find("other") if part.name == "cachePoint"]
    yield from claude_rules.cache_mark_limit(marks)


def _order_doubts(history: History, family: str | None) -> Iterator[Violation]:
    for call, result in history.pairing.pairs:
        if call.kind == "call" and call.at + 1 < history.run_ends[call.at] == result.at:
            yield Violation("misplaced-result", result.at, detail=result.id).doubted()
    roles = history.roles
    for index, role in enumerate(roles):
        if role == "system" and family not in ("claude", None):
            yield Violation("unsupported-role", index, detail=role).doubted()
        # Roles once had to alternate. Claude and Nova are known to take repeats now.
        repeats = index and role == roles[index - 1] and family not in ("claude", "nova")
        if repeats and not any(part.text.startswith(MARK) for part in history.parts[index][:1]):
            yield Violation("repeated-role", index).doubted()


def _result_shapes(history: History) -> Iterator[Violation]:
    for result in history.find("result"):
        content = as_dict(result.raw["toolResult"]).get("content")
        if content and not (isinstance(content, (list, tuple)) and all(as_dicts(content))):
            blocks = [{"text": content if isinstance(content, str) else to_json(content)}]
            yield Violation(
                "malformed-content", result.at, [replace((*result.path, "toolResult", "content"), blocks)]
            )


def _is_signed(thinking: Part) -> object:
    inner = as_dict(thinking.raw["reasoningContent"])
    return inner.get("redactedContent") or as_dict(inner.get("reasoningText")).get("signature")


def _tool_config(history: History) -> Iterator[Violation]:
    if history.key and not history.body.get("toolConfig") and (used := history.find("call", "result")):
        spec = {
            "description": f"{MARK} A tool that was used earlier.",
            "inputSchema": {"json": {"type": "object"}},
        }
        names = dict.fromkeys(part.name for part in used if part.name)
        specs = [{"toolSpec": {"name": name, **spec}} for name in names]
        yield Violation(
            "missing-tool-config", used[0].at, [replace(("toolConfig",), {"tools": specs})] if specs else []
        )


def _block_faults(history: History, family: str | None) -> Iterator[Violation]:
    for index, parts in enumerate(history.parts):
        kinds = {part.kind for part in parts}
        if "media" not in kinds and not kinds >= {"result", "text"}:
            continue
        media = {part.name for part in parts if part.kind == "media"}
        if media & {"image", "document"} and history.roles[index] == "assistant":
            yield Violation("media-from-assistant", index)
        elif "document" in media and "text" not in kinds:
            caption = insert((index, "content", len(parts)), {"text": f"{MARK} See the document."})
            yield Violation("document-without-text", index, [caption])
        if "result" in kinds and (beside := [part for part in parts if part.kind in ("text", "media")]):
            refused = None if family is None else family in ("llama", "mistral")
            if family == "claude" and media & {"document", "video"}:
                refused = None  # Reported as refused, but recorded as accepted with a PDF.
            # Adjacent user messages are joined, so a reply has to part the two.
            fix = [
                *(drop(part.path) for part in beside),
                insert((index + 1,), history.format.message("assistant", NO_REPLY)),
                insert((index + 1,), {"role": "user", "content": [history.original(p) for p in beside]}),
            ]
            yield from Violation("content-beside-result", index, fix).where(refused)
