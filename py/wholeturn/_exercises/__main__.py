"""Tell the site's build which exercises there are, and the function that each asks for."""

import json

from . import EXERCISES

print(json.dumps({name: exercise.function for name, exercise in EXERCISES.items()}))
