"""The built site, hosts for it and browsers. An uncaught error or a CSP violation fails its test.

Each test has a new browser context, whose pages borrow a Python that is already running (see warm.py).
Mark a test `cold_start` if it is about how Python starts or stops, and its pages start their own.
"""

import os
from contextlib import ExitStack

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from tests.e2e.browsers import QUICK_CHROMIUM, find_chromium
from tests.e2e.servers import Server, files_in
from tests.e2e.support import OTHER_CLAUDE_ORIGIN, build_site, wait_for_live_answer
from tests.e2e.warm import Lender

expect.set_options(timeout=30_000)  # Only a failing test waits that long.


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args, playwright):
    path = find_chromium(playwright, prefer_shell=browser_type_launch_args.get("headless", True))
    return {**browser_type_launch_args, "executable_path": path, "args": QUICK_CHROMIUM}


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    return {**browser_context_args, "locale": "en-US"}


def _built_once(tmp_path_factory, name, claude_origin=""):
    """The files of a build that all of pytest-xdist's workers share."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with FileLock(shared / "build.lock"):
        if not (shared / name).exists():
            build_site(shared / name, claude_origin)
    return files_in(shared / name)


@pytest.fixture(scope="session")
def next_deployment(tmp_path_factory):
    """The files of a build that differs in Claude's address, and so in the names of its scripts."""
    return _built_once(tmp_path_factory, "next-deployment", OTHER_CLAUDE_ORIGIN)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The site, on a host that withholds only the service worker. For a host to change, use `serve`."""
    with Server(_built_once(tmp_path_factory, "site"), faults={"sw.js": 404}) as server:
        yield server


@pytest.fixture(scope="session")
def lender(browser, site):
    with browser.new_context() as context:
        yield Lender(context.new_page(), site.url)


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
def context(context, problems, request):
    if not request.node.get_closest_marker("cold_start"):
        request.getfixturevalue("lender").lend_to(context)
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
