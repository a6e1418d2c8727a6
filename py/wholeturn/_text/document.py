"""From text to a history: choose the reader, and give every refusal its line and column."""

from collections.abc import Callable
from typing import Any, NamedTuple

from wholeturn._model.errors import Sentence, UnreadableHistory
from wholeturn._model.history import view
from wholeturn._model.limits import MAX_BYTES, MAX_MEGABYTES

from .budget import budgets_in_prose
from .counts import parse_count
from .faults import Fault, say
from .layout import data_start, holds_messages, split
from .lesson import read_lesson
from .refusal import is_refusal


class Document(NamedTuple):
    """A history, with what else its text says."""

    history: Any
    budget: int | None
    budget_span: tuple[int, int] | None
    """Where the budget's number stands in the text, so that the slider can rewrite it."""
    known_tokens: int | None
    """The size that the log reports for exactly this prompt."""
    form: str


_OffsetOfMessage = Callable[[int | None], int]


def load(text: str) -> Any:
    """Read a history from the lesson format, JSON, JSON Lines, printed Python or a log.

    Nothing in the text is evaluated. Raises UnreadableHistory, with a line and a column.
    """
    history = read(text).history
    try:
        view(history)
    except UnreadableHistory as error:
        raise locate(text, error) from None
    return history


def read(text: str) -> Document:
    """Read a history without asking which provider's format it is in."""
    return _read(text)[0]


def read_number(text: str) -> int:
    """Read a count as people type it: 10000, 10,000, 10k, also in Persian digits."""
    try:
        return parse_count(text, 0)
    except Fault as fault:
        raise UnreadableHistory(fault.sentence, 1, 1) from None


def locate(text: str, error: UnreadableHistory) -> UnreadableHistory:
    """Return an error about the history in `text`, placed at the message that it names."""
    if error.line is not None:
        return error
    index = error._cause.values.get("index")
    offset_of_message = _read(text)[1]
    return _placed(error._cause, text, offset_of_message(index if isinstance(index, int) else None))


def _read(text: str) -> tuple[Document, _OffsetOfMessage]:
    if not isinstance(text, str):
        raise UnreadableHistory(say("not-text", found=type(text).__name__), 1, 1)
    if len(text) > MAX_BYTES or len(text.encode(errors="replace")) > MAX_BYTES:
        raise UnreadableHistory(say("too-large", limit=MAX_MEGABYTES), 1, 1)
    try:
        if "\0" in text[:100]:
            raise Fault(say("binary"), 0)
        return _read_text(text)
    except Fault as fault:
        if not holds_messages(text) and is_refusal(text):
            raise UnreadableHistory(say("api-error"), 1, 1) from None
        raise _placed(fault.sentence, text, fault.offset) from None


def _read_text(text: str) -> tuple[Document, _OffsetOfMessage]:
    (start, end), prose = split(text)
    opening = data_start(text, start, end)
    if opening is None:
        history, offsets, budgets = read_lesson(text, start, end)
        document = Document(history, None, None, None, "lesson")

        def offset_of_message(index: int | None) -> int:
            return offsets[index if index is not None and index < len(offsets) else 0]

    else:
        from .data import Data

        data = Data(text[:end], opening)
        document = Document(data.history, None, None, data.known_tokens, data.form)
        budgets, offset_of_message = data.budgets, data.offset_of_message
        prose.append((start, opening))

    budgets += [budget for span in prose for budget in budgets_in_prose(text, *span)]
    if len(budgets) > 1:
        raise Fault(say("two-budgets"), sorted(budget.span for budget in budgets)[1][0])
    if budgets:
        document = document._replace(budget=budgets[0].tokens, budget_span=budgets[0].span)
    return document, offset_of_message


def _placed(sentence: Sentence, text: str, offset: int) -> UnreadableHistory:
    before = text[:offset].removeprefix("\ufeff")
    line = 1 + before.count("\n") + before.count("\r") - before.count("\r\n")
    return UnreadableHistory(sentence, line, len(before) - max(before.rfind("\n"), before.rfind("\r")))
