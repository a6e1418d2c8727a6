"""Prints a made-up session of a coding agent, as pi logs one. Its usage figures are made up too.

Links to this example must keep their results, so nothing here may change what it prints.
"""

import json
from collections.abc import Iterator
from typing import Any
from zlib import crc32

# What the user asks for, the part of the shop that it concerns, and how many tools the agent calls for it.
REQUESTS = [
    ("Our bookshop's checkout rounds prices wrongly. Find out why, and fix it.", "checkout", 16),
    ("Good. Now make the invoices use the same rounding.", "invoices", 24),
    ("Add gift cards. A card may pay for a part of an order.", "gift_cards", 38),
    ("Refunds must go back to the gift card first.", "refunds", 22),
    ("The stock report is slow. Speed it up without changing what it prints.", "stock", 34),
]
FIELDS = ("price", "total", "discount", "quantity", "tax", "balance", "amount", "weight")
SYSTEM_AND_TOOLS = 4_200  # Tokens that every request holds and no log shows.
CHARACTERS_PER_TOKEN = 3.3


def pick(limit: int, *seed: object) -> int:
    """A number that looks random, and is the same in every version of Python."""
    return crc32(repr(seed).encode()) % limit


def function(area: str, number: int) -> str:
    one, other = (FIELDS[pick(len(FIELDS), area, number, side)] for side in "ab")
    return f"def {area}_{one}_{number}(order):\n    return cents(order.{one} + order.{other})\n\n"


def tool_use(area: str, step: int) -> tuple[str, dict[str, str], str]:
    """A tool's name, its arguments and its result."""
    path, size = f"shop/{area}/part_{pick(9, area, step)}.py", pick(100, step, area)
    match step % 4:
        case 0:
            lines = (f"shop/{area}/part_{n % 9}.py:{n * 7}: cents(order.total)" for n in range(5 + size // 3))
            return "bash", {"command": f"grep -rn cents shop/{area}"}, "\n".join(lines)
        case 1:
            return "read", {"path": path}, "".join(function(area, n) for n in range(30 + size**2 // 50))
        case 2:
            change = {"path": path, "oldText": function(area, step), "newText": function(area, step + 1) * 3}
            return "edit", change, f"Changed {path}."
    lines = (f"tests/test_{area}.py::test_case_{n} PASSED" for n in range(10 + size // 2))
    return "bash", {"command": f"pytest -v tests/test_{area}.py"}, "\n".join(lines)


def messages() -> Iterator[dict[str, Any]]:
    def text(words: str) -> list[dict[str, str]]:
        return [{"type": "text", "text": words}]

    for asked, area, steps in REQUESTS:
        yield {"role": "user", "content": text(asked)}
        for step in range(steps):
            name, arguments, result = tool_use(area, step)
            call = {"type": "toolCall", "id": f"{area}_{step}", "name": name, "arguments": arguments}
            yield {"role": "assistant", "content": [call], "stopReason": "toolUse"}
            yield {"role": "toolResult", "toolCallId": call["id"], "toolName": name, "content": text(result)}
        yield {
            "role": "assistant",
            "content": text("That is done, and the tests pass."),
            "stopReason": "stop",
        }


def main() -> None:
    print(json.dumps({"type": "session", "id": "made-up", "cwd": "/bookshop"}))
    size, cached = float(SYSTEM_AND_TOOLS), 0
    for number, message in enumerate(messages()):
        if message["role"] == "user":
            cached = 0  # The user took long enough for the cache to expire.
        if message["role"] == "assistant":
            usage = {"input": 0, "cacheRead": cached, "cacheWrite": round(size) - cached}
            message |= {"model": "claude-sonnet-4-5", "usage": usage}
            cached = round(size)
        size += len(json.dumps(message["content"])) / CHARACTERS_PER_TOKEN
        print(json.dumps({"type": "message", "message": message | {"timestamp": number}}))


if __name__ == "__main__":
    main()
