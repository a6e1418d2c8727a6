"""What `repair` promises in every provider's format, and the edits that it chooses."""

import copy
import json
import os
import random
import re

import pytest

from tests.histories import FORMATS, broken_pairs, damaged, messages_of, sound, with_messages
from tests.messages import assistant, user
from tests.outcomes import errors
from wholeturn import check, count, repair
from wholeturn._model.edits import apply

SEEDS = range(int(os.environ.get("WHOLETURN_SEEDS", 100)))
each_format = pytest.mark.parametrize("format", FORMATS)


def outputs(history):
    """The generator numbers every real result."""
    return sorted(re.findall(r"output \d+\.\d+", json.dumps(history)))


@each_format
def test_a_sound_history_comes_back_as_it_is(format):
    for seed in SEEDS:
        history = sound(random.Random(seed), format)
        result = repair(history, format=format)
        assert (result.history, result.edits, result.unmended, result.dropped) == (history, [], [], []), seed
        assert messages_of(result.history) is not messages_of(history)
        assert list(map(id, messages_of(result.history))) == list(map(id, messages_of(history)))


@each_format
def test_a_damaged_history_comes_back_clean(format):
    for seed in SEEDS:
        rng = random.Random(seed)
        history = damaged(rng, sound(rng, format), format, times=rng.choice((1, 2, 3, 8)))
        before = copy.deepcopy(history)
        result = repair(history, format=format)
        assert history == before
        assert errors(result.history, format=format) == result.unmended
        assert {finding.code for finding in result.unmended} <= {"no-messages"}, seed
        assert bool(result.edits) == any(f.code != "no-messages" for f in errors(history, format=format))
        assert apply(history, result.edits) == result.history
        assert repair(result.history, format=format).edits == []
        assert result.tokens == count(result.history, format=format)
        assert sorted(result.kept + result.dropped) == list(range(len(messages_of(history))))
        if not check(result.history, format=format):
            assert broken_pairs(result.history, format) == ([], []), seed

        edited = {edit.path[-1] for edit in result.edits if edit.action == "replace"}
        own = {id(messages_of(history)[index]) for index in result.kept if index not in edited}
        assert own <= set(map(id, messages_of(result.history)))


@each_format
def test_check_finds_whatever_the_second_opinion_finds(format):
    for seed in SEEDS:
        rng = random.Random(seed)
        history = damaged(rng, sound(rng, format, extras=False), format)
        broken = broken_pairs(history, format) != ([], [])
        codes = {finding.code for finding in errors(history, format=format)}
        assert check(history, format=format) or not broken, seed
        assert broken or not codes & {"orphan-result", "unanswered-call", "duplicate-result"}, seed


@each_format
def test_a_result_that_has_strayed_is_moved_and_not_lost(format):
    for seed in SEEDS:
        rng = random.Random(seed)
        history = sound(rng, format, turns=4, extras=False)
        if len(outputs(history)) != len(set(re.findall(r"call_\d+_\d+", json.dumps(history)))):
            continue  # Where ids repeat or are missing, a stray cannot be told from an orphan.
        messages = list(messages_of(history))
        moved = messages.pop(rng.randrange(len(messages)))
        messages.insert(rng.randint(0, len(messages)), moved)
        result = repair(with_messages(history, messages), format=format)
        assert outputs(result.history) == outputs(history), seed
        assert "No result was recorded" not in json.dumps(result.history), seed


@each_format
def test_a_long_history_full_of_faults_comes_back_clean(format):
    rng = random.Random(0)
    messages = sound(rng, format, turns=200, body=False)
    rng.shuffle(messages)
    assert repair(messages, format=format).unmended == []


TASK = {"role": "user", "content": "Go."}
TEXT = {"type": "text", "text": "Also this."}
THOUGHT = {"type": "thinking", "thinking": "Hmm.", "signature": "s"}
SYSTEM = {"role": "system", "content": "Be brief."}
SEARCH = {"type": "server_tool_use", "id": "srv", "name": "web_search", "input": {}}
FOUND = {"type": "web_search_tool_result", "tool_use_id": "srv", "content": []}
CONTINUE = {"role": "user", "content": [{"type": "text", "text": "[wholeturn] Continue."}]}


def call(call_id, arguments=None):
    return {"type": "tool_use", "id": call_id, "name": "look", "input": arguments or {}}


def result(call_id, content="Found."):
    return {"type": "tool_result", "tool_use_id": call_id, "content": content}


def stand_in(call_id):
    return result(call_id, "[wholeturn] No result was recorded for this call.") | {"is_error": True}


