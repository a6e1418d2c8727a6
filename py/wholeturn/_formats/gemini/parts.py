"""Reading a part. REST bodies use camelCase. Python dumps use snake_case and fill unused keys with null."""

from typing import Any

from wholeturn._model.data import Json, Path, as_dict, as_text, to_json
from wholeturn._model.parts import Part

CALL = ("functionCall", "function_call")
RESPONSE = ("functionResponse", "function_response")
HALVES = CALL + RESPONSE
SIGNATURE = ("thoughtSignature", "thought_signature")
MEDIA = ("inlineData", "inline_data", "fileData", "file_data")
_SERVER_HALVES = {
    **dict.fromkeys(("toolCall", "tool_call", "executableCode", "executable_code"), "server_call"),
    **dict.fromkeys(("toolResponse", "tool_response"), "server_result"),
    **dict.fromkeys(("codeExecutionResult", "code_execution_result"), "server_result"),
}


def key_in(data: Json, spellings: tuple[str, ...]) -> str:
    """The spelling under which `data` has a value, or an empty string."""
    for key in spellings:
        if data.get(key):
            return key
    return ""


def read_part(value: Any, path: Path) -> Part:
    part = {"text": value} if isinstance(value, str) else as_dict(value)
    if key := key_in(part, HALVES):
        inner = as_dict(part[key])
        kind, payload = ("call", "args") if key in CALL else ("result", "response")
        text = to_json(inner.get(payload) or {})
        return Part(kind, path, part, text, as_text(inner.get("id")), as_text(inner.get("name")))
    if part.get("thought"):
        return Part("thinking", path, part, as_text(part.get("text")))
    if part.get("text") is not None:
        return Part("text", path, part, as_text(part["text"]))
    if key := key_in(part, MEDIA):
        return Part("media", path, part, name=key)
    rest = {key: value for key, value in part.items() if value and key not in SIGNATURE}
    key = key_in(part, tuple(_SERVER_HALVES))
    if key and (call_id := as_text(as_dict(part[key]).get("id"))):  # Without one, the halves share a content.
        return Part(_SERVER_HALVES[key], path, part, to_json(rest), call_id)
    return Part("other", path, part, to_json(rest), name=str(next(iter(rest), "")))
