"""JSON, printed Python and logs are read whole and rightly, or refused with the cause and its place."""

import json
import pprint

import pytest

from tests.paths import PUBLIC_DATA, TRANSCRIPTS
from wholeturn import UnreadableHistory, load
from wholeturn._checking.check import violations
from wholeturn._counting.meter import Meter
from wholeturn._formats import view
from wholeturn._model.limits import MAX_BRACKETS, MAX_BYTES, MAX_DEPTH, MAX_MESSAGES
from wholeturn._text.reading import locate, read

TASK = {"role": "user", "content": 'It\'s "late": ```\n# [سلام] 😀 \\d \x1b ' + "word " * 30}
CALL = {"type": "tool_use", "id": "t1", "name": "f", "input": {"a": None, "b": [True, -1.5e-7]}}
RESULT = {"type": "tool_result", "tool_use_id": "t1", "content": "Error code: 400"}
MESSAGES = [TASK, {"role": "assistant", "content": [CALL]}, {"role": "user", "content": [RESULT]}]
BODY = {"model": "m", "messages": MESSAGES, "system": "Be brief."}
JSON = json.dumps(MESSAGES, indent=2)
LINES = "\n".join(map(json.dumps, MESSAGES))
HI = '{"role": "user", "content": "Hi"}'


def refusal(text):
    with pytest.raises(UnreadableHistory) as caught:
        read(text)
    return caught.value._cause.key.removeprefix("unreadable."), caught.value.line, caught.value.column


def what_is_read(text):
    reading = read(text)
    return reading.history, reading.budget, reading.budget_span, reading.known_tokens


LISTS = {
    "JSON": JSON,
    "BOM and CRLF": "\ufeff" + JSON.replace("\n", "\r\n"),
    "no-break spaces": JSON.replace("  ", "\u00a0\u00a0"),
    "trailing commas": JSON.replace("}\n", "},\n") + ",",
    "comments": "// saved\n" + JSON.replace("[\n", "[ // it's\n /* a */ # b\n"),
    "bare keys": "const messages = " + JSON.replace('"role"', "role") + ";",
    "one member of a body": f'"messages": {JSON},',
    "a key given twice alike": JSON.replace('"id": "t1"', '"id": "t1", "id": "t1"'),
    "fence in prose": f"It fails with {{'error': 1}}:\n```json\n{JSON}\n```\nWhy?",
    "inline code": f"`{json.dumps(MESSAGES)}`",
    "log prefix": f"12:00:01 [INFO] agent(7): the user's messages: {JSON}",
    "JSON Lines": LINES + "\n\n",
    "no outer brackets": LINES.replace("\n", ",\n"),
    "print": repr(MESSAGES),
    "pprint": pprint.pformat(MESSAGES, width=40),
    "a print for each": "\n".join(map(repr, MESSAGES)),
    "tuple": repr(tuple(MESSAGES)),
    "assignment": f"messages: list[dict] = {MESSAGES!r}  # mine",
    "prompt": f">>> print(messages)\n{MESSAGES!r}\n>>> ",
    "notebook": f"Out[3]: {MESSAGES!r}",
    "under history": json.dumps({"history": MESSAGES, "cost": float("nan"), "input": "Hi"}),
    "under traj": json.dumps([{"traj": MESSAGES}]),
    "under data": json.dumps({"object": "list", "data": MESSAGES, "has_more": False}),
}


@pytest.mark.parametrize("text", LISTS.values(), ids=LISTS)
def test_a_list_in_every_form(text):
    assert what_is_read(text) == (MESSAGES, None, None, None)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(BODY),
        json.dumps({"format": "anthropic", "request": BODY}),
        json.dumps({"custom_id": "a", "params": BODY}),
        json.dumps({"type": "api_call", "request": {"body": BODY}}),
        f"DEBUG Request options: {{'timeout': Timeout(connect=5.0), 'json_data': {BODY!r}}}",
        "curl localhost -H 'a: b' \\\n  -d '" + json.dumps(BODY).replace("'", "\\u0027") + "' | jq .",
        f"reply = client.messages.create(\n model='m',\n messages={MESSAGES!r},\n system='Be brief.',\n)",
    ],
)
def test_a_body_comes_back_whole(text):
    assert read(text).history == BODY


