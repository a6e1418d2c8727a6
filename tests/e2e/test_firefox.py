"""A smoke test of the playground and of an embed in Firefox. The exercises have their own."""

from playwright.sync_api import expect

from tests.e2e.screen import LESSON, LESSON_REPORT, budget, expect_report, share_link, type_history, verdict
from tests.e2e.support import wait_for_live_answer


def test_the_playground_trims_and_its_link_works_as_a_sandboxed_embed(firefox_page, site, host_page):
    page = firefox_page
    page.goto(site.url)
    wait_for_live_answer(page)
    expect_report(page, LESSON_REPORT)
    type_history(page, LESSON.replace("1200", "1,300"))
    budget(page).fill("6k")
    report = "dropped: 1 2 3 4\nkept: 0 5 6 7 8 (5,600 tokens)"
    expect_report(page, report)

    address = f"{share_link(page)}&embed=1&lang=fa"
    page.goto(
        host_page(f'<iframe src="{address}" sandbox="allow-scripts" width="700" height="600"></iframe>')
    )
    frame = page.frame_locator("iframe")
    wait_for_live_answer(frame)
    expect_report(frame, report)
    expect(verdict(frame)).to_contain_text("۵٬۶۰۰")
