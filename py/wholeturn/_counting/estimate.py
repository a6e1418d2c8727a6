"""The offline estimate."""

from .._data import to_json
from .._history import History, Part


class Estimator:
    """Counts for one history's format and model. A message's count never depends on its neighbours."""

    def __init__(self, history: History) -> None:
        self._history = history

    def text(self, text: str) -> float:
        return len(text) / 4

    def message(self, parts: list[Part]) -> float:
        return 4 + sum(self.text(part.text) for part in parts)

    def preamble(self) -> float:
        """The system prompt and tools in the body, or 0 if it has none."""
        system, tools = self._history.format.preamble(self._history.body)
        return self.text(system) + sum(self.text(to_json(tool)) for tool in tools)

    def framing(self) -> float:
        """What every request costs, however empty."""
        return 3

    def error(self) -> tuple[int, int] | None:
        """The median and 90th percentile of the error on held-out requests, in percent, if measured."""
        return None
