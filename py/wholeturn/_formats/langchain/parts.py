"""The parts of a LangChain message. Its content may hold LangChain's own blocks, or any provider's."""

from typing import Any

from wholeturn._formats.shared.framework import attachment
from wholeturn._model.data import Json, Path, as_dict, as_dicts, as_list, as_text, to_json, written
from wholeturn._model.parts import Part

_ROLES = {"human": "user", "ai": "assistant", "system": "system", "tool": "tool", "function": "tool"}
_ROLES |= {"user": "user", "assistant": "assistant", "developer": "system"}
_MEDIA = {"image", "audio", "video", "file", "text-plain"}  # LangChain's own blocks, and then the providers'.
_MEDIA |= {"image_url", "input_image", "input_audio", "input_file", "document", "media"}
_CALL_LISTS = ("tool_calls", "invalid_tool_calls")  # A call whose arguments did not parse is sent too.
# A reply's content often echoes its `tool_calls` as blocks. These are their keys for the id and arguments.
_CALL_BLOCKS = {
    "tool_use": ("id", "input"),
    "tool_call": ("id", "args"),
    "invalid_tool_call": ("id", "args"),
    "function_call": ("call_id", "arguments"),
}


def role_of(message: Json) -> str | None:
    if "content" not in message:
        return None
    role = _ROLES.get(_type_of(message), "user" if isinstance(message.get("role"), str) else None)
    # Anthropic's way to answer a call works in LangChain too.
    opening = as_dicts(as_list(message["content"])[:1]) if role == "user" else ()
    return "tool" if any(block.get("type") == "tool_result" for block in opening) else role


def _type_of(message: Json) -> str:
    kind = as_text(message.get("type")).removesuffix("MessageChunk").lower()
    return as_text(message.get("role")) if kind in ("", "chat") else kind


def parts_of(message: Json, index: int) -> list[Part]:
    content = message.get("content")
    if _type_of(message) == "tool":
        return [_result(content, (index,), message.get("tool_call_id"))]
    calls = _calls(message, index)
    if isinstance(content, (list, tuple)):
        echoed = {call.id for call in calls if call.kind == "call"}
        blocks = (_block(block, (index, "content", i)) for i, block in enumerate(content))
        parts = [part for part in blocks if part.kind != "call" or part.id not in echoed]
    else:
        parts = [_block(content, (index, "content"))] if content else []
    # The form of call that came before `tool_calls`. Some providers still echo a call in it.
    if not calls and (legacy := as_dict(message.get("additional_kwargs")).get("function_call")):
        parts.append(_unknown(legacy, (index, "additional_kwargs", "function_call")))
    return parts + calls


def _calls(message: Json, index: int) -> list[Part]:
    lists: dict[Path, Any] = {(index, key): message[key] for key in _CALL_LISTS if message.get(key)}
    if not lists:  # Older versions kept OpenAI's calls as they came.
        extras = as_dict(message.get("additional_kwargs"))
        lists[index, "additional_kwargs", "tool_calls"] = extras.get("tool_calls")
    return [
        (_call if isinstance(call, dict) else _unknown)(call, (*path, position))
        for path, calls in lists.items()
        for position, call in enumerate(as_list(calls))
    ]


def _call(call: Json, path: Path, kind: str = "call") -> Part:
    inner = as_dict(call.get("function")) or call
    arguments: Any = next((inner[key] for key in ("args", "arguments", "input") if key in inner), {})
    call_id = as_text(call.get("call_id") or call.get("id"))
    return Part(kind, path, call, written(arguments), call_id, as_text(inner.get("name")))


def _result(content: Any, path: Path, call_id: Any) -> Part:
    """It leaves out the message's `artifact`, which is never sent to the model."""
    if not isinstance(content, (list, tuple)):
        return Part("result", path, {"content": content}, written(content), as_text(call_id))
    # A result in a result is not followed down, since it may hold itself.
    parts = [_block(to_json(b) if as_dict(b).get("type") == "tool_result" else b, path) for b in content]
    text = "\n".join(part.text for part in parts if part.text)
    return Part("result", path, {"content": [part.raw for part in parts]}, text, as_text(call_id))


def _block(value: Any, path: Path) -> Part:
    if isinstance(value, str):
        return Part("text", path, {"text": value}, value)
    block = as_dict(value)
    kind = as_text(block.get("type"))
    if kind in ("text", "input_text", "output_text") and isinstance(block.get("text"), str):
        return Part("text", path, block, block["text"])
    if kind in _CALL_BLOCKS:
        return _call(block, path)
    if kind == "tool_result":
        return _result(block.get("content", ""), path, block.get("tool_use_id"))
    if kind in ("server_tool_call", "server_tool_use", "mcp_tool_use"):
        return _call(block, path, "server_call")
    if kind.endswith("_tool_result"):
        call_id = as_text(block.get("tool_call_id") or block.get("tool_use_id"))
        return Part("server_result", path, block, to_json(block.get("content", block.get("output"))), call_id)
    if kind in ("thinking", "redacted_thinking", "reasoning", "reasoning_content"):
        fields = {**block, **as_dict(block.get("extras")), **as_dict(block.get("reasoning_content"))}
        return Part("thinking", path, fields, as_text(fields.get(kind)) or as_text(fields.get("text")))
    if kind == "compaction":
        return Part("compaction", path, block, as_text(block.get("content")))
    if kind in _MEDIA:
        return Part("media", path, attachment(kind, {"data": block.get("base64"), **block}), name=kind)
    return _unknown(value, path)


def _unknown(value: Any, path: Path) -> Part:
    block = as_dict(value)
    return Part("other", path, block, to_json(value), name=as_text(block.get("type")))


def id_key(part: Part) -> str:
    """The key that holds the id of a call, or of the call that a result answers."""
    if part.kind == "call":
        return "call_id" if "call_id" in part.raw else "id"
    return "tool_call_id" if len(part.path) == 1 else "tool_use_id"


def is_cited(result: Part) -> bool:
    """Tool references load tools, and later citations point into search results."""
    return any(b.get("type") in ("tool_reference", "search_result") for b in as_dicts(result.raw["content"]))


def with_echoes_updated(message: Json, before: Json) -> Json:
    """Carry a call's new id or arguments into its echo, which some providers are sent in its place."""
    old, new = ([call for key in _CALL_LISTS for call in as_dicts(m.get(key))] for m in (before, message))
    if old == new or len(old) != len(new) or not isinstance(message["content"], list):
        return message
    waiting, content = list(zip(old, new, strict=True)), []
    for block in message["content"]:
        keys = _CALL_BLOCKS.get(as_text(as_dict(block).get("type")))
        change = keys and next((pair for pair in waiting if pair[0].get("id") == block.get(keys[0])), None)
        if keys and change:
            waiting.remove(change)
            arguments = change[1].get("args")
            if keys[1] == "arguments":
                arguments = written(arguments)
            block = {**block, keys[0]: change[1].get("id"), keys[1]: arguments}
        content.append(block)
    return {**message, "content": content}
