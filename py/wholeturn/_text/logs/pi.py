"""Read a pi session as the Anthropic history that its next request would carry.

pi keeps messages in a form of its own, whichever provider it calls, and Anthropic's is the nearest to it.
The lines form a tree through `parentId`, or in the first version of the file a plain list.

Source: packages/coding-agent/src/core/session-manager.ts in https://github.com/badlogic/pi-mono
"""

import re
from itertools import groupby
from typing import Any

from wholeturn._model.data import Json, as_dict, as_text

from .reader import Reader, Run, as_blocks, compacted_at, holds_message, joined, text_at, usage_in


def _recognises(line: Json) -> bool:
    if line.get("type") == "session":
        return "cwd" in line
    message = as_dict(line.get("message"))
    return line.get("type") == "message" and not message.keys().isdisjoint(("stopReason", "timestamp"))


def _is_sound(line: Json) -> bool:
    if line.get("type") in ("compaction", "branch_summary"):
        return isinstance(line.get("summary"), str)
    if line.get("type") not in ("message", "custom_message"):
        return not holds_message(line)
    message = _message(line)
    return isinstance(message.get("content"), str | list) or message.get("role") == "bashExecution"


def _read(lines: list[Json], whole: bool) -> Run:
    branch = _live_branch(lines)
    compactions = [index for index in branch if lines[index].get("type") == "compaction"]
    sent = [index for index in branch if _is_sent(lines[index])]
    since = -1  # Replies from before this line answered other prompts than the messages before them.
    # Even the whole run must start from a summary if the file has none of the messages that it stands for.
    starts_compacted = compactions and not (sent and sent[0] < compactions[0])
    if compactions and (starts_compacted or not whole):
        since = compactions[0 if whole else -1]
        spared = _first_spared(lines, branch, since)
        sent = [since, *(index for index in sent if index >= spared)]

    messages: list[Json] = []
    places, usages, model = [], {}, None
    for is_reply, indices in groupby(sent, lambda index: _message(lines[index]).get("role") == "assistant"):
        group = list(indices)
        if is_reply:
            reply = _message(lines[group[0]])
            model = text_at(reply, "model") or model
            usage = usage_in(reply.get("usage"), "input", "cacheRead", "cacheWrite")
            if usage and group[0] > since:
                usages[len(messages)] = usage
        content = joined([_content(lines[index]) for index in group])
        messages.append({"role": "assistant" if is_reply else "user", "content": content})
        places.append(group[0])
    return Run(messages, places, model, usages, compacted_at(places, compactions) if whole else [])


def _live_branch(lines: list[Json]) -> list[int]:
    """Return the lines that lead to the last one. Where a link is missing or broken, the order tells."""
    parents: list[int | None] = []
    by_id: dict[str, int] = {}
    for index, line in enumerate(lines):
        is_root = index == 0 or line.get("parentId", "") is None
        parents.append(None if is_root else by_id.get(as_text(line.get("parentId")), index - 1))
        if name := text_at(line, "id"):
            by_id[name] = index
    branch = [len(lines) - 1]
    while (parent := parents[branch[-1]]) is not None:
        branch.append(parent)
    return branch[::-1]


def _first_spared(lines: list[Json], branch: list[int], compaction: int) -> int:
    """Return the first line that follows a compaction's summary. Old files name it by its number."""
    name = text_at(lines[compaction], "firstKeptEntryId")
    number = lines[compaction].get("firstKeptEntryIndex")
    named = (index for index in branch if index == number or (name and lines[index].get("id") == name))
    return min(next(named, compaction), compaction)


def _message(line: Json) -> Json:
    """Return the line's message. One that an extension adds has its fields in the line itself."""
    return as_dict(line.get("message")) if line.get("type") == "message" else line


def _is_sent(line: Json) -> bool:
    if line.get("type") not in ("message", "custom_message", "branch_summary"):
        return False
    message = _message(line)
    # A reply that was aborted or that failed stays in the file, but pi does not send it on.
    is_unfinished = message.get("stopReason") in ("aborted", "error")
    return not is_unfinished and not message.get("excludeFromContext") and _content(line) != []


def _content(line: Json) -> list[Any]:
    message = _message(line)
    if line["type"] in ("compaction", "branch_summary"):
        return as_blocks(line["summary"])
    if message.get("role") == "bashExecution":  # A command that the user ran with `!`.
        return as_blocks(f"$ {as_text(message.get('command'))}\n{as_text(message.get('output'))}")
    blocks = [block for block in map(_block, as_blocks(message["content"])) if not _is_blank(block)]
    if message.get("role") != "toolResult":
        return blocks
    result = {"type": "tool_result", "tool_use_id": _call_id(message.get("toolCallId")), "content": blocks}
    return [result | {"is_error": True} if message.get("isError") else result]


def _block(block: Any) -> Any:
    """Spell a block as Anthropic does. One that is not known passes through."""
    match block:
        case {"type": "toolCall", "id": call_id, "name": name}:
            arguments = block.get("arguments", {})
            return {"type": "tool_use", "id": _call_id(call_id), "name": name, "input": arguments}
        case {"type": "thinking", "redacted": True, "thinkingSignature": data}:
            return {"type": "redacted_thinking", "data": data}
        case {"type": "thinking", "thinking": words, "thinkingSignature": signature} if signature:
            return {"type": "thinking", "thinking": words, "signature": signature}
        case {"type": "thinking", "thinking": str(words)} | {"type": "text", "text": str(words)}:
            return {"type": "text", "text": words}  # pi sends unsigned thinking as text.
        case {"type": "image", "data": data, "mimeType": media_type}:
            return {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}
    return block


def _is_blank(block: Any) -> bool:
    return text_at(block, "type") == "text" and len(block) == 2 and not as_text(block.get("text")).strip()


def _call_id(logged: Any) -> str:
    """Other providers' ids hold characters that Anthropic refuses, and pi replaces them in this way."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", as_text(logged))


READER = Reader("pi", "anthropic", _recognises, _is_sound, _read)
