"""The grader's report on code that does not run, prints, or was damaged in pasting."""

import json
import sys
from pathlib import Path

import pytest

from tests.catalogues import catalogue
from wholeturn._exercises.cases import Message
from wholeturn._exercises.learner import OUTPUT_LIMIT
from wholeturn._exercises.registry import EXERCISES, grade_json

FOLDER = Path(__file__).parents[2] / "py/wholeturn/_exercises"
SOLUTION = (FOLDER / "trim/solution.py").read_text()
DEF = "def trim(messages, budget):\n    "


def grade(source):
    return json.loads(grade_json("trim", source))


def test_a_message_answers_in_every_style():
    message = Message("user", 12, "task")
    _role, tokens, _kind = message
    assert message.tokens == message["tokens"] == message[1] == message.get("tokens") == tokens == 12
    with pytest.raises(KeyError, match="content"):
        message["content"]


@pytest.mark.parametrize(
    ("source", "name", "line"),
    [
        ("", "missing_function", None),
        ("def Trim(messages, budget): pass", "missing_function", None),
        ("trim = 3", "missing_function", None),
        ("def trim(messages): pass", "wrong_signature", None),
        ("\ndef trim(messages, budget)\n    pass", "syntax_error", 2),
        (DEF + "a = 1\n\treturn a", "syntax_error", 3),
        ("```python\n" + DEF + "return (\n```", "syntax_error", 3),
        (DEF + "return messages[0][“tokens”]", "typographic_quote", 2),
        (DEF + "return [۰]", "stray_character", 2),
        (DEF + "return [0، 1]", "stray_character", 2),
        ("budget = int(input('budget? '))", "input_read", 1),
        ("import sys\nfor line in sys.stdin: pass", "input_read", 2),
        ("while True:\n    try: input()\n    except Exception: pass", "input_read", 2),
        ("import sys\n" + DEF + "sys.exit(0)", "exit_called", 3),
        (DEF + "return trim(messages, budget)", "recursion", 2),
        (DEF + "return [0] * 2**60", "memory", 2),
        (DEF + "raise KeyboardInterrupt", "timeout", 2),
        ("import numpyy", "error", 1),
        (DEF + "return eval('1 +')", "error", 2),
    ],
)
def test_code_that_cannot_run_is_told_the_cause_and_the_line(source, name, line):
    report = grade(source)
    assert (report["mistake"]["name"], report["line"], report["right"]) == (name, line, 0)


@pytest.mark.parametrize(
    "source",
    [
        f"```python\n{SOLUTION}```\n",
        "\ufeff" + SOLUTION.replace("\n", "\r\n"),
        SOLUTION.replace("    ", "\xa0" * 4),
        SOLUTION.replace("total", "\u200etotal\u200f"),
        "".join(f"  {line}\n" for line in SOLUTION.splitlines()),
        SOLUTION + "# “Quotes” in a comment, و یادداشتی به فارسی\n",
    ],
)
def test_pasted_code_is_graded_as_clean_code_is(source):
    assert grade(source) == grade(SOLUTION)


def test_a_traceback_has_the_learners_lines_and_no_others():
    report = grade("def size(m):\n    return m['size']\n\n" + DEF + "return size(messages[0])")
    frames = [line.strip() for line in report["traceback"].splitlines() if "File" in line]
    assert frames == ['File "solution.py", line 5, in trim', 'File "solution.py", line 2, in size']
    assert "return m['size']" in report["traceback"]
    assert report["traceback"].endswith("KeyError: 'size'")


def test_output_is_that_of_loading_and_of_the_case_shown():
    report = grade("print('loaded')\n" + DEF + "print(len(messages), budget)\n    return [0]")
    assert report["figure"]["call"] == "trim(messages, budget=850)"
    assert (report["output"], report["clipped"]) == ("loaded\n3 850\n", False)


def test_output_is_capped_and_the_streams_are_given_back():
    streams = sys.stdin, sys.stdout, sys.stderr
    report = grade("for i in range(50_000): print(i)\nimport sys; sys.stdout.close()\n" + SOLUTION)
    assert (len(report["output"]), report["clipped"], report["mistake"]) == (OUTPUT_LIMIT, True, None)
    assert (sys.stdin, sys.stdout, sys.stderr) == streams


def test_the_figure_sets_the_two_answers_side_by_side():
    report = grade(DEF + "return [0, *range(2, len(messages))]")
    assert report["mistake"]["rows"] == [1, 2]
    assert report["figure"] == {
        "call": "trim(messages, budget=850)",
        "messages": [["user", 500, "task"], ["assistant", 100, "tool_use"], ["user", 200, "tool_result"]],
        "edges": [1, 3],
        "yours": {"text": "[0, 2]", "kept": [0, 2], "tokens": 700},
        "right": {"text": "[0, 1, 2]", "kept": [0, 1, 2], "tokens": 800},
    }


def test_every_mistake_has_a_heading_on_the_page():
    keys = catalogue("en")
    headings = {key.removeprefix("mistake.") for key in keys if key.startswith("mistake.")}
    sentences = {key.removeprefix("grader.") for key in keys if key.startswith("grader.")}
    assert headings == {*sentences, "crash"}
    assert sentences >= {name for exercise in EXERCISES.values() for name in exercise.mistakes}