@pytest.mark.parametrize(
    "body",
    [
        {"messages": [], "system": "x"},
        {"input": [TASK], "instructions": "x"},
        {"input": "Hi", "model": "m"},
        {"contents": [{"parts": [{"text": "Hi"}]}]},
        {"sizes_only": 1, "messages": [{"role": "user", "tokens": 5, "kind": "task"}]},
        {"messages": [TASK], "data": [TASK, TASK], "budget": 3},
    ],
)
def test_other_bodies(body):
    assert what_is_read(json.dumps(body)) == (body, None, None, None)


def test_a_lone_message_is_a_history():
    assert read(HI).history == [json.loads(HI)]


def test_strings_as_source_code_has_them():
    text = (
        """[dict(role=Role.USER, a=1)]""".replace("Role.USER", "<Role.USER: 'user'>")[:-1]
        + """, {"role": "user", "content": ("a " "b"), "c": r'\\n', "d": '''x\n```\ny''', "e": b'\\x89PNG',"""
        + """ "f": "\\ud83d\\ude00\\/\\d"}]"""
    )
    assert read(text).history == [
        {"role": "user", "a": 1},
        {"role": "user", "content": "a b", "c": "\\n", "d": "x\n```\ny", "e": "iVBORw==", "f": "😀/\\d"},
    ]


def test_a_list_returned_newest_first_is_turned_round():
    items = [
        TASK,
        {"type": "function_call", "call_id": "c"},
        {"type": "function_call_output", "call_id": "c"},
    ]
    assert read(json.dumps({"object": "list", "data": items[::-1]})).history == items
    assert read(json.dumps(items[::-1])).history == items[::-1]


