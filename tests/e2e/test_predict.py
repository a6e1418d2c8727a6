"""predict=1: a history as a question, on the full page and in a course."""

import html
import re

from playwright.sync_api import expect

from tests.catalogues import catalogue
from tests.e2e.screen import LESSON_REPORT, budget, expect_report, press
from tests.e2e.support import PYTHON_MS, axe_violations, wait_until

LISTENER = """<script>
  results = [];
  addEventListener("message", ({ data }) => data.type === "result" && results.push(data));
</script>"""


def tick(page, *indices):
    for index in indices:
        page.locator(f'[data-message="{index}"] input').check()


def outcome(page):
    return page.locator("[data-prediction]")


def test_a_shared_question_hides_its_answer_until_it_is_checked(visit):
    page = visit("example=cannot-fit")
    press(page, "Share")
    page.get_by_label("Make it a question").check()
    expect(page.get_by_test_id("share-link")).to_have_value(re.compile("predict=1"))
    link = page.get_by_test_id("share-link").input_value()
    assert "cannot-fit" not in link

    # At any budget the page is the same but for that number, so it cannot hold the answer.
    def markup(address, tokens):
        page.goto(re.sub(r"budget=\d+", f"budget={tokens}", address))
        expect(page.locator(".prediction > p").first).to_contain_text(f"{tokens:,}")
        expect(page.locator("[data-message]")).to_have_count(9)
        return re.sub(r'(id|aria-labelledby)="[^"]*"', "", page.inner_html("#app")).replace(f"{tokens:,}", "")

    by_name = link.partition("#")[0] + "#example=cannot-fit&budget=1&predict=1"
    assert markup(link, 9876) == markup(by_name, 1234)
    assert axe_violations(page) == []

    press(page, "Check")
    expect(page.get_by_role("status").filter(has_text="First tick")).to_be_visible()
    expect(outcome(page)).to_have_count(0)
    page.get_by_label("It cannot fit").check()
    press(page, "Check")
    expect(outcome(page)).to_contain_text("That is right")
    expect(outcome(page)).to_contain_text("need 2,250 tokens, and the budget is only 1,234")
    expect(outcome(page)).to_be_focused()
    assert axe_violations(page) == []

    page.get_by_role("link", name="Explore this history").click()
    expect_report(page, "cannot fit")


def test_an_embedded_question_names_the_mistake_and_posts_one_score(visit, host_page):
    page = visit()
    press(page, "Embed")
    page.get_by_label("Make it a question").check()
    expect(page.get_by_label("Readers can edit")).to_be_disabled()
    code = page.get_by_label("Code to paste").input_value(timeout=PYTHON_MS)
    assert "predict=1" in html.unescape(re.search('href="(.*?)"', code)[1])

    page.goto(host_page(f'{LISTENER}<div style="width: 300px">{code}</div>'))
    frame = page.frame_locator("iframe")
    tick(frame, 0, *range(2, 9))
    expect(frame.get_by_text("Ticked: 12,200 tokens")).to_be_visible()
    expect(budget(frame)).to_have_count(0)
    expect(frame.get_by_role("link")).to_have_attribute("href", re.compile("predict=1"))
    assert page.evaluate("results") == []

    press(frame, "Check")
    expect(outcome(frame)).to_contain_text("You kept message 2 and dropped message 1")
    expect(frame.locator('[data-message="2"]')).to_contain_text("✗ dropped")
    expect(frame.locator('[data-message="2"] input')).to_be_disabled()
    expect(frame.get_by_role("img", name=re.compile("8,200"))).to_be_visible()
    expect(frame.get_by_role("link", name="Explore this history")).to_be_visible()
    assert frame.locator("html").evaluate("root => root.getBoundingClientRect().height <= innerHeight")
    wait_until(page, "results.length")
    message = {"source": "wholeturn", "version": 1, "type": "result", "exercise": "predict"}
    assert page.evaluate("results") == [{**message, "passed": False, "score": 0.88}]


def test_a_question_states_its_options_and_keeps_its_ticks_over_a_reload_and_in_another_language(visit):
    page = visit("example=lesson&budget=20000&keep_turns=1&pin=1&thinking=keep&predict=1")
    expect(page.locator(".prediction .notice")).to_contain_text(f"{catalogue('en')['option.keep_turns']}: 1")
    expect(page.locator('[data-message="1"]')).to_contain_text("pinned")
    expect(page.locator(".prediction .notice")).to_contain_text("after a cut: Keep")
    tick(page, 0, 1, 2, 7, 8)
    page.reload()
    expect(page.locator("[data-message] input:checked")).to_have_count(5)
    press(page, "فارسی")
    press(page, catalogue("fa")["predict.check"])
    expect(outcome(page)).to_contain_text("نمره: ۱۰۰٪")


def test_a_damaged_link_asks_no_question(visit):
    page = visit("v=1&predict=1&h=eJwr")
    expect(page.get_by_role("alert").first).to_contain_text("damaged")
    expect_report(page, LESSON_REPORT)
    expect(page.locator(".prediction")).to_have_count(0)
