"""The list of the exercises, and the page's way to their grader.

The grader runs the code it is given, so the page calls it only in a confined worker.
"""

import json
from importlib import import_module

from .grader import grade

# The folders, in the order in which the page offers them.
NAMES = ("trim", "truncate")
EXERCISES = {name: import_module(f".{name}", __package__).EXERCISE for name in NAMES}


def grade_json(exercise: str, source: str) -> str:
    """Return the report on `source` as JSON, for the page."""
    return json.dumps(grade(EXERCISES[exercise], source))
