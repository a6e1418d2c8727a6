"""The facts of the step on the prompt cache, from the same replay as `wholeturn replay`."""

from itertools import accumulate

from story import Json, Story, round_up, size_of

from wholeturn._counting.meter import Meter
from wholeturn._formats import view
from wholeturn._trimming.loop.policies import policies
from wholeturn._trimming.loop.replay import Prices, Request, recording_of, replay

REQUESTS = 40
COMPARED = ("none", "fit", "trimmer")


def _replayed(history: list[Json], budget: int) -> dict[str, list[Request]]:
    recording = recording_of(Meter.offline(view(history)))
    compared = (policy for policy in policies(budget) if policy.name in COMPARED)
    return {policy.name: list(replay(recording, budget, policy)) for policy in compared}


def prefix(story: Story) -> Json:
    """The story's last request but one, and two ways to make the next."""
    budget = story.total - 1
    runs = _replayed(story.history, budget)

    def drawn(name: str, request: Request, kept: list[int]) -> Json:
        groups = [group for group in story.groups if group["blocks"][0]["index"] in kept[: request.end]]
        sizes = [sum(block["tokens"] for block in group["blocks"]) for group in groups]
        turns = [
            {"turn": group["turn"], "tokens": size, "cached": end <= request.cached}
            for group, size, end in zip(groups, sizes, accumulate(sizes), strict=True)
        ]
        return {"name": name, "turns": turns, "size": request.tokens, "price": round(request.cost(Prices()))}

    everything = list(range(len(story.history)))
    return {
        "requests": [
            drawn("last", runs["none"][-2], everything),
            drawn("added", runs["none"][-1], everything),
            drawn("cut", runs["fit"][-1], story.level(budget)["kept"]),
        ]
    }


def cache(story: Story) -> Json:
    history = story.fussy_run(REQUESTS - 1)  # The first request holds the task alone.
    budget = round_up(size_of(history) / 3, 500)
    runs = _replayed(history, budget)
    costs = {name: list(accumulate(each.cost(Prices()) for each in run)) for name, run in runs.items()}

    def drawn(name: str) -> Json:
        return {
            "name": name,
            "columns": [(each.cached, each.tokens - each.cached) for each in runs[name]],
            "shares": [
                round(100 * own / whole) for own, whole in zip(costs[name], costs["none"], strict=True)
            ],
            "breaks": list(accumulate(int(each.broke_cache) for each in runs[name])),
        }

    within = sum(each.tokens <= budget for each in runs["none"])
    return {"policies": list(map(drawn, COMPARED)), "budget": budget, "start": within}
