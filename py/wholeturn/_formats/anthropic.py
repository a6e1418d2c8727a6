"""Anthropic Messages.

The API joins adjacent messages of one role before it checks them, and so do these rules.
https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .._data import Json, Path, as_dict, as_list, as_text, to_json
from .._edits import MARK, Edit, drop, replace
from .._findings import Fault
from .._history import History, Part
from .._turns import latest_typed
from . import claude_rules, rules
from .base import MISSING_RESULT, Format

_CALL_ID = re.compile(r"[a-zA-Z0-9_-]+")
_MAX_MESSAGES = 100_000
_MAX_CACHE_MARKS = 4


class Anthropic(Format):
    name = "anthropic"
    strict_system = True

    def parts(self, message: Json, index: int) -> list[Part]:
        content = message.get("content")
        if isinstance(content, str):
            return [Part("text", (index, "content"), message, content)] if content else []
        return [_part(as_dict(block), (index, "content", i)) for i, block in enumerate(as_list(content))]

    def preamble(self, body: Json) -> tuple[str, list[Json]]:
        return _text(body.get("system")), [as_dict(tool) for tool in as_list(body.get("tools"))]

    def ties(self, history: History) -> Iterable[tuple[int, int]]:
        return [*super().ties(history), *claude_rules.waiting_server_calls(history)]

    def anchors(self, history: History, kept_old: Sequence[int]) -> dict[int, str]:
        summaries = [part for part in history.find("compaction") if part.text]
        needed = [*summaries[-1:], *(part for part in summaries if part.raw.get("signature"))]
        return claude_rules.system_anchor(history) | {part.at: "compaction" for part in needed}

    def ignored(self, history: History) -> int:
        """https://platform.claude.com/docs/en/build-with-claude/compaction"""
        unsigned = (p.at for p in history.find("compaction") if p.text and not p.raw.get("signature"))
        return max(unsigned, default=0)

    def binds_thinking(self, history: History) -> bool | None:
        return claude_rules.binds_thinking(history.model, history.body)

    def faults(self, history: History) -> Iterator[Fault]:
        def may_be_empty(index: int) -> bool:
            if history.roles[index] == "system":
                return bool(history.messages[index].get("output_config"))
            return history.roles[index] == "assistant" and index == len(history) - 1

        yield from rules.has_messages(history)
        if len(history) > _MAX_MESSAGES:
            yield Fault("too-many-messages", None)
        yield from rules.known_roles(history, self.role_names)
        yield from rules.content_shapes(history, strings=True)
        yield from rules.emptiness(history, may_be_empty)
        yield from rules.pair_faults(history)
        yield from rules.results_first(history)
        yield from rules.server_pair_faults(history)
        yield from rules.call_ids(history, _CALL_ID.fullmatch)
        # A reply that stopped inside a server tool (`pause_turn`) is sent back as it is.
        paused = history and history.parts[-1] and history.parts[-1][-1].kind.startswith("server_")
        yield from rules.ends_on_user(history, None if paused else claude_rules.since(history.model, 4, 6))
        yield from claude_rules.system_faults(history)
        yield from claude_rules.thinking_faults(
            history, lambda p: p.raw.get("signature") or p.raw.get("data")
        )
        yield from _open_loop_thinking(history)
        yield from _block_faults(history)
        yield from _compaction_faults(history)
        yield from _undeclared_tools(history)
        yield from _cache_faults(history)

    def stand_in(self, call: Part) -> Json:
        return {"type": "tool_result", "tool_use_id": call.id, "content": MISSING_RESULT, "is_error": True}

    def rename(self, part: Part, call_id: str) -> Edit:
        return replace((*part.path, "id" if part.kind == "call" else "tool_use_id"), call_id)

    def rewrite_result(self, result: Part, text: str, reason: str) -> Edit | None:
        # Tool references load tools, and later citations point into search results.
        if any(block.get("type") in ("tool_reference", "search_result") for block in _inner(result)):
            return None
        return replace((*result.path, "content"), text, reason)


def _part(block: Json, path: Path) -> Part:
    kind = as_text(block.get("type"))
    if kind == "text":
        return Part("text", path, block, as_text(block.get("text")))
    if kind == "tool_result":
        return Part("result", path, block, _text(block.get("content")), as_text(block.get("tool_use_id")))
    if kind in ("tool_use", "server_tool_use", "mcp_tool_use"):
        side = "call" if kind == "tool_use" else "server_call"
        arguments = to_json(block.get("input"))
        return Part(side, path, block, arguments, as_text(block.get("id")), as_text(block.get("name")))
    if kind.endswith("_tool_result"):
        content = to_json(block.get("content"))
        return Part("server_result", path, block, content, as_text(block.get("tool_use_id")))
    if kind in ("thinking", "redacted_thinking"):
        return Part("thinking", path, block, as_text(block.get("thinking")))
    if kind == "compaction":
        return Part("compaction", path, block, as_text(block.get("content")))
    if kind in ("image", "document", "container_upload"):
        return Part("media", path, block, name=kind)
    return Part("other", path, block, to_json(block), name=kind)


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    parts = (_part(as_dict(block), ()) for block in as_list(content))
    return "\n".join(part.text for part in parts if part.text)


