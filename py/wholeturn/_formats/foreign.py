"""The messages of programs that the package does not read. They are refused by name, never half read."""

from wholeturn._model.data import Json, as_dicts
from wholeturn._model.hints import Signs

TRANSCRIPT = "Claude Code"


def _in_parts(message: Json, *keys: str) -> bool:
    return any(part.keys() >= {*keys} for part in as_dicts(message.get("parts")))


def _wraps_message(line: Json, *types: str) -> bool:
    return line.get("role") is None and "message" in line and line.get("type") in types


# Where two tests hold, the earlier one wins.
FOREIGN = {
    TRANSCRIPT: Signs(test=lambda line: _wraps_message(line, "user", "assistant")),
    "pi": Signs(
        block_types=("toolCall",), roles=("toolResult",), test=lambda line: _wraps_message(line, "message")
    ),
    "Codex CLI": Signs(item_types=("session_meta", "response_item", "event_msg", "turn_context")),
    "OpenTelemetry": Signs(test=lambda message: _in_parts(message, "type", "content")),
    "the Vercel AI SDK": Signs(
        block_types=("tool-call", "tool-result", "tool-approval-request", "tool-approval-response"),
        test=lambda message: _in_parts(message, "type"),
    ),
    "Gemini's Interactions API": Signs(block_types=("function_call", "function_result")),
    "LlamaIndex": Signs(
        packages=("llama_index",),
        test=lambda message: any("block_type" in block for block in as_dicts(message.get("blocks"))),
    ),
    "AutoGen": Signs(
        packages=("autogen_core", "autogen_agentchat"),
        item_types=("UserMessage", "AssistantMessage", "SystemMessage", "TextMessage"),
    ),
    "Haystack": Signs(packages=("haystack",)),
    "Semantic Kernel": Signs(packages=("semantic_kernel",)),
    "ShareGPT": Signs(test=lambda message: "from" in message and "value" in message),
}
