"""Marks one piece of code: the one grader behind the page, SCORM, the marking page and the command line.

It never runs the code. It asks for jobs to be answered by harness.py in another interpreter, and judges the
replies. A rule's points are earned if no case breaks it.
"""

import json
import re
import textwrap
from collections import defaultdict
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from wholeturn._model.steps import Ask, Steps

from .answers import Answer
from .cases import LESSON, Case
from .exercise import Exercise
from .marks import DrawnAnswer, DrawnCase, Mark
from .mistakes import Mistake
from .replies import OUTPUT_LIMIT, Reply, read_reply

SOURCE_LIMIT = 100_000  # Characters.
QUESTION_LIMIT = 60  # For one case. It is enough to try every message of the longest history in turn.

_FENCE = re.compile(r"^[ \t]*(```|~~~)[\w \t]*$", re.MULTILINE)
# No-break spaces, a byte order mark and direction marks come with pasted code, where no one can see them.
_UNSEEN = {0xA0: " ", 0x202F: " "} | dict.fromkeys(
    [0xFEFF, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
)


class _Trial(NamedTuple):
    case: Case
    reply: Reply
    answer: Answer | None  # None if there was none that could be understood.
    mistakes: list[Mistake]
    broken: set[str]  # Rules.


def grade(exercise: Exercise, source: str, seed: int = 0) -> Steps[Mark]:
    """Ask for "answer" to be called with each job, all in one new interpreter, and return the mark."""
    cases = _cases(exercise, seed)
    loading = yield from _load(exercise, source)
    if loading.failure:
        return _mark(exercise, len(cases), loading.failure, loading)

    trials = yield from _try_all(exercise, cases)
    shown, mistake = _most_basic(exercise, trials)
    reply = shown.reply._replace(output=loading.output + shown.reply.output)
    mark = _mark(exercise, len(cases), mistake, reply)
    mark["figure"] = _drawn(exercise, shown)
    if shown.reply.fatal:
        return mark
    mark["idle"] = _is_idle(exercise, trials)
    broken = {rule for trial in trials for rule in trial.broken}
    for rule in mark["rules"]:
        rule["held"] = not mark["idle"] and rule["name"] not in broken
    mark["score"] = sum(rule["points"] for rule in mark["rules"] if rule["held"])
    mark["passed"] = mistake is None
    return mark


@lru_cache(maxsize=16)
def _cases(exercise: Exercise, seed: int) -> list[Case]:
    """Return the cases from the shortest history up, so that the first to show a mistake is the smallest."""
    return sorted(exercise.cases(Random(seed)), key=lambda case: len(case.history.messages))


def _load(exercise: Exercise, source: str) -> Steps[Reply]:
    if len(source) > SOURCE_LIMIT:
        return Reply(failure=Mistake.of("too_long", limit=SOURCE_LIMIT))
    # Tidying moves no line, so that a traceback's numbers are those in the learner's editor.
    tidy = textwrap.dedent(_FENCE.sub("", re.sub("\r\n?", "\n", source).translate(_UNSEEN)))
    job = {"source": tidy, "function": exercise.function, "parameters": exercise.parameters}
    (text,) = yield Ask("answer", [(json.dumps(job),)])
    reply = read_reply(text)
    if reply.failure and reply.failure.name in ("missing_function", "wrong_signature"):
        signature = f"{exercise.function}({', '.join(exercise.parameters)})"
        return reply._replace(failure=Mistake.of(reply.failure.name, signature=signature))
    return reply


def _try_all(exercise: Exercise, cases: list[Case]) -> Steps[list[_Trial]]:
    """Try every case. One that ends in a question is tried again with the answer, until it ends otherwise."""
    trials: dict[int, _Trial] = {}
    questions: list[list[Any]] = [[] for _ in cases]
    jobs = dict(enumerate(map(exercise.job, cases)))
    while jobs:
        texts = yield Ask("answer", [(json.dumps(job),) for job in jobs.values()])
        for (n, job), text in zip(list(jobs.items()), texts, strict=True):
            reply = read_reply(text)
            if reply.question and "answers" not in job:
                reply = Reply(failure=Mistake.of("crash"))
            elif reply.question and len(questions[n]) == QUESTION_LIMIT:
                reply = Reply(failure=Mistake.of("endless_counting", limit=QUESTION_LIMIT))
            if reply.question:
                key, request = reply.question
                questions[n].append(request)
                job["answers"][key] = exercise.respond(cases[n], request)
                continue
            trials[n] = _judged(exercise, cases[n], reply, questions[n])
            if reply.fatal:
                return [trials[n]]
            del jobs[n]
    return [trials[n] for n in sorted(trials)]


def _judged(exercise: Exercise, case: Case, reply: Reply, questions: list[Any]) -> _Trial:
    read = reply.failure or exercise.read(case, reply)
    answer = None if isinstance(read, Mistake) else read._replace(questions=questions)
    mistakes = list(exercise.judge_questions(case, questions))
    if answer:
        mistakes += [
            *answer.slips,
            *exercise.judge(case, answer),
            *[Mistake.of("input_changed")] * reply.changed,
        ]
        return _Trial(case, reply, answer, mistakes, {exercise.mistakes[each.name] for each in mistakes})

    assert isinstance(read, Mistake)
    if not reply.fatal:
        read = exercise.explain(case, read)
    broken = {exercise.rule_at_stake(case), *(exercise.mistakes[each.name] for each in mistakes)}
    return _Trial(case, reply, None, [read] if reply.fatal else [*mistakes, read], broken)


def _most_basic(exercise: Exercise, trials: list[_Trial]) -> tuple[_Trial, Mistake | None]:
    """Return the mistake to teach, with the smallest case that shows it. Right code is shown an example."""
    ranks = {name: rank for rank, name in enumerate(exercise.mistakes)}
    # What the exercise does not list, such as an exception, comes before all that it does.
    found = [(trial, mistake) for trial in trials for mistake in trial.mistakes]
    if found:
        return min(found, key=lambda pair: ranks.get(pair[1].name, -1))
    worked = [trial for trial in trials if trial.answer and exercise.does_the_work(trial.case, trial.answer)]
    return next((trial for trial in worked if trial.case.history is LESSON), worked[0]), None


def _is_idle(exercise: Exercise, trials: list[_Trial]) -> bool:
    """Tell whether the code does none of the work. Code that drops nothing splits no pair, but earns nothing.

    To count, code must give an answer in at least half of the cases that need shortening, try what the
    exercise is about at least once, and give one history different answers for different limits.
    """
    choices = defaultdict(set)
    answered, tried = [], False
    for trial in trials:
        case, answer = trial.case, trial.answer
        kept = frozenset(answer.kept or () if answer else ())
        if len(kept) > 1:
            choices[case.history].add(kept)
        if 0 < len(exercise.right(case) or ()) < len(case.history.messages):
            answered.append(bool(kept))
        tried = tried or bool(answer and exercise.does_the_work(case, answer))
    varies = any(len(different) > 1 for different in choices.values())
    return not (2 * sum(answered) >= len(answered) and tried and varies)


def _mark(exercise: Exercise, cases: int, mistake: Mistake | None, reply: Reply) -> Mark:
    """Return a mark of 0."""
    return {
        "score": 0,
        "passed": False,
        "rules": [
            {"name": name, "points": points, "held": False} for name, points in exercise.points.items()
        ],
        "idle": False,
        "cases": cases,
        "mistake": mistake and {"name": mistake.name, "values": mistake.values, "rows": mistake.rows},
        "figure": None,
        "traceback": reply.traceback[: 2 * OUTPUT_LIMIT],
        "line": reply.line,
        "output": reply.output[:OUTPUT_LIMIT],
        "clipped": len(reply.output) > OUTPUT_LIMIT,
    }


def _drawn(exercise: Exercise, trial: _Trial) -> DrawnCase:
    case, reply, answer = trial[:3]
    history, kept, right = case.history, answer and answer.kept, exercise.right(case)

    def drawn(kept: list[int] | None, text: str) -> DrawnAnswer:
        distinct = None if kept is None else sorted(set(kept))
        return {"text": text[:600], "kept": distinct, "tokens": history.tokens(distinct or [])}

    # What was returned is written out again, except where its form is what the learner must look at.
    as_it_came = not answer or answer.slips or not exercise.function
    returned = reply.text if as_it_came else exercise.spell_answer(case, kept)
    return {
        "call": exercise.spell_call(case),
        "given": exercise.spell_input(case),
        "messages": [
            (role, tokens, f"{kind} {' '.join(ids)}".strip() if data else kind)
            for role, tokens, kind, ids, data in history.messages
        ],
        "edges": history.edges,
        "overhead": history.overhead,
        "yours": None if reply.failure else drawn(kept, returned),
        "right": drawn(right, exercise.spell_answer(case, right)),
    }
