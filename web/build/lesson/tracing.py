"""Runs `wholeturn.lesson.trim` under Python's tracer, so that the lesson steps through the real function."""

import inspect
import sys
from itertools import pairwise
from types import FrameType
from typing import Any

from wholeturn import lesson

_SOURCE, _FIRST = inspect.getsourcelines(lesson.trim)
# The lines that are shown, by their number in the file. A newcomer is spared the types and the docstring.
_SHOWN = {number: line.rstrip() for number, line in enumerate(_SOURCE, _FIRST) if '"""' not in line}
_SHOWN[_FIRST] = f"def trim({', '.join(inspect.signature(lesson.trim).parameters)}):"
CODE = list(_SHOWN.values())


def moments(messages: list[tuple[str, int, str]], budget: int) -> list[dict[str, Any]]:
    """The run in stretches: up to the loop, each test that enters it, each pass through it, and the rest."""
    seen: list[tuple[int, dict[str, Any]]] = []  # Each line, with the variables just before it ran.

    def record(frame: FrameType, event: str, _value: object) -> Any:
        if frame.f_code is not lesson.trim.__code__:
            return None
        if event == "line":
            seen.append((list(_SHOWN).index(frame.f_lineno), dict(frame.f_locals)))
        return record

    sys.settrace(record)
    try:
        kept = lesson.trim(messages, budget)
    finally:
        sys.settrace(None)

    loop = next(position for position, line in enumerate(CODE) if line.lstrip().startswith("while "))
    tests = [position for position, (line, _) in enumerate(seen) if line == loop]
    stretches = [("start", 0, tests[0])]
    for test, following in pairwise(tests):
        stretches += [("over", test, test + 1), ("drop", test + 1, following)]
    last = tests[-1]
    if kept is None:
        stretches += [("over", last, last + 1), ("cannot", last + 1, len(seen))]
    else:
        stretches.append(("fits", last, len(seen)))

    def moment(event: str, start: int, end: int) -> dict[str, Any]:
        _, after = seen[min(end, len(seen) - 1)]
        starts, dropped = after["starts"], after["dropped"]
        return {
            "event": event,
            "lines": sorted({line for line, _ in seen[start:end]}),
            "total": after["total"],
            "dropped": dropped,
            "kept": [index for index in range(len(messages)) if not starts[0] <= index < starts[dropped]],
        }

    return [moment(*stretch) for stretch in stretches]
