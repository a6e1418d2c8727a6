"""The exercises' grader. It runs the code it is given, so the page calls it only in a confined worker."""

import json

from . import trim, truncate
from .grader import grade

EXERCISES = {"trim": trim.EXERCISE, "truncate": truncate.EXERCISE}


def grade_json(exercise: str, source: str) -> str:
    """Return the report on `source` as JSON, for the page."""
    return json.dumps(grade(EXERCISES[exercise], source))
