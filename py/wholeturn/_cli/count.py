"""`wholeturn count`: how large a history is, and where its tokens went."""

from argparse import ArgumentParser, Namespace

from wholeturn._counting.breakdown import Kind, Share, breakdown, largest_messages

from .arguments import add_file, add_option, add_reading_flags
from .report import Report, label, plural
from .source import open_source

SUMMARY = "count a history's tokens, and show where they went"

_LARGEST = 5
_NAMES: dict[Kind, str] = {
    "fixed": "system prompt and tool definitions (not in the file)",
    "system": "system prompt",
    "tools": "tool definitions",
    "user": "user text",
    "injected": "context that the agent added",
    "replies": "replies",
    "thinking": "thinking",
    "calls": "tool calls",
    "results": "tool results",
    "media": "images and files",
    "other": "other",
}


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_reading_flags(parser)
    add_option(parser.add_argument, "known_tokens")


def run(arguments: Namespace) -> Report:
    source = open_source(arguments)
    meter = source.meter(arguments.known_tokens)
    shares = breakdown(meter)
    largest = largest_messages(meter, shares, _LARGEST)
    width = len(f"{meter.total:,}")

    def row(tokens: int, name: str) -> str:
        return f"{tokens:>{width},}  {tokens / meter.total:>4.0%}  {name}"

    lines = [f"{meter.total:,} tokens in {plural(len(source.history), 'message')}{label(meter.counted)}"]
    if shares:
        lines += ["", *(row(share.tokens, _name(share)) for share in shares)]
    if largest:
        lines += ["", "largest messages:"]
        lines += [row(meter.costs[index], f"message {index}, {_name(share)}") for index, share in largest]
    data = {
        "tokens": meter.total,
        "counted": meter.counted,
        "parts": [
            {"kind": share.kind, "tool": share.tool, "tokens": share.tokens, "messages": list(share.messages)}
            for share in shares
        ],
        "largest": [
            {"index": index, "tokens": meter.costs[index], "kind": share.kind, "tool": share.tool}
            for index, share in largest
        ],
    }
    return source.report(0, lines, [], data)


def _name(share: Share) -> str:
    return f"{_NAMES[share.kind]}: {share.tool[:60]}" if share.tool else _NAMES[share.kind]
