"""Whatever the text, the answer is a result or a placed message; and what was written is what is read."""

import json
import pprint
import re
import string
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wholeturn import UnreadableHistory
from wholeturn._text.data.tolerant import TolerantReader
from wholeturn._text.reading import load, read, read_number
from wholeturn._text.refusal import read_error

pytestmark = pytest.mark.filterwarnings("ignore:Line .* of the log is damaged")
thorough = settings(max_examples=300)

WORDS = st.sampled_from(
    re.findall(
        r"\S+",
        """role content type user assistant tool messages input contents history data request message id
        uuid parentUuid tool_use tool_result tool_use_id call_id tokens kind task budget usage choices
        compactMetadata preservedSegment headUuid parts text""",
    )
)
TEXTS = st.text() | st.text("'\"\\\n x/u0#`[]{}(),:=😀\x00\ud800")
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    SCALARS | WORDS | TEXTS,
    lambda values: st.lists(values, max_size=4) | st.dictionaries(WORDS | TEXTS, values, max_size=4),
    max_leaves=12,
)
HISTORIES = st.lists(st.fixed_dictionaries({"role": st.just("user"), "content": VALUES}), min_size=1)

CALL = {"type": "tool_use", "id": "t1", "name": "f", "input": {"n": 1.5}}
RESULT = {"type": "tool_result", "tool_use_id": "t1", "content": "ok\n"}
MESSAGES = [
    {"role": "user", "content": "Go"},
    {"role": "assistant", "content": [CALL]},
    {"role": "user", "content": [RESULT]},
]
SEGMENT = {"preservedSegment": {"headUuid": "0", "tailUuid": "1", "anchorUuid": "2"}}
TRANSCRIPT = [
    {"type": m["role"], "uuid": str(i), "parentUuid": str(i - 1), "message": m, "compactMetadata": SEGMENT}
    for i, m in enumerate(MESSAGES)
]
DATA = [
    MESSAGES,
    TRANSCRIPT,
    {"request": {"messages": MESSAGES}, "response": {"usage": {"input_tokens": 5}}},
    {"data": [{"type": "function_call_output", "call_id": "c"}, {"type": "function_call", "call_id": "c"}]},
    {"budget": 5, "messages": [["user", 1, "task"], {"role": "assistant", "tokens": 2, "kind": "text"}]},
]
SAMPLES = [
    "Title\nbudget: 10k\nrole tokens kind\nuser 1,200 task # a\nassistant; ۳۰۰; tool_use\n",
    "kind,role,tokens\ntask,user,1\n",
    f"See:\n```json\n{json.dumps(MESSAGES, indent=1)}\n```\n",
    "\n".join(map(json.dumps, TRANSCRIPT)),
    "m = [{'role': 'assistant', 'content': [TextBlock(citations=None, text='a\\n' 'b', type='text')]}]",
    "Error code: 400 - {'error': {'message': 'messages.1: 210 tokens > 200 maximum, toolu_1'}}",
    *map(json.dumps, DATA),
]
KEYSTROKES = st.sampled_from([*string.punctuation, *"\n\r\t 0k۵\u200f\u2028\x00", "", "```", "NaN", "'''"])


def assert_result_or_placed_message(text):
    read_error(text)
    for reader in (read, load, read_number):
        try:
            reader(text)
        except UnreadableHistory as caught:
            error = caught
        else:
            continue
        lines = re.split(r"\r\n|\r|\n", text)
        assert 1 <= error.line <= len(lines)
        assert 1 <= error.column <= len(lines[error.line - 1]) + 1
        assert str(error).isprintable()


@pytest.mark.parametrize("sample", SAMPLES)
def test_truncated_text(sample):
    for length in range(len(sample)):
        assert_result_or_placed_message(sample[:length])
        assert_result_or_placed_message(sample[length:])


@pytest.mark.parametrize("show", [json.dumps, repr, pprint.pformat])
def test_a_list_that_lost_either_end_is_never_read(show):
    text = show(MESSAGES)
    for length in range(1, len(text)):
        for part in (text[:length], text[length:]):
            with pytest.raises(UnreadableHistory):
                read(part)


@thorough
@given(
    st.sampled_from(SAMPLES), st.randoms(use_true_random=False), st.lists(KEYSTROKES, min_size=1, max_size=4)
)
def test_mistyped_text(text, random, keystrokes):
    for keystroke in keystrokes:
        at = random.randrange(len(text))
        text = text[:at] + keystroke + text[at + random.randrange(3) :]
    assert_result_or_placed_message(text)


def with_one_value_replaced(data, random, value):
    if not isinstance(data, dict | list) or random.random() < 0.15:
        return value
    key = random.choice(list(data) if isinstance(data, dict) else range(len(data)))
    copy = data.copy()
    copy[key] = with_one_value_replaced(data[key], random, value)
    return copy


@thorough
@given(st.sampled_from(DATA), st.randoms(use_true_random=False), VALUES | st.floats())
def test_wrongly_typed_data(data, random, value):
    damaged = with_one_value_replaced(data, random, value)
    assert_result_or_placed_message(json.dumps(damaged))
    assert_result_or_placed_message(repr(damaged))


@thorough
@given(TEXTS | VALUES.map(json.dumps))
def test_any_text(text):
    assert_result_or_placed_message(text)


@thorough
@given(HISTORIES)
def test_what_is_written_is_read_back(history):
    for text in (json.dumps(history, ensure_ascii=False), repr(history), pprint.pformat(history, width=20)):
        assert read(text).history == history
        assert list(TolerantReader(text, 0).values()) == [(0, history)]


@pytest.mark.parametrize(
    ("text", "needless"),
    [
        ("budget 10\nuser 5 task", {"data", "logs", "refusal"}),
        ('{"messages": [{"role": "user", "content": "Hi"}]}', {"data.tolerant", "logs", "refusal"}),
    ],
)
def test_a_text_loads_only_the_reader_that_it_needs(text, needless):
    code = f"import sys, wholeturn; wholeturn.load({text!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert needless.isdisjoint(name.removeprefix("wholeturn._text.") for name in loaded)
