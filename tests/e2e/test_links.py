"""Share links: made, opened, and refused with a reason."""

import json
import random
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.links import go, packed, unpacked
from tests.e2e.screen import (
    LESSON,
    LESSON_REPORT,
    budget,
    editor,
    example_text,
    expect_report,
    output,
    press,
    share_link,
    type_history,
    verdict,
)
from tests.e2e.support import wait_for_live_answer

# Links that releases have given out. Add to them; never change or remove one.
RELEASED = json.loads(Path(__file__).with_name("released_links.json").read_text("utf-8"))


def test_released_links_open_whole(visit):
    page = visit()
    wait_for_live_answer(page)
    for link in RELEASED:
        go(page, link["fragment"])
        expect(budget(page)).to_have_value(str(link["budget"]))
        if "report" in link:
            expect(output(page)).to_contain_text(link["report"])
        expect(page.locator("html")).to_have_attribute("lang", link.get("lang", "en"))
        if "text" in link:
            expect(editor(page)).to_have_value(link["text"])
        for words in link.get("shows", []):
            expect(page.locator("main")).to_contain_text(words)


def test_an_example_s_link_is_readable(visit, site):
    page = visit("lang=en")
    budget(page).fill("8000")
    assert share_link(page) == f"{site.url}#example=lesson&budget=8000&lang=en"


def test_a_link_restores_own_text_budget_and_options(visit):
    page = visit()
    wait_for_live_answer(page)
    text = "# درس 🙂 & <b>\n" + LESSON.replace("1200", "1,100")
    type_history(page, text)
    budget(page).fill("9000")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Keep at most this many turns").fill("2")
    report = "dropped: 1 2 3 4\nkept: 0 5 6 7 8 (5,400 tokens)"
    expect_report(page, report)
    link = share_link(page)
    assert "#v=1&" in link

    page.goto("about:blank")
    page.goto(link)
    wait_for_live_answer(page)
    expect(editor(page)).to_have_value(text.replace("10000", "9000"))
    expect_report(page, report)


def test_a_real_history_is_shared_as_sizes_unless_its_text_is_asked_for(visit, site):
    page = visit()
    wait_for_live_answer(page)
    text = example_text("coding-agent").replace("Tuesday", "Monday")
    type_history(page, text)
    page.get_by_role("slider").press("End")
    page.get_by_role("slider").press("PageDown")
    page.get_by_role("slider").press("PageDown")
    expect(verdict(page)).to_contain_text("Dropped 1 turn")
    said, report = verdict(page).text_content(), output(page).text_content()

    sizes = share_link(page)
    assert not any(word in unpacked(sizes) for word in ("Monday", "invoice", "read_file", "toolu", "claude"))
    page.get_by_label("Include the text").check()
    expect(page.get_by_test_id("share-link")).not_to_have_value(sizes)
    assert unpacked(page.get_by_test_id("share-link").input_value()) == text
    editor(page).fill(text + "not JSON")
    expect(page.get_by_text("cannot be read as a history")).to_be_visible()
    expect(page.get_by_test_id("share-link")).to_have_count(0)
    assert page.url == site.url

    page.goto(sizes)
    expect(page.locator(".editor")).to_contain_text("sizes only")
    expect(verdict(page)).to_have_text(said)
    expect_report(page, report)


@pytest.mark.parametrize(
    ("fragment", "said"),
    [
        pytest.param(f"v=1&h={packed(LESSON.encode())[:-9]}", "damaged", id="cut short"),
        pytest.param("v=1&budget=50", "damaged", id="cut before its text"),
        pytest.param(f"v=1&h={packed(bytes([255, 254]))}", "damaged", id="not UTF-8"),
        pytest.param("example=lesson&budget=-5", "damaged", id="negative budget"),
        pytest.param(f"v=2&h={packed(b'anything')}&thinking=new", "newer version", id="newer"),
        pytest.param(f"v=1&h={packed(bytes(17 * 2**20))}", "too large", id="expands too far"),
        pytest.param(f"v=1&h={'A' * 1_000_001}", "too large", id="too long"),
        pytest.param("example=constructor", "not here", id="unknown example"),
        pytest.param("exercise=<b>", "not here", id="unknown exercise"),
    ],
)
def test_a_bad_link_says_why_and_the_page_still_works(visit, fragment, said):
    page = visit(f"embed=1&{fragment}")
    expect(page.get_by_role("alert")).to_contain_text(said)
    expect_report(page, LESSON_REPORT)


def test_a_mangled_text_is_refused_or_read_rightly(visit):
    """Never read as another history."""
    rng, whole = random.Random(6), packed(b"budget 77\nuser 70 task\n")
    page = visit()
    wait_for_live_answer(page)
    for _ in range(25):
        at = rng.randrange(len(whole))
        mangled = whole[:at] + rng.choice(["", "x", "%", "é", "Zz"]) + rng.choice(["", whole[at + 1 :]])
        go(page, "example=cannot-fit")
        expect_report(page, "cannot fit")
        go(page, f"v=1&h={mangled}")
        expect(
            page.get_by_text("link is damaged").or_(page.get_by_text("kept: 0 (70 tokens)"))
        ).to_be_visible()


def test_choosing_an_example_or_an_exercise_outlasts_a_reload(visit):
    page = visit()
    press(page, "Examples")
    page.get_by_role("button", name="Cannot fit").click()
    expect_report(page, "cannot fit")
    press(page, "Exercises")
    page.reload()
    expect(page.get_by_role("button", name="Exercises")).to_have_attribute("aria-pressed", "true")
    press(page, "Playground")
    expect_report(page, "cannot fit")
