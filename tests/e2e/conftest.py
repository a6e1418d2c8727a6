"""The built site, hosts for it and browsers. An uncaught error or a CSP violation fails its test."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.e2e.browsers import find_chromium, find_firefox
from tests.e2e.servers import Server, files_in
from tests.e2e.support import build_site, wait_for_live_answer

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args, playwright):
    return {**browser_type_launch_args, "executable_path": find_chromium(playwright)}


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    return {**browser_context_args, "locale": "en-US"}


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    return build_site(tmp_path_factory.mktemp("dist"))


@pytest.fixture(scope="session")
def site(dist):
    """The site on a well-behaved host. For a host of your own to change, use `serve`."""
    with Server(files_in(dist)) as server:
        yield server


@pytest.fixture
def serve(site):
    """serve(files=the site's, **fields of Server) starts a host that lasts for this test."""
    with ExitStack() as running:
        yield lambda files=site.files, **fields: running.enter_context(Server(dict(files), **fields))


@pytest.fixture
def host_page(serve):
    """host_page(html) is the address of a course's page with that body, on another site than ours."""

    def publish(body):
        html = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Course</title>{body}'
        return serve({"index.html": html.encode()}, host="localhost").url

    return publish


@pytest.fixture
def problems():
    """Uncaught errors and CSP violations, of which there must be none when the test ends."""
    found = []
    yield found
    assert found == []


def _watch(context, problems):
    def note_violation(message):
        if "Content Security Policy" in message.text.replace("-", " "):
            problems.append(message.text)

    context.on("weberror", lambda event: problems.append(str(event.error)))
    context.on("console", note_violation)
    return context


@pytest.fixture
def context(context, problems):
    return _watch(context, problems)


@pytest.fixture
def unwatched_page(browser, browser_context_args):
    """For a test that provokes errors or violations on purpose."""
    with browser.new_context(**browser_context_args) as context:
        yield context.new_page()


@pytest.fixture
def visit(page, site):
    """visit("example=lesson&budget=8000") opens the site with that fragment and returns the page."""

    def open_site(fragment=""):
        page.goto(f"{site.url}#{fragment}" if fragment else site.url)
        return page

    return open_site


@pytest.fixture
def live(visit):
    """The opening page, once Python has answered."""
    page = visit()
    wait_for_live_answer(page)
    return page


@pytest.fixture(scope="session")
def firefox(playwright):
    path = find_firefox() or pytest.skip("Firefox is not installed, and WHOLETURN_FIREFOX is not set.")
    browser = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
    yield browser
    browser.close()


@pytest.fixture
def firefox_page(firefox, problems):
    with firefox.new_context() as context:
        yield _watch(context, problems).new_page()
