"""Measure with Claude, on a site that is built against a loopback stand-in for the API."""

import pytest
from playwright.sync_api import expect

from tests.e2e.screen import budget, press, share_link, verdict
from tests.e2e.support import OTHER_CLAUDE_ORIGIN, wait_for_live_answer
from tests.loopback import BROWSER_HEADER, KEY, Provider, tokens_of


@pytest.fixture(scope="module")
def provider():
    with Provider() as running:
        yield running


@pytest.fixture(scope="module")
def files(provider, next_deployment):
    """Only the address is changed, which spares a third build."""
    built_for, wanted = OTHER_CLAUDE_ORIGIN.encode(), provider.url.encode()
    return {name: body.replace(built_for, wanted) for name, body in next_deployment.items()}


@pytest.fixture
def counts(page, serve, files, provider):
    provider.requests.clear()
    provider.failure = None
    # No parameter can name where the key goes, so the last one is ignored.
    page.goto(f"{serve(files).url}#example=coding-agent&tab=counts&budget=900&origin=elsewhere")
    wait_for_live_answer(page)
    page.get_by_label("Anthropic API key").fill(KEY)
    return page


def test_the_measured_result_is_shown_beside_the_estimate_and_the_key_stays_in_memory(counts, provider):
    assert provider.requests == []
    press(counts, "Measure with Claude")
    expect(verdict(counts)).to_contain_text("a measured")
    sizes = [tokens_of(request.body) for request in provider.requests]
    expect(verdict(counts)).to_contain_text(f"{max(size for size in sizes if size <= 900)} of 900")
    expect(counts.locator(".measure")).to_contain_text("which was estimated at")
    assert min(sizes) <= 900 < max(sizes)
    for request in provider.requests:
        assert (request.status, request.headers[BROWSER_HEADER]) == (200, "true")
        assert request.body.keys() == {"model", "system", "tools", "thinking", "messages"}

    storage = counts.evaluate(
        "JSON.stringify([localStorage, sessionStorage, document.cookie, location.href])"
    )
    assert KEY not in storage + share_link(counts)
    budget(counts).fill("5000")
    expect(verdict(counts)).to_contain_text("an estimated")


def test_each_failure_is_named_and_nothing_is_called_measured(counts, provider):
    for failure, said in [
        ("bad-key", "key was not accepted"),
        ("rate-limit", "rate limit"),
        ("forbidden", "organisation does not allow"),
        ("refused", "400 messages.0"),
        ("garbage", "service failed"),
        ("overloaded", "service failed (529"),
    ]:
        provider.failure = failure
        press(counts, "Measure with Claude")
        expect(counts.locator(".measure [role=status]")).to_contain_text(said)
        expect(verdict(counts)).not_to_contain_text("measured")


def test_an_embed_takes_no_key(visit):
    page = visit("example=estimate-or-measure&embed=1")
    expect(page.get_by_text("offered only on the full page")).to_be_visible()
    expect(page.locator("input[type=password]")).to_have_count(0)
