"""`wholeturn grade`: mark a class's solutions to one exercise."""

import json
from argparse import ArgumentParser, Namespace

from wholeturn._assignments.solutions import solutions_at
from wholeturn._exercises.process import mark_in_process
from wholeturn._exercises.registry import EXERCISES
from wholeturn._exercises.spreadsheet import to_csv
from wholeturn._model.errors import Refused

from . import saving
from .arguments import UsageError
from .grade_reports import Row, as_data, as_line, as_table, for_gradescope
from .report import Report

SUMMARY = "mark students' solutions to an exercise (this runs their code)"

_WARNING = (
    "Warning: this command runs the students' code with your rights. That code can read, change and delete "
    "your files, and use your network. To mark code that you do not trust, use the site's marking page, "
    "which confines it, or run this command in a container."
)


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
        Row(each, None if each.code is None else mark_in_process(exercise, each.code, arguments.seed))
        for each in solutions
    ]
    if arguments.gradescope:
        saving.write_text(arguments.gradescope, json.dumps(for_gradescope(rows), indent=2) + "\n")
    if arguments.csv:
        saving.write_text("-", to_csv(as_table(rows)))

    marked = sum(row.mark is not None for row in rows)
    hints = [f"{each.file}: {each.note.text}" for each in solutions if each.note]
    if any(each.student for each in solutions):
        hints.append("Only this exercise is marked, out of 100. The site's marking page marks every part.")
    hints.append(f"{marked:,} of {len(rows):,} marked, {sum(row.passed for row in rows):,} solved.")
    data = {"exercise": arguments.exercise, "seed": arguments.seed, "files": list(map(as_data, rows))}
    return Report(int(marked < len(rows)), [] if arguments.csv else list(map(as_line, rows)), hints, data)
