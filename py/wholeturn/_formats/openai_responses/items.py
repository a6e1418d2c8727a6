"""The types of items, and which of them are the halves of a pair."""

from collections.abc import Iterator

from wholeturn._model.data import Json, Path, as_dict, as_dicts, as_list, as_text
from wholeturn._model.edits import Edit, drop
from wholeturn._model.history import History

PLAIN_CALLS = ("function_call", "custom_tool_call")
_CALLS = {*PLAIN_CALLS, "computer_call", "shell_call", "local_shell_call", "apply_patch_call"}
_OUTPUTS = {f"{call}_output" for call in _CALLS}
_SIDES = {
    **dict.fromkeys((*_CALLS, "tool_search_call", "mcp_approval_request"), "call"),
    **dict.fromkeys((*_OUTPUTS, "tool_search_output", "mcp_approval_response"), "result"),
    "program": "server_call",
    "program_output": "server_result",
}
# Items that may be sent without their id. Any other keeps it, and so needs the reasoning that it came with.
_ID_OPTIONAL = {*PLAIN_CALLS, "message", "shell_call", "apply_patch_call"}
_ID_OPTIONAL |= {"tool_search_call", "tool_search_output"}


def type_of(item: Json) -> str:
    return as_text(item.get("type")) or ("message" if item.get("role") else "item_reference")


def side_of(item: Json) -> str:
    return "other" if item.get("execution") == "server" else _SIDES.get(as_text(item.get("type")), "other")


def continues_stored(body: Json) -> bool:
    return bool(body.get("previous_response_id") or body.get("conversation"))


def repeated_outputs(history: History) -> dict[int, int]:
    """For each output whose call was answered before, where that call is."""
    repeated: dict[int, int] = {}
    if extra := {part.at for part in (*history.pairing.orphans, *history.pairing.duplicates)}:
        calls: dict[str, int] = {}
        for part in history.find("call", "result"):
            if part.kind == "call":
                calls[part.id] = part.at
            elif part.at in extra and part.id in calls:
                repeated[part.at] = calls[part.id]
    return repeated


def links(history: History) -> list[tuple[int, int]]:
    """Items that name the same call or approval, of whatever type: from the earlier one to the later.

    No rule is known for most of them, but a cut between the two can only do harm.
    """
    spans = []
    latest: dict[str, int] = {}
    for part in history.find("call", "other") if history.find("other") else ():
        answers = _is_output(part.raw) or part.raw.get("approval_request_id")
        if part.kind == "other" and answers and part.id in latest:
            spans.append((latest[part.id], part.at))
        elif part.id:
            latest[part.id] = part.at
    return spans


def is_from_client(item: Json) -> bool:
    return side_of(item) == "result" or (item.get("execution") == "client" and _is_output(item))


def _is_output(item: Json) -> bool:
    return type_of(item).endswith("_output")


def inner_texts(item: Json, path: Path) -> Iterator[tuple[Path, str]]:
    """The commands, diffs and output of the shell and patch tools, each with its path."""
    kind = type_of(item)
    if kind in ("shell_call", "local_shell_call"):
        key = "commands" if kind == "shell_call" else "command"
        for position, command in enumerate(as_list(as_dict(item.get("action")).get(key))):
            yield (*path, "action", key, position), as_text(command)
    elif kind == "shell_call_output":
        for position, output in enumerate(as_dicts(item.get("output"))):
            for stream in ("stdout", "stderr"):
                yield (*path, "output", position, stream), as_text(output.get(stream))
    elif kind == "apply_patch_call":
        yield (*path, "operation", "diff"), as_text(as_dict(item.get("operation")).get("diff"))
    elif kind in ("local_shell_call_output", "apply_patch_call_output"):
        yield (*path, "output"), as_text(item.get("output"))


def needs_reasoning(item: Json) -> bool:
    kind = type_of(item)
    return bool(item.get("id")) and kind not in ("reasoning", "compaction") and kind not in _ID_OPTIONAL


def runs_needing_reasoning(history: History) -> set[int]:
    """Where each run of items ends whose reasoning must stay."""
    return {history.run_ends[i] for i, item in enumerate(history.messages) if needs_reasoning(item)}


def without_reasoning(history: History, index: int) -> list[Edit]:
    """Drop a reasoning item, or the id by which an item of the model's refers to one."""
    item = history.messages[index]
    if item.get("type") == "reasoning":
        return [drop((index,), "thinking")]
    refers = item.get("id") and type_of(item) in _ID_OPTIONAL and history.roles[index] == "assistant"
    return [drop((index, "id"), "thinking")] if refers else []
