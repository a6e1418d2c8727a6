"""Every token of the total belongs to exactly one share."""

import random

import pytest

from tests.histories import FORMATS, damaged, sound
from wholeturn._counting.breakdown import breakdown, largest_messages
from wholeturn._counting.meter import Meter
from wholeturn._formats import view


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("known_tokens", [None, 77_777])
def test_the_shares_add_up_to_the_total_and_to_each_message(format, known_tokens):
    for seed in range(5):
        body = damaged(
            random.Random(seed), sound(random.Random(seed), format, turns=8, body=True), format, times=2
        )
        meter = Meter.offline(view(body, format), known_tokens)
        shares = breakdown(meter)
        assert sum(share.tokens for share in shares) == meter.total
        assert [sum(s.messages.get(n, 0) for s in shares) for n in range(len(meter.costs))] == meter.costs


def test_each_part_goes_to_its_kind_and_its_tool():
    def words(count):
        return "word " * count

    reply = [
        {"type": "thinking", "thinking": words(300), "signature": "s"},
        {"type": "text", "text": words(200)},
        {"type": "tool_use", "id": "a", "name": "write", "input": {"text": words(500)}},
    ]
    answer = [
        {"type": "tool_result", "tool_use_id": "a", "content": words(4000)},
        {"type": "text", "text": f"<system-reminder>{words(50)}</system-reminder>"},
    ]
    messages = [
        {"role": role, "content": content}
        for role, content in [("user", words(100)), ("assistant", reply), ("user", answer)]
    ]
    tools = [{"name": "write", "description": words(1000), "input_schema": {}}]
    meter = Meter.offline(view({"system": words(2500), "tools": tools, "messages": messages}))
    shares = breakdown(meter)
    assert [(share.kind, share.tool, list(share.messages)) for share in shares[:8]] == [
        ("results", "write", [2]),
        ("system", "", []),
        ("tools", "", []),
        ("calls", "write", [1]),
        ("thinking", "", [1]),
        ("replies", "", [1]),
        ("user", "", [0]),
        ("injected", "", [2]),
    ]
    assert [(index, share.kind) for index, share in largest_messages(meter, shares, 2)] == [
        (2, "results"),
        (1, "calls"),
    ]
