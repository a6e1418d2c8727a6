"""Quoted strings, as JSON and Python write them."""

import re
from binascii import b2a_base64

STRING = r"""
    (?:[bBrRuU]|[bB][rR]|[rR][bB])?
    (?: '(?!'') [^'\\\r\n]*+ (?>\\(?s:\r\n|.)[^'\\\r\n]*+)*+ '
      | "(?!"") [^"\\\r\n]*+ (?>\\(?s:\r\n|.)[^"\\\r\n]*+)*+ "
      | '{3} (?>[^'\\]++|\\(?s:.)|'(?!''))*+ '{3}
      | "{3} (?>[^"\\]++|\\(?s:.)|"(?!""))*+ "{3} )
"""

_UNUSUAL_ESCAPE = re.compile(r"""\\[^\\'"abfnrtvxuU\n]""")
_ESCAPE = re.compile(r"(?s)\\([0-3][0-7]{0,2}|.)")


def unquote(literal: str) -> str:
    """Return a literal's value. Raises ValueError for a damaged escape."""
    if literal[0] == literal[-1] != literal[1] and "\\" not in literal:
        return literal[1:-1]
    quoted = literal.lstrip("bBrRuU")
    prefix = literal[: -len(quoted)].lower()
    width = 3 if quoted.startswith(("'''", '"""')) else 1
    value = quoted[width:-width].replace("\r\n", "\n")
    if "r" not in prefix and "\\" in value:
        if _UNUSUAL_ESCAPE.search(value):
            value = _ESCAPE.sub(_usual_escape, value)
        has_halves = "\\ud" in value or "\\uD" in value
        value = value.encode("latin-1", "backslashreplace").decode("unicode_escape")
        if has_halves:  # JSON writes a character past U+FFFF as two escapes.
            value = value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if "b" in prefix:  # boto3 holds an image as bytes and sends it as Base64.
        return b2a_base64(value.encode("latin-1"), newline=False).decode()
    return value


def _usual_escape(match: re.Match[str]) -> str:
    if match[1] == "/":  # JSON may escape a slash.
        return "/"
    if match[1][0] in "0123\\'\"abfnrtvxuU\n":
        return match[0]
    return "\\" + match[0]  # Python keeps the backslash of an escape that it does not know.