def _inner(result: Part) -> list[Json]:
    return [as_dict(block) for block in as_list(result.raw.get("content"))]


def _block_faults(history: History) -> Iterator[Fault]:
    for index, parts in enumerate(history.parts):
        called = False
        for part in parts:
            if part.kind == "call":
                called = True
                if not isinstance(part.raw.get("input"), dict):
                    fix = replace((*part.path, "input"), rules.as_object(part.raw.get("input")))
                    yield Fault("bad-arguments", index, [fix], part.id)
            elif part.kind == "text" and called:
                called = False
                yield Fault("text-after-call", index).doubted()
            elif part.kind == "result":
                content = part.raw.get("content")
                if part.raw.get("is_error") and not content:
                    fix = replace((*part.path, "content"), f"{MARK} The tool failed and gave no reason.")
                    yield Fault("empty-error", index, [fix], part.id)
                elif content is not None and not isinstance(content, (str, list, tuple)):
                    yield Fault(
                        "malformed-content", index, [replace((*part.path, "content"), to_json(content))]
                    )
            elif part.kind == "server_result":
                hits = [hit for hit in _inner(part) if hit.get("type") == "web_search_result"]
                if not all(hit.get("encrypted_content") for hit in hits):
                    yield Fault("search-result-altered", index, detail=part.id)


def _open_loop_thinking(history: History) -> Iterator[Fault]:
    """Once refused. Now the request runs, but with thinking turned off."""
    if as_dict(history.body.get("thinking")).get("type") != "enabled":
        return
    loop = history.parts_in(range((latest_typed(history) or 0) + 1, len(history)))
    kinds = {part.kind for part in loop}
    if "result" in kinds and "thinking" not in kinds:
        yield Fault("missing-thinking", loop[0].at).doubted()


def _compaction_faults(history: History) -> Iterator[Fault]:
    """https://platform.claude.com/docs/en/build-with-claude/compaction-on-demand"""
    blocks = history.find("compaction")
    for part in blocks:
        if part.raw.get("content") == "":
            yield Fault("empty-compaction", part.at, [drop(part.path)])
    signed = [part for part in blocks if part.raw.get("signature") and part.text]
    if signed and signed[-1].path != (0, "content", 0):
        # The block stands in for all that precedes it.
        last = signed[-1]
        ahead = [(index,) for index in range(last.at)]
        beside = [part.path for part in history.parts[last.at][: int(last.path[-1])]]
        yield Fault("misplaced-compaction", last.at, [drop(path) for path in (*ahead, *beside)])


def _undeclared_tools(history: History) -> Iterator[Fault]:
    """https://platform.claude.com/docs/en/agents-and-tools/tool-use/tool-search-tool"""
    if history.key is None or history.body.get("mcp_servers"):
        return  # The list of tools is not in sight.
    added = [as_dict(part.raw.get("tool")) for part in history.find("other")]
    declared = {as_text(tool.get("name")) for tool in (*history.format.preamble(history.body)[1], *added)}
    for part in history.find("result", "server_result"):
        found = as_list(as_dict(part.raw.get("content")).get("tool_references"))
        place: Path = ("content", "tool_references") if found else ("content",)
        for position, block in enumerate(map(as_dict, found) if found else _inner(part)):
            name = as_text(block.get("tool_name"))
            if block.get("type") == "tool_reference" and name not in declared:
                yield Fault("undeclared-tool", part.at, [drop((*part.path, *place, position))], name)


def _cache_faults(history: History) -> Iterator[Fault]:
    """https://platform.claude.com/docs/en/build-with-claude/prompt-caching"""
    blocks: list[tuple[Path, Json]] = [
        ((key, position), as_dict(block))
        for key in ("tools", "system")
        for position, block in enumerate(as_list(history.body.get(key)))
    ]
    for parts in history.parts:
        for part in parts:
            if part.kind == "result" and not isinstance(part.raw.get("content"), str):
                blocks += [((*part.path, "content", i), block) for i, block in enumerate(_inner(part))]
            if len(part.path) == 3 and "cache_control" in part.raw:
                blocks.append((part.path, part.raw))
    blocks.append(((), history.body))
    marked = [(path, block) for path, block in blocks if block.get("cache_control")]

    def fault(code: str, path: Path, *field: str) -> Fault:
        index = path[0] if path and isinstance(path[0], int) else None
        return Fault(code, index, [drop((*path, "cache_control", *field))])

    # The oldest marks in the messages save the least, so those are the ones in excess.
    by_worth = sorted(marked, key=lambda mark: not (mark[0] and isinstance(mark[0][0], int)))
    for path, _ in by_worth[: max(0, len(marked) - _MAX_CACHE_MARKS)]:
        yield fault("too-many-cache-marks", path)
    short = False
    for path, block in marked:
        long = as_dict(block["cache_control"]).get("ttl") == "1h"
        if block.get("type") in ("thinking", "redacted_thinking"):
            yield fault("misplaced-cache-mark", path)
        elif long and short:
            yield fault("misplaced-cache-mark", path, "ttl")
        short = short or not long
