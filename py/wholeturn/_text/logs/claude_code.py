"""Read a Claude Code transcript as the Anthropic history that its next request would carry.

The lines form a tree through `parentUuid`. Rewinding leaves dead branches in it, compaction starts a new
root, subagents have roots of their own, and one reply is spread over a line for each block.
"""

from typing import Any

from wholeturn._model.data import Path
from wholeturn._text.faults import DataError, say

_Lines = list[dict[str, Any]]
_SEGMENT_KEYS = ("headUuid", "anchorUuid", "tailUuid")


def is_line(line: dict[str, Any]) -> bool:
    has_links = any(key in line for key in ("parentUuid", "leafUuid", "sessionId"))
    return (_speaks(line) and "message" in line) or ("type" in line and has_links)


def live_history(lines: list[Any], path: Path) -> tuple[list[dict[str, Any]], list[int]]:
    """Return the messages, and the line on which each begins."""
    for index, line in enumerate(lines):
        if not isinstance(line, dict) or "role" in line or (_speaks(line) and not _is_readable(line)):
            raise DataError(say("transcript-line"), (*path, index))

    parents = _parents(lines)
    spoken = [index for index in parents if _speaks(lines[index])]
    # A subagent's own file has nothing but side chains.
    spoken = [index for index in spoken if not _is_side_chain(lines[index])] or spoken
    if not spoken:
        raise DataError(say("transcript-empty"), path)

    chain: dict[int, None] = {}
    link: int | None = _relink_preserved(lines, parents, spoken[-1])
    while link is not None and link not in chain:
        chain[link] = None
        link = parents[link]
    live = [index for index in reversed(chain) if _speaks(lines[index])]
    # Claude Code shows a failed request as a reply, but does not send that on.
    live = [index for index in live if not lines[index].get("isApiErrorMessage")]
    if not live:
        raise DataError(say("transcript-empty"), path)
    return _merge(lines, _with_strays(lines, live, [index for index in spoken if index not in chain]))


def _speaks(line: dict[str, Any]) -> bool:
    return line.get("type") in ("user", "assistant")


def _is_readable(line: dict[str, Any]) -> bool:
    return isinstance(line.get("message"), dict) and isinstance(line["message"].get("content"), str | list)


def _is_side_chain(line: dict[str, Any]) -> bool:
    return bool(line.get("isSidechain") or line.get("parent_tool_use_id"))


def _name(holder: Any, key: str) -> str | None:
    """Return an id, if it is there and is one."""
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, str) else None


def _parents(lines: _Lines) -> dict[int, int | None]:
    """Return the parent of each line, leaving out the copies that resuming a session writes."""
    parents: dict[int, int | None] = {}
    by_uuid: dict[str | None, int] = {}
    previous: dict[bool, int] = {}
    for index, line in enumerate(lines):
        uuid, parent, side = _name(line, "uuid"), _name(line, "parentUuid"), _is_side_chain(line)
        if uuid in by_uuid and _speaks(line) and lines[by_uuid[uuid]].get("message") == line["message"]:
            continue
        is_boundary = line.get("subtype") == "compact_boundary"
        if is_boundary or (parent is None and "parentUuid" in line):
            parents[index] = None
        else:
            # Streamed output has no links, and an excerpt has broken ones: there the order tells.
            parents[index] = by_uuid.get(parent, previous.get(side))
        if uuid:
            by_uuid[uuid] = index
        if is_boundary or _speaks(line):
            previous[side] = index

    return parents


def _relink_preserved(lines: _Lines, parents: dict[int, int | None], last: int) -> int:
    """Hang the messages that compaction spared, which keep their old links, after its anchor.

    Return the line that now ends the history.
    """
    metadata = next((line["compactMetadata"] for line in reversed(lines) if "compactMetadata" in line), None)
    segment = metadata.get("preservedSegment") if isinstance(metadata, dict) else None
    by_uuid = {uuid: index for index in parents if (uuid := _name(lines[index], "uuid"))} if segment else {}
    head, anchor, tail = (by_uuid.get(_name(segment, key) or "") for key in _SEGMENT_KEYS)
    if head is None or anchor is None or tail is None or not head <= tail < anchor:
        return last
    parents.update({index: tail for index, parent in parents.items() if parent == anchor})
    parents[head] = anchor
    return tail if last == anchor else last


def _blocks(line: dict[str, Any]) -> list[Any]:
    content = line["message"]["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content)


def _with_strays(lines: _Lines, live: list[int], others: list[int]) -> list[int]:
    """Put back the blocks and results that parallel calls leave on branches of their own."""
    if not others:
        return live
    parts: dict[str | None, list[int]] = {}
    results: dict[str | None, int] = {}
    for index in others:
        line = lines[index]
        if line["type"] == "assistant":
            parts.setdefault(_name(line["message"], "id"), []).append(index)
        else:
            results.update((_name(block, "tool_use_id"), index) for block in _blocks(line))
    for index in live:
        for block in _blocks(lines[index]):
            results.pop(_name(block, "tool_use_id"), None)
    parts.pop(None, None)
    results.pop(None, None)

    whole: dict[int, None] = {}
    for index in live:
        for part in [index, *parts.pop(_name(lines[index]["message"], "id"), ())]:
            whole[part] = None
            calls = [_name(block, "id") for block in _blocks(lines[part])]
            whole.update((results.pop(call), None) for call in calls if call in results)
    return list(whole)


def _merge(lines: _Lines, live: list[int]) -> tuple[list[dict[str, Any]], list[int]]:
    """Make one message of each reply, and one of the user lines that follow it."""
    groups: list[list[int]] = []
    reply: list[int] = []
    for index in live:
        line = lines[index]
        if line["type"] == "user":
            if not groups or groups[-1] is reply:
                groups.append([])
            groups[-1].append(index)
            continue
        reply_id = _name(line["message"], "id")
        # A quick tool's result is written before the reply's next block is.
        if not (reply and reply_id and reply_id == _name(lines[reply[0]]["message"], "id")):
            reply = []
            groups.append(reply)
        reply.append(index)

    messages = []
    for group in groups:
        group.sort()
        first = lines[group[0]]
        content = first["message"]["content"]
        if len(group) > 1:
            content = [block for index in group for block in _blocks(lines[index])]
            content.sort(key=lambda block: _name(block, "type") != "tool_result")
        messages.append({"role": first["type"], "content": content})
    return messages, [group[0] for group in groups]
