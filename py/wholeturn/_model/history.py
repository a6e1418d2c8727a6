"""A provider-neutral view that points into the caller's data and never replaces it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from .data import Json, Path, as_dict, as_text
from .edits import Edit, apply

if TYPE_CHECKING:
    from wholeturn._formats.base import Format

    from .pairs import Pairing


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

    @property
    def at(self) -> int:
        """The index of the message that holds this part."""
        return self.path[0]  # type: ignore[return-value]

    @property
    def label(self) -> str:
        """What tells a call or a result from the others."""
        return self.id or self.name


class History:
    """`originals` are the caller's own objects, and `messages` the same as dicts.

    `roles` are system, user, assistant or tool, whatever the format calls them.
    """

    def __init__(
        self, source: Any, key: str | None, originals: Sequence[Any], format: Format, model: str | None
    ) -> None:
        self.source = source
        self.key = key
        self.body = as_dict(source) if key else {}
        self.originals = originals
        self.format = format
        self.model = model or as_text(self.body.get("model") or self.body.get("modelId"))
        self.messages = format.as_dicts(originals)
        self.roles = format.roles(self.messages)

    def __len__(self) -> int:
        return len(self.originals)

    @cached_property
    def parts(self) -> list[list[Part]]:
        read = self.format.parts
        return [read(message, index) for index, message in enumerate(self.messages)]

    @cached_property
    def pairing(self) -> Pairing:
        from .pairs import pair_up

        return pair_up(self)

    @cached_property
    def ties(self) -> list[tuple[int, int]]:
        return list(self.format.ties(self))

    @cached_property
    def answers(self) -> dict[Path, Part]:
        """The result of each call that has one, by the call's path."""
        return {call.path: result for call, result in self.pairing.pairs}

    @cached_property
    def run_ends(self) -> list[int]:
        """For each message, where its run of messages with the same role ends."""
        roles = self.roles
        ends = list(range(1, len(roles) + 1))
        for index in range(len(roles) - 2, -1, -1):
            if roles[index] == roles[index + 1]:
                ends[index] = ends[index + 1]
        return ends

    def runs(self, role: str) -> Iterable[range]:
        start, roles, ends = 0, self.roles, self.run_ends
        while start < len(roles):
            if roles[start] == role:
                yield range(start, ends[start])
            start = ends[start]

    def parts_in(self, indices: Iterable[int]) -> list[Part]:
        return [part for index in indices for part in self.parts[index]]

    def find(self, *kinds: str) -> list[Part]:
        """The parts of these kinds, in order."""
        if len(kinds) == 1:
            return list(self._by_kind.get(kinds[0], ()))
        return [part for parts in self.parts for part in parts if part.kind in kinds]

    @cached_property
    def _by_kind(self) -> dict[str, list[Part]]:
        found = defaultdict(list)
        for parts in self.parts:
            for part in parts:
                found[part.kind].append(part)
        return found

    def original(self, part: Part) -> Any:
        """The caller's own object for a part or, inside an SDK object, its dict."""
        value: Any = self.originals[part.at] if len(part.path) == 1 else self.messages[part.at]
        for step in part.path[1:]:
            value = value[step]
        return value

    def rooted(self, edits: Iterable[Edit]) -> list[Edit]:
        """Return the edits with paths that start at the caller's input."""
        if self.key is None:
            return list(edits)
        return [
            Edit(edit.action, (self.key, *edit.path), edit.reason, edit.value)
            if isinstance(edit.path[0], int)
            else edit
            for edit in edits
        ]

    def edited(self, edits: Iterable[Edit]) -> Any:
        """Return new native data, in the shape of the input."""
        rooted = self.rooted(edits)
        if self.key is None:
            return apply(self.source, rooted)
        # A lone prompt in place of the list stays so until it is edited. A list is never shared.
        lone = not isinstance(self.body[self.key], (list, tuple)) and all(
            e.path[0] != self.key for e in rooted
        )
        return apply(self.body if lone else {**self.body, self.key: self.originals[:]}, rooted)

    def edited_message(self, index: int, edits: Iterable[Edit]) -> Any:
        """Return one message after edits to it alone, or None if they drop it."""
        return apply({index: self.originals[index]}, edits).get(index)

    def reopened(self, source: Any) -> History:
        """A view of other data in the same format, for the same model."""
        from wholeturn._formats.recognise import message_list

        return History(source, *message_list(source), self.format, self.model)

    def prefix(self, length: int) -> History:
        """The history as it stood after `length` messages."""
        messages = self.originals[:length]
        earlier = self.reopened({**self.body, self.key: messages} if self.key else messages)
        earlier.parts = self.parts[:length]
        return earlier
