"""What Anthropic's Messages API refuses.

https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
"""

from collections.abc import Iterator

from wholeturn._model.data import Json, Path, as_dict, as_dicts, as_text
from wholeturn._model.edits import drop, replace
from wholeturn._model.findings import Violation
from wholeturn._model.history import History, Part
from wholeturn._model.turns import latest_typed

from . import claude_rules, message_rules, pair_rules, server_rules
from .base import NO_REASON

_MAX_MESSAGES = 100_000
_PAUSES = ("server_call", "server_result", "compaction")  # A reply that stops at one is sent back as it is.


def faults(history: History) -> Iterator[Violation]:
    yield from message_rules.has_messages(history)
    if len(history) > _MAX_MESSAGES:
        yield Violation("too-many-messages", None)
    yield from message_rules.known_roles(history, history.format.role_names)
    yield from message_rules.content_shapes(history, strings=True)
    yield from (f for f in message_rules.empty_messages(history) if not _may_be_empty(history, f.index or 0))
    yield from message_rules.blank_texts(history, beside_others=None)
    paused = history and history.parts[-1] and history.parts[-1][-1].kind in _PAUSES
    yield from message_rules.ends_on_user(history, None if paused else claude_rules.refuses_prefill(history))

    yield from pair_rules.pair_faults(history)
    yield from pair_rules.results_first(history)
    yield from pair_rules.distinct_ids(history)
    yield from pair_rules.valid_ids(history, claude_rules.CALL_ID.fullmatch)
    yield from server_rules.server_pair_faults(history)
    yield from _call_faults(history)
    yield from _result_faults(history)

    yield from claude_rules.system_faults(history)
    yield from claude_rules.thinking_faults(history, lambda p: p.raw.get("signature") or p.raw.get("data"))
    yield from _open_loop_thinking(history)
    yield from _compaction_faults(history)
    yield from _undeclared_tools(history)
    yield from _cache_faults(history)


def _may_be_empty(history: History, index: int) -> bool:
    if history.roles[index] == "system":
        return bool(history.messages[index].get("output_config"))
    return history.roles[index] == "assistant" and index == len(history) - 1


def _call_faults(history: History) -> Iterator[Violation]:
    first_calls: dict[int, Path] = {}
    for call in history.find("call"):
        first_calls.setdefault(call.at, call.path)
        yield from pair_rules.object_arguments(call, call.raw, "input")
    behind = (text.at for text in history.find("text") if text.path > first_calls.get(text.at, text.path))
    yield from (Violation("text-after-call", index).doubted() for index in dict.fromkeys(behind))


def _result_faults(history: History) -> Iterator[Violation]:
    for result in history.find("result"):
        path, content = (*result.path, "content"), result.raw.get("content")
        if result.raw.get("is_error") and not content:
            yield Violation("empty-error", result.at, [replace(path, NO_REASON)], result.id)
        elif not isinstance(content, str):
            yield from message_rules.result_shape(path, content)
            blocks = enumerate(as_dicts(content))
            if empty := [
                drop((*path, i)) for i, b in blocks if b.get("type") == "text" and not b.get("text")
            ]:
                yield Violation("blank-text", result.at, empty, result.id)
    for result in history.find("server_result"):
        hits = [hit for hit in as_dicts(result.raw.get("content")) if hit.get("type") == "web_search_result"]
        if not all(hit.get("encrypted_content") for hit in hits):
            yield Violation("search-result-altered", result.at, detail=result.id)


def _open_loop_thinking(history: History) -> Iterator[Violation]:
    """Once refused. Now the request runs, but with thinking turned off."""
    if as_dict(history.body.get("thinking")).get("type") != "enabled":
        return
    loop = history.parts_in(range((latest_typed(history) or 0) + 1, len(history)))
    kinds = {part.kind for part in loop}
    if "result" in kinds and "thinking" not in kinds:
        yield Violation("missing-thinking", loop[0].at).doubted()


