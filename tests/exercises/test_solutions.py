"""Right solutions pass however they are written, and wrong ones are told their mistake by name."""

import json
from pathlib import Path

import pytest

from wholeturn._exercises.registry import grade_json

CODE = Path(__file__).parents[2] / "py/wholeturn/_exercises"
TRIM = (CODE / "trim/solution.py").read_text()
TRUNCATE = (CODE / "truncate/solution.py").read_text()


def grade(exercise, source):
    return json.loads(grade_json(exercise, source))


def edit(source, old, new):
    assert source.count(old) == 1
    return source.replace(old, new)


RIGHT_TRIMS = {
    "the one on the page": TRIM,
    "subscripts, from the newest end": """
def trim(messages, budget):
    used = messages[0]["tokens"]
    kept = []
    for i in range(len(messages) - 2, 0, -2):
        used += messages[i]["tokens"] + messages[i + 1].get("tokens")
        if used > budget:
            return [0] + kept if kept else None
        kept = [i, i + 1] + kept
    return [0] + kept if used <= budget else None
""",
    "unpacking and a deque": """
from collections import deque
def trim(messages, budget):
    sizes = [tokens for role, tokens, kind in messages]
    turns = deque((i, i + 1) for i in range(1, len(sizes), 2))
    total = sum(sizes)
    while total > budget and len(turns) > 1:
        total -= sum(sizes[i] for i in turns.popleft())
    return None if total > budget else [0] + [i for turn in turns for i in turn]
""",
    "recursion and positions": """
def trim(messages, budget, start=1):
    kept = [0, *range(start, len(messages))]
    if sum(messages[i][1] for i in kept) <= budget:
        return kept
    return trim(messages, budget, start + 2) if len(kept) > 3 else None
""",
    "a search over candidates": """
trim = lambda m, b: next(
    (k for s in range(1, max(len(m) - 1, 2), 2)
     if m[0].tokens + sum(x.tokens for x in m[s:]) <= b
     for k in [[0, *range(s, len(m))]]),
    None,
)
""",
    "a dataclass and a main block": """
from __future__ import annotations
from dataclasses import dataclass
@dataclass
class Turn:
    start: int
    size: int
def trim(messages, budget):
    turns = [Turn(i, m.tokens + messages[i + 1].tokens)
             for i, m in enumerate(messages) if m.role == "assistant"]
    while messages[0].tokens + sum(turn.size for turn in turns) > budget:
        if len(turns) <= 1:
            return None
        del turns[0]
    return [0] + [turn.start + n for turn in turns for n in (0, 1)]
assert trim([Message("user", 5, "task")], 5) == [0]
if __name__ == "__main__":
    print(trim([], int(input())))
""",
}

