"""What a format provides. The defaults suit APIs whose messages hold a list of blocks."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar

from wholeturn._model.data import Json, as_dict
from wholeturn._model.edits import MARK, Edit, drop, insert, replace
from wholeturn._model.errors import Phrasebook, UnreadableHistory
from wholeturn._model.findings import Violation
from wholeturn._model.history import History, Part
from wholeturn._model.result import Counted
from wholeturn._model.turns import turn_starts

MISSING_RESULT = f"{MARK} No result was recorded for this call."
NO_REPLY = f"{MARK} No reply was recorded."
NO_REASON = f"{MARK} The tool failed and gave no reason."
CONTINUE = f"{MARK} Continue."

SHAPES = Phrasebook(
    "shape",
    {
        "not-a-history": "A history is a list of messages, or a request body that holds one.",
        "text": "This is text, not a history. `wholeturn.load` reads text.",
        "too-many": "This history has more than {limit} messages, which is the limit.",
        "not-a-message": "Message {index} is not an object with a role.",
        "not-a-lesson-message": "Message {index} is not a role, a count of tokens and a kind.",
        "foreign": "Message {index} is in the format of {name}, which is not supported. "
        "Use the request that it sends to the provider.",
        "transcript": "Message {index} is a line of a Claude Code transcript. `wholeturn.load` reads those.",
        "mixed": "Message {index} is in the `{second}` format, but what precedes it is in `{first}`. "
        "Choose a format to read it as.",
    },
)


class Format(ABC):
    name: ClassVar[str]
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

    # Reading

    def as_dicts(self, originals: Sequence[Any]) -> list[Json]:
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

    def preamble(self, body: Json) -> tuple[str, list[Json]]:
        """The system prompt and the tool definitions that the body holds outside its messages."""
        return "", []

    # What belongs together

    def turn_starts(self, history: History) -> list[int]:
        return turn_starts(history)

    def ties(self, history: History) -> Iterable[tuple[int, int]]:
        """Spans of messages, first and last, that no cut may run through."""
        spans = ((call.at, result.at) for call, result in history.pairing.pairs)
        return [span if span[0] < span[1] else span[::-1] for span in spans]

    def anchors(self, history: History, kept_old: Sequence[int]) -> dict[int, str]:
        """Messages whose turns a rule holds in place, given the old messages that may be kept."""
        return {}

    def ignored(self, history: History) -> int:
        """How many messages at the start the server does not read."""
        return 0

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
    def faults(self, history: History) -> Iterator[Violation]: ...

    # Writing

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

    def strip_thinking(self, history: History, index: int) -> list[Edit]:
        paths = [part.path for part in history.parts[index] if part.kind == "thinking"]
        if not paths or len(paths) < len(history.parts[index]):
            return [drop(path, "thinking") for path in paths]
        if history.run_ends[index] > index + 1 and history.parts[index + 1]:
            return [drop((index,), "thinking")]  # The reply goes on in the next message.
        return [replace((index, self.content_key), [self.text_block(NO_REPLY)], "thinking")]
