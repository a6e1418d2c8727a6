"""Rules on roles, order and content that several providers share. Each format picks its own."""

from collections.abc import Collection, Iterator
from typing import Any

from wholeturn._model.data import Path, as_dict, as_list, to_json
from wholeturn._model.edits import Edit, drop, insert, replace
from wholeturn._model.findings import Violation
from wholeturn._model.history import History

from .base import CONTINUE

_REPLY_ROLES = ("assistant", "model", "ai", "bot")


def has_messages(history: History) -> Iterator[Violation]:
    if not history:
        yield Violation("no-messages", None)


def known_roles(history: History, allowed: Collection[str]) -> Iterator[Violation]:
    for index, message in enumerate(history.messages):
        role = message.get("role")
        if role is not None and role not in allowed:
            yield Violation("unsupported-role", index, [recast(history, index)], role)


def recast(history: History, index: int) -> Edit:
    """Give a message the nearest role that every model takes."""
    written = history.messages[index]["role"]
    meant = written.strip().lower()
    if meant != written and meant in history.format.role_names:
        return replace((index, "role"), meant)
    replies = meant in _REPLY_ROLES
    return replace((index, "role"), history.format.reply_role if replies else "user")


def starts_with_user(history: History, refused: bool | None) -> Iterator[Violation]:
    if history and history.roles[0] == "assistant":
        fix = insert((0,), history.format.message("user", CONTINUE))
        yield from Violation("starts-with-assistant", 0, [fix]).where(refused)


def ends_on_user(history: History, refused: bool | None) -> Iterator[Violation]:
    if history and history.roles[-1] == "assistant":
        last = len(history) - 1
        fix = insert((last + 1,), history.format.message("user", CONTINUE))
        yield from Violation(
            "ends-on-assistant", last, [fix if history.parts[last] else drop((last,))]
        ).where(refused)


def content_shapes(history: History, *, strings: bool) -> Iterator[Violation]:
    """Content is a list of blocks or, where `strings` allows it, a string."""
    format, key = history.format, history.format.content_key
    for index, message in enumerate(history.messages):
        content = message.get(key)
        if content is None or (isinstance(content, str) and (strings or not content)):
            continue
        if history.roles[index] == "tool":
            yield from result_shape((index, key), content)
        elif not isinstance(content, (list, tuple)):
            lone = format.parts({"role": message.get("role"), key: [content]}, index)[0]
            block = content if lone.kind != "other" else format.text_block(_written(content))
            yield Violation("malformed-content", index, [replace((index, key), [block])])
        else:
            for part in history.parts[index]:
                if part.kind == "other" and not part.raw:
                    value = history.original(part)
                    fix = replace(part.path, format.text_block(_written(value))) if value else drop(part.path)
                    yield Violation("malformed-content", index, [fix])
                elif part.kind == "text" and not part.text and part.raw.get("text"):
                    fix = replace((*part.path, "text"), to_json(part.raw["text"]))
                    yield Violation("malformed-content", index, [fix])


def result_shape(path: Path, content: Any) -> Iterator[Violation]:
    """A result is text or typed blocks. What a tool returned is often put there as it came."""
    if content is None or isinstance(content, str):
        return
    if not (isinstance(content, (list, tuple)) and all("type" in as_dict(block) for block in content)):
        yield Violation("malformed-content", int(path[0]), [replace(path, to_json(content))])


def _written(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value)


def is_empty(history: History, index: int) -> bool:
    return not history.parts[index] and history.messages[index].get(history.format.content_key) in _NOTHING


_NOTHING: tuple[Any, ...] = (None, "", [], ())


def empty_messages(history: History) -> Iterator[Violation]:
    for index, parts in enumerate(history.parts):
        if not parts and is_empty(history, index):
            yield Violation("empty-message", index, [drop((index,))])


def blank_texts(history: History, *, beside_others: bool | None) -> Iterator[Violation]:
    """No empty text, and no message of white space alone.

    White space beside real text is accepted. `beside_others` says if it is refused beside other blocks.
    """
    texts = history.find("text")
    for index in dict.fromkeys(part.at for part in texts if not part.text or part.text.isspace()):
        parts = history.parts[index]
        own = [part for part in parts if part.kind == "text"]
        spoken = any(part.text.strip() or (not part.text and part.raw.get("text")) for part in own)
        if not spoken and len(own) == len(parts):
            yield Violation("blank-text", index, [drop((index,))])
        elif empty := [drop(part.path) for part in own if not part.text and not part.raw.get("text")]:
            yield Violation("blank-text", index, empty)
        elif not spoken:
            yield from Violation("blank-text", index, [drop(part.path) for part in own]).where(beside_others)
    for position, block in enumerate(as_list(history.body.get("system"))):
        if as_dict(block).get("text") == "":
            yield Violation("blank-text", None, [drop(("system", position))], "system")
