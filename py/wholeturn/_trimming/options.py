"""The options of `fit` that are plain values."""

from typing import NamedTuple

from wholeturn._model.history import History

_TEXT_OPTIONS = ("clear_results", "clip_results", "note", "summary_tokens", "retrieve")
MINIMUMS = {
    "reserve": 0,
    "keep_turns": 1,
    "clear_results": 0,
    "clip_results": 50,  # Less would leave nothing beside the mark that says what was cut.
    "target": 0,
    "summary_tokens": 1,
    "retrieve": 0,
}


class Options(NamedTuple):
    reserve: int = 0
    pin: tuple[int, ...] = ()
    pin_latest_user: bool = False
    thinking: str | None = None
    keep_turns: int | None = None
    clear_results: int | None = None
    clear_exempt: tuple[str, ...] = ()
    clip_results: int | None = None
    note: bool = False
    target: int | None = None
    summary_tokens: int | None = None  # None where nothing summarises.
    retrieve: int | None = None

    def needing_text(self) -> list[str]:
        return [name for name in _TEXT_OPTIONS if getattr(self, name) is not self._field_defaults[name]]

    def without_text(self) -> "Options":
        return self._replace(**{name: self._field_defaults[name] for name in _TEXT_OPTIONS})

    def validate(self, history: History) -> None:
        for name, least in MINIMUMS.items():
            if (value := getattr(self, name)) is not None or name == "reserve":
                require_count(name, value, least)
        if self.thinking not in (None, "keep", "strip"):
            raise ValueError(f"thinking must be 'keep' or 'strip', not {self.thinking!r}")
        for index in self.pin:
            if not isinstance(index, int) or not -len(history) <= index < len(history):
                raise ValueError(f"pin {index!r} is not the index of one of the {len(history):,} messages")
        if not history.format.has_text and (names := self.needing_text()):
            name = "summarise" if names[0] == "summary_tokens" else names[0]
            raise ValueError(f"{name} needs the messages' text, and this history has only their sizes")


def require_count(name: str, value: object, least: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")
