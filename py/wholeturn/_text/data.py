"""A history written as data: parse the text, find the messages, and trace any of them back to the text."""

import re
from typing import Any

from wholeturn._model.limits import MAX_BRACKETS, MAX_MESSAGES

from .budget import Budget
from .counts import parse_count
from .faults import Fault, Path, ShapeFault, say
from .json_text import Parsed, parse_json
from .shapes import find_history, require_finite


class Data:
    """The history in the JSON or printed Python that starts at `start` and runs to the end of `text`."""

    def __init__(self, text: str, start: int) -> None:
        _refuse_the_enormous(text, start)
        self._text = text
        self._parsed = parsed = _parse(text, start)
        try:
            self._found = found = find_history(parsed.values)
            if not parsed.all_finite:
                self._require_finite()
        except ShapeFault as fault:
            raise Fault(fault.sentence, self._offset(fault.path)) from None

        self.history = found.history
        self.budgets = self._budgets()
        self.known_tokens = found.known_tokens
        syntax = "python" if parsed.is_python else "json-lines" if len(parsed.values) > 1 else "json"
        self.form = found.form or syntax

    def offset_of_message(self, index: int | None) -> int:
        path, places = self._found.path, self._found.places
        return self._offset((*path, places[index]) if index is not None and index < len(places) else path)

    def _require_finite(self) -> None:
        history, path, places = self._found[:3]
        if isinstance(history, dict):
            require_finite(history, path[:-1] if self._at(path) is not history else path)
        else:
            for place, message in zip(places, history, strict=True):
                require_finite(message, (*path, place))

    def _budgets(self) -> list[Budget]:
        """Return the budget in {"budget": 10000, "messages": [...]}, the lesson format as an object."""
        holder = self._at(self._found.path[:-1])
        if self._found.form != "lesson" or not isinstance(holder, dict) or holder.get("budget") is None:
            return []
        offset = self._offset((*self._found.path[:-1], "budget"))
        tokens = parse_count(str(holder["budget"]), offset)
        number = re.compile(r"""(?<=["'])[^"']+|[\w.+]+""").search(self._text, offset)
        return [Budget(tokens, number.span())] if number else []

    def _at(self, path: Path) -> Any:
        value: Any = self._parsed.values
        for step in path:
            value = value[step]
        return value

    def _offset(self, path: Path) -> int:
        first, *rest = path or (0,)
        start = self._parsed.starts[int(first)]
        if not rest:
            return start
        from .literals import offset_in_value

        return offset_in_value(self._text, start, tuple(rest))


def _refuse_the_enormous(text: str, start: int) -> None:
    """Refuse what is far past a limit without taking the time to parse it."""
    if len(text) < MAX_BRACKETS:
        return
    if text.count('"role":') + text.count("'role':") > 2 * MAX_MESSAGES:  # A log may hold a copy of each.
        raise Fault(say("too-many", limit=MAX_MESSAGES), start)
    if text.count("{") + text.count("[") > MAX_BRACKETS:
        raise Fault(say("too-many-brackets", limit=MAX_BRACKETS), start)


def _parse(text: str, start: int) -> Parsed:
    head, reached = parse_json(text, start)
    if reached == len(text):
        return head
    # These two compile long patterns, which well-formed JSON should not wait for.
    from .respelling import parse_respelled

    if not head.values and (parsed := parse_respelled(text, start)):
        return parsed
    from .literals import parse_literals

    tail = parse_literals(text, reached)
    return Parsed(
        head.values + tail.values,
        head.starts + tail.starts,
        tail.is_python,
        head.all_finite and tail.all_finite,
    )
