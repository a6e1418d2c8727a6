"""Read a Claude Code transcript as an Anthropic history.

The lines form a tree through `parentUuid`. Rewinding leaves dead branches in it, compaction starts a new
root, subagents have roots of their own, and one reply is spread over a line for each block.

Source: `getSessionMessages` and `SDKCompactBoundaryMessage` in @anthropic-ai/claude-agent-sdk
"""

from itertools import pairwise
from typing import Any

from wholeturn._model.data import Json, as_dict, as_list
from wholeturn._model.log import Usage

from .reader import Reader, Run, as_blocks, compacted_at, holds_message, joined, text_at, usage_in

_Parents = dict[int, int | None]
_USAGE_KEYS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


def _recognises(line: Json) -> bool:
    has_links = any(key in line for key in ("parentUuid", "leafUuid", "sessionId"))
    return (_speaks(line) and "message" in line) or ("type" in line and has_links)


def _is_sound(line: Json) -> bool:
    if not _speaks(line):
        return not holds_message(line)
    return isinstance(as_dict(line.get("message")).get("content"), str | list)


def _read(lines: list[Json], whole: bool) -> Run:
    lines = _with_queued_prompts(lines)
    parents = _parents(lines, whole)
    spoken = [index for index in parents if _speaks(lines[index])]
    # A subagent's own file has nothing but side chains.
    spoken = [index for index in spoken if not _is_side_chain(lines[index])] or spoken

    last = spoken[-1] if spoken else None
    if last is not None and not whole:
        last = _relink_preserved(lines, parents, last)
    chain = _ancestry(parents, last)
    boundaries = sorted(index for index in chain if _is_boundary(lines[index]))

    # Claude Code shows a failed request as a reply, but does not send that on.
    live = [i for i in reversed(chain) if _speaks(lines[i]) and not lines[i].get("isApiErrorMessage")]
    if whole:
        live[1:] = [index for index in live[1:] if not lines[index].get("isCompactSummary")]
    others = [index for index in spoken if index not in chain]
    groups = _grouped(lines, _with_strays(lines, live, others))
    places = [group[0] for group in groups]

    # A reply that a compaction spared answered another prompt than the messages that now precede it.
    since = boundaries[-1] if boundaries and not whole else -1
    replies = {n: lines[group[-1]]["message"] for n, group in enumerate(groups) if _replies(lines[group[0]])}
    usages = {n: usage for n, reply in replies.items() if places[n] > since and (usage := _usage(reply))}
    # What Claude Code writes in the model's name has the model `<synthetic>`.
    models = [name for reply in replies.values() if (name := text_at(reply, "model")) and name[0] != "<"]
    messages = [
        {"role": lines[group[0]]["type"], "content": joined([lines[i]["message"]["content"] for i in group])}
        for group in groups
    ]
    compactions = compacted_at(places, boundaries) if whole else []
    return Run(messages, places, models[-1] if models else None, usages, compactions)


def _speaks(line: Json) -> bool:
    return line.get("type") in ("user", "assistant")


def _replies(line: Json) -> bool:
    return line.get("type") == "assistant"


def _is_boundary(line: Json) -> bool:
    return line.get("subtype") == "compact_boundary"


def _is_side_chain(line: Json) -> bool:
    return bool(line.get("isSidechain") or line.get("parent_tool_use_id"))


def _blocks(line: Json) -> list[Any]:
    return as_blocks(line["message"]["content"])


def _usage(reply: Json) -> Usage | None:
    """A reply that used a server tool took several passes over the prompt, and its usage is their sum."""
    usage = as_dict(reply.get("usage"))
    if any(as_dict(usage.get("server_tool_use")).values()) or len(as_list(usage.get("iterations"))) > 1:
        return None
    return usage_in(usage, *_USAGE_KEYS)


def _with_queued_prompts(lines: list[Json]) -> list[Json]:
    """What the user types while the agent works is logged as an attachment, and sent as user text."""
    typed = {text_at(line, "uuid") for line in lines if _speaks(line)} - {None}
    restored = []
    for line in lines:
        match line:
            case {"type": "attachment", "attachment": {"type": "queued_command", "prompt": str() | list()}}:
                queued = line["attachment"]
                is_repeated = text_at(queued, "source_uuid") in typed
                as_typed = line | {"type": "user", "message": {"content": queued["prompt"]}}
                restored.append(line if is_repeated else as_typed)
            case _:
                restored.append(line)
    return restored


