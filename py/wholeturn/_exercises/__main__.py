"""Tell the site's build which exercises there are, and the function that each asks for."""

import json

from .registry import EXERCISES

print(json.dumps({name: exercise.function for name, exercise in EXERCISES.items()}))
