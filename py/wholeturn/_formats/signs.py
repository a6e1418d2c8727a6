"""What gives away the format of one message, be it one of ours or a foreign one."""

from typing import Any

from wholeturn._model.data import Json, as_dict, as_dicts, as_list, as_text

TRANSCRIPT = "Claude Code"
_LANGCHAIN, _VERCEL, _PI = "LangChain", "the Vercel AI SDK", "pi"
_PYDANTIC_AI, _LLAMA_INDEX = "Pydantic AI", "LlamaIndex"

_PACKAGES = {
    "langchain_core": _LANGCHAIN,
    "pydantic_ai": _PYDANTIC_AI,
    "llama_index": _LLAMA_INDEX,
    "autogen_core": "AutoGen",
    "autogen_agentchat": "AutoGen",
    "haystack": "Haystack",
    "semantic_kernel": "Semantic Kernel",
}
# The types of items that have no role.
_ITEM_TYPES = {
    **dict.fromkeys(("reasoning", "compaction", "item_reference", "program"), "openai-responses"),
    **dict.fromkeys(("human", "ai", "system", "tool", "function", "constructor"), _LANGCHAIN),
    **dict.fromkeys(("AIMessageChunk", "HumanMessageChunk", "ToolMessageChunk", "chat"), _LANGCHAIN),
    **dict.fromkeys(("UserMessage", "AssistantMessage", "SystemMessage", "TextMessage"), "AutoGen"),
    **dict.fromkeys(("session_meta", "response_item", "event_msg", "turn_context"), "Codex CLI"),
}
_BLOCK_TYPES = {
    **dict.fromkeys(("tool_use", "tool_result", "server_tool_use", "mcp_tool_use"), "anthropic"),
    **dict.fromkeys(("tool_addition", "tool_removal"), "anthropic"),
    **dict.fromkeys(("input_text", "output_text", "input_image", "input_file"), "openai-responses"),
    **dict.fromkeys(("tool-call", "tool-result", "tool-approval-request", "tool-approval-response"), _VERCEL),
    **dict.fromkeys(("function_call", "function_result"), "Gemini's Interactions API"),
    "toolCall": _PI,
}
_BEDROCK_BLOCKS = {"text", "toolUse", "toolResult", "reasoningContent", "image", "document", "cachePoint"}


def sign(item: Any) -> str | None:
    """The one format in which this message can be, or None if several write it alike."""
    if type(item) is not dict:
        if isinstance(item, (tuple, list)):
            return "lesson" if len(item) == 3 else None
        if package := _PACKAGES.get(type(item).__module__.partition(".")[0]):
            return package
        item = as_dict(item)
    role, content = item.get("role"), item.get("content")
    if role is None and "type" in item:
        return _by_item_type(item)
    if content is None:
        if not item.get("tool_calls") and (found := _without_content(item)):
            return found
    elif type(content) is not str and (found := _by_blocks(content)):
        return found
    if role == "tool" or role == "function" or item.get("tool_calls") or item.get("function_call"):
        return "openai-chat"
    return _PI if role == "toolResult" else None


def _by_item_type(item: Json) -> str | None:
    kind = as_text(item["type"])
    if "message" in item and kind in ("user", "assistant", "message"):
        return _PI if kind == "message" else TRANSCRIPT
    paired = kind.endswith(("_call", "_output")) or kind.startswith("mcp_")
    return "openai-responses" if paired else _ITEM_TYPES.get(kind)


def _without_content(item: Json) -> str | None:
    if "parts" in item:
        for part in as_dicts(item["parts"]):
            if "part_kind" in part:
                return _PYDANTIC_AI
            if "type" in part:
                return "OpenTelemetry" if "content" in part else _VERCEL
        return "gemini"
    if "tokens" in item and "kind" in item:
        return "lesson"
    if any("block_type" in block for block in as_dicts(item.get("blocks"))):
        return _LLAMA_INDEX
    return "ShareGPT" if "from" in item and "value" in item else None


def _by_blocks(content: Any) -> str | None:
    for block in map(as_dict, as_list(content)):
        kind = block.get("type")
        if kind is None:
            if not _BEDROCK_BLOCKS.isdisjoint(block):
                return "bedrock"
        elif kind != "text" and (found := _BLOCK_TYPES.get(as_text(kind))):
            return found
    return None
