"""Try a solution on every case, choose the mistake to teach, and find the smallest history that shows it."""

import inspect
import reprlib
from collections.abc import Callable
from typing import Any, NamedTuple

from . import learner
from .cases import Case, Exercise, History, none_missing
from .learner import Attempt
from .mistakes import Mistake

# After one of these, trying more cases would only use up the learner's time.
_FATAL = {"timeout", "memory", "recursion"}


class _Trial(NamedTuple):
    case: Case
    attempt: Attempt
    kept: list[int] | None
    mistake: Mistake | None

    @property
    def fatal(self) -> bool:
        return self.mistake is not None and self.mistake.name in _FATAL


def grade(exercise: Exercise, source: str) -> dict[str, Any]:
    """Return the report that the page draws; web/src/exercises/report.ts has its shape."""
    cases = [Case(history, limit) for history in exercise.histories() for limit in exercise.limits(history)]
    names, loading = learner.load(source)
    function = names.get(exercise.function)
    mistake = learner.mistake_in(loading.error) if loading.error else _uncallable(exercise, function)
    if mistake:
        return _report(0, len(cases), mistake, loading, None)

    right, shown = _examine(exercise, names[exercise.function], cases)
    attempt = shown.attempt._replace(output=loading.output + shown.attempt.output)
    return _report(right, len(cases), shown.mistake, attempt, _figure(exercise, shown))


def _uncallable(exercise: Exercise, function: object) -> Mistake | None:
    if not callable(function):
        return Mistake.of("missing_function", function=exercise.function)
    try:
        inspect.signature(function).bind([], 0)
    except (TypeError, ValueError):
        return Mistake.of("wrong_signature", function=exercise.function, parameter=exercise.parameter)
    return None


def _examine(exercise: Exercise, function: Callable[..., object], cases: list[Case]) -> tuple[int, _Trial]:
    """Return how many cases are right, and the trial to show: the lesson's example if they all are."""
    rank = ["input_read", "exit_called", "error", *exercise.mistakes].index
    right = 0
    worst: _Trial | None = None
    for case in sorted(cases, key=lambda case: len(case.history.messages)):
        trial = _try(exercise, function, case)
        if trial.fatal:
            return right, trial
        if trial.mistake is None:
            right += 1
        elif not (worst and worst.mistake) or rank(trial.mistake.name) < rank(worst.mistake.name):
            worst = trial
    if worst is None:
        return right, _try(exercise, function, cases[1])
    while not worst.fatal and (smaller := _shrink(exercise, function, worst)):
        worst = smaller
    return right, worst


def _shrink(exercise: Exercise, function: Callable[..., object], failed: _Trial) -> _Trial | None:
    """Return a trial with one turn fewer and the same mistake, if there is one."""
    history = failed.case.history
    for smaller in map(history.without, range(len(history.turns))):
        for limit in exercise.limits(smaller):
            trial = _try(exercise, function, Case(smaller, limit))
            if trial.fatal or (
                trial.mistake and failed.mistake and trial.mistake.name == failed.mistake.name
            ):
                return trial
    return None


def _try(exercise: Exercise, function: Callable[..., object], case: Case) -> _Trial:
    given = list(case.history.messages)  # Answers are judged by the original, which cannot be changed.
    attempt = learner.attempt(function, given, case.limit)
    if attempt.error:
        mistake = learner.mistake_in(attempt.error)
        if mistake.name == "error" and exercise.right(case) is None:
            # Running out of turns to drop, or raising on purpose, is one more way not to return None.
            mistake = none_missing(case)
        return _Trial(case, attempt, None, mistake)

    kept = exercise.read(case, attempt.value)
    if isinstance(kept, Mistake):
        return _Trial(case, attempt, None, kept)
    verdict = exercise.judge(case, kept)
    if verdict is None and tuple(given) != case.history.messages:
        verdict = Mistake.of("input_changed")
    return _Trial(case, attempt, kept, verdict)


def _report(
    right: int, total: int, mistake: Mistake | None, attempt: Attempt, figure: dict[str, Any] | None
) -> dict[str, Any]:
    traceback, line = learner.describe(attempt.error) if attempt.error else ("", None)
    return {
        "right": right,
        "total": total,
        "mistake": mistake and mistake._asdict(),
        "figure": figure,
        "traceback": traceback,
        "line": line,
        "output": attempt.output[: learner.OUTPUT_LIMIT],
        "clipped": len(attempt.output) > learner.OUTPUT_LIMIT,
    }


def _figure(exercise: Exercise, trial: _Trial) -> dict[str, Any]:
    history, limit = trial.case
    right = exercise.right(trial.case)
    returned = reprlib.repr(trial.attempt.value) if trial.kept is None else exercise.spell(trial.kept)
    return {
        "call": f"{exercise.function}(messages, {exercise.parameter}={limit})",
        "messages": history.messages,
        "edges": history.edges,
        "yours": None if trial.attempt.error else _answer(history, trial.kept, returned),
        "right": _answer(history, right, exercise.spell(right)),
    }


def _answer(history: History, kept: list[int] | None, text: str) -> dict[str, Any]:
    # A solution can return a list of any length, and the page needs no more than its start.
    distinct = None if kept is None else sorted(set(kept))
    return {"text": text[:400], "kept": distinct, "tokens": history.tokens(distinct or [])}
