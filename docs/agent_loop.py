"""An agent that stays inside its budget: `python agent_loop.py anthropic|openai "a question"`.

It can list and read the files under the current folder, and sends what it reads to the provider.
"""

import json
import sys
from pathlib import Path

import wholeturn

BUDGET = 8_000
REPLY = 2_000
MAX_STEPS = 30
TOOL = {"name": "read", "description": "Read a text file, or list a folder. Start with `.`"}
SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}


def read(path):
    place = Path(path).resolve()
    if not place.is_relative_to(Path.cwd().resolve()) or not place.exists():
        return "There is no such file here."
    if place.is_dir():
        return "\n".join(sorted(entry.name for entry in place.iterdir()))
    return place.read_text("utf-8", errors="replace")


def fit(request):
    return wholeturn.fit(request, BUDGET, reserve=REPLY, clip_results=1_500, note=True).history


def ask_claude(task):
    import anthropic

    client = anthropic.Anthropic()
    request = {"model": "claude-sonnet-5-5", "max_tokens": REPLY, "tools": [{**TOOL, "input_schema": SCHEMA}]}
    request["messages"] = [{"role": "user", "content": task}]
    for _ in range(MAX_STEPS):
        request = fit(request)
        reply = client.messages.create(**request)
        calls = [block for block in reply.content if block.type == "tool_use"]
        if not calls:
            return "".join(block.text for block in reply.content if block.type == "text")
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": read(**c.input)} for c in calls]
        request["messages"].append({"role": "assistant", "content": reply.content})
        request["messages"].append({"role": "user", "content": results})
    return f"No answer after {MAX_STEPS} steps."


def ask_openai(task):
    import openai

    client = openai.OpenAI()
    tools = [{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}]
    request = {"model": "gpt-5", "max_completion_tokens": REPLY, "tools": tools}
    request["messages"] = [{"role": "user", "content": task}]
    for _ in range(MAX_STEPS):
        request = fit(request)
        reply = client.chat.completions.create(**request).choices[0].message
        if not reply.tool_calls:
            return reply.content
        request["messages"].append(reply)
        for call in reply.tool_calls:
            result = read(**json.loads(call.function.arguments))
            request["messages"].append({"role": "tool", "tool_call_id": call.id, "content": result})
    return f"No answer after {MAX_STEPS} steps."


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["anthropic", task]:
            print(ask_claude(task))
        case ["openai", task]:
            print(ask_openai(task))
        case _:
            sys.exit(__doc__)
