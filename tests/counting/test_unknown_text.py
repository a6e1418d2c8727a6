"""All text counts, and none is deleted, unless it is known to be free."""

import copy
import json
import random

import pytest

from tests.counting.test_estimate import BASE64, PROSE, encoded, estimator
from tests.histories import FORMATS, messages_of, places, sound
from tests.messages import USER, user
from wholeturn import count, fit, repair

SIZE = estimator("gpt-4o").text(PROSE)
# Sources, addresses and signatures are priced as what they stand for, whatever else is beside them.
PRICED = ("source", "image_url", "inlineData", "cache_control", "cachePoint", "caller", "summary")


def dicts_in(value):
    inside = (container[key] for container, key in places(value) if key not in PRICED)
    priced = [container[key] for container, key in places(value) if key in PRICED]
    below = {
        id(container[key]) for p in priced if isinstance(p, (dict, list)) for container, key in places(p)
    }
    return [found for found in inside if isinstance(found, dict) and id(found) not in below]


def samples(format):
    return (messages_of(sound(random.Random(seed), format, turns=3)) for seed in range(8))


@pytest.mark.parametrize("format", FORMATS)
def test_text_under_a_new_key_counts_wherever_it_stands(format):
    for history in map(json.loads, map(json.dumps, samples(format))):
        before = count(history, format=format, model="gpt-4o")
        for holder in dicts_in(history):
            holder["next_year"] = {"notes": [PROSE]}
            if '"compaction"' not in json.dumps(history):  # The server ignores what precedes one.
                assert count(history, format=format, model="gpt-4o") - before > 0.8 * SIZE, holder
            del holder["next_year"]


@pytest.mark.parametrize("format", FORMATS)
def test_repair_never_takes_moved_text_for_nothing(format):
    key = "parts" if format == "gemini" else "content"
    for history in samples(format):
        for index in range(len(history)):
            if history[index].get("role") in ("user", "assistant", "model"):
                moved = copy.deepcopy(history)
                moved[index] = {"role": history[index]["role"], key: None, "body": PROSE}
                if '"signature": "compaction' not in json.dumps(moved):
                    assert PROSE in json.dumps(repair(moved, format=format).history)


def reply(**more):
    return {"role": "assistant", "content": "Done.", **more}


THOUGHT = {"type": "thinking", "thinking": PROSE, "signature": "s"}


