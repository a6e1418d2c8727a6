"""The borrowed Python of warm.py, on which the other browser tests rely."""

import pytest

from tests.e2e.screen import LESSON_REPORT, budget, editor, expect_report
from tests.e2e.support import wait_for_live_answer


def expect_own_answer(page, tokens):
    editor(page).fill(f"budget 500\nuser {tokens} task")
    expect_report(page, f"dropped: none\nkept: 0 ({tokens} tokens)")


@pytest.mark.parametrize("tokens", [11, 22])
def test_a_test_finds_nothing_of_the_one_before(live, tokens):
    expect_report(live, LESSON_REPORT)
    assert live.evaluate("[localStorage.leftBehind, history.length]") == [None, 2]  # Counting about:blank.
    live.evaluate("localStorage.leftBehind = 'yes'")
    expect_own_answer(live, tokens)


def test_a_reload_starts_no_python(live):
    expect_own_answer(live, 11)
    live.reload()
    wait_for_live_answer(live)
    expect_own_answer(live, 22)
    assert live.workers == []


def test_two_tabs_do_not_share_a_history(live, site):
    expect_own_answer(live, 11)
    other = live.context.new_page()
    other.goto(site.url)
    expect_own_answer(other, 22)
    budget(live).fill("10")
    expect_report(live, "cannot fit")
    budget(live).fill("11")
    expect_report(live, "dropped: none\nkept: 0 (11 tokens)")
