"""Every fault that `check` can name, in one table that also drives the page and the docs."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from .edits import Edit
from .errors import Phrasebook

Severity = Literal["error", "warning"]


class Finding(NamedTuple):
    """A fault or a doubt. `index` is None where no one message is at fault."""

    code: str
    severity: Severity
    index: int | None  # type: ignore[assignment]
    message: str


class Violation(NamedTuple):
    """A finding as a rule reports it: with the id or name concerned, and the edits that would mend it."""

    code: str
    index: int | None  # type: ignore[assignment]
    fix: Sequence[Edit] = ()
    detail: str = ""
    severity: Severity = "error"

    def finding(self) -> Finding:
        sentence = FAULTS.templates[self.code]
        message = f"{sentence} ({self.detail[:80]})" if self.detail else sentence
        return Finding(self.code, self.severity, self.index, message)

    def doubted(self) -> "Violation":
        return self._replace(severity="warning")

    def where(self, refused: bool | None) -> Iterator["Violation"]:
        """An error on a model that refuses it, nothing on one that accepts it, else a warning."""
        if refused is None:
            yield self.doubted()
        elif refused:
            yield self


FAULTS = Phrasebook(
    "fault",
    {
        # Pairs
        "orphan-result": "This tool result has no call in the turn before it.",
        "unanswered-call": "This tool call has no result.",
        "misplaced-result": "This tool result does not come straight after its call.",
        "duplicate-result": "This tool call already has a result.",
        "result-not-first": "Tool results must come before anything else in the user's turn.",
        "split-results": "The results of parallel calls are spread over several messages.",
        "call-from-user": "Only the model can make a tool call.",
        "duplicate-call-id": "Two calls in this message have the same id.",
        "bad-call-id": "This call's id is missing, too long or has a character that is not allowed.",
        "bad-arguments": "This call's arguments have the wrong type for this API.",
        "unanswered-server-call": "This server tool call has no result.",
        "orphan-server-result": "This server tool result has no call before it.",
        "interrupted-server-call": "Only tool results may be sent while a server tool call is waiting.",
        "text-after-call": "Text follows a tool call in the same message.",
        "content-beside-result": "Some models take no such content beside a tool result.",
        "text-after-result": "Newer models refuse text behind a tool result in the last message.",
        "missing-function-name": "A `function` message needs a `name`.",
        "mixed-function-styles": "Tool messages do not mix with the old `functions` parameter.",
        "missing-tool-config": "A request with tool blocks needs `toolConfig`.",
        "undeclared-tool": "This refers to a tool that the request does not declare.",
        # Order
        "no-messages": "The history has no messages.",
        "too-many-messages": "The API takes at most 100,000 messages.",
        "starts-with-assistant": "The history must open with a user message here.",
        "ends-on-assistant": "The history ends on the assistant. Newer models need a user message last.",
        "repeated-role": "Two messages in a row have the same role.",
        "misplaced-system": "A system message must follow a user turn, and precede a reply or come last.",
        "unsupported-role": "This API, or some of its models, does not take this role.",
        "foreign-message": "This message is written for another API than the rest of the request.",
        "misplaced-task": "The task is the first message, and only the first.",
        "wrong-kind": "This role cannot send this kind of message.",
        # Emptiness
        "empty-message": "This message has no content.",
        "blank-text": "This text is empty or only white space.",
        "empty-tool-calls": "`tool_calls` may be left out, but not be an empty list.",
        "empty-error": "A result that is marked as an error needs content.",
        "malformed-content": "This message's content does not have the shape that the API takes.",
        "document-without-text": "A document needs a text block beside it.",
        "media-from-assistant": "Images and documents belong in user messages.",
        # Signatures and stored items
        "unsigned-thinking": "This thinking block has lost its signature.",
        "ends-in-thinking": "An assistant message may not end in a thinking block.",
        "joined-thinking": "Two assistant messages in a row both have thinking, and the API joins them.",
        "missing-thinking": "Thinking is on, but the open tool loop does not start with it.",
        "unsigned-call": "The first call of each step in the open turn needs its thought signature.",
        "search-result-altered": "This search result has lost its `encrypted_content`.",
        "misplaced-compaction": "A signed compaction block must come first, and only once.",
        "empty-compaction": "A compaction block may not hold an empty string.",
        "reasoning-without-follower": "This reasoning item is not followed by the item that it led to.",
        "reasoning-not-stored": "With `store: false`, a reasoning item needs its `encrypted_content`.",
        "duplicate-item-id": "An earlier item has the same id.",
        "bad-item-id": "This item's id does not have the prefix of its type.",
        "too-many-cache-marks": "A request may have at most four `cache_control` marks.",
        "misplaced-cache-mark": "Thinking takes no cache mark, and one-hour marks precede five-minute ones.",
    },
)
