"""Find the body of a pasted curl command, as the shell would hand it to curl."""

import re

from .errors import TextError, say
from .lesson.lines import LINE_START

_COMMAND = rf"{LINE_START}\ufeff?[^\S\r\n]*+(?:\$ )?curl\s"
_UP_TO_BODY = rf"""{_COMMAND}[^{{]{{0,5000}}\s(?:-d|--data[\w-]*+|--json)\s*+(?=["'$@])"""

# Inside single quotes, a shell spells an apostrophe by closing them and opening them again.
_APOSTROPHE = r"""'(?:\\'|"'")'"""
_SINGLE_QUOTED = rf"'(?P<body>\s*+\{{[^']*+(?>{_APOSTROPHE}[^']*+)*+)'(?!\S)"
_DOLLAR_QUOTED = r"\$'(?P<body>\s*+\{(?>[^'\\]++|\\['\\nu])*+)'(?!\S)"

# These two stop at the first thing that the shell would fill in, run or join to the next line.
_IN_DOUBLE_QUOTES = r'(?>[^"\\$`]++|\\[^\r\n])*+'
_IN_PLAIN_LINE = r"(?>[^\\$`\r\n]++|\\[^\\\r\n$`])*+"
_DOUBLE_QUOTED = rf'"(?P<body>\s*+\{{{_IN_DOUBLE_QUOTES})"(?!\S)'

# A here-document starts below `<<` and a word, and ends at a line that repeats the word.
_LINE_END = r"(?>\r\n?|\n)"
_START = r"@-[^{<]*+<<-?\s*+"
_REST_OF_LINE = rf"[^\r\n]*+{_LINE_END}"
_END = r"[ \t]*+\1[ \t]*+(?![^\r\n])"
_QUOTED_DOCUMENT = rf"""{_START}["'](\w++)["']{_REST_OF_LINE}(?P<body>(?s:.)*?)[\r\n]{_END}"""
_PLAIN_START = rf"{_START}(\w++){_REST_OF_LINE}"
_PLAIN_LINE = _IN_PLAIN_LINE + _LINE_END
_PLAIN_DOCUMENT = rf"{_PLAIN_START}(?P<body>(?>(?!{_END}){_PLAIN_LINE})*+){_END}"

_UP_TO_SHELL_CODE = rf'(?:"{_IN_DOUBLE_QUOTES}|{_PLAIN_START}(?>{_PLAIN_LINE})*+{_IN_PLAIN_LINE})(?=[\\$`])'

# Each way to quote a body, with its escapes.
_QUOTINGS = {
    _SINGLE_QUOTED: _APOSTROPHE,
    _DOUBLE_QUOTED: r'\\["\\$`]',
    _DOLLAR_QUOTED: r"\\['\\n]",
    _QUOTED_DOCUMENT: None,
    _PLAIN_DOCUMENT: None,
}


def first_command(text: str, start: int, end: int) -> int | None:
    """Return the start of the first line that begins with `curl`."""
    found = text.find("curl", start, end) >= 0 and re.compile(_COMMAND).search(text, start, end)
    return found.start() if found else None


def unquoted(text: str, command: int, end: int) -> tuple[str, tuple[int, int] | None]:
    """Return the text with the shell's escapes undone in the command's body, and where that body is."""
    option = re.compile(_UP_TO_BODY).match(text, command, end)
    if option is None:
        return text, None
    for quoting, escape in _QUOTINGS.items():
        if found := re.compile(quoting).match(text, option.end(), end):
            second = first_command(text, found.end(), end)
            if second is not None and "{" in text[second:end]:
                raise TextError(say("several-histories"), second)
            first, last = found.span("body")
            lines = found["body"].split("\n")
            # Each line keeps its length, so that a place in this text is on the same line of the original.
            plain = (re.sub(escape, _meaning, line).ljust(len(line)) if escape else line for line in lines)
            return text[:first] + "\n".join(plain) + text[last:], (first, last)
    if found := re.compile(_UP_TO_SHELL_CODE).match(text, option.end(), end):
        raise TextError(say("shell-code"), found.end())
    return text, None


def _meaning(escape: re.Match[str]) -> str:
    """An escape stands for its last character. A line break in JSON is only space."""
    return " " if escape[0] == r"\n" else escape[0][-1]
