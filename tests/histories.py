"""Random agent histories in each provider's format, ways to damage them, and a judge of their pairs.

Nothing here imports the package, so it can serve as a second opinion on it. Every generator takes a
`random.Random`; with Hypothesis, draw one from `st.randoms(use_true_random=True)`.
"""

import copy
import json
from itertools import groupby
from typing import NamedTuple

FORMATS = ("anthropic", "openai-chat", "openai-responses", "gemini", "bedrock")

_WORDS = "build cache disk error file index line merge order parser query route schema test user"
_TOOLS = ("read_file", "search", "run_tests")
_SCHEMA = {"type": "object", "properties": {"query": {"type": "string"}}}


class _Call(NamedTuple):
    id: str
    name: str
    arguments: dict
    output: str


class _Step(NamedTuple):
    """One reply and what answers it. Each format writes those features that it has."""

    number: int
    thinks: bool
    said: str
    calls: list
    answers: list  # The same calls, in the order of their results.
    server: bool  # The reply also runs a server tool.
    typed: str  # What the user says next, if anything.
    system: str
    compacts: bool


def sound(rng, format, *, turns=None, body=None, extras=True):
    """A history in which no rule is broken.

    `body` chooses a request body or a bare list, and `turns` the number of replies; both are random by
    default. Without `extras` there is only text and tool use, and the history ends on the user.
    """
    turns = rng.randint(0, 8) if turns is None else turns
    body = rng.random() < 0.5 if body is None else body
    thinking, reuses_ids, system, farewell = (rng.random() < odds for odds in (0.5, 0.3, 0.6, 0.2))
    steps = [_step(rng, number, extras, extras and thinking, reuses_ids) for number in range(turns)]
    write = _WRITERS[format]
    request = write(rng, _text(rng), steps, _text(rng) * system, _text(rng) * (extras and farewell))
    return request if body else messages_of(request)


def messages_of(history):
    return history[_key(history)] if isinstance(history, dict) else history


def with_messages(history, messages):
    return {**history, _key(history): messages} if isinstance(history, dict) else messages


def _key(body):
    return next(key for key in ("messages", "input", "contents") if key in body)


def _text(rng, most=12):
    return " ".join(rng.choices(_WORDS.split(), k=rng.randint(1, most)))


def _step(rng, number, extras, thinking, reuses_ids):
    calls = [
        _Call(
            f"call_{0 if reuses_ids else number}_{n}",
            rng.choice(_TOOLS),
            {"query": _text(rng, 4)},
            f"output {number}.{n}: {_text(rng, rng.choice((5, 40, 400)))}",
        )
        for n in range(rng.choice((0, 1, 1, 1, 2, 3)))
    ]
    return _Step(
        number,
        thinks=thinking and rng.random() < 0.8,
        said=_text(rng) if not calls or rng.random() < 0.5 else "",
        calls=calls,
        answers=rng.sample(calls, len(calls)),
        server=extras and rng.random() < 0.15,
        typed=_text(rng) if not calls or rng.random() < 0.1 else "",
        system=_text(rng) if extras and rng.random() < 0.1 else "",
        compacts=extras and rng.random() < 0.04,
    )


