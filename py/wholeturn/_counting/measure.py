"""Trimming until the provider's own count is within budget, in few calls.

The candidates are the plans for ever smaller rooms. The estimate, corrected by each measurement, says
which to try next. A guess is always pulled far enough towards the middle that bisection could still
finish within the limit of log2(turns) + 3 calls.
"""

from bisect import bisect_left
from operator import neg

from .._errors import CannotFit
from .._steps import Steps, ask
from .._strategies.ladder import Ladder
from .._strategies.notes import add_note, shorter_note
from .._strategies.plan import Plan, choose
from .meter import checked

_OVERSHOOT = 0.02  # Of the room. Enough to land on the far side of the answer once the estimate is corrected.


def measured_plan(ladder: Ladder, room: int) -> Steps[Plan]:
    calls = max(ladder.turns.total, 1).bit_length() + 2
    plan, used = yield from _search(ladder, room, calls - bool(ladder.allowance))

    noted = yield from add_note(plan, room)
    for _ in range(calls - used):
        if noted.note is None:
            break
        tokens = yield from _measure(noted)
        if tokens <= room:
            return noted._replace(tokens=tokens)
        noted = yield from shorter_note(plan, noted.note, (room - plan.tokens) / (tokens - plan.tokens))
    return plan


def _measure(plan: Plan) -> Steps[int]:
    return checked(
        (yield from ask("count_request", plan.ladder.history.edited(plan.edits()))), "count_request"
    )


def _search(ladder: Ladder, room: int, calls: int) -> Steps[tuple[Plan, int]]:
    """Return the largest candidate that fits, with its measured size, and how many calls that took."""
    rooms = ladder.rooms
    if ladder.options.target is not None and room > ladder.needed:
        # A stable cut is not the largest that fits. It is moved only if it turns out too large.
        rooms = [room, *(smaller for smaller in rooms if smaller < room)]
    points: list[tuple[int, int]] = []  # Estimated and measured sizes.
    best: Plan | None = None
    low, high = 0, len(rooms)  # The answer is one of low..high, where len(rooms) means that none fits.
    while low < high:
        reach = 1 << max(calls - len(points) - 1, ((high - low).bit_length() - 1))
        aim = _estimate_for(room, points)
        guess = bisect_left(rooms, -aim, key=neg)
        # While one side is wide open, aim just past the answer to close it.
        if points and high - low > reach // 2:
            if low == 0:
                guess = bisect_left(rooms, -aim * (1 + _OVERSHOOT), key=neg) - 1
            elif high == len(rooms):
                guess = bisect_left(rooms, -aim * (1 - _OVERSHOOT), key=neg)
        probe = min(max(guess, low, high - reach), high - 1, low + reach - 1)

        plan = yield from choose(ladder, rooms[probe])
        tokens = yield from _measure(plan)
        points.append((plan.tokens, tokens))
        spare = ladder.allowance if plan.dropped_turns() and probe < len(rooms) - 1 else 0
        if tokens + spare <= room:
            best, high = plan._replace(tokens=tokens), probe
        else:
            low = probe + 1
    if best is None:
        raise CannotFit(min(tokens for _, tokens in points) + ladder.options.reserve)
    return best, len(points)


def _estimate_for(room: int, points: list[tuple[int, int]]) -> float:
    """The estimated size at which the measured size would equal `room`."""
    if not points:
        return room
    (x1, y1), (x0, y0) = [*sorted(points, key=lambda point: abs(point[1] - room)), (0, 0)][:2]
    slope = (x1 - x0) / (y1 - y0) if (x1 - x0) * (y1 - y0) > 0 else 1
    return x1 + (room - y1) * slope
