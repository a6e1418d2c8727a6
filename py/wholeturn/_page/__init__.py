"""The page's one door to the package: JSON in, JSON out. web/src/playground/protocol.ts has the shapes."""

import json
from collections.abc import Callable
from typing import Any

from wholeturn._model.data import Json
from wholeturn._model.errors import UnreadableHistory
from wholeturn._text import locate, read_number

from . import compare, counts, exports, inspecting, picture, shortcut
from .session import Session


def _rehearse(session: Session, request: Json) -> Json:
    """Answer for a made-up history, so that the first paste does not wait for imports and compilers."""
    call = {"type": "tool_use", "id": "a", "name": "read", "input": {"path": "a.txt"}}
    result = {"type": "tool_result", "tool_use_id": "a", "content": "A line of text.\n" * 20}
    turn = [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
    scratch = Session()
    scratch.read({"text": json.dumps([{"role": "user", "content": "Read."}, *turn * 400])})
    picture.view(scratch, {"budget": 1000, "settings": {}})
    return {}


_OPERATIONS: dict[str, Callable[[Session, Json], Any]] = {
    "read": Session.read,
    "view": picture.view,
    "shortcut": shortcut.panel,
    "strategies": compare.panel,
    "counts": counts.panel,
    "measure": counts.measure,
    "message": inspecting.message,
    "refusal": inspecting.refusal,
    "repair": exports.repaired,
    "result": exports.result,
    "call": exports.python_call,
    "sizes": exports.sizes_only,
    "rehearse": _rehearse,
    "number": lambda session, request: {"value": read_number(request["text"])},
}
_session = Session()


def handle(request: str, text: str | None = None) -> str:
    return json.dumps(answer(_session, {"text": text, **json.loads(request)}), separators=(",", ":"))


def answer(session: Session, request: Json) -> Any:
    try:
        return _OPERATIONS[request["op"]](session, request)
    except UnreadableHistory as error:
        placed = locate(session.text, error)
        return {"problem": {"cause": placed._cause, "line": placed.line, "column": placed.column}}
