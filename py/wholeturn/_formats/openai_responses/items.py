"""The types of items, and which of them are the halves of a pair."""

from wholeturn._model.data import Json, as_text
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


def type_of(item: Json) -> str:
    return as_text(item.get("type")) or ("message" if item.get("role") else "item_reference")


def is_tool_item(item: Json) -> bool:
    kind = as_text(item.get("type"))
    return item.get("role") is None and (kind.endswith(("_call", "_output")) or kind.startswith("mcp_"))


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
