"""Assignments, and the files that students hand in. The marking page and `wholeturn grade` share this.

Nothing here runs a student's code: it is only found, and handed to the grader. docs/assignment-files.md
describes the two formats.
"""

from wholeturn._model.errors import Refused

from .solutions import Solution, solutions_at

__all__ = ["Refused", "Solution", "solutions_at"]
