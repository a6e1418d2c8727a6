"""Looking at one message, chosen by the user or named by an API's error."""

from wholeturn._model.data import Json, to_json
from wholeturn._text import read_refusal

from .session import Session

_SHOWN = 20_000


def message(session: Session, request: Json) -> Json:
    history, index = session.history(request), request["index"]
    if index >= len(history):
        return {"text": "", "cut": 0}
    text = to_json(history.messages[index], indent=2)
    return {"text": text[:_SHOWN], "cut": max(0, len(text) - _SHOWN)}


def refusal(session: Session, request: Json) -> Json:
    history, named = session.history(request), read_refusal(request["text"])
    # An id is surer than an index, which counts after the API has joined adjacent messages.
    holders = [
        part.at
        for parts in history.parts
        for part in parts
        if named.ids and (part.id in named.ids or part.raw.get("id") in named.ids)
    ]
    faulty = {fault.index for fault in session.faults(request)}
    index = min(holders, key=lambda i: (i not in faulty, abs(i - (named.index or 0))), default=named.index)
    return {
        "index": index if index is not None and index < len(history) else None,
        "tokens": named.tokens,
        "maximum": named.maximum,
    }