def _anthropic(rng, task, steps, system, farewell):
    # Only older models take a final assistant message, and only newer ones a system message.
    model = "claude-sonnet-4-5" if farewell else rng.choice(("claude-opus-4-8", "claude-opus-5-5"))
    messages, late = [{"role": "user", "content": task}], []
    for step in steps:
        n, reply, late = step.number, late, []
        if step.compacts and not reply:
            reply.append({"type": "compaction", "content": _text(rng)})
        if step.thinks:
            reply.append({"type": "thinking", "thinking": _text(rng), "signature": f"sig{n}"})
        if step.server:
            hit = {"type": "web_search_result", "url": "https://example.com", "encrypted_content": "abc"}
            reply.append({"type": "server_tool_use", "id": f"srv_{n}", "name": "web_search", "input": {}})
            found = {"type": "web_search_tool_result", "tool_use_id": f"srv_{n}", "content": [hit]}
            (late if step.calls and not step.typed else reply).append(found)
        if step.said:
            reply.append({"type": "text", "text": step.said})
        reply += [{"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments} for c in step.calls]
        answer = [{"type": "tool_result", "tool_use_id": c.id, "content": c.output} for c in step.answers]
        if step.typed:
            answer.append({"type": "text", "text": step.typed})
        spread = [[block] for block in answer] if rng.random() < 0.1 else [answer]
        messages += [{"role": "assistant", "content": reply}]
        messages += [{"role": "user", "content": content} for content in spread]
        if step.system and not farewell and not late:
            messages.append({"role": "system", "content": step.system})
    if farewell:
        messages.append({"role": "assistant", "content": [*late, {"type": "text", "text": farewell}]})
    tools = [{"name": name, "input_schema": _SCHEMA} for name in _TOOLS]
    tools.append({"type": "web_search_20250305", "name": "web_search"})
    request = {"model": model, "max_tokens": 1024, "tools": tools, "messages": messages}
    return request | ({"system": system} if system else {})


def _openai_chat(rng, task, steps, system, farewell):
    messages = [{"role": "system", "content": system}] if system else []
    messages.append({"role": "user", "content": task})
    for step in steps:
        calls = [
            {
                "id": c.id,
                "type": "function",
                "function": {"name": c.name, "arguments": json.dumps(c.arguments)},
            }
            for c in step.calls
        ]
        reply = {"role": "assistant", "content": step.said or None}
        messages.append(reply | ({"tool_calls": calls} if calls else {}))
        messages += [{"role": "tool", "tool_call_id": c.id, "content": c.output} for c in step.answers]
        if step.typed:
            messages.append({"role": "user", "content": step.typed})
        if step.system:
            messages.append({"role": rng.choice(("system", "developer")), "content": step.system})
    if farewell:
        messages.append({"role": "assistant", "content": farewell})
    tools = [{"type": "function", "function": {"name": name, "parameters": _SCHEMA}} for name in _TOOLS]
    return {"model": "gpt-5", "tools": tools, "messages": messages}


def _openai_responses(rng, task, steps, system, farewell):
    def reply(n, text):
        content = [{"type": "output_text", "text": text}]
        return {"type": "message", "id": f"msg_{n}", "role": "assistant", "content": content}

    items = [{"role": "user", "content": [{"type": "input_text", "text": task}]}]
    for step in steps:
        n = step.number
        if step.compacts:
            items.append({"type": "compaction", "id": f"cmp_{n}", "encrypted_content": "abc"})
        if step.thinks:
            items.append({"type": "reasoning", "id": f"rs_{n}", "summary": [], "encrypted_content": "abc"})
        if step.server:
            items.append({"type": "web_search_call", "id": f"ws_{n}", "status": "completed"})
        if step.said:
            items.append(reply(n, step.said))
        for k, call in enumerate(step.calls):
            named = {"call_id": call.id, "name": call.name, "arguments": json.dumps(call.arguments)}
            items.append({"type": "function_call", "id": f"fc_{n}_{k}", **named})
        answer = [{"type": "function_call_output", "call_id": c.id, "output": c.output} for c in step.answers]
        if step.typed:
            answer.insert(rng.choice((0, len(answer))), {"role": "user", "content": step.typed})
        items += answer
        if step.system:
            items.append({"role": "developer", "content": step.system})
    if farewell:
        items.append(reply("last", farewell))
    tools = [{"type": "function", "name": name, "parameters": _SCHEMA} for name in _TOOLS]
    return {"model": "gpt-5", "tools": tools, "input": items} | ({"instructions": system} if system else {})


def _gemini(rng, task, steps, system, farewell):
    call_key, result_key, signature_key = rng.choice(
        (
            ("functionCall", "functionResponse", "thoughtSignature"),
            ("function_call", "function_response", "thought_signature"),
        )
    )
    has_ids = rng.random() < 0.5

    def named(call):
        return {"name": call.name} | ({"id": call.id} if has_ids else {})

    # Signatures are needed only since the user last spoke.
    opened = len(steps) if farewell else max((s.number for s in steps if not s.calls), default=-1)
    contents = [{"role": "user", "parts": [{"text": task}]}]
    for step in steps:
        reply = [{"text": _text(rng), "thought": True}] if step.thinks else []
        reply += [{"text": step.said}] if step.said else []
        calls = [{call_key: {**named(call), "args": call.arguments}} for call in step.calls]
        if calls and (step.number > opened or farewell or step.thinks):
            calls[0][signature_key] = "c2lnbmVk"
        contents.append({"role": "model", "parts": reply + calls})
        if calls:
            answer = [{result_key: {**named(c), "response": {"output": c.output}}} for c in step.answers]
            contents.append({"role": "user", "parts": answer})
        if step.typed:
            contents.append({"role": "user", "parts": [{"text": step.typed}]})
    if farewell:
        contents.append({"role": "model", "parts": [{"text": farewell}]})
    tools = [{"functionDeclarations": [{"name": name, "parameters": _SCHEMA} for name in _TOOLS]}]
    model = rng.choice(("gemini-2.5-flash", "gemini-3-flash")) if farewell else "gemini-3.6-flash"
    request = {"model": model, "tools": tools, "contents": contents}
    return request | ({"systemInstruction": {"parts": [{"text": system}]}} if system else {})


def _bedrock(rng, task, steps, system, farewell):
    def use(call_id, name, arguments, **more):
        return {"toolUse": {"toolUseId": call_id, "name": name, "input": arguments, **more}}

    def result(call_id, output):
        return {"toolResult": {"toolUseId": call_id, "content": [{"text": output}]}}

    messages = [{"role": "user", "content": [{"text": task}]}]
    for step in steps:
        n, reply = step.number, []
        if step.thinks:
            reply.append({"reasoningContent": {"reasoningText": {"text": _text(rng), "signature": f"s{n}"}}})
        if step.server:
            reply += [use(f"srv_{n}", "code", {}, type="server_tool_use"), result(f"srv_{n}", _text(rng))]
        reply += [{"text": step.said}] if step.said else []
        reply += [use(call.id, call.name, call.arguments) for call in step.calls]
        answer = [result(call.id, call.output) for call in step.answers]
        answer += [{"text": step.typed}] if step.typed else []
        messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": answer}]
    if farewell:
        messages.append({"role": "assistant", "content": [{"text": farewell}]})
    claude = "anthropic.claude-sonnet-4-5-v1:0" if farewell else "anthropic.claude-opus-5-5-v1:0"
    tools = [{"toolSpec": {"name": name, "inputSchema": {"json": _SCHEMA}}} for name in _TOOLS]
    request = {"modelId": rng.choice((claude, "amazon.nova-pro-v1:0")), "toolConfig": {"tools": tools}}
    return request | {"messages": messages} | ({"system": [{"text": system}]} if system else {})


_WRITERS = dict(zip(FORMATS, (_anthropic, _openai_chat, _openai_responses, _gemini, _bedrock), strict=True))


def damaged(rng, history, format, *, times=None):
    """A copy after a few accidents of the kind that trimmers and people cause. It may still be sound."""
    messages = copy.deepcopy(list(messages_of(history)))
    for _ in range(rng.randint(1, 3) if times is None else times):
        if messages:
            _damage(rng, messages, format)
    return with_messages(history, messages)


def _damage(rng, messages, format):
    def saying(role, text):
        if format == "gemini":
            return {"role": "model" if role == "assistant" else role, "parts": [{"text": text}]}
        return {"role": role, "content": [{"text": text}] if format == "bedrock" else text}

    at, elsewhere = rng.randrange(len(messages)), rng.randrange(len(messages))
    message = messages[at]
    key = next((k for k in ("tool_calls", "parts", "content") if isinstance(message.get(k), list)), None)
    blocks = message[key] if key else []
    match rng.randrange(11 if blocks else 7):
        case 0:
            del messages[rng.randint(0, 1) : at]  # Keep the last few, with or without the task.
        case 1:
            del messages[at + 1 :]  # The run was interrupted.
        case 2:
            del messages[at]
        case 3:
            messages.insert(at, copy.deepcopy(message))  # A retry was recorded twice.
        case 4:
            messages.insert(elsewhere, messages.pop(at))
        case 5:
            messages.insert(at, saying(rng.choice(("user", "assistant", "system")), "Summary so far."))
        case 6:
            messages.insert(at, saying(rng.choice(("user", "assistant")), rng.choice(("", " \n"))))
        case 7:
            del blocks[rng.randrange(len(blocks))]
        case 8:
            blocks.reverse()
        case 9:
            blocks.append(copy.deepcopy(rng.choice(blocks)))
        case 10:
            messages[at : at + 1] = [{**message, key: [block]} for block in blocks]  # One line per block.


class Broken(NamedTuple):
    """Each entry is a message's index and the id, or else the name, of the call concerned."""

    orphans: list
    unanswered: list


def broken_pairs(history, format):
    """The results that lack a call and the calls that lack a result, where the API looks for them.

    Server tools are left out. The history must hold plain dicts.
    """
    orphans, unanswered, waiting = [], [], []
    indexed = list(enumerate(messages_of(history)))
    for side, run in groupby(indexed, key=lambda entry: _side(*entry, format)):
        run = list(run)
        if format != "openai-responses" and side not in ("user", "tool"):
            unanswered += waiting
            waiting = []
        for index, message in run:
            calls, results = _halves(message, format)
            for label in results:
                if call := next((call for call in reversed(waiting) if call[1] == label), None):
                    waiting.remove(call)
                else:
                    orphans.append((index, label))
            if format == "bedrock" and side == "user":
                unanswered += waiting  # One message holds all the results.
                waiting = []
            waiting += [(index, label) for label in calls]
    return Broken(orphans, sorted(unanswered + waiting))


def _side(index, message, format):
    role = message.get("role")
    return index if format == "openai-chat" and role != "tool" else role


def _halves(message, format):
    """The labels of a message's calls, and those of its results."""
    if format == "openai-chat":
        answered = [message["tool_call_id"]] if message["role"] == "tool" else []
        return [call["id"] for call in message.get("tool_calls") or ()], answered
    if format == "openai-responses":
        kinds = ("function_call", "function_call_output")
        return [[message["call_id"]] if message.get("type") == kind else [] for kind in kinds]
    if format == "gemini":
        spellings = (("functionCall", "function_call"), ("functionResponse", "function_response"))
        halves = [[p[key] for p in message["parts"] for key in keys if p.get(key)] for keys in spellings]
        return [[half.get("id") or half["name"] for half in side] for side in halves]
    blocks = message["content"] if isinstance(message["content"], list) else []
    if format == "anthropic":
        kinds = (("tool_use", "id"), ("tool_result", "tool_use_id"))
        return [[block[key] for block in blocks if block["type"] == kind] for kind, key in kinds]
    ids = [[block[key]["toolUseId"] for block in blocks if key in block] for key in ("toolUse", "toolResult")]
    return [[label for label in side if not label.startswith("srv_")] for side in ids]


def places(value):
    """Every container and key below a value."""
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from places(value[key])
