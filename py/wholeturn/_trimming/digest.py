"""A summary that needs no model: what the user said and which tools were called."""

from collections.abc import Sequence
from typing import Any

from wholeturn._counting.estimate import Estimator
from wholeturn._formats import view
from wholeturn._model.injected import is_from_person

from .notes import EXTRACTED
from .outline import SUMMARY

_SAID, _CALLED = "User said: ", "Called: "
_LONGEST = {_SAID: 240, _CALLED: 140}  # Characters in one line.


def digest(messages: Sequence[Any], max_tokens: int) -> str:
    """Extract a digest of dropped messages. Pass it as `fit(..., summarise=wholeturn.digest)`.

    Where there is not room for all, the user's words go before calls, and newer lines before older.
    """
    history = view(messages)
    lines: list[str] = []
    for part in history.find("text", "call"):
        if part.kind == "call":
            lines.append(_line(_CALLED, f"{part.name} {part.text}"))
        elif part.text.startswith(SUMMARY):
            lines += [line for line in part.text.splitlines() if line.startswith((_SAID, _CALLED))]
        elif history.roles[part.at] == "user" and part.text.strip() and is_from_person(part.text):
            lines.append(_line(_SAID, part.text))

    lines = list(dict.fromkeys(lines))
    estimator = Estimator(history)
    spare, chosen = max_tokens - estimator.text(EXTRACTED), set()
    for line in sorted(lines, key=lambda line: line.startswith(_SAID))[::-1]:
        if spare < 5:
            break
        if (size := estimator.text(f"\n{line}")) <= spare:
            chosen.add(line)
            spare -= size
    return "\n".join([EXTRACTED, *(line for line in lines if line in chosen)])


def _line(opening: str, text: str) -> str:
    limit = _LONGEST[opening]
    words = " ".join(text[: 4 * limit].split())
    return opening + (words if len(words) <= limit else f"{words[:limit]}…")
