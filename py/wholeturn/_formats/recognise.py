"""Telling which format a history is in.

Every message is looked at, so that a shape that is not supported is named and never half read.
"""

from collections.abc import Sequence
from typing import Any

from .._data import Json, as_dict, as_list, as_text
from .._errors import UnreadableHistory
from .._reading.limits import MAX_MESSAGES
from . import sizes
from .anthropic import Anthropic
from .base import SHAPES, Format
from .bedrock import Bedrock
from .gemini import Gemini
from .lesson import Lesson
from .openai_chat import OpenAIChat
from .openai_responses import OpenAIResponses

FORMATS: dict[str, Format] = {
    format.name: format
    for format in (Lesson(), Anthropic(), OpenAIChat(), OpenAIResponses(), Gemini(), Bedrock())
}

_LANGCHAIN, _VERCEL, _PI = "LangChain", "the Vercel AI SDK", "pi"
_ITEM_TYPES = dict.fromkeys(("human", "ai", "system", "tool", "constructor", "chat", "function"), _LANGCHAIN)
_BLOCK_TYPES = {
    **dict.fromkeys(("tool_use", "tool_result", "server_tool_use", "mcp_tool_use"), "anthropic"),
    **dict.fromkeys(("input_text", "output_text", "input_image", "input_file"), "openai-responses"),
    **dict.fromkeys(("tool-call", "tool-result", "tool-approval-request", "tool-approval-response"), _VERCEL),
    "toolCall": _PI,
}
# Gateways carry these blocks in other formats too, so they count only where nothing else decides.
_BLOCK_HINTS = {
    **dict.fromkeys(("thinking", "redacted_thinking", "compaction", "image", "document"), "anthropic"),
    **dict.fromkeys(("image_url", "input_audio", "file"), "openai-chat"),
}
_BEDROCK_BLOCKS = {"text", "toolUse", "toolResult", "reasoningContent", "image", "document", "cachePoint"}


def message_list(source: Any) -> tuple[str | None, Sequence[Any]]:
    """Return the key under which a body holds its messages, or None for a bare list, and the messages."""
    if isinstance(source, (str, bytes)):
        raise UnreadableHistory(SHAPES("text"))
    key, messages = None, source
    if not isinstance(source, (list, tuple)):
        body = as_dict(source)
        key = next((key for key in ("messages", "input", "contents") if body.get(key) is not None), None)
        messages = body.get(key or "")
    if isinstance(messages, str) and key != "messages":
        messages = [
            {"role": "user", **({"content": messages} if key == "input" else {"parts": [{"text": messages}]})}
        ]
    elif key == "contents" and as_dict(messages):
        messages = [messages]
    if not isinstance(messages, (list, tuple)):
        raise UnreadableHistory(SHAPES("not-a-history"))
    if len(messages) > MAX_MESSAGES:
        raise UnreadableHistory(SHAPES("too-many", limit=MAX_MESSAGES))
    return key, messages


def choose(
    name: str | None, body: Json, key: str | None, messages: Sequence[Any], model: str | None
) -> Format:
    if name is not None and name not in FORMATS:
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {name!r}")
    if body.get(sizes.KEY) == sizes.VERSION:
        return sizes.Sizes()
    if name is not None:
        return FORMATS[name]
    found = {"input": "openai-responses", "contents": "gemini"}.get(key or "")
    hints: list[str] = []
    for index, message in enumerate(messages):
        sign = _sign(message, hints)
        if sign is None or sign == found:
            continue
        if sign not in FORMATS:
            raise UnreadableHistory(SHAPES("foreign", index=index, name=sign))
        if found is not None:
            raise UnreadableHistory(SHAPES("mixed", index=index, first=found, second=sign))
        found = sign
    return FORMATS[found or _guess(body, messages, hints, model or as_text(body.get("model")))]


def _sign(item: Any, hints: list[str]) -> str | None:
    """The one format, ours or foreign, in which this message can be."""
    if type(item) is not dict:
        if isinstance(item, (tuple, list)):
            return "lesson" if len(item) == 3 else None
        item = as_dict(item)
    role = item.get("role")
    if role is None:
        kind = as_text(item.get("type"))
        if kind:
            return _ITEM_TYPES.get(kind, "openai-responses")
        return "gemini" if "parts" in item else None
    content = item.get("content")
    if type(content) is not str:
        if "parts" in item and content is None:
            typed = any("type" in as_dict(part) for part in as_list(item["parts"]))
            return _VERCEL if typed else "gemini"
        if "tokens" in item and "kind" in item:
            return "lesson"
        if role == "toolResult":
            return _PI
        for block in map(as_dict, as_list(content)) if content else ():
            kind = as_text(block.get("type"))
            if kind in _BLOCK_TYPES:
                return _BLOCK_TYPES[kind]
            if kind in _BLOCK_HINTS:
                hints.append(_BLOCK_HINTS[kind])
            elif not kind and not _BEDROCK_BLOCKS.isdisjoint(block):
                return "bedrock"
    if (
        role == "tool"
        or role == "function"
        or item.get("tool_calls") is not None
        or item.get("function_call")
    ):
        return "openai-chat"
    return None


def _guess(body: Json, messages: Sequence[Any], hints: list[str], model: str) -> str:
    """For plain text, which several formats write alike."""
    tools = [as_dict(tool) for tool in as_list(body.get("tools"))]
    if {"modelId", "toolConfig", "inferenceConfig"} & body.keys():
        return "bedrock"
    if any("function" in tool for tool in tools):
        return "openai-chat"
    if "system" in body or any("input_schema" in tool for tool in tools):
        return "anthropic"
    if hints:
        return hints[0]
    if model:
        return "anthropic" if model.startswith("claude") else "openai-chat"
    roles = [as_dict(message).get("role") for message in messages]
    return "openai-chat" if "system" in roles or "developer" in roles else "anthropic"