def _parents(lines: list[Json], whole: bool) -> _Parents:
    """Return the parent of each line, leaving out the copies that resuming a session writes."""
    parents: _Parents = {}
    by_uuid: dict[str | None, int] = {}
    previous: dict[bool, int] = {}
    for index, line in enumerate(lines):
        uuid, parent, side = text_at(line, "uuid"), text_at(line, "parentUuid"), _is_side_chain(line)
        if uuid in by_uuid and _speaks(line) and lines[by_uuid[uuid]].get("message") == line["message"]:
            continue
        if _is_boundary(line) and whole:
            parents[index] = by_uuid.get(text_at(line, "logicalParentUuid"), previous.get(side))
        elif _is_boundary(line) or (parent is None and "parentUuid" in line):
            parents[index] = None
        else:
            # Streamed output has no links, and an excerpt has broken ones: there the order tells.
            parents[index] = by_uuid.get(parent, previous.get(side))
        if uuid:
            by_uuid[uuid] = index
        if _is_boundary(line) or _speaks(line):
            previous[side] = index
    return parents


def _ancestry(parents: _Parents, line: int | None) -> dict[int, None]:
    """Return a line, its parent and so on to the root, as an ordered set. Damaged links may form a circle."""
    chain: dict[int, None] = {}
    while line is not None and line not in chain:
        chain[line] = None
        line = parents[line]
    return chain


def _relink_preserved(lines: list[Json], parents: _Parents, last: int) -> int:
    """Hang the messages that each compaction spared, which keep their old links, after its anchor.

    Return the line that now ends the history.
    """
    by_uuid = {uuid: index for index in parents if (uuid := text_at(lines[index], "uuid"))}
    children: dict[int | None, list[int]] = {}
    for index, parent in parents.items():
        children.setdefault(parent, []).append(index)
    for line in filter(_is_boundary, lines):
        metadata = as_dict(line.get("compactMetadata"))
        # Newer versions list the messages. Older ones name the two ends of a stretch that is still linked.
        listed = as_dict(metadata.get("preservedMessages"))
        stretch = as_dict(metadata.get("preservedSegment"))
        names = as_list(listed.get("uuids")) if listed else [stretch.get("headUuid"), stretch.get("tailUuid")]
        spared = [by_uuid[name] for name in names if isinstance(name, str) and name in by_uuid]
        anchor = by_uuid.get(text_at(listed or stretch, "anchorUuid") or "")
        if anchor is None or len(spared) < (1 if listed else 2) or max(spared) >= anchor:
            continue
        parents.update(dict.fromkeys(children.get(anchor, ()), spared[-1]))
        if listed:
            parents.update((later, earlier) for earlier, later in pairwise(spared))
        parents[spared[0]] = anchor
        last = spared[-1] if last == anchor else last
    return last


def _with_strays(lines: list[Json], live: list[int], others: list[int]) -> list[int]:
    """Put back the blocks and results that parallel calls leave on branches of their own."""
    if not others:
        return live
    parts: dict[str | None, list[int]] = {}
    results: dict[str | None, int] = {}
    for index in others:
        line = lines[index]
        if _replies(line):
            parts.setdefault(text_at(line["message"], "id"), []).append(index)
        else:
            results.update((text_at(block, "tool_use_id"), index) for block in _blocks(line))
    for index in live:
        for block in _blocks(lines[index]):
            results.pop(text_at(block, "tool_use_id"), None)
    parts.pop(None, None)
    results.pop(None, None)

    together: dict[int, None] = {}
    for index in live:
        for part in [index, *parts.pop(text_at(lines[index]["message"], "id"), ())]:
            together[part] = None
            calls = [text_at(block, "id") for block in _blocks(lines[part])]
            together.update((results.pop(call), None) for call in calls if call in results)
    return list(together)


def _grouped(lines: list[Json], live: list[int]) -> list[list[int]]:
    """Return the lines of each message: those of one reply, or the user lines that follow it."""
    groups: list[list[int]] = []
    reply: list[int] = []
    for index in live:
        line = lines[index]
        if not _replies(line):
            if not groups or groups[-1] is reply:
                groups.append([])
            groups[-1].append(index)
            continue
        reply_id = text_at(line["message"], "id")
        # A quick tool's result is written before the reply's next block is.
        if not (reply and reply_id and reply_id == text_at(lines[reply[0]]["message"], "id")):
            reply = []
            groups.append(reply)
        reply.append(index)
    # The strays take their place by the file's order. A summary is written after the lines that follow it.
    return [
        group if any(lines[index].get("isCompactSummary") for index in group) else sorted(group)
        for group in groups
    ]


READER = Reader("Claude Code", "anthropic", _recognises, _is_sound, _read)
