"""From text to a history: choose the reader, and give every refusal its line and column."""

from collections.abc import Callable
from typing import Any, NamedTuple

from wholeturn._formats import view
from wholeturn._model.errors import Sentence, UnreadableHistory
from wholeturn._model.limits import MAX_BYTES, MAX_MEGABYTES

from .counts import parse_count
from .faults import TextError, say
from .layout import data_start, holds_messages, split
from .lesson.headings import budgets_in_prose
from .lesson.messages import read_lesson
from .refusal import is_refusal


class Reading(NamedTuple):
    """A history, with what else its text says."""

    history: Any
    form: str
    offset_of_message: Callable[[int | None], int]
    """Gives a message's place in the text, or the list's own place for None."""
    known_tokens: int | None = None
    """The size that the log reports for exactly this prompt."""
    budget: int | None = None
    budget_span: tuple[int, int] | None = None
    """Where the budget's number stands in the text, so that the slider can rewrite it."""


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


def read_number(text: str) -> int:
    """Read a count as people type it: 10000, 10,000, 10k, also in Persian digits."""
    try:
        return parse_count(text, 0)
    except TextError as error:
        raise UnreadableHistory(error.sentence, 1, 1) from None


def locate(text: str, error: UnreadableHistory) -> UnreadableHistory:
    """Return an error about the history in `text`, placed at the message that it names."""
    if error.line is not None:
        return error
    index = error._cause.values.get("index")
    offset = read(text).offset_of_message(index if isinstance(index, int) else None)
    return _placed(error._cause, text, offset)


def read(text: str) -> Reading:
    """Read a history without asking which provider's format it is in."""
    if not isinstance(text, str):
        raise UnreadableHistory(say("not-text", found=type(text).__name__), 1, 1)
    if len(text) > MAX_BYTES or len(text.encode(errors="replace")) > MAX_BYTES:
        raise UnreadableHistory(say("too-large", limit=MAX_MEGABYTES), 1, 1)
    try:
        if "\0" in text[:100]:
            raise TextError(say("binary"), 0)
        return _read_text(text)
    except TextError as error:
        if not holds_messages(text) and is_refusal(text):
            raise UnreadableHistory(say("api-error"), 1, 1) from None
        raise _placed(error.sentence, text, error.offset) from None


def _read_text(text: str) -> Reading:
    (start, end), prose = split(text)
    opening = data_start(text, start, end)
    if opening is None:
        messages, offsets, budgets = read_lesson(text, start, end)
        reading = Reading(messages, "lesson", lambda index: offsets[index or 0])
    else:
        from .data.history import DataHistory  # The lesson format should not wait for `json`.

        data = DataHistory(text[:end], opening)
        reading = Reading(data.found.history, data.form, data.offset_of_message, data.found.known_tokens)
        budgets = data.budgets()
        prose.append((start, opening))

    budgets += [budget for span in prose for budget in budgets_in_prose(text, *span)]
    if len(budgets) > 1:
        raise TextError(say("two-budgets"), sorted(budget.span for budget in budgets)[1][0])
    return reading._replace(budget=budgets[0].tokens, budget_span=budgets[0].span) if budgets else reading


def _placed(sentence: Sentence, text: str, offset: int) -> UnreadableHistory:
    before = text[:offset].removeprefix("\ufeff")
    line = 1 + before.count("\n") + before.count("\r") - before.count("\r\n")
    return UnreadableHistory(sentence, line, len(before) - max(before.rfind("\n"), before.rfind("\r")))
