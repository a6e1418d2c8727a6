"""The logs of coding agents, which record a run line by line.

Each program has one file here, which makes a `Reader`, and one place in `READERS`.
"""

from typing import Any

from wholeturn._formats import view
from wholeturn._model.data import Json, as_dict
from wholeturn._model.history import History
from wholeturn._model.log import Log

from . import claude_code, codex, pi
from .run import Reader

READERS = (codex.READER, pi.READER, claude_code.READER)

SAMPLE = 1000  # A log's bookkeeping lines may come first, so the first line alone does not tell.


class AgentLog:
    """A log's lines. `damaged` lists those that cannot be read, and `live` is what the agent sends next."""

    def __init__(self, reader: Reader, lines: list[Any]) -> None:
        self._reader = reader
        are_sound = [isinstance(line, dict) and reader.is_sound(line) for line in lines]
        self._lines: list[Json] = [
            line if is_sound else {} for line, is_sound in zip(lines, are_sound, strict=True)
        ]
        self.damaged = [index for index, is_sound in enumerate(are_sound) if not is_sound]
        self.live = reader.read(self._lines, False)

    def view(self, format: str | None, model: str | None, *, whole: bool) -> History:
        run = self._reader.read(self._lines, True) if whole else self.live
        history = view(run.history, format or self._reader.format, model or run.model)
        history.log = Log(self._reader.program, run.usage, run.compactions)
        return history


def reader_of(lines: list[Any]) -> Reader | None:
    sample = [line for line in lines[:SAMPLE] if isinstance(line, dict) and "role" not in line]
    return next((reader for reader in READERS if any(map(reader.recognises, sample))), None)


def unsupported_program(lines: list[Any]) -> str | None:
    """Return whose log this is, if it is one that is known and not read."""
    return next(filter(None, (_unsupported(line) for line in lines[:SAMPLE] if isinstance(line, dict))), None)


def _unsupported(line: Json) -> str | None:
    if "role" in line:  # Cursor leaves the tools' results out, so no request can be rebuilt.
        return "Cursor" if "content" not in line and "content" in as_dict(line.get("message")) else None
    if "parentUuid" in line and "parts" in as_dict(line.get("message")):
        return "Qwen Code"
    if "sessionId" in line and "messageId" in line and isinstance(line.get("message"), str):
        return "Gemini CLI"
    if (
        "type" not in line
        and "source" in line
        and not line.keys().isdisjoint(("action", "observation", "kind"))
    ):
        return "OpenHands"
    return None