INDICES = "[0, *range(cut, len(messages))]"
WRONG_TRIMS = [
    (
        "split_pair",
        3,
        """
def trim(messages, budget):
    kept = list(range(len(messages)))
    while sum(messages[i].tokens for i in kept) > budget:
        if len(kept) == 1:
            return None
        del kept[1]
    return kept
""",
    ),
    ("split_pair", 3, edit(TRIM, "range(cut, len(messages))", "range(cut + 1, len(messages))")),
    ("task_dropped", 1, edit(TRIM, "[0, *range", "[*range")),
    (
        "task_dropped",
        3,
        """
def trim(messages, budget):
    kept = list(range(len(messages)))
    while sum(messages[i].tokens for i in kept) > budget:
        kept.pop(0)
    return kept
""",
    ),
    ("newest_turn_dropped", 3, edit(TRIM, "cut + 2 >=", "cut >=")),
    (
        "newest_dropped_first",
        5,
        """
def trim(messages, budget):
    end = len(messages)
    while sum(m.tokens for m in messages[:end]) > budget:
        if end == 1:
            return None
        end -= 2
    return list(range(end))
""",
    ),
    (
        "newest_dropped_first",
        7,
        """
def trim(messages, budget):
    kept = list(range(len(messages)))
    while sum(messages[i].tokens for i in kept) > budget:
        if len(kept) <= 3:
            return None
        del kept[-4:-2]
    return kept
""",
    ),
    (
        "too_much_dropped",
        7,
        edit(TRIM, "    return [0,", "    cut = len(messages) - 2 if cut > 1 else 1\n    return [0,"),
    ),
    (
        "too_much_dropped",
        7,
        edit(
            TRIM,
            "total -= messages[cut].tokens + messages[cut + 1].tokens",
            """\
if cut + 4 < len(messages):
            total -= messages[cut].tokens + messages[cut + 1].tokens
            cut += 2
        total -= messages[cut].tokens + messages[cut + 1].tokens""",
        ),
    ),
    ("strict_comparison", 1, edit(TRIM, "total > budget", "total >= budget")),
    ("none_missing", 1, edit(TRIM, "return None ", "break ")),
    ("none_missing", 1, edit(TRIM, "return None ", "return [] ")),
    ("none_missing", 1, edit(TRIM, "return None ", "return 'cannot fit' ")),
    ("none_missing", 1, edit(TRIM, "return None ", "raise ValueError ")),
    ("messages_for_indices", 1, edit(TRIM, INDICES, "messages[:1] + messages[cut:]")),
    ("over_budget", 5, edit(TRIM, "for m in messages)", "for m in messages[1:])")),
    ("over_budget", 7, edit(TRIM, "while total", "if total")),
    ("over_budget", 5, (CODE / "trim/starter.py").read_text()),
    (
        "split_turn",
        3,
        edit(
            TRIM,
            INDICES,
            "[0] + [i for i in range(cut, len(messages)) if messages[i][::2] != ('user', 'text')]",
        ),
    ),
    ("needless_none", 1, "def trim(messages, budget):\n    pass"),
    ("out_of_order", 3, edit(TRIM, INDICES, "[*range(cut, len(messages)), 0]")),
    ("wrong_type", 1, edit(TRIM, INDICES, "{0, *range(cut, len(messages))}")),
    ("bad_index", 1, edit(TRIM, "range(cut, len(messages))", "range(cut, len(messages) + 1)")),
    ("bad_index", 1, edit(TRIM, "[0, *", "[False, *")),
    (
        "input_changed",
        5,
        edit(TRIM, f"return {INDICES}", f"kept = {INDICES}\n    del messages[1:cut]\n    return kept"),
    ),
    # Emptying the list must not make the grader expect what is right for the emptied list.
    ("newest_turn_dropped", 3, "def trim(messages, budget):\n    del messages[1:]\n    return [0]"),
]

RIGHT_TRUNCATES = {
    "the one on the page": TRUNCATE,
    "moves the cut later, but keeps the newest turn": """
def truncate_history(messages, keep_last=4):
    starts = [i for i in range(1, len(messages)) if messages[i].role == "assistant" != messages[i - 1].role]
    if not starts or keep_last == 0:
        return messages[:1]
    cut = next((i for i in starts if i >= len(messages) - keep_last), starts[-1])
    return messages[:1] + messages[cut:]
""",
    "counts calls and results, and lets a turn of text be cut": """
from collections import Counter
def truncate_history(messages, keep_last=4):
    tail = messages[max(1, len(messages) - keep_last):]
    kinds = Counter(m["kind"] for m in tail)
    if kinds["tool_use"] != kinds["tool_result"]:
        return truncate_history(messages, keep_last + 1)
    return [messages[0]] + tail
""",
    "groups whole turns": """
from itertools import groupby
def truncate_history(messages, keep_last=4):
    runs = [list(run) for _, run in groupby(messages[1:], key=lambda m: m.role)]
    tail = []
    while runs and len(tail) < keep_last:
        answers, asks = runs.pop(), runs.pop()
        tail = asks + answers + tail
    return [messages[0], *tail]
""",
    "returns copies, as plain tuples": """
import copy
def truncate_history(messages, keep_last=4):
    first, *rest = copy.deepcopy(messages)
    tail, waiting = [], 0
    for role, tokens, kind in reversed(rest):
        if len(tail) >= keep_last and not waiting:
            break
        waiting += {"tool_result": 1, "tool_use": -1}.get(kind, 0)
        tail.insert(0, (role, tokens, kind))
    return [first] + tail
""",
    "a regular expression, and dicts": """
import re
def truncate_history(messages, keep_last=4):
    roles = "".join(m.role[0] for m in messages)
    edges = [1] + [turn.end() for turn in re.finditer("a+u+", roles)]
    cut = max(edge for edge in edges if edge <= max(1, len(messages) - keep_last))
    return [m._asdict() for m in messages[:1] + messages[cut:]]
""",
}

