"""An agent's log in the page: what is said about reading it, and where its tokens went."""

from playwright.sync_api import expect

from tests.e2e.screen import LESSON, press, row, type_history
from tests.logs import lines_of, pi


def test_a_torn_log_is_sized_by_its_usage_and_a_part_leads_to_its_messages(live):
    page, notices = live, live.get_by_test_id("notices")
    expect(notices).to_have_count(0)
    type_history(page, "Week 3\n" + LESSON)
    expect(notices).to_have_text("Line 1 was passed over as a title: Week 3")

    sizes = {str(turn): 2_000 if turn == 70 else 1 for turn in range(100)}
    turns = [
        line for name, size in sizes.items() for line in (pi.call(name), pi.result(name, "word " * size))
    ]
    type_history(
        page, lines_of(pi.HEADER, pi.user("Go"), *turns, pi.reply("Done", 17_000)) + '{"type": "mess'
    )
    expect(notices).to_contain_text("Line 204 of the log is damaged")
    expect(notices).to_contain_text("reports 17,000 tokens")

    press(page, "Token counts")
    chart = page.get_by_role("region", name="Where the tokens went")
    expect(chart.locator(".spent").first).to_contain_text("System prompt and tools (not in the log)")
    results = chart.locator("details", has_text="Tool results read")
    results.locator("summary").click()
    expect(results).to_contain_text("And 92 smaller messages.")
    results.get_by_role("button").first.click()
    expect(row(page, 142)).to_be_in_viewport()
    expect(row(page, 142)).to_contain_class("lit")
