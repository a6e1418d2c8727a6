"""`wholeturn grade`: mark a class's solutions to one exercise."""

import json
import re
from argparse import ArgumentParser, Namespace
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from wholeturn._assignments import Refused, Solution, solutions_at
from wholeturn._exercises.marks import Mark
from wholeturn._exercises.process import mark_in_process
from wholeturn._exercises.registry import EXERCISES
from wholeturn._exercises.spreadsheet import to_csv
from wholeturn._model.data import Json

from . import streams
from .arguments import UsageError
from .report import Report

SUMMARY = "mark students' solutions to an exercise (this runs their code)"

_WARNING = (
    "Warning: this command runs the students' code with your rights. That code can read, change and delete "
    "your files, and use your network. To mark code that you do not trust, use the site's marking page, "
    "which confines it, or run this command in a container."
)


class _Row(NamedTuple):
    solution: Solution
    mark: Mark | None  # None if the file could not be marked.

    @property
    def student(self) -> tuple[str, str]:
        """The name and the student number, which are empty where the file gives none."""
        student = self.solution.student
        return (student["name"], student["number"]) if student else ("", "")

    @property
    def score(self) -> int:
        return self.mark["score"] if self.mark else 0

    @property
    def passed(self) -> bool:
        return bool(self.mark and self.mark["passed"])

    @property
    def mistake(self) -> str:
        """The mistake's name, or why the file was not marked."""
        if self.solution.problem:
            return f"not marked: {self.solution.problem.text}"
        return self.mark["mistake"]["name"] if self.mark and self.mark["mistake"] else ""

    @property
    def reason(self) -> str:
        if not (self.mark and (mistake := self.mark["mistake"])):
            return self.mistake or "Solved."
        sentence = _words()[f"grader.{mistake['name']}"]
        filled = re.sub(r"\{(\w+)\}", lambda gap: str(mistake["values"].get(gap[1], "")), sentence)
        return f"{_words()['mistake.' + mistake['name']]}. {filled}"


def add_arguments(parser: ArgumentParser) -> None:
    parser.description = f"Mark students' solutions to an exercise, from 0 to 100. {_WARNING}"
    parser.epilog = "Exit status: 0 every file was marked; 1 some could not be; 2 wrong usage."
    flag = parser.add_argument
    flag("exercise", choices=EXERCISES, metavar="EXERCISE", help=", ".join(EXERCISES))
    flag("paths", nargs="+", metavar="PATH", help="a .py file, a hand-in file, or a folder or zip of them")
    flag("--seed", type=int, default=0, metavar="N", help="draw other cases than the page's, which are 0")
    flag("--gradescope", metavar="FILE", help="write Gradescope's results.json for one student's work")
    report = parser.add_mutually_exclusive_group().add_argument
    report("--csv", action="store_true", help="report as CSV: file, score, passed, mistake, and any student")
    report("--json", action="store_true", help="report as JSON, with each rule and the failing case")


def run(arguments: Namespace) -> Report:
    try:
        solutions = solutions_at(arguments.paths, arguments.exercise)
    except Refused as error:
        raise UsageError(str(error)) from None
    if not solutions and not arguments.gradescope:
        raise UsageError(f"there are no files in {', '.join(arguments.paths)}")

    # One at a time, so that code which hogs the machine cannot make another student's run out of time.
    exercise = EXERCISES[arguments.exercise]
    rows = [
        _Row(each, None if each.code is None else mark_in_process(exercise, each.code, arguments.seed))
        for each in solutions
    ]
    if arguments.gradescope:
        streams.write_text(arguments.gradescope, json.dumps(_for_gradescope(rows), indent=2) + "\n")
    if arguments.csv:
        streams.write_text("-", to_csv(_table(rows)))

    marked = sum(row.mark is not None for row in rows)
    hints = [f"{each.file}: {each.note.text}" for each in solutions if each.note]
    hints.append(f"{marked:,} of {len(rows):,} marked, {sum(row.passed for row in rows):,} solved.")
    data = {"exercise": arguments.exercise, "seed": arguments.seed, "files": list(map(_as_data, rows))}
    return Report(int(marked < len(rows)), [] if arguments.csv else list(map(_line, rows)), hints, data)


def _line(row: _Row) -> str:
    file, student = row.solution.file, ", ".join(filter(None, row.student))
    return f"{row.score if row.mark else '-':>3}  {file}{f' ({student})' * bool(student)}: {row.reason}"


def _table(rows: list[_Row]) -> list[list[str | int]]:
    """An LMS renames what is handed in, so where the files name their students, the table does too."""
    headings: list[str | int] = ["file", "score", "passed", "mistake"]
    if any(row.solution.student for row in rows):
        headings += ["student", "student_number"]
    return [headings, *(_cells(row)[: len(headings)] for row in rows)]


def _cells(row: _Row) -> list[str | int]:
    return [
        streams.printable(row.solution.file),
        row.score,
        str(row.passed).lower(),
        streams.printable(row.mistake),
        *map(streams.printable, row.student),
    ]


def _as_data(row: _Row) -> Json:
    name, number = row.student
    return {
        "file": row.solution.file,
        "student": name,
        "student_number": number,
        "reason": row.reason,
        "mark": row.mark,
    }


def _for_gradescope(rows: list[_Row]) -> Json:
    """Gradescope marks one submission at a time, and shows each of "tests" as a line with its points."""
    marked = [(row, row.mark) for row in rows if row.mark]
    if len(marked) != 1:
        advice = f"Hand in exactly one solution. There are {len(marked)} here."
        return {"score": 0, "output": "\n".join([advice, *map(_line, rows)]), "output_format": "text"}
    ((row, mark),) = marked
    output = [row.reason, mark["traceback"]]
    if mark["mistake"] and (case := mark["figure"]):
        yours = case["yours"]["text"] if case["yours"] else "no answer"
        output += [case["given"], case["call"], f"Yours: {yours}", f"Right: {case['right']['text']}"]
    tests = [
        {
            "name": _words()[f"rule.{rule['name']}"],
            "score": rule["points"] * rule["held"],
            "max_score": rule["points"],
        }
        for rule in mark["rules"]
    ]
    return {
        "score": row.score,
        "output": "\n\n".join(filter(None, output)),
        "output_format": "text",
        "tests": tests,
    }


@cache
def _words() -> dict[str, str]:
    """The English sentences of the exercises, which the page shows too."""
    root = files("wholeturn._exercises")
    texts = ((folder / "en.json").read_text("utf-8") for folder in [root, *map(root.joinpath, EXERCISES)])
    return {key: sentence for text in texts for key, sentence in json.loads(text).items()}
