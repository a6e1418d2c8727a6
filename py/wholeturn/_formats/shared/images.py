"""What the first bytes of an image say about it."""

from binascii import a2b_base64

HEADER_BYTES = 65_536  # A JPEG may put this much about the camera ahead of its size.
_OPENINGS = {"image/png": b"\x89PNG\r\n\x1a\n", "image/jpeg": b"\xff\xd8\xff", "image/gif": b"GIF8"}


def decoded(data: str | bytes, length: int) -> bytes:
    """The first `length` bytes that base64 stands for, or none if it is not base64."""
    if isinstance(data, bytes):
        return data[:length]
    try:
        return a2b_base64(data[: length // 3 * 4].replace("-", "+").replace("_", "/") + "==")
    except ValueError:
        return b""


def media_type_of(start: bytes) -> str | None:
    if start.startswith(b"RIFF") and start[8:12] == b"WEBP":
        return "image/webp"
    return next((name for name, opening in _OPENINGS.items() if start.startswith(opening)), None)


def size_of(start: bytes) -> tuple[int, int]:
    """The width and the height in pixels, or zeros if these bytes do not say."""
    media_type = media_type_of(start)
    if media_type == "image/png" and start[12:16] == b"IHDR":
        return int.from_bytes(start[16:20]), int.from_bytes(start[20:24])
    if media_type == "image/gif":
        return _little(start[6:8]), _little(start[8:10])
    if media_type == "image/webp":
        return _webp_size(start)
    return _jpeg_size(start) if media_type == "image/jpeg" else (0, 0)


def _jpeg_size(start: bytes) -> tuple[int, int]:
    at = 2
    while at + 9 <= len(start) and start[at] == 0xFF:
        if start[at + 1] in (0xC0, 0xC1, 0xC2):
            return int.from_bytes(start[at + 7 : at + 9]), int.from_bytes(start[at + 5 : at + 7])
        at += 2 + int.from_bytes(start[at + 2 : at + 4])
    return 0, 0


def _webp_size(start: bytes) -> tuple[int, int]:
    """https://developers.google.com/speed/webp/docs/riff_container"""
    kind, fourteen_bits = start[12:16], 0x3FFF
    if kind == b"VP8X":  # Extended
        return _little(start[24:27]) + 1, _little(start[27:30]) + 1
    if kind == b"VP8L":  # Lossless
        both = _little(start[21:25])
        return (both & fourteen_bits) + 1, (both >> 14 & fourteen_bits) + 1
    if kind == b"VP8 ":  # Lossy
        return _little(start[26:28]) & fourteen_bits, _little(start[28:30]) & fourteen_bits
    return 0, 0


def _little(number: bytes) -> int:
    return int.from_bytes(number, "little")
