"""Finding what is not text: images, documents, sound, and thinking that only the provider can read.

A tool's result or an unknown key may hold any API's block, so the shapes of all are known in every format.
"""

from typing import Any, NamedTuple

from wholeturn._model.data import Json, as_dict, as_list, as_text

_TYPES = {"image", "document", "audio", "file", "image_url", "computer_screenshot"}
_TYPES |= {"input_image", "input_file", "input_audio", "video_url", "audio_url"}
_KEYS = ("image", "document", "video", "audio", "inlineData", "inline_data", "fileData", "file_data")
_PAYLOADS = ("data", "bytes", "file_data", "image_url", "url")
_SOURCES = {*_PAYLOADS[:-1], "source", "file", "input_audio", "file_id", "file_url", "fileUri", "file_uri"}
_SOURCES |= {"video_url", "audio_url"}
_LABELS = ("media_type", "mimeType", "mime_type", "format", "type", "filename")
_DEPTH = 8
SEALED_KEYS = ("signature", "data", "encrypted_content", "thought_signature", "thoughtSignature")
_IMAGE_STARTS = ("data:image/", "iVBORw0KGgo", "/9j/", "R0lGOD", "UklGR")  # PNG, JPEG, GIF, WebP in base64.
_TELLING_KEYS = frozenset({"type", "encrypted_content", *_KEYS})  # A block with none of these is not media.


class Media(NamedTuple):
    payload: str | bytes  # The data or its address, as the block has it.
    text: str  # What a document holds, if it is written out.
    data: str | bytes  # In base64 or as bytes. Empty where there is only an address.
    label: str  # All that the block says of its kind, in small letters.
    detail: Any


def enclosed(value: Any, depth: int = 0) -> list[Json]:
    """The media blocks, and the blocks with encrypted content, anywhere in a value."""
    children: Any = value
    if not isinstance(value, (list, tuple)):
        block = as_dict(value)
        if not _TELLING_KEYS.isdisjoint(block):
            if "encrypted_content" in block or _is_media(block):
                return [block]
            if block.get("type") == "image_generation_call":
                return [{"type": "image", "data": block.get("result")}]
        children = block.values()
    found = []
    for child in children if depth < _DEPTH else ():
        if child is not None and not isinstance(child, (str, int, float)):
            found += enclosed(child, depth + 1)
    return found


def block_for(key: Any, value: Any) -> Json | None:
    """A media block for a value under an unknown key, if the value is media."""
    if isinstance(value, str):
        return {"type": "image", "data": value} if value.startswith(_IMAGE_STARTS) else None
    block = as_dict(value)
    if key == "audio" and block.keys() & {"id", "data"}:  # An earlier spoken reply.
        return {"type": "audio", "data": block.get("data")}
    return block if _is_media(block) else None


def _is_media(block: Json) -> bool:
    if as_text(block.get("type")) in _TYPES:
        # A tool's own data may have such a type too, but not an API's name for the source beside it.
        return not _SOURCES.isdisjoint(block) and ("data" not in block or len(as_text(block["data"])) > 256)
    return not block.keys().isdisjoint(_KEYS) and any(
        not _SOURCES.isdisjoint(as_dict(block.get(key))) for key in _KEYS
    )


def read(block: Json) -> Media:
    fields: Json = {}
    labels: list[str] = []
    _flatten(block, fields, labels)
    payload = next((fields[key] for key in _PAYLOADS if isinstance(fields.get(key), (str, bytes))), "")
    text = ("text" in labels and as_text(payload)) or as_text(fields.get("text") or fields.get("content"))
    data = payload
    if isinstance(data, str) and data.startswith("data:"):
        header, _, data = data.partition(",")
        labels.append(header[:80])
    elif isinstance(data, str) and ":" in data[:12]:
        data = ""  # An address.
    return Media(payload, text, data, " ".join(labels).lower(), fields.get("detail"))


def _flatten(block: Json, fields: Json, labels: list[str], depth: int = 0) -> None:
    """Every format nests the same few fields in its own way. Texts under one name are joined."""
    for key, value in block.items():
        if isinstance(value, (str, bytes)):
            fields[key] = as_text(fields.get(key)) + as_text(value) if key == "text" else value
            if key in _LABELS:
                labels.append(as_text(value)[:80])
        elif value and depth < 4:
            if key in _KEYS:
                labels.append(key)
            for inner in as_list(value) or (value,):
                _flatten(as_dict(inner), fields, labels, depth + 1)


def signature_of(call: Json) -> Any:
    """Gemini keeps the thinking that led to a call on the call itself."""
    return call.get("thoughtSignature") or call.get("thought_signature")


def sealed_thinking(block: Json) -> tuple[list[Any], bool]:
    """What a thinking block holds encrypted, and whether the model reads its text. OpenAI's never do."""
    block = as_dict(block.get("reasoningContent")) or block
    block = as_dict(block.get("reasoningText")) or block
    sealed = [block.get(key) for key in ("signature", "data", "redactedContent", "encrypted_content")]
    return sealed, "summary" not in block
