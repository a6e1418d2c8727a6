"""What is not text: images, documents, sound, and thinking that only the provider can read."""

from collections.abc import Callable, Iterator
from math import prod
from typing import Any

from wholeturn._formats.shared import images
from wholeturn._model.data import Json, as_dict, as_list, as_text

from .families import HIGH_PATCHES, ORIGINAL_PATCHES, Family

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

_BYTES_PER_TOKEN = 4
_SOUND_BYTES_PER_TOKEN = 500  # 32 tokens a second at 128 kbit/s. Video at 1 Mbit/s comes to much the same.
_BYTES_PER_PAGE = 50_000  # For a document whose pages cannot be counted.
_UNSEEN_SOUND = 2000  # A minute.
_USUAL_IMAGE = 1600
# https://developers.openai.com/api/docs/guides/images-vision
_PATCH = 32 * 32
_PATCH_RATE = 1.2


def sealed(value: Any) -> float:
    """The tokens inside a signature or other encrypted text, which grows with what it holds."""
    if isinstance(value, str):
        # An empty one of OpenAI's, which start so, has 1,000 characters. The others have about 200.
        return max(0, len(value) - (1000 if value.startswith("gAAAA") else 200)) * 3 / 4 / _BYTES_PER_TOKEN
    return len(value) / _BYTES_PER_TOKEN if isinstance(value, bytes) else 0


def enclosed(value: Any, depth: int = 0) -> Iterator[Json]:
    """The media blocks, and the blocks with encrypted content, anywhere in a value."""
    children = as_list(value)
    if not children:
        block = as_dict(value)
        if "encrypted_content" in block or _is_media(block):
            yield block
            return
        if block.get("type") == "image_generation_call":
            yield {"type": "image", "data": block.get("result")}
            return
        children = list(block.values())
    for child in children if depth < _DEPTH else ():
        if child and not isinstance(child, (str, int, float)):
            yield from enclosed(child, depth + 1)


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


def price(block: Json, family: Family, text: Callable[[str], float]) -> tuple[float, str | bytes]:
    """The tokens in a media block or an encrypted one, and the data that they stand for."""
    if hidden := as_text(block.get("encrypted_content")):
        return sealed(hidden), hidden
    fields: Json = {}
    labels: list[str] = []
    _flatten(block, fields, labels)
    payload = next((fields[key] for key in _PAYLOADS if isinstance(fields.get(key), (str, bytes))), "")
    if "text" in labels and isinstance(payload, str) and payload:
        return text(payload), payload
    if written := as_text(fields.get("text") or fields.get("content")):
        return text(written), written

    data = payload
    if isinstance(data, str) and data.startswith("data:"):
        header, _, data = data.partition(",")
        labels.append(header[:80])
    elif isinstance(data, str) and ":" in data[:12]:
        data = ""  # An address.
    size = len(data) * 3 // 4 if isinstance(data, str) else len(data)
    label = " ".join(labels).lower()
    if "image" in label or "screenshot" in label:
        return _image(images.decoded(data, images.HEADER_BYTES), family, fields.get("detail")), payload
    if "audio" in label or "video" in label:
        return size / _SOUND_BYTES_PER_TOKEN or _UNSEEN_SOUND, payload
    content = images.decoded(data, size + 3)
    if content.startswith(b"%PDF") or not content:
        return _pages(content) * family.page, payload
    if "pdf" in label or b"\0" in content[:1024]:
        return (1 + size // _BYTES_PER_PAGE) * family.page, payload
    return text(content.decode(errors="replace")), payload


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


def _image(start: bytes, family: Family, detail: Any) -> float:
    if detail == "low":
        return 85
    area = prod(images.size_of(start))
    if family.patches and area:
        most = (
            HIGH_PATCHES if detail == "high" else ORIGINAL_PATCHES if detail == "original" else family.patches
        )
        return min(area / _PATCH, most) * _PATCH_RATE
    if family.pixels and area:
        return min(area / family.pixels + 10, family.image)
    return min(family.image, _USUAL_IMAGE)


def _pages(pdf: bytes) -> int:
    found = sum(pdf.count(name) - pdf.count(name + b"s") for name in (b"/Type /Page", b"/Type/Page"))
    return found or 1 + len(pdf) // _BYTES_PER_PAGE  # A compressed PDF hides them.
