"""Rules of the Claude models, which hold on Anthropic's API and behind Bedrock alike."""

import re
from collections.abc import Callable, Iterator, Sequence

from .._data import Json, as_dict, as_list
from .._edits import Edit, drop, insert, replace
from .._findings import Fault
from .._history import History, Part
from . import rules
from .base import NO_REPLY


def since(model: str, major: int, minor: int) -> bool | None:
    """Whether a Claude model is of this version or later. None if its name does not say."""
    match = re.search(r"claude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)", model.lower())
    return (int(match[1]), int(match[2] or 0)) >= (major, minor) if match else None


def binds_thinking(model: str, settings: Json) -> bool | None:
    """From Fable 5.1 and Opus 5.5, a thinking signature covers all that precedes it.

    https://platform.claude.com/docs/en/build-with-claude/preserved-thinking
    """
    binding = as_dict(as_dict(settings.get("thinking")).get("block_binding"))
    return False if binding.get("prefix_mismatch_behavior") == "drop_block" else since(model, 5, 1)


def thinking_faults(history: History, is_signed: Callable[[Part], object]) -> Iterator[Fault]:
    """https://platform.claude.com/docs/en/build-with-claude/thinking"""
    format = history.format
    for run in history.runs("assistant"):
        parts = history.parts_in(run)
        thinking = [part for part in parts if part.kind == "thinking"]
        if not thinking:
            continue
        for index in dict.fromkeys(part.at for part in thinking if not is_signed(part)):
            # A reply's thinking may go as a whole, but not in part.
            yield Fault("unsigned-thinking", index, format.strip_thinking(history, index))
        if parts[-1].kind == "thinking" and all(map(is_signed, thinking)):
            *content, position = parts[-1].path
            ending = insert((*content, int(position) + 1), format.text_block(NO_REPLY))
            yield Fault("ends-in-thinking", parts[-1].at, [ending])
        if thinking[0].at != thinking[-1].at:
            yield Fault("joined-thinking", thinking[-1].at).doubted()


def system_faults(history: History) -> Iterator[Fault]:
    """https://platform.claude.com/docs/en/build-with-claude/mid-conversation-system-messages"""
    supported = since(history.model, 4, 8)
    if supported and not re.search("opus|fable", history.model):
        supported = None
    # One that only carries `output_config` may stand anywhere.
    speaking = [i for i, role in enumerate(history.roles) if role != "system" or history.parts[i]]
    roles = [history.roles[index] for index in speaking]
    start = 0
    while start < len(roles):
        end = start + 1
        while end < len(roles) and roles[end] == roles[start]:
            end += 1
        if roles[start] == "system":
            run = speaking[start:end]
            before = history.parts[speaking[start - 1]] if start else []
            follows = start and (
                roles[start - 1] == "user" or (before and before[-1].kind == "server_result")
            )
            if not follows or (end < len(roles) and roles[end] != "assistant"):
                yield Fault("misplaced-system", run[0], _unseat(history, run))
            elif not supported:
                fault = Fault("unsupported-role", run[0], _unseat(history, run), "system")
                yield fault.doubted() if supported is None else fault
        start = end


def _unseat(history: History, run: Sequence[int]) -> list[Edit]:
    """Move opening system messages to the body's `system`. Others become the user's, in place."""
    parts = history.parts_in(run)
    if any(part.kind != "text" for part in parts):
        return []
    if run[0] != 0 or history.key is None:
        return [rules.recast(history, index) for index in run]
    system, block = history.body.get("system"), history.format.text_block
    blocks = [block(system)] if system and isinstance(system, str) else list(as_list(system))
    blocks += [block(part.text) for part in parts if part.text.strip()]
    return [replace(("system",), blocks), *(drop((index,)) for index in run)]


def system_anchor(history: History) -> dict[int, str]:
    """System messages outlive their turns, and must not end up first."""
    roles = history.roles
    if "system" in roles and "assistant" in roles and "user" not in roles[: roles.index("assistant")]:
        return {roles.index("assistant"): "rule"}
    return {}


def waiting_server_calls(history: History) -> list[tuple[int, int]]:
    """A server call that still waits for its result belongs to the newest turn."""
    waiting = [call.at for call in history.pairing.unanswered if call.kind == "server_call"]
    interruptions = rules.next_interruptions(history) if waiting else []
    return [(index, len(history) - 1) for index in waiting if interruptions[index] == len(history)]
