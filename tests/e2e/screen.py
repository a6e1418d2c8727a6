"""The parts of the playground, as a user would name them. Each takes a page or a frame."""

import json

from playwright.sync_api import expect

from tests.e2e.support import ROOT

LESSON = (ROOT / "web/content/examples/lesson.txt").read_text("utf-8")
LESSON_REPORT = "dropped: 1 2\nkept: 0 3 4 5 6 7 8 (8,200 tokens)"
EXAMPLES = list(json.loads((ROOT / "web/content/examples/index.json").read_text("utf-8")))


def example_text(name):
    return (ROOT / f"web/content/examples/{name}.json").read_text("utf-8")


def editor(page):
    return page.get_by_test_id("history")


def budget(page):
    return page.get_by_test_id("budget")


def output(page):
    return page.get_by_test_id("output")


def verdict(page):
    return page.locator(".verdict [role=status]")


def row(page, index):
    return page.locator(f'[data-row="{index}"]')


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def expect_report(page, report):
    """To the letter, line break included."""
    expect(output(page)).to_have_js_property("textContent", report)


def type_history(page, text):
    editor(page).fill(text)
    expect(page.locator(".picture:not(.stale)")).to_be_visible()


def share_link(page):
    press(page, "Share")
    return page.get_by_test_id("share-link").input_value()


def saved(page, click):
    with page.expect_download() as download:
        click()
    return download.value.path().read_text("utf-8")
