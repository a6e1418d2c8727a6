"""The `Trimmer` in an agent's loop, beside `fit` and the frameworks' own trimmers: cost, safety and speed.

A recorded coding run is played back request by request. Whatever a policy sends is taken apart into texts,
calls and results, and those are counted in one way for all. The peers are given that count to decide by.
"""

import asyncio
import gc
import os
import time
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from itertools import takewhile
from statistics import mean

from langchain.agents.middleware import ClearToolUsesEdit, ContextEditingMiddleware, ModelRequest
from langchain_core.messages import convert_to_openai_messages, trim_messages
from pydantic_ai import Agent, ModelResponse, RequestUsage, TextPart
from pydantic_ai.capabilities import CompactionThreshold
from pydantic_ai.models.function import FunctionModel
from pydantic_ai_harness import ClearToolResults, SlidingWindowCompaction, TieredCompaction

import wholeturn
from tests.bench.library import langchain_recommended, run_of
from tests.bench.tables import table
from tests.frameworks.converting import to_langchain, to_pydantic_ai
from tests.paths import TRANSCRIPTS
from wholeturn._counting.estimate import Estimator
from wholeturn._formats import view
from wholeturn._model.parts import Part

RUN, MODEL = TRANSCRIPTS / "pi-long-run.jsonl", "claude-sonnet-4-5"
BUDGET = 60_000
SWEEP = (1_000, 2_000, 4_000, 8_000, 16_000, 32_000, 60_000, 120_000)
READ, WRITE = 0.1, 1.25  # What a token costs when the cache has it, and when it is written there.
LONG_RUN, STEPS = 10_000, 400
ESTIMATOR = Estimator(view([], "anthropic", MODEL))


def recorded_run():
    """As OpenAI Chat messages. Calls that the user interrupted get a stand-in result."""
    history = wholeturn.repair(wholeturn.load(RUN.read_text("utf-8")), model=MODEL).history
    messages = convert_to_openai_messages(view(history).originals)
    for index, message in enumerate(messages):
        if (
            message["role"] == "user"
        ):  # People repeat themselves, and each request must be told from the rest.
            message["content"] = f"{message['content']} ({index})"
    return messages


def request_ends(messages):
    roles = [message["role"] for message in messages]
    return [end for end in range(1, len(roles)) if roles[end] == "assistant" != roles[end - 1]]


def pieces(messages):
    """What the model reads, whichever framework holds it."""
    parts = (part for row in view(messages).parts for part in row)
    return [(part.kind, part.id, part.name, part.text) for part in parts]


@cache
def piece_size(piece):
    kind, _, name, text = piece
    return round(ESTIMATOR.message([Part(kind, (0,), {}, text, "", name)]) - ESTIMATOR.message([]))


def size(messages):
    return sum(map(piece_size, pieces(messages)))


def on_langchain(trim):
    """A policy that is given the whole history before each request. It yields the pieces of each."""

    def requests(run):
        messages = to_langchain(run)
        return (pieces(trim(messages[:end])) for end in request_ends(run))

    return requests


def langchain_trimmed(messages):
    ends = {"start_on": "human", "end_on": ("human", "tool"), "include_system": True}
    return trim_messages(messages, max_tokens=BUDGET, token_counter=size, strategy="last", **ends)


def langchain_edited(messages):
    middleware = ContextEditingMiddleware(edits=[ClearToolUsesEdit(trigger=BUDGET)], token_counter=size)
    return middleware.wrap_model_call(
        ModelRequest(model=None, messages=messages), lambda request: request.messages
    )


def on_pydantic_ai(strategy):
    """A real agent carries its compacted history from step to step. Its model reports our count as usage."""

    async def requests(run):
        sent, history, ends = [], [], request_ends(run)

        async def model(messages, _):
            sent.append(pieces(messages))
            return ModelResponse([TextPart("-")], usage=RequestUsage(input_tokens=size(messages)))

        agent = Agent(FunctionModel(model), capabilities=[CompactionThreshold(tokens=BUDGET), strategy])
        for start, end in zip([0, *ends], ends, strict=False):
            *replies, request = to_pydantic_ai(run[start:end])
            if replies:  # What the model really said takes the place of the stand-in's answer.
                usage = replace(history[-1].usage, output_tokens=size(replies))
                parts = [part for reply in replies for part in reply.parts]
                history[-1] = replace(history[-1], parts=parts, usage=usage)
            history = (await agent.run(message_history=[*history, request])).all_messages()
        return sent

    return lambda run: asyncio.run(requests(run))


