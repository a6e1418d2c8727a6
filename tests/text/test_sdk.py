"""What the real SDKs' objects print is read as what those SDKs send."""

import pprint

import pytest
from anthropic import types as anthropic
from anthropic.types.parsed_message import ParsedTextBlock
from openai.types import chat, responses

from wholeturn._text.reading import read

TEXT = 'It\'s "done":\n\tC:\\new 😀 \x00 \u200f Part(x=None)'
ARGUMENTS = '{"city": "Yazd"}'


def make(model, **fields):
    return model.model_validate(fields)


BLOCKS = [
    make(anthropic.ThinkingBlock, type="thinking", thinking="", signature="c2ln"),
    make(anthropic.TextBlock, type="text", text=TEXT),
    make(ParsedTextBlock[dict], type="text", text="{}", parsed_output={"a": 1}),
    make(
        anthropic.ToolUseBlock,
        type="tool_use",
        id="toolu_1",
        name="weather",
        input={"unit": None, "from_": 1, "parsed": 2},
        caller={"type": "direct"},
    ),
]
CHAT = make(
    chat.ChatCompletionMessage,
    role="assistant",
    tool_calls=[{"id": "call_1", "type": "function", "function": {"name": "f", "arguments": ARGUMENTS}}],
)
ITEMS = [
    make(
        responses.ResponseReasoningItem,
        type="reasoning",
        id="rs_1",
        summary=[{"type": "summary_text", "text": TEXT}],
        content=[{"type": "reasoning_text", "text": TEXT}],
    ),
    make(
        responses.ResponseFunctionToolCall,
        type="function_call",
        call_id="call_1",
        name="f",
        arguments=ARGUMENTS,
        **{"async": False},
    ),
    make(
        responses.ResponseOutputMessage,
        type="message",
        id="msg_1",
        role="assistant",
        status="completed",
        content=[{"type": "output_text", "text": TEXT, "annotations": []}],
    ),
]


def sent(model):
    return model.model_dump(
        exclude_unset=True, by_alias=True, exclude=getattr(model, "__api_exclude__", None)
    )


@pytest.mark.parametrize("show", [repr, pprint.pformat, lambda messages: f"{messages!r}  # read closely"])
@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        (
            [{"role": "assistant", "content": BLOCKS}],
            [{"role": "assistant", "content": list(map(sent, BLOCKS))}],
        ),
        ([CHAT], [sent(CHAT)]),
        (ITEMS, list(map(sent, ITEMS))),
    ],
    ids=["anthropic", "openai-chat", "openai-responses"],
)
def test_printed_objects(show, objects, expected):
    task = {"role": "user", "content": TEXT * 5}
    reading = read(show([task, *objects]))
    assert reading.history == [task, *expected]
