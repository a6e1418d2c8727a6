"""What a format provides: how its messages are read, what belongs together, and how new ones are written."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar, Self

from .data import Json, Path, as_dict
from .edits import NO_REPLY, Edit, drop, insert, replace
from .errors import SHAPES, UnreadableHistory
from .findings import Violation
from .hints import CountingHints
from .parts import Part
from .result import Counted
from .unread import KnownKeys, Unread

History = Any  # A `History` holds its format, so its module imports this one. Subclasses name the real type.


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

    def suited_to(self, originals: Sequence[Any]) -> Self:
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
        names = self.role_names
        with suppress(KeyError, TypeError):  # Nearly always, every role is a known name.
            return [names[message.get("role", "")] for message in messages]
        roles: list[Any] = list(map(self.role, messages))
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
        spans = [(call.at, result.at) for call, result in history.pairing.pairs + history.pairing.updates]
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
        return int(history.run_ends[call]) if self.merges_replies else call + 1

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
