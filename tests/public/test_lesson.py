"""The lesson's rule against a reference that tries every choice of turns."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wholeturn import CannotFit, check, fit, lesson, repair
from wholeturn._text.report import report

EXAMPLE = [
    ("user", 1200, "task"),
    *(
        message
        for call, result in ((300, 4000), (200, 2500), (250, 3000), (150, 900))
        for message in (("assistant", call, "tool_use"), ("user", result, "tool_result"))
    ),
]

sizes = st.integers(0, 30)
budgets = st.integers(0, 250)
turns = st.tuples(sizes, sizes, st.sampled_from([("tool_use", "tool_result"), ("text", "text")])).map(
    lambda turn: [("assistant", turn[0], turn[2][0]), ("user", turn[1], turn[2][1])]
)
sound = st.builds(
    lambda task, turns: [("user", task, "task"), *(message for turn in turns for message in turn)],
    sizes,
    st.lists(turns, max_size=7),
)
kinds = st.sampled_from(["task", "text", "tool_use", "tool_result"])
readable = st.lists(st.tuples(st.sampled_from(["user", "assistant"]), sizes, kinds), min_size=1, max_size=12)


def reference(messages, budget):
    """The longest choice of whole turns that fits, has the newest, and skips none after one that it keeps."""
    allowed = []
    for choice in product((False, True), repeat=len(messages) // 2):
        kept = [0, *(i for turn, stays in enumerate(choice) if stays for i in (2 * turn + 1, 2 * turn + 2))]
        in_order = list(choice) == sorted(choice) and all(choice[-1:])
        if in_order and sum(messages[index][1] for index in kept) <= budget:
            allowed.append(kept)
    return max(allowed, key=len, default=None)


@pytest.mark.parametrize(
    ("budget", "tokens", "text"),
    [
        (10_000, 8200, "dropped: 1 2\nkept: 0 3 4 5 6 7 8 (8,200 tokens)"),
        (12_500, 12_500, "dropped: none\nkept: 0 1 2 3 4 5 6 7 8 (12,500 tokens)"),
        (2250, 2250, "dropped: 1 2 3 4 5 6\nkept: 0 7 8 (2,250 tokens)"),
        (2249, 0, "cannot fit"),
    ],
)
def test_the_report_on_the_example(budget, tokens, text):
    assert report(lesson.trim(EXAMPLE, budget), len(EXAMPLE), tokens) == text


@given(sound, budgets)
def test_trim_agrees_with_the_reference(messages, budget):
    before = list(messages)
    assert lesson.trim(messages, budget) == reference(messages, budget)
    assert messages == before


@given(sound, budgets)
def test_what_trim_keeps_is_sound_and_needs_no_more_trimming(messages, budget):
    kept = [messages[index] for index in lesson.trim(messages, budget) or [0]]
    assert check(kept) == []
    assert lesson.trim(kept, max(budget, kept[0][1])) == list(range(len(kept)))


@given(sound, budgets, budgets)
def test_a_larger_budget_never_keeps_less(messages, budget, more):
    assert set(lesson.trim(messages, budget) or ()) <= set(lesson.trim(messages, budget + more) or ())


@given(sound | readable, budgets)
def test_fit_equals_trim_on_any_readable_history(messages, budget):
    kept = lesson.trim(messages, budget)
    if kept is None:
        with pytest.raises(CannotFit) as caught:
            fit(messages, budget)
        assert lesson.trim(messages, caught.value.needed) is not None
        assert lesson.trim(messages, caught.value.needed - 1) is None
    else:
        result = fit(messages, budget)
        assert (result.kept, result.counted) == (kept, "given")
        assert result.history == [messages[index] for index in kept]
        assert result.tokens == sum(tokens for _, tokens, _ in result.history)


@given(readable)
def test_repair_mends_any_readable_history(messages):
    mended = repair(messages).history
    assert [finding for finding in check(mended) if finding.severity == "error"] == []
    assert repair(mended).edits == []


@given(st.lists(st.integers(), max_size=10), st.integers(0, 12))
def test_truncate_keeps_the_first_message_and_the_last_few(messages, keep_last):
    expected = [m for i, m in enumerate(messages) if i == 0 or len(messages) - i <= keep_last]
    shortened = lesson.truncate_history(messages, keep_last)
    assert shortened == expected
    assert shortened is not messages


def test_truncate_can_orphan_a_result():
    assert check(lesson.truncate_history(EXAMPLE)) == []
    assert [(f.code, f.index) for f in check(lesson.truncate_history(EXAMPLE, 3))] == [("orphan-result", 1)]


def test_truncate_refuses_a_negative_count():
    with pytest.raises(ValueError, match="keep_last"):
        lesson.truncate_history(EXAMPLE, -1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("user task", []),
        ("user task, assistant text, user tool_result", [("orphan-result", 2)]),
        ("user task, assistant tool_use, user text", [("unanswered-call", 1)]),
        ("user task, assistant tool_use", [("unanswered-call", 1)]),
        ("user task, assistant text", [("ends-on-assistant", 1)]),
        ("user text", [("misplaced-task", 0)]),
        ("user task, assistant text, user task", [("misplaced-task", 2)]),
        ("user task, user text", [("repeated-role", 1)]),
        ("user task, assistant text, user tool_use", [("call-from-user", 2)]),
        ("assistant task, user text", [("wrong-kind", 0)]),
    ],
)
def test_check_names_what_breaks_the_structure(text, expected):
    messages = [(role, 5, kind) for role, kind in map(str.split, text.split(", "))]
    assert [(finding.code, finding.index) for finding in check(messages)] == expected
