"""Our own edits keep to Mistral's rules, as judged by its own validator and by its chat templates' rule."""

import json
import random
from functools import cache
from itertools import cycle

import pytest

from tests.histories import damaged
from wholeturn import CannotFit, Trimmer, check, count, digest, fit, repair
from wholeturn._formats import view
from wholeturn._model.edits import LEAD_IN, apply
from wholeturn._trimming.loop.run import request_ends

WEIGHTS, HOSTED = "mistralai/Devstral-Small-2-24B-Instruct-2512", "mistral-large-latest"
each_seed = pytest.mark.parametrize("seed", range(24))


@cache
def validator():
    from mistral_common.protocol.instruct.validator import MistralRequestValidatorV11, ValidationMode

    return MistralRequestValidatorV11(ValidationMode.serving)  # The last that wants ids of nine characters.


def validate(body):
    from mistral_common.protocol.instruct.request import ChatCompletionRequest

    validator().validate_request(ChatCompletionRequest.from_openai(body["messages"], model=body["model"]))


def assert_alternates(messages):
    roles = [m["role"] for m in messages if m["role"] in ("user", "assistant") and not m.get("tool_calls")]
    assert all(role == due for role, due in zip(roles, cycle(("user", "assistant")), strict=False)), roles


def assert_accepted(body, before):
    validate(body)
    assert_alternates(body["messages"])
    assert {finding.code for finding in check(body)} <= {finding.code for finding in check(before)}
    assert json.dumps(body).count(LEAD_IN) <= 1


def run_of(rng, model=WEIGHTS):
    """A run in step, in which calls may also come between a reply and the user's answer, or open it."""
    messages = [{"role": "system", "content": "Be brief."}] * rng.randint(0, 1)

    def say(role):
        messages.append({"role": role, "content": f"{role} {len(messages)} " * rng.randint(1, 30)})

    def work(steps):
        for _ in range(steps):
            ids = [f"c{len(messages):04}{n:04}" for n in range(rng.randint(1, 2))]
            calls = [
                {"id": i, "type": "function", "function": {"name": "look", "arguments": "{}"}} for i in ids
            ]
            messages.append({"role": "assistant", "content": None, "tool_calls": calls})
            messages.extend(
                {"role": "tool", "tool_call_id": i, "content": "jam " * rng.randint(1, 90)} for i in ids
            )

    work(rng.choice((0, 2)) if messages else 0)
    for _ in range(rng.randint(2, 5)):
        say("user")
        if rng.random() < 0.1:
            say("system")
        work(rng.randint(0, 3))
        say("assistant")
        work(rng.choice((0, 0, 1, 3)))
    say("user")
    work(rng.randint(0, 2))
    return {"model": model, "messages": messages}


def options_of(rng):
    choices = {"clear_results": 1, "clip_results": 60, "pin_latest_user": True}
    choices |= rng.choice(({"retrieve": 200}, {"keep_turns": 3}, {"pin": [3]}))
    notes = rng.choice(({}, {"note": True}, {"summarise": digest, "summary_tokens": 90}))
    return notes | {name: value for name, value in choices.items() if rng.random() < 0.4}


@each_seed
def test_fit_at_any_budget(seed):
    rng = random.Random(seed)
    body = run_of(rng)
    assert_accepted(body, body)
    options = options_of(rng)
    for budget in range(0, count(body), count(body) // 12):
        try:
            result = fit(body, budget, **options)
        except CannotFit as error:
            result = fit(body, budget := error.needed, **options)
        assert_accepted(result.history, body)
        assert count(result.history) == result.tokens <= budget


@each_seed
def test_a_loop_sends_the_same_whether_it_keeps_the_whole_run_or_the_result(seed):
    rng = random.Random(seed)
    body = run_of(rng)
    messages, options = body["messages"], options_of(rng)
    options.pop("pin", None)  # An index means another message once the history is trimmed.
    whole, fed_back = (Trimmer(count(body) * 2 // 3 + 100, **options) for _ in range(2))
    kept, made = [], 0
    for end in [*request_ends(view(body)), len(messages)]:
        request = body | {"messages": messages[:end]}
        result = whole.fit(request)
        kept, made = fed_back.fit(body | {"messages": kept + messages[made:end]}).history["messages"], end
        assert result.history["messages"] == kept
        assert apply(request, result.edits) == result.history
        assert_accepted(result.history, request)


@each_seed
@pytest.mark.parametrize("model", [WEIGHTS, HOSTED])
def test_repair(seed, model):
    rng = random.Random(seed)
    body = run_of(rng, model)
    if model == HOSTED:  # As when a run is begun with another provider.
        body = json.loads(json.dumps(body).replace('"c0', '"call_0'))
    broken = damaged(rng, body, "openai-chat")
    result = repair(broken)
    assert result.unmended == []
    assert repair(result.history).edits == []
    messages = result.history["messages"]
    warned = {finding.code for finding in check(broken) if finding.severity == "warning"}
    if "roles-not-alternating" not in warned and (model == WEIGHTS or "user-after-result" not in warned):
        assert_alternates(messages)
    if model == HOSTED and warned.isdisjoint(("starts-with-assistant", "ends-on-assistant")):
        validate(result.history)
