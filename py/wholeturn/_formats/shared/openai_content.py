"""The content of a message, which OpenAI's two APIs write alike."""

from typing import Any

from wholeturn._model.data import Json, Path, as_dict, as_list, as_text, to_json
from wholeturn._model.parts import Part

_MEDIA = ("image_url", "file", "input_audio", "input_image", "input_file", "video_url", "audio_url")
BLOCK_KEYS = {
    "text": ("text", "refusal", "annotations", "logprobs", "parsed"),
    "media": (*_MEDIA, "detail", "file_id", "file_data", "file_url", "filename"),
}


def content_parts(message: Json, index: int) -> list[Part]:
    content = message.get("content")
    if isinstance(content, str):
        return [Part("text", (index, "content"), message, content)]
    return [_block(as_dict(block), (index, "content", i)) for i, block in enumerate(as_list(content))]


def content_text(content: Any) -> str:
    if isinstance(content, str):
        return content
    if not isinstance(content, (list, tuple)):
        return "" if content is None else to_json(content)
    return "\n".join(text for block in content if (text := _block(as_dict(block), ()).text))


def _block(block: Json, path: Path) -> Part:
    kind = as_text(block.get("type"))
    if kind.endswith("text") or kind == "refusal":
        return Part("text", path, block, as_text(block.get("text") or block.get("refusal")))
    if kind in _MEDIA:
        return Part("media", path, block, name=kind)
    return Part("other", path, block, to_json(block), name=kind)