def _compaction_faults(history: History) -> Iterator[Violation]:
    """https://platform.claude.com/docs/en/build-with-claude/compaction-on-demand"""
    signed: dict[str, Part] = {}
    for block in history.find("compaction"):
        signature = as_text(block.raw.get("signature"))
        if block.raw.get("content") == "":
            yield Violation("empty-compaction", block.at, [drop(block.path)])
        elif signature and signed.setdefault(signature, block) is not block:
            yield Violation("misplaced-compaction", block.at, [drop(block.path)])
    if signed and (last := [*signed.values()][-1]).path != (0, "content", 0):
        # The block stands in for all that precedes it.
        ahead = [(index,) for index in range(last.at)]
        beside = [part.path for part in history.parts[last.at] if part.path < last.path]
        yield Violation("misplaced-compaction", last.at, [drop(path) for path in (*ahead, *beside)])


def _undeclared_tools(history: History) -> Iterator[Violation]:
    """https://platform.claude.com/docs/en/agents-and-tools/tool-use/tool-search-tool"""
    if history.key is None or history.body.get("mcp_servers"):
        return  # The list of tools is not in sight.
    changes = [part.raw for part in history.find("other")]
    changes += [change for p in history.find("compaction") for change in as_dicts(p.raw.get("tool_changes"))]
    inline = [as_dict(as_dict(change.get("tool")).get("definition")) for change in changes]
    tools = [*as_dicts(history.body.get("tools")), *inline]
    declared = {as_text(tool.get("name")) for tool in tools}
    for path, name in _tool_references(history):
        if name not in declared:
            yield Violation("undeclared-tool", int(path[0]), [drop(path)], name)

    for call in server_rules.waiting_calls(history):
        implied = call.name.endswith("code_execution")  # Other tools can bring it with them.
        if call.raw["type"] == "server_tool_use" and call.name not in declared and not implied:
            yield Violation("undeclared-tool", call.at, [drop(call.path)], call.name)


def _tool_references(history: History) -> Iterator[tuple[Path, str]]:
    for part in history.find("other"):
        tool = as_dict(part.raw.get("tool"))
        if part.name == "tool_addition" and tool.get("type") == "tool_reference":
            yield part.path, as_text(tool.get("name"))
    for part in (*history.find("result"), *history.find("server_result")):
        path, blocks = (*part.path, "content"), part.raw.get("content")
        if part.kind == "server_result":
            path, blocks = (*path, "tool_references"), as_dict(blocks).get("tool_references")
        for position, block in enumerate(as_dicts(blocks)):
            if block.get("type") == "tool_reference":
                yield (*path, position), as_text(block.get("tool_name"))


def _cache_faults(history: History) -> Iterator[Violation]:
    """https://platform.claude.com/docs/en/build-with-claude/prompt-caching"""
    marked = [((*path, "cache_control"), b) for path, b in _markable(history) if b.get("cache_control")]
    yield from claude_rules.cache_mark_limit([path for path, _ in marked])
    short = False
    for path, block in marked:
        index = path[0] if isinstance(path[0], int) else None
        long = as_dict(block["cache_control"]).get("ttl") == "1h"
        if block.get("type") in ("thinking", "redacted_thinking"):
            yield Violation("misplaced-cache-mark", index, [drop(path)])
        elif long and short:
            yield Violation("misplaced-cache-mark", index, [drop((*path, "ttl"))])
        elif not long:
            short = True


def _markable(history: History) -> Iterator[tuple[Path, Json]]:
    """What may hold a cache mark, in the order in which the cache reads it."""
    for key in ("tools", "system"):
        yield from (((key, i), block) for i, block in enumerate(as_dicts(history.body.get(key))))
    for parts in history.parts:
        for part in parts:
            if part.kind == "result" and not isinstance(content := part.raw.get("content"), str):
                yield from (((*part.path, "content", i), block) for i, block in enumerate(as_dicts(content)))
            if "cache_control" in part.raw and isinstance(part.path[-1], int):
                yield part.path, part.raw
    yield (), history.body
