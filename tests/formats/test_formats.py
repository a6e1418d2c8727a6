"""Recognising a format, reading SDK objects, and surviving data of any shape."""

import copy
import json
import os
import random
import subprocess
import sys
from contextlib import suppress

import pytest
from anthropic.types.beta import BetaContentBlock
from openai.types.chat import ChatCompletionMessage
from openai.types.responses import ResponseOutputItem
from pydantic import TypeAdapter

from tests.histories import FORMATS, damaged, messages_of, places, sound
from tests.messages import USER
from wholeturn import CannotFit, UnreadableHistory, check, count, fit, repair
from wholeturn._formats import view
from wholeturn._model.data import to_json

SEEDS = range(int(os.environ.get("WHOLETURN_SEEDS", 50)))
TOOL = {"role": "tool", "tool_call_id": "a", "content": "Found."}


def blocks(*content, role="assistant"):
    return {"role": role, "content": list(content)}


@pytest.mark.parametrize("format", FORMATS)
def test_a_history_with_tool_calls_is_recognised_bare_or_in_a_body(format):
    for seed in SEEDS:
        history = sound(random.Random(seed), format)
        if isinstance(history, dict) or "output 0" in json.dumps(history):
            assert view(history).format.name == format, seed


@pytest.mark.parametrize(
    ("history", "format"),
    [
        ([USER], "anthropic"),
        ([{"role": "system", "content": "Be brief."}, USER], "openai-chat"),
        ({"model": "gpt-5", "messages": [USER]}, "openai-chat"),
        ({"model": "claude-opus-5", "messages": [{"role": "system", "content": "x"}, USER]}, "anthropic"),
        ({"model": "anthropic/claude-opus-5", "messages": [USER]}, "openai-chat"),
        ({"model": "claude-opus-5", "messages": [USER, TOOL]}, "openai-chat"),
        ({"modelId": "m", "anthropic_version": "v", "messages": [USER]}, "anthropic"),
        ({"modelId": "m", "messages": [USER]}, "bedrock"),
        ({"input": [USER, TOOL]}, "openai-chat"),
        ({"model": "gpt-5", "input": [USER, TOOL]}, "openai-responses"),
        ({"input": "Hello."}, "openai-responses"),
        ({"contents": "Hello."}, "gemini"),
        ({"contents": ["Hello.", {"role": "model", "parts": [{"text": "Hi."}]}]}, "gemini"),
        ({"messages": [{"role": "user", "parts": [{"text": "Hello."}]}]}, "gemini"),
        ([USER | {"type": "message"}], "openai-responses"),
        (
            [USER, blocks({"type": "text", "text": "Hi."}) | {"type": "message", "model": "claude"}],
            "anthropic",
        ),
        ([blocks({"type": "thinking", "thinking": "Hmm."}), TOOL], "openai-chat"),
        ([blocks({"type": "tool_use", "id": "a"}), USER | {"tool_calls": None}], "anthropic"),
        ([blocks({"type": "text", "text": "Hi."}) | {"tokens": 3, "kind": "chat"}], "anthropic"),
        ([{"role": "user", "tokens": 3, "kind": "task"}], "lesson"),
        ([["user", 3, "task"]], "lesson"),
        ([USER, {"type": "human", "data": {"content": "Hello."}}], "langchain"),
        ([{"lc": 1, "type": "constructor", "id": ["AIMessage"], "kwargs": {"content": ""}}], "langchain"),
        ([("human", "Hello.")], "langchain"),
        ([{"kind": "request", "parts": [{"part_kind": "user-prompt", "content": "Hello."}]}], "pydantic-ai"),
    ],
)
def test_the_format_is_recognised(history, format):
    assert view(history).format.name == format


@pytest.mark.parametrize(
    ("message", "name"),
    [
        (blocks({"type": "tool-call", "toolCallId": "a"}), "Vercel"),
        (blocks({"type": "tool-result", "toolCallId": "a"}, role="tool"), "Vercel"),
        ({"role": "user", "parts": [{"type": "text", "text": "Hello."}]}, "Vercel"),
        ({"role": "user", "parts": [{"type": "text", "content": "Hello."}]}, "OpenTelemetry"),
        ({"role": "user", "blocks": [{"block_type": "text", "text": "Hello."}]}, "LlamaIndex"),
        ({"type": "UserMessage", "source": "user", "content": "Hello."}, "AutoGen"),
        (blocks({"type": "toolCall", "id": "a"}), "pi"),
        (blocks({"type": "text", "text": "Found."}, role="toolResult"), "pi"),
        ({"type": "response_item", "payload": {}}, "Codex"),
        ({"type": "user", "message": USER}, "load"),
        ({"from": "human", "value": "Hello."}, "ShareGPT"),
    ],
)
def test_a_foreign_shape_is_named(message, name):
    with pytest.raises(UnreadableHistory, match=rf"Message 1 .*\b{name}\b"):
        check([USER, message])
    with pytest.raises(UnreadableHistory, match=rf"Message 0 .*\b{name}\b"):
        fit([message], 100, format="openai-chat")


