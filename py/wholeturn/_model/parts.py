"""The smallest piece of a history that the package tells apart."""

from typing import NamedTuple

from .data import Json, Path


class Part(NamedTuple):
    """One block of a message, or the message itself where a format has no blocks.

    `kind` is text, call, result, server_call, server_result, thinking, media, compaction or other.
    `path` starts with the message's index.
    """

    kind: str
    path: Path
    raw: Json
    text: str = ""
    id: str = ""
    name: str = ""
    interim: bool = False  # A result that leaves its call open for further ones.

    @property
    def at(self) -> int:
        """The index of the message that holds this part."""
        return self.path[0]  # type: ignore[return-value]

    @property
    def label(self) -> str:
        """What tells a call or a result from the others."""
        return self.id or self.name


def moved(parts: list[Part], index: int) -> list[Part]:
    """The parts of a message once it stands at `index`."""
    if not parts or parts[0].at == index:
        return parts
    return [Part(part.kind, (index, *part.path[1:]), *part[2:]) for part in parts]
