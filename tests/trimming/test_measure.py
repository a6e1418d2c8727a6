"""The measured search: exact, and within its limit of calls however wrong the estimate is."""

import random
import statistics
from math import log2

import pytest

from tests.histories import sound
from wholeturn import CannotFit, digest, fit, lesson

# What a message really costs, given a random source, its index and its estimate.
REALISTIC = {"realistic": lambda rng, index, tokens: round(tokens * 1.15 * rng.lognormvariate(0, 0.15))}
ERRORS = REALISTIC | {
    "tenfold": lambda rng, index, tokens: tokens * 10,
    "a tenth": lambda rng, index, tokens: tokens // 10,
    "unrelated": lambda rng, index, tokens: rng.randint(0, 9),
    "rare giants": lambda rng, index, tokens: 10**6 if rng.random() < 0.02 else 1,
    "growing": lambda rng, index, tokens: index**3,
}


def calls_to_fit(seed, turns, error):
    rng, measured = random.Random(seed), []
    kinds = [("user", "task"), *[("assistant", "tool_use"), ("user", "tool_result")] * turns]
    history = [{"role": role, "kind": kind, "tokens": int(rng.lognormvariate(5, 1))} for role, kind in kinds]
    for index, message in enumerate(history):
        message["real"] = ERRORS[error](rng, index, message["tokens"])
    real = [(message["role"], message["real"], message["kind"]) for message in history]
    needed = real[0][1] + real[-2][1] + real[-1][1]
    budget = rng.choice((needed - 1, *(rng.randint(needed, sum(m[1] for m in real)) for _ in range(9))))

    def count_request(messages):
        measured.append(messages)
        return sum(message["real"] for message in messages)

    if budget < needed:
        with pytest.raises(CannotFit) as raised:
            fit(history, budget, count_request=count_request)
        assert raised.value.needed == needed
    else:
        result = fit(history, budget, count_request=count_request)
        assert result.kept == lesson.trim(real, budget)
        assert result.history in measured
    assert len(measured) <= log2(turns) + 3
    return len(measured)


@pytest.mark.parametrize("error", ERRORS)
@pytest.mark.parametrize("turns", [1, 2, 3, 7, 31, 64, 255])
def test_the_answer_is_the_lessons_for_the_real_sizes(turns, error):
    for seed in range(15):
        calls_to_fit(seed, turns, error)


@pytest.mark.parametrize(("turns", "runs"), [(10, 40), (100, 40), (1_000, 15), (10_000, 3)])
def test_a_realistic_estimate_typically_needs_four_calls_at_most(turns, runs):
    assert statistics.median(calls_to_fit(seed, turns, "realistic") for seed in range(runs)) <= 4


@pytest.mark.parametrize(
    "options",
    [
        {"note": True},
        {"summarise": digest, "summary_tokens": 200},
        {"clip_results": 100, "clear_results": 1},
        {"clip_results": 100, "clear_results": 1, "summarise": digest, "keep_turns": 25},
        {"retrieve": 500},
        {"target": 1_000},
    ],
    ids=", ".join,
)
def test_strategies_keep_to_the_limit_and_keep_their_note(options):
    def count_request(messages):
        calls[-1] += 1
        return len(str(messages)) // 4

    calls = []
    for seed in range(15):
        rng = random.Random(seed)
        history = sound(rng, "openai-chat", turns=31, body=False, extras=False)
        calls.append(0)
        result = fit(history, rng.randint(2_500, 7_000), count_request=count_request, **options)
        if result.dropped and options.keys() & {"note", "summarise"}:
            assert {"note", "summary"} & {edit.reason for edit in result.edits}
    assert statistics.median(calls) <= 4 + ("clip_results" in options)
    assert max(calls) <= log2(31) + 3


def test_a_history_that_clearly_fits_takes_one_call():
    calls = []
    history = sound(random.Random(0), "anthropic", turns=30)
    assert fit(history, 10**6, count_request=lambda request: calls.append(request) or 77).tokens == 77
    assert calls == [history]
