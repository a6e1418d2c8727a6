"""What could pass for a format is read rightly, or refused by its right name."""

import json

import pytest

from tests.formats.test_sdk_types import keys_by_type
from tests.messages import REPLY, USER, said
from wholeturn import UnreadableHistory, check, count, fit, load, repair
from wholeturn._formats import view

TEXT = {"type": "text", "text": "Hello."}
CALL = {"id": "a", "type": "function", "function": {"name": "look", "arguments": "{}"}}
ANSWER = said("tool", "Found.", tool_call_id="a")
INVOKED = {"state": "result", "toolCallId": "a", "toolName": "look", "result": "Found."}
STEPS = [{"type": "user_input", "content": [TEXT]}, {"type": "function_call", "id": "a", "arguments": {}}]


@pytest.mark.parametrize(
    ("name", "history"),
    [
        ("Cursor", [{"role": "user", "message": {"content": [TEXT]}}]),
        ("Hugging Face", [USER, {"role": "assistant", "tool_calls": [{"function": {"arguments": {}}}]}]),
        ("Vercel", [USER | {"parts": [TEXT]}, said("assistant", "", toolInvocations=[INVOKED])]),
        ("Vercel", [USER, said("assistant", "", parts=[{"type": "tool-look", **INVOKED}])]),
        ("OpenTelemetry", [{"role": "assistant", "parts": [{"type": "tool_call", "id": "a"}]}]),
        ("OpenCode", [{"info": {"role": "user"}, "parts": [TEXT]}]),
        ("A2A", [{"role": "user", "parts": [{"kind": "text", "text": "Hello."}]}]),
        ("Interactions", STEPS),
        ("Interactions", {"model": "gemini-3.8-flash", "input": STEPS}),
        ("Interactions", {"model": "gemini-3.8-flash", "input": [USER], "previous_interaction_id": "i"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_look_alike_is_refused_by_name(name, history):
    for read in (check, repair, count, lambda history: load(json.dumps(history))):
        with pytest.raises(UnreadableHistory, match=name):
            read(history)


@pytest.mark.parametrize(
    ("cause", "item"),
    [
        ("Claude Code", {"type": "system", "subtype": "init", "session_id": "s"}),
        ("Claude Code", {"type": "system", "parentUuid": None, "content": "Compacted."}),
        ("definition of a tool", {"type": "function", "function": {"name": "look"}}),
        ("definition of a tool", {"type": "function", "name": "look", "parameters": {}}),
    ],
)
def test_a_type_that_langchain_has_too_is_not_taken_for_its(cause, item):
    with pytest.raises(UnreadableHistory, match=cause):
        check([item])


def test_no_conversation_in_geminis_interactions_is_read():
    step = pytest.importorskip("google.genai._gaos.types.interactions.step")
    for kind in keys_by_type(step.StepParam):
        with pytest.raises(UnreadableHistory, match="Interactions"):
            check([{"type": kind}, {"type": "model_output"}])


def test_a_trace_holds_chat_messages_under_input():
    trace = {
        "model": "gpt-4o",
        "input": [USER, said("assistant", None, tool_calls=[CALL]), ANSWER],
        "output": REPLY,
    }
    assert (view(trace).format.name, check(trace)) == ("openai-chat", [])


def test_langchains_calls_in_plain_dicts_are_read():
    call = {"name": "look", "args": {"city": "Oslo"}, "id": "a", "type": "tool_call"}
    history = [USER, said("assistant", "", tool_calls=[call]), ANSWER]
    assert (view(history).format.name, check(history)) == ("langchain", [])
    assert [finding.code for finding in check(history[:2])] == ["unanswered-call"]


def test_chat_that_is_trimmed_to_plain_text_gains_no_error():
    history = [
        USER,
        said("assistant", None, tool_calls=[CALL]),
        ANSWER,
        said("assistant", ""),
        said("user", " "),
    ]
    trimmed = fit(history, count(history) - 1).history
    assert (check(history), len(trimmed)) == ([], 3)
    assert view(trimmed).format.label == "anthropic or openai-chat"
    assert {finding.severity for finding in check(trimmed)} == {"warning"}
    assert repair(trimmed).history == trimmed
    for choice in ({"format": "anthropic"}, {"model": "claude-opus-5"}):
        assert {finding.severity for finding in check(trimmed, **choice)} == {"error"}


def test_what_both_apis_refuse_in_plain_text_is_an_error():
    assert [(f.code, f.severity) for f in check([USER, said("user", None)])] == [("empty-message", "error")]


@pytest.mark.parametrize("version", [2, "2", 1.5])
def test_a_newer_copy_with_sizes_only_is_refused(version):
    copy = {"sizes_only": version, "messages": [{"role": "user", "kinds": ["text"], "tokens": 5}]}
    for read in (count, lambda copy: load(json.dumps(copy))):
        with pytest.raises(UnreadableHistory, match="newer wholeturn"):
            read(copy)