@pytest.mark.parametrize(
    ("log", "tokens"),
    [
        ({**BODY, "choices": [], "usage": {"prompt_tokens": 9}}, 9),
        ({"request": BODY, "response": {"usage": {"input_tokens": 4, "cache_read_input_tokens": 5}}}, 9),
        ({**BODY, "usage": {"prompt_tokens": 9}}, None),
        ({"messages": MESSAGES[:2], "choices": [], "usage": {"prompt_tokens": 9}}, None),
        ({"input": [TASK], "previous_response_id": "r", "response": {"usage": {"input_tokens": 9}}}, None),
        ({**BODY, "choices": [], "usage": {"prompt_tokens": "9"}}, None),
    ],
)
def test_a_reported_size_is_taken_only_when_it_is_of_this_prompt(log, tokens):
    assert read(json.dumps(log)).known_tokens == tokens


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"[{HI},\n{HI}\n", ("cut-off", 2, 34)),
        (f'{HI}\n{{"role": "us', ("cut-off", 2, 13)),
        ("[{'role': 'user', 'content': 'a {b}", ("cut-off", 1, 36)),
        ("[{'role': 'user', 'content': Non", ("cut-off", 1, 33)),
        (f'ent": "Hi"}},\n{HI}]', ("text-before", 2, 1)),
        (f"{HI},\n{HI}]", ("unexpected", 2, 34)),
        (f"[{HI}]\nThanks!", ("unexpected", 2, 1)),
        (f"[{HI}\n {HI}]", ("comma", 2, 2)),
        ('[{"role": "user",\n"content": ["a"\n"b"]}]', ("comma", 3, 1)),
        ("[{'role': 'user'\n'content': 'Hi'}]", ("comma", 2, 1)),
        (f"[{HI[:-1]}]", ("bracket", 1, 34)),
        ('[{"role": "user", "Hi"}]', ("key", 1, 19)),
        ('[{"role": "user", "content": "a\nb"}]', ("open-string", 1, 30)),
        ('[{"role": "user", "content": "\\u12"}]', ("escape", 1, 30)),
        ("[{“role”: “user”}]", ("curly-quote", 1, 3)),
        ('[{"role": "user",\n"role": "assistant"}]', ("duplicate-key", 2, 9)),
        ('[{"role": "user",\n"tool_calls": NaN}]', ("not-finite", 2, 15)),
        ('{"messages": [], "seed": 1e999}', ("not-finite", 1, 26)),
        ('{"messages": [], "seed": ' + "9" * 5000 + "}", ("not-finite", 1, 26)),
        ("[{'role': 'user', 'content': prompt}]", ("code", 1, 30)),
        ("[{'role': 'user', 'content': open('x').read()}]", ("code", 1, 30)),
        ("[{'role': 'user', 'content': f'{x}'}]", ("code", 1, 30)),
        (f"[{HI}]\nanthropic.BadRequestError: Error code: 400", ("error-after", 2, 1)),
        (f"[{HI}, ...]", ("shortened", 1, 37)),
        ("[{ role: 'user', content: [Array] }]", ("shortened", 1, 28)),
        ("[{'role': 'user', 'content': <Block object at 0x7f>}]", ("shortened", 1, 30)),
        (json.dumps(f"[{HI}]"), ("quoted", 1, 2)),
        ("[TextBlock(text='Hi', type='text')]", ("no-history", 1, 2)),
        ('{"name": "wholeturn"}', ("no-history", 1, 1)),
        (f'{{"input": "Hi", "chat_history": [{HI}]}}', ("no-history", 1, 1)),
        ('["a", "b"]', ("fields", 1, 1)),
        ('{"messages": null}', ("no-history", 1, 1)),
        (f'{{"messages": [{HI}],\n"input": [{HI}, {HI}]}}', ("two-lists", 2, 10)),
        (f'{{"messages": [{HI}]}}\n{{"messages": [{HI}]}}', ("several-runs", 1, 1)),
        (f'[{{"traj": [{HI}]}}, {{"traj": [{HI}]}}]', ("several-runs", 1, 1)),
        (f"[{HI}]\n[{HI}]", ("several-runs", 1, 1)),
        (f"[{HI}]\n{HI}", ("several-histories", 2, 1)),
        (f"```\n[{HI}]\n```\nand\n```\n[{HI}]\n```", ("several-histories", 6, 1)),
        (f'{{"data": [{HI}], "has_more": true}}', ("one-page", 1, 59)),
    ],
)
def test_a_fault_is_named_and_placed(text, expected):
    assert refusal(text) == expected


@pytest.mark.parametrize(
    ("text", "product"),
    [
        ('{"history": [{"id": 0, "source": "user", "action": "message", "args": {}}]}', "OpenHands"),
        ("[Content(\n  parts=[\n    Part(text='Hi'),\n    <... 7 more items ...>,\n  ]\n)]", "Gemini"),
    ],
)
def test_an_unsupported_shape_is_named(text, product):
    with pytest.raises(UnreadableHistory, match=f" {product}.* not supported"):
        read(text)


@pytest.mark.parametrize(
    ("template", "line", "column"),
    [
        ("[{0},\n {1}]", 2, 2),
        ("{0}\n\n{1}", 3, 1),
        ('See:\n```\n{{"request": {{"a": [[1]], "messages": [{0},\n  {1},]}}}}\n```', 4, 3),
        ("f(messages=[{0}, # first\n{1}])", 2, 1),
    ],
)
@pytest.mark.parametrize("stranger", ['{"content": "Hi"}', '{"type": "human", "data": {}}'])
def test_load_places_a_message_that_no_format_knows(template, stranger, line, column):
    text = template.format(HI, stranger)
    with pytest.raises(UnreadableHistory) as unplaced:
        view(read(text).history)
    with pytest.raises(UnreadableHistory, match=f"line {line}, column {column}: Message 1 ") as placed:
        load(text)
    assert str(locate(text, unplaced.value)) == str(placed.value)


def test_nothing_is_evaluated(tmp_path):
    marker = tmp_path / "marker"
    assert read(f"[open(file={str(marker)!r}, mode='w', role='user')]").history[0]["mode"] == "w"
    assert not marker.exists()


