"""The Embed dialog, and what its snippets do on a course's page."""

import html
import re

from playwright.sync_api import expect

from tests.e2e.screen import LESSON, LESSON_REPORT, budget, editor, expect_report, press, type_history
from tests.e2e.support import wait_for_live_answer, wait_for_python


def snippet(page):
    return page.get_by_label("Code to paste").input_value()


def test_the_snippet_gives_a_course_what_the_preview_showed(visit, host_page, site):
    page = visit("example=exact-fit")
    press(page, "Embed")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Language").select_option("fa")
    dialog.get_by_label("Theme").select_option("dark")
    expect(page.frame_locator("dialog iframe").locator("html")).to_have_attribute("dir", "rtl")
    code = snippet(page)
    assert 'loading="lazy"' in code
    assert re.search(r' title="\w', code)
    press(page, "MDX")
    assert "style={{" in snippet(page)
    press(page, "URL")
    assert snippet(page) == f"{site.url}#example=exact-fit&budget=8200&lang=fa&theme=dark&embed=1"

    page.goto(host_page(code))
    frame = page.frame_locator("iframe")
    expect_report(frame, LESSON_REPORT)
    expect(frame.locator("html")).to_have_attribute("data-theme", "dark")
    expect(editor(frame)).to_have_count(0)
    budget(frame).fill("100")
    expect_report(frame, "cannot fit")
    wait_for_python(frame, "idle")
    full = f"{site.url}#example=exact-fit&budget={{}}&lang=fa&theme=dark"
    expect(frame.get_by_role("link")).to_have_attribute("href", full.format(100))
    expect(page.get_by_role("link")).to_have_attribute("href", full.format(8200))


def test_an_own_history_starts_python_only_when_it_scrolls_into_view(visit, host_page):
    page = visit()
    wait_for_live_answer(page)
    text = '# "><script>alert(1)</script>{x}\n' + LESSON
    type_history(page, text)
    page.get_by_text("Options", exact=True).click()
    press(page, "Embed")
    page.get_by_label("Readers can edit").check()
    code = snippet(page)
    assert re.findall(r"<(\w+)", code) == ["iframe", "p", "a"]

    address = html.unescape(re.search('src="(.*?)"', code)[1])
    page.clock.install()
    page.goto(host_page(f'<div style="height: 5000px"></div><iframe src="{address}" height="600"></iframe>'))
    frame = page.frame_locator("iframe")
    expect(editor(frame)).to_have_value(text)
    page.clock.run_for(500)
    # Once this observer has been told where the frame is, so has the site's own.
    editor(frame).evaluate("(box) => new Promise((told) => new IntersectionObserver(told).observe(box))")
    wait_for_python(frame, "idle")
    page.locator("iframe").scroll_into_view_if_needed()
    wait_for_live_answer(frame)
    expect_report(frame, LESSON_REPORT)


def test_markup_in_a_link_s_settings_stays_out_of_the_snippets(visit):
    page = visit('example=planted-fact&find="><b>{x}&model="><b>')
    press(page, "Embed")
    for syntax in ("HTML", "MDX"):
        press(page, syntax)
        assert re.findall(r"<(\w+)", snippet(page)) == ["iframe", "p", "a"]
        assert "{x}" not in snippet(page)


def test_an_exercise_can_be_embedded(visit):
    page = visit()
    press(page, "Embed")
    page.get_by_role("dialog").get_by_label("Show").select_option("exercise:trim")
    expect(page.frame_locator("dialog iframe").get_by_role("textbox")).to_contain_text("def trim")
    assert "exercise=trim" in snippet(page)


def test_guided_examples_are_drawn_without_python(visit):
    for name, words in [
        ("split-pair", "result kept alone"),
        ("why-the-task", "The task is gone"),
        ("planted-fact", "has the fact"),
        ("estimate-or-measure", "half were within"),
    ]:
        page = visit(f"example={name}&embed=1")
        expect(page.locator("main")).to_contain_text(words)
    wait_for_python(page, "idle")