LOOP = "cut < len(messages) and not starts_turn(messages, cut)"
ANSWER = "[messages[0], *messages[cut:]]"
WRONG_TRUNCATES = [
    ("split_pair", 3, (CODE / "truncate/starter.py").read_text()),
    # Each of these is right until calls are made in parallel.
    ("split_pair", 5, edit(TRUNCATE, LOOP, "cut < len(messages) and messages[cut].kind == 'tool_result'")),
    ("split_pair", 5, edit(TRUNCATE, LOOP, "cut % 2 == 0")),
    ("split_pair", 7, edit(TRUNCATE, LOOP, LOOP + " and cut > len(messages) - keep_last - 3")),
    ("task_dropped", 3, edit(TRUNCATE, ANSWER, "messages[cut:]")),
    ("newest_turn_dropped", 3, edit(TRUNCATE, "cut -= 1", "cut += 1")),
    ("newest_dropped_first", 5, edit(TRUNCATE, ANSWER, "messages[:cut]")),
    ("too_much_dropped", 7, edit(TRUNCATE, "len(messages) - keep_last", "len(messages) - min(keep_last, 1)")),
    ("too_little_dropped", 3, "def truncate_history(messages, keep_last):\n    return messages"),
    ("too_little_dropped", 3, edit(TRUNCATE, "len(messages) - keep_last", "len(messages) - keep_last - 1")),
    ("indices_for_messages", 3, edit(TRUNCATE, ANSWER, INDICES)),
    ("out_of_order", 3, edit(TRUNCATE, ANSWER, "[messages[0], *messages[cut - len(messages):]]")),
    ("bad_message", 3, edit(TRUNCATE, ANSWER, "[messages[0], messages[cut:]]")),
    ("wrong_type", 3, edit(TRUNCATE, ANSWER, "iter(messages)")),
    ("needless_none", 3, edit(TRUNCATE, "return " + ANSWER, ANSWER)),
    ("input_changed", 3, edit(TRUNCATE, "return " + ANSWER, "del messages[1:cut]\n    return messages")),
]


@pytest.mark.parametrize(
    ("exercise", "source"),
    [
        pytest.param(exercise, source, id=f"{exercise}: {style}")
        for exercise, solutions in [("trim", RIGHT_TRIMS), ("truncate", RIGHT_TRUNCATES)]
        for style, source in solutions.items()
    ],
)
def test_a_right_solution_passes_every_case(exercise, source):
    report = grade(exercise, source)
    assert report["mistake"] is None
    assert report["right"] == report["total"] > 300


@pytest.mark.parametrize(
    ("exercise", "name", "smallest", "source"),
    [
        pytest.param(exercise, *solution, id=f"{exercise}: {solution[0]}")
        for exercise, solutions in [("trim", WRONG_TRIMS), ("truncate", WRONG_TRUNCATES)]
        for solution in solutions
    ],
)
def test_a_wrong_solution_is_named_on_the_smallest_history_that_shows_it(exercise, name, smallest, source):
    report = grade(exercise, source)
    assert (report["mistake"]["name"], len(report["figure"]["messages"])) == (name, smallest)
    assert report["right"] < report["total"]


def test_a_failure_that_only_a_long_history_shows_is_shrunk():
    # No history that is tried has just 15 messages.
    source = edit(TRIM, "    return [0,", "    if len(messages) >= 15:\n        return [0]\n    return [0,")
    assert len(grade("trim", source)["figure"]["messages"]) == 15
