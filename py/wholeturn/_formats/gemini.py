"""Gemini generateContent, as typed in https://github.com/googleapis/python-genai

REST bodies use camelCase. Python dumps use snake_case and fill unused keys with null.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from wholeturn._model.data import Json, Path, as_dict, as_list, as_text, to_json
from wholeturn._model.edits import Edit, drop, insert, replace
from wholeturn._model.findings import Violation
from wholeturn._model.history import History, Part

from . import message_rules, pair_rules
from .base import MISSING_RESULT, Format

# https://ai.google.dev/gemini-api/docs/thought-signatures
_PLACEHOLDER_SIGNATURE = "skip_thought_signature_validator"
_CALL = ("functionCall", "function_call")
_RESPONSE = ("functionResponse", "function_response")
_HALVES = _CALL + _RESPONSE
_SIGNATURE = ("thoughtSignature", "thought_signature")
_MEDIA = ("inlineData", "inline_data", "fileData", "file_data")
_SYSTEM = ("systemInstruction", "system_instruction")


class Gemini(Format):
    name = "gemini"
    role_names: ClassVar[Mapping[str, str]] = {
        "model": "assistant",
        "assistant": "assistant",
        "system": "system",
        "user": "user",
    }
    reply_role = "model"
    content_key = "parts"
    pairs_by_name = True

    def as_dicts(self, originals: Sequence[Any]) -> list[Json]:
        # The SDK takes a bare string for a user's content.
        return [{"parts": [item]} if isinstance(item, str) else as_dict(item) for item in originals]

    def role(self, message: Json) -> str | None:
        if message.get("role") is None and "parts" in message:
            return "user"
        return super().role(message)

    def parts(self, message: Json, index: int) -> list[Part]:
        return [_part(part, (index, "parts", i)) for i, part in enumerate(as_list(message.get("parts")))]

    def preamble(self, body: Json) -> tuple[str, list[Json]]:
        settings = {**as_dict(body.get("config")), **body}
        system = settings.get(_key(settings, _SYSTEM))
        pieces = as_list(system) or as_list(as_dict(system).get("parts")) or [system or ""]
        tools = []
        for tool in map(as_dict, as_list(settings.get("tools")) or [settings.get("tools")]):
            declared = tool.get(_key(tool, ("functionDeclarations", "function_declarations")))
            tools += [as_dict(function) for function in as_list(declared)] or ([tool] if tool else [])
        return "\n".join(_part(piece, ()).text for piece in pieces), tools

    def anchors(self, history: History, kept_old: Sequence[int]) -> dict[int, str]:
        anchors = {}
        if history.roles[0] == "assistant" and not _opens_on_call(history):
            anchors[0] = "rule"  # Or the history might come to open on a call.
        # Without the message that opens the current turn, old unsigned calls would become part of it.
        if _since(history.model, 3.0) is not False:
            opener = _opener(history)
            older = history.parts_in(index for index in kept_old if index < opener)
            if any(part.kind == "call" and not _key(part.raw, _SIGNATURE) for part in older):
                anchors[opener] = "rule"
        return anchors

    def faults(self, history: History) -> Iterator[Violation]:
        yield from message_rules.has_messages(history)
        yield from message_rules.known_roles(history, ("user", "model", "function", "tool", ""))
        yield from message_rules.content_shapes(history, strings=False)
        yield from pair_rules.pair_faults(history)
        yield from pair_rules.distinct_ids(history)
        yield from message_rules.ends_on_user(history, _since(history.model, 3.2))
        if _opens_on_call(history):
            yield from message_rules.starts_with_user(history, True)
        yield from _emptiness(history)
        yield from _late_responses(history)
        yield from _signature_faults(history)
        yield from _text_after_response(history)

    def text_block(self, text: str) -> Json:
        return {"text": text}

    def stand_in(self, call: Part) -> Json:
        response = {**({"id": call.id} if call.id else {}), "name": call.name}
        return {
            _RESPONSE[_CALL.index(_key(call.raw, _CALL))]: {**response, "response": {"error": MISSING_RESULT}}
        }

    def rename(self, part: Part, call_id: str) -> Edit:
        return replace((*part.path, _key(part.raw, _HALVES), "id"), call_id)

    def rewrite_result(self, result: Part, text: str, reason: str) -> Edit | None:
        if _key(result.raw, _SIGNATURE):
            return None
        key = _key(result.raw, _RESPONSE)
        rest = {name: value for name, value in as_dict(result.raw[key]).items() if name != "parts"}
        return replace((*result.path, key), {**rest, "response": {"output": text}}, reason)

    def strip_thinking(self, history: History, index: int) -> list[Edit]:
        return []  # Signatures are required, not bound to what precedes them.


def _key(data: Json, spellings: tuple[str, ...]) -> str:
    """The spelling under which `data` has a value, or an empty string."""
    for key in spellings:
        if data.get(key):
            return key
    return ""


def _since(model: str, version: float) -> bool | None:
    match = re.search(r"gemini-(\d{1,2}(?:\.\d)?)", model.lower())
    return float(match[1]) >= version if match else None


def _part(value: Any, path: Path) -> Part:
    part = {"text": value} if isinstance(value, str) else as_dict(value)
    if key := _key(part, _HALVES):
        inner = as_dict(part[key])
        kind, payload = ("call", "args") if key in _CALL else ("result", "response")
        text = to_json(inner.get(payload) or {})
        return Part(kind, path, part, text, as_text(inner.get("id")), as_text(inner.get("name")))
    if part.get("thought"):
        return Part("thinking", path, part, as_text(part.get("text")))
    if part.get("text") is not None:
        return Part("text", path, part, as_text(part["text"]))
    if key := _key(part, _MEDIA):
        return Part("media", path, part, name=key)
    rest = {key: value for key, value in part.items() if value and key not in _SIGNATURE}
    return Part("other", path, part, to_json(rest), name=str(next(iter(rest), "")))


def _opens_on_call(history: History) -> bool:
    return bool(history) and any(p.kind == "call" for p in history.parts_in(range(history.run_ends[0])))


def _opener(history: History) -> int:
    """Where the current turn starts: at the last user content that is not a response. -1 if there is none."""
    for index in reversed(range(len(history))):
        parts = history.parts[index]
        if history.roles[index] == "user" and parts and all(part.kind != "result" for part in parts):
            return index
    return -1


def _emptiness(history: History) -> Iterator[Violation]:
    for fault in message_rules.empty_messages(history):
        index = fault.index or 0
        if content := history.messages[index].get("content"):  # As the other APIs name it.
            fix = [replace((index, "parts"), content), drop((index, "content"))]
            yield Violation("malformed-content", index, fix)
        else:
            yield fault
    if _since(history.model, 3.7) is not False:  # Seen on Vertex alone, so only a warning.
        empty = (part.at for part in history.find("text") if not part.text and not _key(part.raw, _SIGNATURE))
        yield from (Violation("blank-text", index).doubted() for index in dict.fromkeys(empty))


def _late_responses(history: History) -> Iterator[Violation]:
    """Whether adjacent user contents are joined is unknown."""
    for call, result in history.pairing.pairs:
        span = history.format.answer_span(history, call.at)
        if result.at in span and result.at != span.start:
            split = any(part.kind == "result" for part in history.parts[span.start][:1])
            yield Violation(
                "split-results" if split else "misplaced-result", result.at, (), result.label
            ).doubted()


def _signature_faults(history: History) -> Iterator[Violation]:
    opener, refused = _opener(history), _since(history.model, 3.0)
    steps: dict[int, Part] = {}
    for call in history.find("call"):
        if call.at > opener and history.roles[call.at] == "assistant":
            steps.setdefault(history.run_ends[call.at], call)
    for call in steps.values():
        if not _key(call.raw, _SIGNATURE):
            key = _SIGNATURE[_CALL.index(_key(call.raw, _CALL))]
            fix = replace((*call.path, key), _PLACEHOLDER_SIGNATURE)
            yield from Violation("unsigned-call", call.at, [fix], call.name).where(refused)


def _text_after_response(history: History) -> Iterator[Violation]:
    """Refused from 3.6 on, in the words used for a final model turn. In a content of its own it passes."""
    parts = history.parts[-1] if history else []
    first = next((position for position, part in enumerate(parts) if part.kind == "result"), len(parts))
    if behind := [part for part in parts[first:] if part.kind in ("text", "media")]:
        content = {"role": "user", "parts": [history.original(part) for part in behind]}
        fix = [*(drop(part.path) for part in behind), insert((len(history),), content)]
        yield from Violation("text-after-result", len(history) - 1, fix).where(_since(history.model, 3.6))
