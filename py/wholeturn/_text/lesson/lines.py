"""The lines of the lesson format, and the words and marks that they are made of."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wholeturn._text.counts import INVISIBLE
from wholeturn._text.errors import TextError, excerpt, say

ROLES = ("user", "assistant")
KINDS = ("task", "text", "tool_use", "tool_result")

# Spaces and delimiters, and the quotes and marks that CSV and Markdown add.
MARKS = r"""\s,;،؛|:="'“”‘’`*"""
GAP = f"[{MARKS}]"
BULLET = rf"[{MARKS}>•+-]*+"

LINE_START = r"(?<![^\r\n])"  # Unlike `^`, it knows every kind of line end.

# How a message's line starts, for telling it from prose and from the other formats.
_INLINE_GAP = rf"(?>(?![\r\n])[{MARKS}{INVISIBLE}])"
MESSAGE_START = rf"(?>{_INLINE_GAP}|[\d.)>•+-])*+(?i:user|assistant){_INLINE_GAP}++\d"

# Blank lines and comments are passed over inside the search, where that costs least.
# A `#` with no space behind it may also begin a table's cell, such as `#42 fix`.
_LINE = r"(?>\s*[\r\n]|\s*+#(?![^\s#])[^\r\n]*+)*+([^\r\n#]*+)([^\r\n]*+)"
_HIDE = dict.fromkeys(map(ord, INVISIBLE))


class Line(NamedTuple):
    """A line without its comment. `text` also lacks the invisible characters that `raw` may have."""

    text: str
    raw: str
    start: int
    with_comment: str = ""

    def uncut(self) -> "Line":
        """Return the line as it is if its `#` starts no comment."""
        return Line(self.with_comment.translate(_HIDE), self.with_comment, self.start)

    def offset(self, column: int) -> int:
        """Return where `text[column]` stands in the whole input."""
        if len(self.text) == len(self.raw):
            return self.start + column
        visible = [index for index, character in enumerate(self.raw) if character not in INVISIBLE]
        return self.start + [*visible, len(self.raw)][column]

    def refuse(self, name: str) -> TextError:
        indent = len(self.raw) - len(self.raw.lstrip())
        return TextError(say(name, found=excerpt(self.text)), self.start + indent)


def lines(text: str, start: int, end: int) -> Iterator[Line]:
    for match in re.compile(_LINE).finditer(text, start, end):
        if (raw := match[1].rstrip()) or match[2]:
            visible = raw if raw.isascii() else raw.translate(_HIDE)
            yield Line(visible, raw, match.start(1), match[2] and match[1] + match[2])