@pytest.mark.parametrize(
    ("history", "cause"),
    [
        ("[]", "load"),
        (None, "list of messages"),
        ({"prompt": "Hello."}, "list of messages"),
        ([USER, "Hello."], "Message 1 is not an object with a role"),
        ([{"type": "text", "text": "Hello."}], "Message 0 is not an object with a role"),
        ([("user", -1, "task")], "Message 0 is not a role, a count"),
        ([blocks({"type": "tool_use"}), TOOL], "Message 1 is in the `openai-chat` format"),
    ],
)
def test_what_is_no_history_is_refused_with_the_cause(history, cause):
    with pytest.raises(UnreadableHistory, match=cause):
        check(history)


def test_an_unknown_format_is_the_callers_mistake():
    with pytest.raises(ValueError, match="format must be one of"):
        check([USER], format="openai")


def as_objects(format):
    """A function that gives a message as an agent loop would append it."""
    if format == "gemini":
        content = pytest.importorskip("google.genai.types").Content
        return lambda message: content.model_validate_json(json.dumps(message))
    block, item = TypeAdapter(BetaContentBlock), TypeAdapter(ResponseOutputItem)

    def convert(message):
        with suppress(ValueError):  # What the model cannot have said stays a dict.
            if format == "openai-chat":
                return ChatCompletionMessage.model_validate(message)
            if format == "openai-responses":
                return item.validate_python(message)
            if isinstance(message["content"], list):
                return message | {"content": [block.validate_python(b) for b in message["content"]]}
        return message

    return convert


@pytest.mark.parametrize("format", FORMATS[:4])
def test_sdk_objects_give_the_same_answers_as_dicts_and_are_kept(format):
    convert, converted = as_objects(format), 0
    for seed in SEEDS[:60]:
        rng = random.Random(seed)
        plain = damaged(rng, sound(rng, format, body=False), format)
        mixed = [convert(message) if rng.random() < 0.7 else message for message in plain]
        converted += mixed != plain
        before = copy.deepcopy(mixed)
        assert check(mixed, format=format) == check(plain, format=format), seed
        assert view(mixed).format == view(json.loads(to_json(mixed))).format
        ours, theirs = repair(mixed, format=format), repair(plain, format=format)
        assert ([e[:3] for e in ours.edits], ours.unmended) == (
            [e[:3] for e in theirs.edits],
            theirs.unmended,
        )
        with suppress(CannotFit):
            options = {"format": format, "count_message": lambda _: 1, "thinking": "keep"}
            result = fit(mixed, len(mixed) * 2 // 3, **options)
            assert result.kept == fit(plain, len(mixed) * 2 // 3, **options).kept
            assert list(map(id, result.history)) == [id(mixed[index]) for index in result.kept]
        assert mixed == before
    assert converted


def hostile_values():
    loop, ring, deep = {"type": "tool_result"}, [], []
    loop["content"] = loop["toolResult"] = [loop]
    ring.append(ring)
    for _ in range(3000):
        deep = [{"type": "tool_result", "content": deep}]
    scalars = [None, True, 0, -1, 1.5, float("nan"), 10**5000, "", " ", "text", "\ud800", b"bytes", object()]
    return [*scalars, [], [None], [[]], ["text"], [{}], (), {}, {1: 2}, {"type": []}, {1}, loop, ring, deep]


def exercise(history, format):
    with suppress(UnreadableHistory):
        check(history, format=format)
        with suppress(CannotFit):
            fit(history, count(history, format=format) * 3 // 4, format=format, clear_results=1, note=True)
        mended = repair(history, format=format)
        assert repair(mended.history, format=format or view(history).format.name).edits == []


@pytest.mark.parametrize("format", FORMATS)
def test_a_wrong_value_anywhere_gives_a_result_or_an_unreadable_history(format):
    values = hostile_values()
    for seed in range(len(SEEDS) * 3):
        rng = random.Random(seed)
        history = copy.deepcopy(sound(rng, format, turns=3))
        spots = list(places(history if rng.random() < 0.3 else messages_of(history)))
        for container, key in rng.sample(spots, rng.randint(1, 2)):
            container[key] = rng.choice(values)
        exercise(history, rng.choice((None, format, format, rng.choice(FORMATS))))


@pytest.mark.parametrize(
    "model",
    [
        "Ministral-3-8B-Instruct-2512",
        "mistral-small",
        "gemini-3-pro",
        "deepseek-reasoner",
        "kimi-k3",
        "step-3",
    ],
)
def test_a_wrong_value_does_not_upset_the_rules_of_other_models(model):
    values = hostile_values()
    for seed in SEEDS:
        rng = random.Random(seed)
        history = copy.deepcopy(sound(rng, "openai-chat", turns=3, body=True)) | {"model": model}
        container, key = rng.choice(list(places(history["messages"])))
        container[key] = rng.choice(values)
        exercise(history, "openai-chat")


def test_only_the_format_in_use_is_imported():
    program = """
import sys, wholeturn
wholeturn.fit([{"role": "user", "content": [{"text": "Hi"}]}], 100)
print(*(name for name in sys.modules if name.startswith("wholeturn._formats") and name.endswith(".format")))
"""
    imported = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert imported.split() == ["wholeturn._formats.bedrock.format"]
