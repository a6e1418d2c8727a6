"""The verdict on each request in tests/cases."""

import json

import pytest

from tests.histories import messages_of
from tests.outcomes import errors
from tests.paths import CASES
from wholeturn import CannotFit, count, fit, repair

each_case = pytest.mark.parametrize("path", sorted(CASES.glob("*.json")), ids=lambda path: path.stem)


def every_fit(history):
    for budget in range(count(history) + 1):
        try:
            yield fit(history, budget)
        except CannotFit:
            continue


@each_case
@pytest.mark.parametrize("named", [True, False], ids=["named", "recognised"])
def test_check_gives_the_verdict_and_the_place(path, named):
    case = json.loads(path.read_text())
    found = errors(case["request"], format=case["format"] if named else None)
    assert bool(found) != case["valid"]
    assert {finding.index for finding in found} <= set(case["fault_at"] or [None])


@each_case
def test_repair_fixes_the_bad_and_leaves_the_good(path):
    case = json.loads(path.read_text())
    result = repair(case["request"])
    if case["valid"]:
        assert (result.history, result.edits) == (case["request"], [])
    elif messages_of(case["request"]):
        assert result.edits
        assert errors(result.history) == result.unmended == []
    else:
        assert [finding.code for finding in result.unmended] == ["no-messages"]


@each_case
def test_fit_takes_any_case_and_adds_no_error(path):
    request = json.loads(path.read_text())["request"]
    results = list(every_fit(request))
    assert results[-1].history == request
    for result in results:
        assert {f.code for f in errors(result.history)} <= {f.code for f in errors(request)}


def test_fit_leaves_no_thinking_bound_to_what_it_dropped():
    before = json.loads((CASES / "before-after/anthropic-bound-thinking.json").read_text())["before"]
    shortened = [result for result in every_fit(before) if result.dropped]
    assert shortened
    for result in shortened:
        assert '"signature"' not in json.dumps(result.history)
        assert "thinking" in {edit.reason for edit in result.edits}


def test_fit_never_parts_a_call_from_its_reasoning():
    case = CASES / "before-after/openai-responses-call-lost-its-reasoning.json"
    before = json.loads(case.read_text())["before"]
    before["input"] += [{"role": "assistant", "content": "Four."}, {"role": "user", "content": "Thanks."}]
    assert {tuple(result.dropped) for result in every_fit(before)} == {(), (1, 2, 3)}