@pytest.mark.parametrize(
    ("format", "message"),
    [
        ("openai-chat", reply(reasoning_content=PROSE)),
        (
            "openai-chat",
            reply(reasoning=PROSE, reasoning_details=[{"type": "reasoning.text", "text": PROSE}]),
        ),
        ("openai-chat", reply(reasoning_content=PROSE, thinking_blocks=[THOUGHT])),
        ("openai-chat", reply(content=None, refusal=PROSE)),
        ("openai-chat", reply(content=PROSE, thought=PROSE)),
        ("openai-chat", reply(content={"text": PROSE})),
        ("openai-chat", reply(content=[PROSE])),
        ("openai-chat", {"role": "tool", "content": [PROSE]}),
        ("openai-responses", {"type": "mcp_call", "arguments": "{}", "output": PROSE}),
        ("openai-responses", {"type": "mcp_call", "arguments": "{}", "error": PROSE}),
        ("openai-responses", {"type": "program_output", "call_id": "p", "result": PROSE}),
        ("openai-responses", {"type": "reasoning", "content": [{"type": "reasoning_text", "text": PROSE}]}),
        ("anthropic", user({"type": "text", "text": {"value": PROSE}})),
        ("anthropic", user({"type": "document", "source": {"type": "text", "data": "x"}, "context": PROSE})),
        ("anthropic", user({"type": "mcp_tool_listing", "tools": [{"name": "f"}], "instructions": PROSE})),
        ("bedrock", user({"toolResult": {"toolUseId": "a", "content": PROSE}})),
        ("bedrock", user({"guardContent": {"text": {"text": PROSE}}})),
        ("gemini", {"role": "user", "content": PROSE}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_text_counts_once(format, message):
    assert count([message], format=format, model="gpt-4o") == pytest.approx(SIZE, rel=0.15)


@pytest.mark.parametrize(
    ("format", "key", "value"),
    [
        ("openai-chat", "system", PROSE),
        ("openai-responses", "prompt", {"id": "p", "variables": {"notes": PROSE}}),
        ("bedrock", "promptVariables", {"notes": {"text": PROSE}}),
    ],
    ids=range(3),
)
def test_what_a_body_adds_to_the_prompt_counts(format, key, value):
    assert count({"messages": [], key: value}, format=format, model="gpt-4o") == pytest.approx(SIZE, rel=0.1)


@pytest.mark.parametrize(
    "message",
    [
        reply(audio={"id": "audio_1"}),
        reply(images=[f"iVBORw0KGgo{BASE64}"]),
        reply(images=[{"type": "image_url", "image_url": {"url": f"data:image/png;base64,{BASE64}"}}]),
        reply(reasoning_details=[{"type": "reasoning.encrypted", "data": BASE64[:8000]}]),
        user({"type": "video_url", "video_url": {"url": "https://example.com/a.mp4"}}),
        {"type": "image_generation_call", "id": "ig_1", "result": BASE64},
    ],
    ids=range(6),
)
def test_media_under_other_keys_is_neither_text_nor_free(message):
    assert 1000 < count([message], model="gpt-4o") < 2100


def test_replayed_reasoning_is_dropped_to_fit():
    history = [USER, *[reply(reasoning_content=PROSE), USER] * 3]
    assert fit(history, int(1.5 * SIZE), format="openai-chat").kept == [0, 5, 6]


def test_a_whole_response_costs_what_its_content_does():
    response = reply(
        id="msg_1", type="message", model="claude", stop_reason="end_turn", usage={"input_tokens": 9}
    )
    assert count([response], format="anthropic") == count([reply()], format="anthropic")


@pytest.mark.parametrize(
    ("model", "detail", "tokens"),
    [
        ("gpt-6-astra", "high", 3000),
        ("gpt-6-astra", "auto", 64 * 64 * 1.2),
        ("gpt-5.4", "auto", 3000),
        ("gpt-5.4", "original", 64 * 64 * 1.2),
        ("gpt-4o", "high", 1100),
    ],
)
def test_newer_gpt_models_count_an_image_in_patches(model, detail, tokens):
    png = encoded(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + (2048).to_bytes(4) * 2)
    image = {"type": "input_image", "detail": detail, "image_url": f"data:image/png;base64,{png}"}
    assert count([user(image)], model=model) == pytest.approx(tokens, abs=15)


def test_the_browser_toolset_costs_what_the_price_list_says():
    body = {"model": "claude-opus-5", "messages": [USER], "tools": [{"type": "browser_toolset_20260801"}]}
    assert count(body) == pytest.approx(6600, abs=50)


@pytest.mark.parametrize("kind", ["user-prompt", "tool-return", "file"])
def test_text_under_a_new_key_of_a_pydantic_ai_file_counts(kind):
    def size(**more):
        image = {"kind": "image-url", "url": "https://example.com/a.png", **more}
        part = {"part_kind": kind, "tool_name": "look", "content": image if kind == "file" else ["Hi", image]}
        return count([{"kind": "request", "parts": [part]}], model="gpt-4o")

    assert size(caption=PROSE) - size() == pytest.approx(SIZE, abs=2)
    assert size(identifier="abbe6a", vendor_metadata={"note": PROSE}) == size()


def test_a_value_that_is_neither_true_nor_false_counts_in_a_result():
    class Array:
        def __bool__(self):
            raise ValueError("The truth value of an array is ambiguous")

        def __str__(self):
            return PROSE

    result = {"functionResponse": {"name": "look", "response": {"rows": Array()}}}
    assert count([{"role": "user", "parts": [result]}]) == pytest.approx(SIZE, rel=0.2)
