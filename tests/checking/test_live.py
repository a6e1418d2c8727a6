"""`build.py test --live`, with every provider's address pointing to a loopback server."""

import pytest

from tests import live
from tests.loopback import KEY


@pytest.fixture
def run(provider, capsys):
    def run(*arguments, keys=tuple(live.ADDRESSES), key=KEY):
        addresses = {f"{name}_BASE_URL": f"{provider.url}/v1" for name in live.ADDRESSES}
        addresses |= {f"{name}_BASE_URL": provider.url for name in ("ANTHROPIC", "GEMINI", "BEDROCK")}
        status = live.main(arguments, addresses | {live.key_name(name): key for name in keys})
        return status, capsys.readouterr().out

    return run


def test_verdicts_that_agree(run, provider):
    status, printed = run("orphan", "id-reused")
    assert (status, printed.splitlines()[-1]) == (0, "agrees: 4; DIFFERS: 0; no verdict: 0; skipped: 0")
    assert "we refuse it (orphan-result), they refuse it:" in printed
    assert "unexpected `tool_use_id`" in printed


def test_verdicts_that_differ_either_way(run, provider):
    status, printed = run("anthropic-bad-blank-text")  # The loopback server does not know that rule.
    assert status == 1
    assert "DIFFERS     anthropic-bad-blank-text: we refuse it (blank-text), they accept it" in printed
    provider.failure = "refused"
    status, printed = run("id-reused", "kimi")
    assert status == 1
    assert "DIFFERS     anthropic-ok-id-reused-in-later-turn: we accept it, they refuse it" in printed
    assert "agrees      openai-chat-bad-kimi-empty-reply: we warn (empty-reply), they refuse it" in printed


def test_every_request_goes_to_its_providers_path_with_its_key(run, provider):
    provider.canned = {}
    run()
    assert len(provider.requests) == len(list(live.CASES.rglob("*.json"))) - 3  # Two errors and a log.
    for path, headers, body, _ in provider.requests:
        if "contents" in body:
            assert path.endswith(":generateContent")
            assert (headers["x-goog-api-key"], "model" in body) == (KEY, False)
        elif path == "/v1/messages":
            assert headers["x-api-key"] == KEY
        else:
            assert path.endswith(("/converse", "/responses", "/chat/completions"))
            assert (headers["authorization"], "modelId" in body) == (f"Bearer {KEY}", False)


def test_a_key_goes_only_to_its_own_provider(run, provider):
    run(keys=["MISTRAL"])
    assert [request.body["model"] for request in provider.requests] == ["mistral-large-latest"]


def test_another_model_stands_in_for_both_verdicts(run, provider):
    status, printed = run("anthropic-bad-ends-on", "--model", "claude-sonnet-4-6=claude-haiku-4-5")
    assert provider.requests[0].body["model"] == "claude-haiku-4-5"
    assert (status, "we accept it, they accept it" in printed) == (0, True)


@pytest.mark.parametrize("failure", ["bad-key", "rate-limit", "unknown-model", "garbage"])
def test_a_failure_is_no_verdict(run, provider, failure):
    provider.failure = failure
    status, printed = run("anthropic-bad-orphan", key="x-api-key")  # One error happens to quote this key.
    assert (status, printed.startswith("no verdict")) == (2, True)
    assert "x-api-key" not in printed


def test_without_keys_nothing_is_sent(run, provider):
    status, printed = run(keys=[])
    assert (status, provider.requests) == (2, [])
    assert "GEMINI_API_KEY is not set" in printed
