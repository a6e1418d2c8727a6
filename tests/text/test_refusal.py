"""A pasted API error gives up the message, the ids and the sizes that it names."""

import json

import pytest

from wholeturn import UnreadableHistory
from wholeturn._text import Refusal, read, read_refusal


def named(index=None, *ids):
    return Refusal(index, ids, None, None)


def sized(tokens, maximum):
    return Refusal(None, (), tokens, maximum)


ERRORS = {
    "messages.4.content.1: unexpected `tool_use_id` found in `tool_result` blocks: toolu_01A. Each "
    "`tool_result` block must have a corresponding `tool_use` block": named(4, "toolu_01A"),
    "messages.1: `tool_use` ids were found without `tool_result` blocks immediately after: t1, "
    "functions.ls:2. Each `tool_use` block must": named(1, "t1", "functions.ls:2"),
    "An assistant message with 'tool_calls' must be followed by tool messages responding to each "
    "'tool_call_id'. The following tool_call_ids did not have response messages: call_a, call_b": named(
        None, "call_a", "call_b"
    ),
    "Invalid 'messages[12].tool_calls': empty array.": named(12),
    "Invalid parameter: messages with role 'tool' must be a response. param: messages.[3].role": named(3),
    "Invalid 'input[2].id': 'msg_1'. Expected an ID that begins with 'fc'.": named(2, "msg_1"),
    "No tool call found for function call output with call_id call_x9.": named(None, "call_x9"),
    "No tool output found for function call abc123.": named(None, "abc123"),
    "Item 'fc_1' of type 'function_call' was provided without its required 'reasoning' item: 'rs_2'.": named(
        None, "fc_1", "rs_2"
    ),
    "* GenerateContentRequest.contents[5].parts: contents.parts must not be empty.": named(5),
    "Function call is missing a thought_signature in functionCall parts. Additional data, function call "
    "`default_api:ls` , position 2.": named(1),
    "function call `ls` in the 4. content block is missing a `thought_signature`.": named(3),
    "Please ensure that function response turn comes immediately after a function call turn.": named(),
    "Expected toolResult blocks at messages.2.content for the following Ids: tooluse_a-b": named(
        2, "tooluse_a-b"
    ),
    "prompt is too long: 210266 tokens > 200000 maximum": sized(210266, 200000),
    "prompt is too long: 210,266 tokens > 200,000 maximum": sized(210266, 200000),
    "input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000": sized(190000, 200000),
    "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.": (
        sized(9000, 8192)
    ),
    "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens (7000 in the "
    "messages, 2000 in the completion).": sized(7000, 8192),
    "Input tokens exceed the configured limit of 272000 tokens. Your messages resulted in 300001 tokens.": (
        sized(300001, 272000)
    ),
    "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).": sized(
        1200000, 1048576
    ),
    "The input token count exceeds the maximum number of tokens allowed 1048576.": sized(None, 1048576),
    "Your input exceeds the context window of this model.": sized(None, None),
}


def in_json(error):
    body = {"type": "error", "error": {"type": "invalid_request_error", "message": error}}
    return json.dumps({**body, "request_id": "req_011C"}).replace(">", "\\u003e")


def in_traceback(error):
    return (
        'Traceback (most recent call last):\n  File "agent.py", line 9, in <module>\n'
        "    call_model(messages=[messages[0], *messages[-4:]])\n    ^^^^^^^^^^\n"
        f"anthropic.BadRequestError: Error code: 400 - {json.loads(in_json(error))!r}\n"
    )


def in_proxy(error):
    return "API Error: 400 " + json.dumps({"error": {"message": in_json(error)}})


def wrapped(error):
    return error.replace(" ", "\r\n   ")


@pytest.mark.parametrize("paste", [str, in_json, in_traceback, in_proxy, wrapped])
@pytest.mark.parametrize(("error", "expected"), ERRORS.items())
def test_an_error_is_read_and_is_not_taken_for_a_history(error, expected, paste):
    assert read_refusal(paste(error)) == expected
    with pytest.raises(UnreadableHistory) as caught:
        read(paste(error))
    assert caught.value._cause.key == "unreadable.api-error"


def test_other_text_names_nothing():
    assert read_refusal("JSON broke at position 12 of my 3 messages. 5 left") == named()


def test_a_damaged_history_that_quotes_an_error_is_still_a_history():
    with pytest.raises(UnreadableHistory, match="cut off"):
        read('[{"role": "user", "content": "Error code: 400, prompt is too long"}')