A, B = call("a"), call("b")
MENDED = {
    "an orphan goes, and what is beside it stays": ([user(result("a"), TEXT)], [user(TEXT)]),
    "a stand-in joins the other results": (
        [assistant(A, B), user(result("a"), TEXT)],
        [assistant(A, B), user(result("a"), stand_in("b"), TEXT)],
    ),
    "stand-ins share a new message": (
        [assistant(A, B)],
        [assistant(A, B), user(stand_in("a"), stand_in("b"))],
    ),
    "a stand-in fills an emptied message": (
        [assistant(A), user(), assistant(TEXT), TASK],
        [assistant(A), user(stand_in("a")), assistant(TEXT), TASK],
    ),
    "a late result moves up": (
        [assistant(A), user(TEXT), assistant(TEXT), user(result("a"), TEXT)],
        [assistant(A), user(result("a"), TEXT), assistant(TEXT), user(TEXT)],
    ),
    "a result moves ahead of text": (
        [assistant(A), TASK, user(result("a"))],
        [assistant(A), user(result("a")), TASK],
    ),
    "a system message inside a pair keeps its role": (
        [assistant(A), SYSTEM, user(result("a"))],
        [assistant(A), user(result("a")), SYSTEM],
    ),
    "a copy of a call goes": ([assistant(A, A), user(result("a"))], [assistant(A), user(result("a"))]),
    "a clash of ids is renamed in both halves": (
        [assistant(A, A), user(result("a"), result("a", "More."))],
        [assistant(A, call("wholeturn_1_1")), user(result("a"), result("wholeturn_1_1", "More."))],
    ),
    "arguments and results get their types": (
        [assistant(call("a", '{"n": 1}')), user(result("a", [{"n": 2}]))],
        [assistant(call("a", {"n": 1})), user(result("a", '[{"n":2}]'))],
    ),
    "a server result moves up to its call": (
        [assistant(SEARCH, A), user(result("a"), TEXT), assistant(FOUND, TEXT), TASK],
        [assistant(SEARCH, FOUND, A), user(result("a"), TEXT), assistant(TEXT), TASK],
    ),
    "a final reply is answered": ([assistant(TEXT)], [assistant(TEXT), CONTINUE]),
    "an empty final reply goes": ([assistant()], []),
}


@pytest.mark.parametrize("name", MENDED)
def test_the_smallest_edit_is_chosen(name):
    broken, mended = MENDED[name]
    assert repair([TASK, *broken], model="claude-opus-4-8").history == [TASK, *mended]


def test_each_edit_names_its_place_in_the_input_and_the_finding_behind_it():
    body = {"messages": [SYSTEM, TASK, user(result("x")), assistant(A)]}
    assert [edit[:3] for edit in repair(body).edits] == [
        ("replace", ("system",), "misplaced-system"),
        ("drop", ("messages", 0), "misplaced-system"),
        ("drop", ("messages", 2), "orphan-result"),
        ("insert", ("messages", 4), "unanswered-call"),
    ]


@pytest.mark.parametrize(("model", "left"), [("claude-opus-5-5", [A]), ("claude-opus-4-8", [THOUGHT, A])])
def test_thinking_that_a_fix_spoils_is_stripped(model, left):
    early, late = assistant(THOUGHT, TEXT), assistant(THOUGHT, A)
    messages = [TASK, early, user(result("x"), TEXT), late, user(result("a"))]
    assert repair(messages, model=model).history == [TASK, early, user(TEXT), assistant(*left), messages[-1]]


def test_a_stand_in_goes_ahead_of_a_bare_gemini_prompt():
    made = {"role": "model", "parts": [{"functionCall": {"name": "look"}}]}
    *_, added, last = repair({"contents": ["Go.", made, "Stop."]}).history["contents"]
    assert (list(added["parts"][0]), last) == (["functionResponse"], "Stop.")


def test_what_no_edit_can_mend_is_reported():
    altered = FOUND | {"content": [{"type": "web_search_result", "url": "https://example.com"}]}
    outcome = repair([TASK, user(), assistant(SEARCH, altered, TEXT), TASK])
    assert [(finding.code, finding.index) for finding in outcome.unmended] == [("search-result-altered", 1)]


def test_an_output_that_names_the_item_and_not_the_call_is_kept():
    made = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "look", "arguments": "{}"}
    output = {"type": "function_call_output", "call_id": "fc_1", "output": "Found."}
    assert repair([TASK, made, output]).history == [TASK, made, output | {"call_id": "call_1"}]


def test_items_lose_their_ids_with_the_reasoning_that_led_to_them():
    made = {"type": "function_call", "call_id": "a", "name": "look", "arguments": "{}"}
    output = {"type": "function_call_output", "call_id": "a", "output": "Found."}
    items = [TASK, {"type": "reasoning", "id": "rs_1", "summary": []}, made | {"id": "fc_1"}, output]
    assert repair({"store": False, "input": items}).history["input"] == [TASK, made, output]


def test_a_history_read_in_the_wrong_format_keeps_its_calls_and_results():
    messages = [TASK, assistant(A), user(result("a"))]
    outcome = repair(messages, format="openai-chat")
    assert outcome.history == messages
    assert [finding.code for finding in outcome.unmended] == ["foreign-message"] * 2


@pytest.mark.parametrize("written", ["Tool", " tool ", "TOOL"])
def test_a_role_in_the_wrong_case_is_respelled_and_keeps_its_pair(written):
    call = {"id": "a", "type": "function", "function": {"name": "read", "arguments": "{}"}}
    asked = [{"role": "user", "content": "Read it."}, {"role": "assistant", "tool_calls": [call]}]
    result = {"role": "tool", "tool_call_id": "a", "content": "4"}
    assert repair([*asked, {**result, "role": written}]).history == [*asked, result]


def test_an_opening_function_message_does_not_take_its_name_from_the_last_call():
    call = {"role": "assistant", "content": None, "function_call": {"name": "look", "arguments": "{}"}}
    history = [{"role": "function", "content": "Old."}, {"role": "user", "content": "Go."}, call]
    assert repair(history).history == history[1:]
