"""What Claude's count_tokens endpoint is sent, by the SDK and by the page alike."""

from typing import Any

from wholeturn._formats import FORMATS, view
from wholeturn._model.data import Json

from .repair import repair_view

_MEASURABLE = next(name for name, format in FORMATS.items() if format.measurable)
# The endpoint refuses the rest of a request, such as max_tokens and stream.
_STABLE = ("system", "tools", "tool_choice", "thinking", "output_config", "cache_control", "speed")
BETA = ("context_management", "mcp_servers", "compaction", "betas")


def countable(request: Any, defaults: Json) -> Json:
    """The parameters that count a message list or a body. What the body has wins over `defaults`.

    The endpoint refuses what the API refuses, such as a split pair. A history that came with such an error
    is therefore counted as `repair` leaves it, which is the form in which it can be sent.
    """
    history = view(request, _MEASURABLE)
    given = {**defaults, **{key: value for key, value in history.body.items() if value is not None}}
    if not given.get("model"):
        raise ValueError("counting needs a model: name it in the request body or as model=")
    taken = {key: given[key] for key in ("model", *_STABLE, *BETA) if given.get(key) is not None}
    sendable: Json = repair_view(view({**taken, "messages": list(history.originals)}, _MEASURABLE)).history
    return sendable
