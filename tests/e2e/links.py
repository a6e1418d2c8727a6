"""Writes, reads and follows the site's links."""

import base64
import zlib
from urllib.parse import parse_qs, urlsplit


def packed(content):
    return base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")


def unpacked(link):
    (text,) = parse_qs(urlsplit(link).fragment)["h"]
    return zlib.decompress(base64.urlsafe_b64decode(text + "==")).decode()


def go(page, fragment):
    page.evaluate("fragment => { location.hash = fragment }", fragment)
