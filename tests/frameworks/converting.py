"""OpenAI Chat messages as a framework's, and back again. Nothing here imports the package."""

from itertools import groupby


def to_langchain(messages):
    from langchain_core.messages import convert_to_messages

    return convert_to_messages(messages)


def from_langchain(messages):
    from langchain_core.messages import convert_to_openai_messages

    return convert_to_openai_messages(messages)


def to_pydantic_ai(messages):
    """Adjacent messages that are not the model's make one request, as they do in a run."""
    from pydantic_ai import messages as ai

    converted = []
    for message in messages:
        role, text = message["role"], _text_of(message)
        if role == "assistant":
            calls = [
                ai.ToolCallPart(call["function"]["name"], call["function"]["arguments"], call["id"])
                for call in message.get("tool_calls") or ()
            ]
            converted.append(ai.ModelResponse([*[ai.TextPart(text)] * bool(text), *calls]))
            continue
        if role == "tool":
            part = ai.ToolReturnPart("tool", text, message["tool_call_id"])
        else:
            part = (ai.UserPromptPart if role == "user" else ai.SystemPromptPart)(text)
        if not converted or converted[-1].kind == "response":
            converted.append(ai.ModelRequest([]))
        converted[-1].parts.append(part)
    return converted


def from_pydantic_ai(messages):
    """Adjacent requests are joined and their results go first, as Pydantic AI sends them."""
    converted = []
    for kind, run in groupby(messages, lambda message: message.kind):
        parts = [part for message in run for part in message.parts]
        if kind == "response":
            text = "".join(part.content for part in parts if part.part_kind == "text")
            calls = [_call_of(part) for part in parts if part.part_kind == "tool-call"]
            converted.append({"role": "assistant", "content": text, "tool_calls": calls})
            continue
        for part in sorted(parts, key=lambda part: part.part_kind != "tool-return"):
            if part.part_kind == "tool-return":
                converted.append({"role": "tool", "tool_call_id": part.tool_call_id, "content": part.content})
            elif getattr(part, "content", None):
                role = "system" if part.part_kind == "system-prompt" else "user"
                converted.append({"role": role, "content": part.content})
    return converted


def _call_of(part):
    function = {"name": part.tool_name, "arguments": part.args_as_json_str()}
    return {"id": part.tool_call_id, "type": "function", "function": function}


def _text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)
