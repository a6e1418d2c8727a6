"""What a `Trimmer` remembers, so that a request costs only what is new in it. All of it may be forgotten."""

from collections import OrderedDict
from collections.abc import Sequence
from hashlib import sha256
from threading import Lock
from typing import Any, TypeVar

from wholeturn._model.data import to_json
from wholeturn._model.steps import Steps

from .conversation import UNKNOWN, Conversation

_T = TypeVar("_T")

MAX_CONVERSATIONS = 256
MAX_TOKENS = 20_000_000  # Of all conversations but the latest. Remembering one keeps its strings alive.
MAX_SUMMARIES = 1024


class Memory:
    """Conversations are immutable, so the lock is held only to look them up and to swap them."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._conversations: list[Conversation] = []  # The latest first.
        self._summaries: OrderedDict[bytes, str] = OrderedDict()

    def __reduce__(self) -> tuple[type["Memory"], tuple[()]]:
        return Memory, ()  # Frameworks copy and pickle their settings. The copy starts afresh.

    def nearest(self, messages: Sequence[Any]) -> tuple[Conversation, int]:
        """The conversation that has the longest start in common with these messages, and that length."""
        with self._lock:
            conversations = self._conversations
        best, longest = UNKNOWN, 0
        for conversation in conversations:
            could_be_longer = min(len(conversation.snapshots), len(messages)) > longest
            if could_be_longer and (shared := conversation.shared_with(messages)) > longest:
                best, longest = conversation, shared
        return best, longest

    def remember(self, latest: Conversation, instead_of: Conversation | None) -> None:
        with self._lock:
            kept, tokens = [latest], 0
            for conversation in self._conversations:
                if conversation is not instead_of:
                    tokens += conversation.totals[-1]
                    if tokens > MAX_TOKENS or len(kept) == MAX_CONVERSATIONS:
                        break
                    kept.append(conversation)
            self._conversations = kept

    def reusing_summaries(self, steps: Steps[_T]) -> Steps[_T]:
        """The same steps, but no summary is asked for twice, as it would be when a cut is made again."""
        answers: Any = None
        while True:
            try:
                question = steps.send(answers)
            except StopIteration as done:
                return done.value  # type: ignore[no-any-return]
            if question.name != "summarise":
                answers = yield question
                continue
            key = sha256(to_json(question.calls).encode(errors="surrogatepass")).digest()
            known = self._summaries.get(key)
            answers = [known] if known else (yield question)
            if isinstance(answers[0], str) and answers[0].strip():
                answers = [self._keep_summary(key, answers[0])]

    def _keep_summary(self, key: bytes, summary: str) -> str:
        with self._lock:
            summary = self._summaries.setdefault(key, summary)  # Another thread may have been quicker.
            self._summaries.move_to_end(key)
            if len(self._summaries) > MAX_SUMMARIES:
                self._summaries.popitem(last=False)
        return summary
