"""Anthropic image blocks that hold just enough of a PNG to tell its size."""

import struct
from base64 import b64encode


def image(width, height, media_type="image/png"):
    start = b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII", 13, b"IHDR", width, height)
    source = {"type": "base64", "media_type": media_type, "data": b64encode(start).decode()}
    return {"type": "image", "source": source}