@pytest.mark.parametrize("quote", "\"'")
def test_nesting_is_read_up_to_the_limit(quote):
    def nested(depth):
        return (
            '[{"role": "[[", "content": '.replace('"', quote) + "[" * (depth - 2) + "]" * (depth - 2) + "}]"
        )

    assert read(nested(MAX_DEPTH)).history == json.loads(nested(MAX_DEPTH).replace("'", '"'))
    assert refusal(nested(MAX_DEPTH + 1)) == ("too-deep", 1, 226)


@pytest.mark.parametrize("opening", ["[", '{"a":', "[f(a=", "(", '["\\\\", '])
def test_deep_input_is_refused(opening):
    assert refusal(opening * 100_000)[0] == "too-deep"


@pytest.mark.parametrize(
    ("template", "message"),
    [("{}", "user 1 text\n"), ("{}", '{"role":"user"}\n'), ("[{}]", "{'role':'user'},")],
)
def test_messages_are_read_up_to_the_limit(template, message):
    assert len(read(template.format(message * MAX_MESSAGES)).history) == MAX_MESSAGES
    assert refusal(template.format(message * (MAX_MESSAGES + 1)))[0] == "too-many"


def test_enormous_data_is_refused_before_it_is_parsed():
    assert refusal('[{"role": 1}!' + '{"role": 1}' * 2 * MAX_MESSAGES)[0] == "too-many"
    assert refusal("[" + "{}" * MAX_BRACKETS)[0] == "too-many-brackets"


def test_the_size_limit_counts_bytes():
    assert refusal("x" * (MAX_BYTES + 1))[0] == "too-large"
    assert refusal("س" * (MAX_BYTES // 2 + 1))[0] == "too-large"


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("name", "count", "tokens"),
    [
        ("claude-code-sidechains-short.jsonl", 20, None),
        ("mini-swe-agent.traj.json", 22, None),
        ("openai-responses-item-list.json", 7, None),
        ("openai-stored-completion.json", 73, 52529),
        ("openhands-sdk-llm-log.json", 12, 6729),
        ("swe-agent-function-calling.traj", 28, None),
        ("tau-bench-airline-3.json", 62, None),
    ],
)
def test_real_transcripts(name, count, tokens):
    reading = read((TRANSCRIPTS / name).read_text(encoding="utf-8"))
    messages = reading.history["messages"] if isinstance(reading.history, dict) else reading.history
    assert (len(messages), reading.known_tokens) == (count, tokens)


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("name", "requests", "logged"),
    [("pi-long-run.jsonl", 430, 177_604), ("claude-code-sidechains-short.jsonl", 10, 26_080)],
)
def test_the_estimate_follows_a_real_log_through_every_request(name, requests, logged):
    run = read((TRANSCRIPTS / name).read_text(encoding="utf-8")).whole_run()
    meter, sizes = Meter.offline(run), run.log.prompt_sizes()
    assert (len(sizes), sizes[-1][1], violations(run)) == (requests, logged, [])
    for length, tokens in sizes:
        assert meter.fixed + sum(meter.costs[:length]) == pytest.approx(tokens, rel=0.1)


@pytest.mark.public_data
def test_every_recorded_request_survives_json_and_print():
    for line in (PUBLIC_DATA / "accepted.jsonl").read_text(encoding="utf-8").rstrip().split("\n"):
        body = json.loads(line)["request"]
        for text in (line, repr(body), f"{body!r}  # A comment takes the slower reader."):
            assert read(text).history == body


@pytest.mark.parametrize(
    "printed", ["('a',)", "('a')", "('a' 'b',)", "(5)", "(5,)", "({'a': 1})", "()", "(1, 2)"]
)
def test_round_brackets_mean_what_they_do_in_python(printed):
    message = f"{{'role': 'user', 'content': 'Hi', 'more': {printed}}}"
    assert read(f"[{message}]").history == json.loads(json.dumps([eval(message)]))
