"""`fit` beside langchain-core's trim_messages and turnsafe's fit: speed, growth, outcomes and import time.

All get the same OpenAI Chat dicts and the same trivial counter, and run in turn within each round.
"""

import gc
import random
import subprocess
import sys
import time
from collections import Counter
from importlib.metadata import requires, version

import turnsafe
from langchain_core.messages import convert_to_openai_messages, trim_messages

import wholeturn
from tests.bench.tables import table
from tests.histories import FORMATS, broken_pairs, damaged, messages_of, sound, with_messages

SIZES = {1_000: 25, 10_000: 9, 100_000: 3}  # Messages, and rounds.
GROWTH = {200: 5, 2_000: 2, 20_000: 1}
HISTORIES = 2_000


def tokens(message):
    return 4 + len(message.get("content") or "") // 4


def langchain_tokens(messages):
    return sum(4 + len(message.content) // 4 for message in messages)


def ours(messages, budget):
    return wholeturn.fit(messages, budget, count_message=tokens).history


def langchain(messages, budget, **settings):
    return trim_messages(messages, max_tokens=budget, token_counter=langchain_tokens, **settings)


def langchain_recommended(messages, budget):
    """The settings that trim_messages's documentation gives for a history that goes back to a model."""
    return langchain(messages, budget, strategy="last", start_on="human", include_system=True)


def turnsafe_keeping_the_task(messages, budget):
    return turnsafe.fit(messages, budget, counter=tokens, keep_first_turn=True)


def run_of(length, format="openai-chat"):
    run = sound(random.Random(500), format, turns=length // 2, body=True, extras=False)
    if format == "openai-chat":  # It ends on a whole turn, since turnsafe takes only sound histories.
        while run["messages"][length]["role"] != "assistant":
            length += 1
    return with_messages(run, messages_of(run)[:length])


def fastest(jobs, rounds):
    """The best time of each job in milliseconds. Other work on the machine can only add to a time."""
    times = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            gc.collect()
            start = time.perf_counter()
            job()
            times[name].append(1000 * (time.perf_counter() - start))
    return {name: min(values) for name, values in times.items()}


def speed(length, rounds):
    messages = run_of(length)["messages"]
    budget = sum(map(tokens, messages)) // 2
    counted = Counter()
    wholeturn.fit(messages, budget, count_message=lambda m: counted.update([id(m)]) or tokens(m))
    jobs = {
        "pass": lambda: sum(map(tokens, messages)),
        "fit": lambda: ours(messages, budget),
        "langchain": lambda: langchain_recommended(messages, budget),
        "turnsafe": lambda: turnsafe_keeping_the_task(messages, budget),
    }
    times = fastest(jobs, rounds)
    peers = [
        f"{times[name]:,.1f} ms ({times[name] / times['fit']:.1f}x)" for name in ("langchain", "turnsafe")
    ]
    own = [f"{times['fit']:,.1f} ms", *peers, f"{times['fit'] / times['pass']:.1f}", max(counted.values())]
    return [f"{length:,}", *own]


def growth(format, faulty):
    """Microseconds for each message, at each size. They stay level where growth is linear."""
    cells = {"fit": [], "check": [], "repair": []}
    run, rng = run_of(max(GROWTH), format), random.Random(0)
    whole = messages_of(run)
    if faulty:
        whole = [m for at in range(0, len(whole), 10) for m in damaged(rng, whole[at : at + 10], format)]
    for length, rounds in GROWTH.items():
        messages = whole[:length]
        history = with_messages(run, messages)
        budget = wholeturn.count(history, format=format) * 3 // 4
        for name, spent in fastest(_operations(history, budget, format), rounds).items():
            cells[name].append(f"{1000 * spent / len(messages):.0f}")
    errors = sum(finding.severity == "error" for finding in wholeturn.check(history, format=format))
    return [format, f"{errors:,}", *(" / ".join(times) for times in cells.values())]


def _operations(history, budget, format):
    return {
        "fit": lambda: wholeturn.fit(history, budget, format=format),
        "check": lambda: wholeturn.check(history, format=format),
        "repair": lambda: wholeturn.repair(history, format=format),
    }


def outcomes(trim):
    tally = Counter()
    for seed in range(HISTORIES):
        rng = random.Random(seed)
        messages = sound(rng, "openai-chat", turns=rng.randint(2, 20), body=False, extras=False)
        budget = rng.randint(1, sum(map(tokens, messages)))
        for index, message in enumerate(messages):  # So that a copy can be traced to its original.
            message["name"] = str(index)
        try:
            kept = trim(messages, budget)
        except (wholeturn.CannotFit, turnsafe.ContextBudgetError):
            tally["refused"] += 1
            continue
        indices = [int(message["name"]) for message in kept]
        roles = [message["role"] for message in messages]
        # The peers start a turn where the user speaks, so then only that message is asked of them.
        newest = max(index for index, role in enumerate(roles) if role != "tool")
        tally["orphan"] += any(broken_pairs(kept, "openai-chat"))
        tally["task"] += roles.index("user") not in indices
        tally["newest"] += not set(range(newest, len(messages))) <= set(indices)
        tally["over"] += sum(tokens(messages[index]) for index in indices) > budget
    return [f"{tally[name] / HISTORIES:.1%}" for name in ("orphan", "task", "newest", "over", "refused")]


def import_times():
    statements = [
        "from langchain_core.messages import trim_messages",
        "import turnsafe",
        "import wholeturn",
        "from wholeturn import fit",
        "from wholeturn import *",
    ]
    times = {name: [] for name in statements}
    for _ in range(10):
        for statement in statements:
            # The first round writes the bytecode that an installer would have written.
            code = (
                f"import sys, time; sys.dont_write_bytecode = False; t = time.perf_counter(); {statement}; "
            )
            output = subprocess.check_output([sys.executable, "-c", code + "print(time.perf_counter() - t)"])
            times[statement].append(1000 * float(output))
    best = [min(values) for values in times.values()]
    return [
        [f"`{name}`", f"{spent:.1f} ms", f"{spent / best[0]:.3f}"]
        for name, spent in zip(times, best, strict=True)
    ]


def main():
    print(", ".join(f"{name} {version(name)}" for name in ("wholeturn", "langchain-core", "turnsafe")))
    table(
        "Halving a history, best of several rounds (in brackets, how many times as long as `fit`)",
        ["Messages", "`fit`", "trim_messages", "turnsafe", "`fit` in summing passes", "Counts of a message"],
        (speed(length, rounds) for length, rounds in SIZES.items()),
    )
    trimmers = {
        "wholeturn": ours,
        "trim_messages, recommended": lambda *given: convert_to_openai_messages(
            langchain_recommended(*given)
        ),
        "trim_messages, default": lambda *given: convert_to_openai_messages(langchain(*given)),
        "turnsafe, `keep_first_turn`": turnsafe_keeping_the_task,
        "turnsafe, default": lambda messages, budget: turnsafe.fit(messages, budget, counter=tokens),
    }
    table(
        f"{HISTORIES:,} seeded histories, each with a random budget up to its size. trim_messages and "
        "turnsafe's default do not aim to keep the task, and turnsafe cuts only where the user speaks",
        ["Trimmer", "Split pair", "No task", "No newest turn", "Silently over budget", "Raises: cannot fit"],
        ([name, *outcomes(trim)] for name, trim in trimmers.items()),
    )
    sizes = " / ".join(f"{size:,}" for size in GROWTH)
    needs = [need for need in requires("wholeturn") or () if "extra ==" not in need]
    table(
        f"Import in a new interpreter, best of 10. wholeturn installs {len(needs)} dependencies",
        ["Statement", "Time", "Share of trim_messages"],
        import_times(),
    )
    table(
        f"Microseconds for each message at {sizes} messages, with the estimate",
        ["Format", "Errors in the largest", "`fit`", "`check`", "`repair`"],
        (growth(format, faulty) for format in FORMATS for faulty in (False, True)),
    )


if __name__ == "__main__":
    main()
