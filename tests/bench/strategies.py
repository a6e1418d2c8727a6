"""Each strategy on the public transcripts.

Every run is replayed turn by turn, with the estimate and a budget well below its final size. An identifier
is a word of a tool call's arguments with a digit, `_`, `/` or an inner `.` in it. It counts as needed if it
stood in the whole history before that call, and as in context if it stood in the trimmed request.
"""

import random
import re
import statistics
from collections import Counter

import wholeturn
from tests.bench.tables import table
from tests.paths import TRANSCRIPTS
from wholeturn._counting.meter import Meter
from wholeturn._formats import view
from wholeturn._model.turns import turn_starts

SHARES = (0.25, 0.5)  # Of what a run grows by after its head.
IDENTIFIER = re.compile(r"[\w/.-]*(?:[\d_/]|\w\.\w)[\w/.-]*")


def strategies(room, budget):
    """`room` is what the budget leaves beside the head."""
    return {
        "Drop turns until it fits": {},
        "Keep the last 3 turns": {"keep_turns": 3},
        "Clear old results": {"clear_results": 2},
        "Clip long results": {"clip_results": max(50, room // 8)},
        "Leave a note": {"note": True},
        "Stable cut": {"target": budget - room // 2},
        "Summarise (digest)": {"summarise": wholeturn.digest, "summary_tokens": room // 4},
        "Retrieve": {"retrieve": room // 2},
    }


def identifiers(parts):
    # Arguments are JSON, in which an escaped line break would glue `n` to the next word.
    words = (word for part in parts for word in IDENTIFIER.findall(re.sub(r"\\[nt]", " ", part.text)))
    return {word.strip("./-") for word in words if len(word.strip("./-")) >= 4}


def follow(history, budget, options, tally):
    """Add up the requests that had outgrown the budget."""
    last = []
    for end in [*turn_starts(history)[1:], len(history)]:
        earlier = history.holding(history.originals[:end])
        outgrown = wholeturn.count(earlier.source) > budget
        tally["requests"] += outgrown
        try:
            result = wholeturn.fit(earlier.source, budget, **options)
        except wholeturn.CannotFit:
            tally["refused"] += 1
            continue
        sent = earlier.reopened(result.history)
        tally["breaks"] += list(sent.originals[: len(last)]) != last
        last = list(sent.originals)
        if outgrown:
            tally["used"] += result.tokens / budget
            reply = range(end, history.run_ends[end]) if end < len(history) else ()
            used = identifiers(part for part in history.parts_in(reply) if part.kind == "call")
            needed = used & identifiers(earlier.parts_in(range(end)))
            tally["needed"] += len(needed)
            tally["present"] += len(needed & identifiers(sent.parts_in(range(len(sent)))))


def public_runs():
    runs = {
        path.name: view(wholeturn.load(path.read_text("utf-8"))) for path in sorted(TRANSCRIPTS.iterdir())
    }
    return {
        name: run
        for name, run in runs.items()
        if run.find("call") and not name.startswith(("shape-only", "pi-long"))
    }


def public_rows(runs, share):
    tallies = {}
    for history in runs.values():
        meter = Meter.offline(history)
        head = meter.fixed + sum(meter.costs[: turn_starts(history)[0]])
        room = int((meter.total - head) * share)
        for name, options in strategies(room, head + room).items():
            follow(history, head + room, options, tallies.setdefault(name, Counter()))
    for name, tally in tallies.items():
        used = tally["used"] / (tally["requests"] - tally["refused"])
        present = f"{tally['present'] / tally['needed']:.0%} of {tally['needed']}"
        refused = f"{tally['refused']} of {tally['requests']}"
        yield [name, f"{used:.0%}", present, tally["breaks"], refused]


def measured_rows():
    """The real count differs from the estimate by a bias, by noise in each message and by a constant."""
    for turns in (2, 10, 100, 1_000, 10_000):
        calls = [measure_once(random.Random(seed), turns) for seed in range(200 if turns < 10_000 else 50)]
        few = sum(count <= 4 for count in calls) / len(calls)
        yield [
            f"{turns:,}",
            f"{statistics.median(calls):g}",
            f"{few:.0%}",
            max(calls),
            turns.bit_length() + 2,
        ]


def measure_once(rng, turns):
    bias, unseen, calls = rng.lognormvariate(0, 0.12), rng.choice((0, 2_000)), []

    def message(role, kind, scale):
        tokens = 5 + int(rng.lognormvariate(scale, 1))
        return {
            "role": role,
            "kind": kind,
            "tokens": tokens,
            "real": tokens * bias * rng.lognormvariate(0, 0.15),
        }

    def real(messages):
        return unseen + round(sum(message["real"] for message in messages))

    run = [message("user", "task", 7)]
    for _ in range(turns):
        run += [message("assistant", "tool_use", 4.5), message("user", "tool_result", 6)]
    budget = rng.randint(real([run[0], *run[-2:]]), real(run))
    wholeturn.fit(run, budget, count_request=lambda messages: calls.append(1) or real(messages))
    return len(calls)


def main():
    if TRANSCRIPTS.is_dir():
        runs = public_runs()
        print(f"Transcripts with tool calls: {', '.join(runs)}")
        for share in SHARES:
            table(
                f"{len(runs)} public transcripts, with room for the head and {share:.0%} of the rest",
                [
                    "Strategy",
                    "Budget used",
                    "Identifiers in context",
                    "Cache breaks",
                    "Cannot fit",
                ],
                public_rows(runs, share),
            )
    else:
        print(f"The public transcripts are left out, since {TRANSCRIPTS} is not there.")
    table(
        "Calls to `count_request`, with a simulated provider",
        ["Turns", "Median", "At most 4", "Most", "Limit"],
        measured_rows(),
    )


if __name__ == "__main__":
    main()