def policies():
    trimmer = wholeturn.Trimmer(BUDGET, model=MODEL)
    tiers = [ClearToolResults(keep_pairs=3), SlidingWindowCompaction(keep_messages=20)]
    tiered = TieredCompaction(
        tiers, target_tokens=BUDGET * 4 // 5, tokenizer=lambda text: round(ESTIMATOR.text(text))
    )
    return {
        "No trimming": on_langchain(list),
        "`Trimmer`": on_langchain(lambda messages: trimmer.fit(messages).history),
        "`fit`": on_langchain(lambda messages: wholeturn.fit(messages, BUDGET, model=MODEL).history),
        "LangChain's `trim_messages`": on_langchain(langchain_trimmed),
        "LangChain's `ContextEditingMiddleware`": on_langchain(langchain_edited),
        "The harness's `SlidingWindowCompaction`": on_pydantic_ai(SlidingWindowCompaction()),
        "The harness's `TieredCompaction`": on_pydantic_ai(tiered),
    }


def current_requests(run):
    """For each request, the index of the newest message that the user typed."""
    typed = [
        i for i, m in enumerate(run) if m["role"] == "user" and not m["content"].startswith("[wholeturn]")
    ]
    return [max(index for index in typed if index < end) for end in request_ends(run)]


def costs(run):
    untrimmed = None
    for name, policy in policies().items():
        last, cost, sizes, breaks, lost = [], 0, [], 0, 0
        for request, current in zip(policy(run), current_requests(run), strict=True):
            shared = [
                a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(last, request, strict=False))
            ]
            tokens, cached = (sum(map(piece_size, some)) for some in (request, shared))
            cost += READ * cached + WRITE * (tokens - cached)
            sizes.append(tokens)
            breaks += len(shared) < len(last)
            lost += all(text != run[current]["content"] for *_, text in request)
            last = request
        untrimmed = untrimmed or cost
        over = sum(tokens > BUDGET for tokens in sizes)
        yield name, f"{cost / untrimmed:.2f}", breaks, f"{mean(sizes):,.0f}", lost, over


def losses(run, budget):
    trimmer, lost, refused = wholeturn.Trimmer(budget, model=MODEL), 0, 0
    for end, current in zip(request_ends(run), current_requests(run), strict=True):
        try:
            lost += not any(message is run[current] for message in trimmer.fit(run[:end]).history)
        except wholeturn.CannotFit:
            refused += 1
    return f"{budget:,}", lost, refused


def milliseconds(trim, histories):
    """The mean CPU time of a call."""
    gc.collect()
    start = time.process_time()
    for history in histories:
        trim(history)
    return 1000 * (time.process_time() - start) / len(histories)


def speed(name, convert):
    run = run_of(LONG_RUN)["messages"]
    messages = convert(run)
    first, *histories = (messages[:end] for end in request_ends(run)[-STEPS - 1 :])
    rounds = []
    for _ in range(3):
        trimmer = wholeturn.Trimmer(BUDGET)
        cold, step = milliseconds(trimmer.fit, [first]), milliseconds(trimmer.fit, histories)
        rounds.append(
            (cold, step, milliseconds(lambda m: langchain_recommended(m, BUDGET), histories[::100]))
        )
    cold, ours, theirs = map(min, zip(*rounds, strict=True))
    return name, f"{ours:.2f} ms", f"{theirs:.1f} ms", f"{theirs / ours:.1f}x", f"{cold:.0f} ms"


def main():
    os.environ.update(PYDANTIC_AI_NO_BANNER="1", LANGSMITH_TRACING="false")
    print(
        ", ".join(
            f"{name} {version(name)}" for name in ("langchain", "langchain-core", "pydantic-ai-harness")
        )
    )
    table(
        f"One step on a run of {LONG_RUN:,} messages",
        ["Messages", "`Trimmer`", "`trim_messages`", "Ratio", "A new trimmer's first call"],
        (speed(*kind) for kind in (("OpenAI Chat dicts", list), ("LangChain's objects", to_langchain))),
    )
    if not RUN.exists():
        print(f"\nThe rest is skipped: {RUN.name} is not in {TRANSCRIPTS}.")
        return
    run = recorded_run()
    table(
        f"{len(request_ends(run))} requests at a budget of {BUDGET:,}",
        ["Policy", "Cost", "Cache breaks", "Mean tokens in view", "Lost the current request", "Over budget"],
        costs(run),
    )
    header = ["Budget", "Lost the current request", "`CannotFit`"]
    table("The Trimmer at other budgets", header, (losses(run, budget) for budget in SWEEP))


if __name__ == "__main__":
    main()
