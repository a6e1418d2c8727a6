"""A provider-neutral view that points into the caller's data, and what the view asks of a format.

Each of the two classes is written in terms of the other, so they share this module.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from .data import Json, Path, as_dict, as_text
from .edits import NO_REPLY, Edit, apply, drop, insert, replace
from .errors import SHAPES, UnreadableHistory
from .findings import Violation
from .hints import CountingHints
from .log import Log
from .pairs import Pairing, pair_up
from .parts import Part
from .result import Counted
from .unread import KnownKeys, Unread

_T = TypeVar("_T")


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
        self.messages = format.as_dicts(originals)
        named = model or as_text(self.body.get("model") or self.body.get("modelId"))
        self.model = named or format.model_in(self.messages)
        self.roles = format.roles(self.messages)
        self._derived: dict[Any, Any] = {}
        self.log: Log | None = None  # Set by the reader of an agent's log.

    def __len__(self) -> int:
        return len(self.originals)

    @cached_property
    def parts(self) -> list[list[Part]]:
        read = self.format.parts
        return [read(message, index) for index, message in enumerate(self.messages)]

    @cached_property
    def pairing(self) -> Pairing:
        format, messages = self.format, zip(self.roles, self.parts, strict=True)
        return pair_up(
            messages, merges=format.merges_replies, by_name=format.pairs_by_name, late=format.answers_late
        )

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

    def derived(self, work_out: Callable[[History], _T]) -> _T:
        """What a format works out from the whole history, kept for the next message that needs it."""
        if work_out not in self._derived:
            self._derived[work_out] = work_out(self)
        return self._derived[work_out]  # type: ignore[no-any-return]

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
        rooted = self.rooted(self._rebuilding(edits) if self.format.keeps_objects else edits)
        if self.key is None:
            return apply(self.source, rooted)
        # A lone prompt in place of the list stays so until it is edited. A list is never shared.
        lone = not isinstance(self.body[self.key], (list, tuple)) and all(
            e.path[0] != self.key for e in rooted
        )
        return apply(self.body if lone else {**self.body, self.key: self.originals[:]}, rooted)

    def edited_message(self, index: int, edits: Iterable[Edit]) -> Any:
        """Return one message after edits to it alone, or None if they drop it."""
        edits = self._rebuilding(edits) if self.format.keeps_objects else edits
        return apply({index: self.originals[index]}, edits).get(index)

    def _rebuilding(self, edits: Iterable[Edit]) -> list[Edit]:
        """Turn the edits inside each message into one, which replaces it with a new object."""
        outer, inner = [], defaultdict(list)
        for edit in edits:
            path = edit.path[1:] if edit.path[0] == self.key else edit.path
            if len(path) > 1 and isinstance(path[0], int):
                inner[path[0]].append(edit._replace(path=path[1:]))
            else:
                outer.append(edit)
        rebuilt = [
            replace((index,), self.format.from_dict(apply(self.messages[index], own), self.originals[index]))
            for index, own in inner.items()
        ]
        return [*rebuilt, *outer]  # Of two replacements the later wins, so an outer one still does.

    def reopened(self, source: Any) -> History:
        """A view of what `edited` made of this history, in the same format and for the same model."""
        messages = as_dict(source)[self.key] if self.key else source
        # What is still a lone prompt has not been edited.
        originals = messages if isinstance(messages, (list, tuple)) else self.originals
        edited = History(source, self.key, originals, self.format, self.model)
        edited.log = self.log and Log(self.log.program, {})  # The usage was that of other messages.
        return edited

    def shaped(self, messages: list[Any]) -> Any:
        """Other messages in the shape of the input: the same body, and the same kind of sequence."""
        listed = tuple(messages) if isinstance(self.originals, tuple) else messages
        return {**self.body, self.key: listed} if self.key else listed

    def holding(self, messages: Sequence[Any]) -> History:
        """A view of the same request with other messages."""
        return self.reopened(self.shaped(list(messages)))

    def only(self, indices: Sequence[int]) -> History:
        """A view of some of these messages, which spares reading their parts again."""
        some = self.holding([self.originals[index] for index in indices])
        some.parts = [
            [Part(part.kind, (new, *part.path[1:]), *part[2:]) for part in self.parts[old]]
            for new, old in enumerate(indices)
        ]
        return some


class Excerpt(list[Any]):
    """Some messages of a history. By themselves they might be taken for another format, so they keep its."""

    def __init__(self, history: History, indices: Iterable[int]) -> None:
        super().__init__(history.originals[index] for index in indices)
        self.format, self.model = history.format, history.model


class Format(ABC):
    """What a format provides. The defaults suit APIs whose messages hold a list of blocks."""

    name: ClassVar[str]
    counting: ClassVar[CountingHints] = CountingHints()
    known_keys: ClassVar[KnownKeys] = KnownKeys({})
    # What the API answers to a result without its call. It answers in English in every language.
    orphan_error: ClassVar[str] = (
        "messages.{position}.content.0: unexpected `tool_use_id` found in `tool_result` blocks: {id}. "
        "Each `tool_result` block must have a corresponding `tool_use` block in the previous message."
    )
    role_names: ClassVar[Mapping[str, str]] = {"user": "user", "assistant": "assistant", "system": "system"}
    reply_role: ClassVar[str] = "assistant"
    result_role: ClassVar[str] = "user"  # The neutral role of the messages that hold results.
    content_key: ClassVar[str] = "content"
    has_text: ClassVar[bool] = True  # False where messages carry their sizes instead.
    schematic: ClassVar[bool] = False  # People type it as lines of role, tokens and kind, with a budget.
    counted: ClassVar[Counted] = "estimated"  # What its counts are, unless the caller brings others.
    measurable: ClassVar[bool] = False  # Claude's count_tokens endpoint takes it.
    merges_replies: ClassVar[bool] = True  # Adjacent assistant messages are one reply.
    pairs_by_name: ClassVar[bool] = False  # A result may lack the id that its call has.
    answers_late: ClassVar[bool] = False  # Later replies may stand between a call and its result.
    strict_system: ClassVar[bool] = False  # No user message may follow a system message.
    keeps_objects: ClassVar[bool] = False  # An edited message is made an object again, by `from_dict`.

    @property
    def label(self) -> str:
        """What to tell people that their history was read as."""
        return self.name

    # Reading

    def suited_to(self, originals: Sequence[Any]) -> Format:
        """The format for these very messages, where they may come in several forms."""
        return self

    def model_in(self, messages: list[Json]) -> str:
        """The model of the newest reply, where replies record it."""
        return ""

    def speaks_for_tool(self, history: History, index: int) -> bool:
        """Whether what looks like the user's words in a message was attached by a tool."""
        return False

    def listed(self, prompt: Any) -> Any:
        """The messages that a lone prompt stands for, where the API takes one in place of the list."""
        return prompt

    def whole_run(self, history: History) -> History:
        """All of the run that led to a history, where the format holds more of it than the messages."""
        return history

    def as_dicts(self, originals: Sequence[Any]) -> list[Json]:
        """The messages as the dicts that parts and edits point into."""
        return [message if type(message) is dict else as_dict(message) for message in originals]

    def role(self, message: Json) -> str | None:
        """The neutral role, or None if this is no message. The rules report roles that are unknown."""
        role = message.get("role")
        return self.role_names.get(role, "user") if isinstance(role, str) else None

    def roles(self, messages: list[Json]) -> list[str]:
        # Nearly every role is a known name, and looking it up in place halves the time.
        names = self.role_names
        roles: list[Any] = [
            names[role] if type(role := message.get("role")) is str and role in names else self.role(message)
            for message in messages
        ]
        if None in roles:
            raise UnreadableHistory(SHAPES("not-a-message", index=roles.index(None)))
        return roles

    @abstractmethod
    def parts(self, message: Json, index: int) -> list[Part]: ...

    def unread(self, message: Json, parts: list[Part]) -> Unread:
        """What the message holds that is in none of its parts, and is not known to be free."""
        return self.known_keys.unread(message, parts)

    def preamble(self, body: Json) -> tuple[str, list[Json]]:
        """The system prompt and the tool definitions that the body holds outside its messages."""
        return "", []

    def fixed_tokens(self, body: Json) -> int:
        """What the request costs without its messages, in a format that has sizes in place of text."""
        return 0

    # What belongs together

    def given_turn_starts(self, history: History) -> list[int] | None:
        """Where the turns start, if the format itself says so."""
        return None

    def ties(self, history: History) -> Iterable[tuple[int, int]]:
        """Spans of messages, first and last, that no cut may run through."""
        spans = ((call.at, result.at) for call, result in (*history.pairing.pairs, *history.pairing.updates))
        return [span if span[0] < span[1] else span[::-1] for span in spans]

    def anchors(self, history: History, kept_old: Sequence[int]) -> dict[int, str]:
        """Messages whose turns a rule holds in place, given the old messages that may be kept."""
        return {}

    def alternates(self, history: History) -> bool:
        """Whether the model may refuse a user message that does not follow a reply."""
        return False

    def ignored(self, history: History) -> int:
        """How many messages at the start the server does not read."""
        return 0

    def expired(self, history: History) -> Iterable[int]:
        """Later messages that are still sent, but no longer shown to the model."""
        return ()

    def answer_span(self, history: History, call: int) -> range:
        """Where the results of the calls in a message belong."""
        start = self.reply_end(history, call)
        answered = start < len(history.roles) and history.roles[start] == self.result_role
        return range(start, history.run_ends[start] if answered else start)

    def reply_end(self, history: History, call: int) -> int:
        return history.run_ends[call] if self.merges_replies else call + 1

    def binds_thinking(self, history: History) -> bool | None:
        """Whether a change spoils the thinking that follows it. None: it depends on an unknown model."""
        return False

    @abstractmethod
    def violations(self, history: History) -> Iterator[Violation]: ...

    # Writing

    def from_dict(self, message: Json, original: Any) -> Any:
        """The reverse of `as_dicts`: a new object like `original`, with what the edited dict holds."""
        return message

    def as_lines(self, history: History) -> str | None:
        """The history as people type it, if that is not JSON."""
        return None

    def text_block(self, text: str) -> Json:
        return {"type": "text", "text": text}

    def message(self, role: str, text: str) -> Any:
        return {"role": role, self.content_key: [self.text_block(text)]}

    def stand_in(self, call: Part) -> Any:
        """A result that says that the real one is missing, or None if the call can have none."""
        return None

    def place_results(self, history: History, span: range, results: list[Any]) -> list[Edit]:
        """Put results behind those that `span` has: one insert for each, or one message for all."""
        present = [part.path for part in history.parts_in(span) if part.kind == "result"]
        if present:
            *content, position = present[-1]
            return [insert((*content, int(position) + 1), result) for result in results]
        if span and isinstance(as_dict(history.originals[span.start]).get(self.content_key), (list, tuple)):
            return [insert((span.start, self.content_key, 0), result) for result in results]
        return [insert((span.start,), {"role": "user", self.content_key: results})]

    def rename(self, part: Part, call_id: str) -> Edit:
        """Give a call or a result another id."""
        raise NotImplementedError

    def rewrite_result(self, result: Part, text: str, reason: str) -> Edit | None:
        """Replace what a tool returned, unless the provider needs it as it is."""
        return None

    def inner_texts(self, part: Part) -> dict[Path, str]:
        """The texts, by their paths, that may be clipped inside a call or a result whose shape is fixed."""
        return {}

    def strip_thinking(self, history: History, index: int) -> list[Edit]:
        paths = [part.path for part in history.parts[index] if part.kind == "thinking"]
        if not paths or len(paths) < len(history.parts[index]):
            return [drop(path, "thinking") for path in paths]
        goes_on = history.run_ends[index] > index + 1 and history.parts[index + 1]  # In the next message.
        if goes_on and not self.unread(history.messages[index], history.parts[index]):
            return [drop((index,), "thinking")]
        return [replace((index, self.content_key), [self.text_block(NO_REPLY)], "thinking")]
