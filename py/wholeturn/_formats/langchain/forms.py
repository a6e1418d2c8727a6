"""The forms that one message takes. Each is read as the same flat fields, and written back as it came.

an object              HumanMessage("Hi")
model_dump()           {"type": "human", "content": "Hi"}
messages_to_dict()     {"type": "human", "data": {"content": "Hi"}}
dumpd() and dumps()    {"lc": 1, "type": "constructor", "id": [..., "HumanMessage"], "kwargs": {...}}
the plain forms        ("human", "Hi") and {"role": "user", "content": "Hi"}
"""

import sys
from typing import Any

from wholeturn._model.data import Json, as_dict, as_list, as_text

from . import TYPES


def is_plain(message: Any) -> bool:
    return isinstance(message, (tuple, list)) or (isinstance(message, dict) and "type" not in message)


def fields_of(message: Any) -> Json:
    if isinstance(message, dict):
        wrapper = _wrapper_of(message)
        if wrapper == "kwargs":  # LangChain.js leaves the type out, since `id` ends with the class.
            name = "".join(map(as_text, as_list(message.get("id"))[-1:]))
            return {"type": TYPES.get(name), **message[wrapper]}
        return {**message[wrapper], "type": message.get("type")} if wrapper else message
    if isinstance(message, (tuple, list)):
        return dict(zip(("role", "content"), message, strict=True)) if len(message) == 2 else {}
    # `model_dump` would copy every text, and stumble over a tool's artifact.
    return dict(vars(message)) if hasattr(message, "model_copy") else as_dict(message)


def rewritten(original: Any, fields: Json) -> Any:
    """A message like `original`, with these fields."""
    if isinstance(original, (tuple, list)):
        return type(original)((fields["role"], fields["content"]))
    if hasattr(original, "model_copy"):
        return original.model_copy(
            update={k: v for k, v in fields.items() if v is not getattr(original, k, None)}
        )
    wrapper = _wrapper_of(as_dict(original))
    return {**original, wrapper: fields} if wrapper else fields


def new(name: str, fields: Json, sample: Any) -> Any:
    """A message of the class with this name, in the form of `sample`."""
    fields = {"type": TYPES[name], **fields}
    if hasattr(sample, "model_copy") and (classes := sys.modules.get("langchain_core.messages")):
        # With a random id, the same history would not always give the same result.
        return getattr(classes, name)(**fields, id=None)
    match _wrapper_of(as_dict(sample)):
        case "data":
            return {"type": fields["type"], "data": fields}
        case "kwargs":
            return {**sample, "id": [*as_list(sample.get("id"))[:-1], name], "kwargs": fields}
    return fields


def _wrapper_of(message: Json) -> str | None:
    """The key under which a dump holds the fields."""
    if "content" in message:
        return None
    return next((key for key in ("data", "kwargs") if isinstance(message.get(key), dict)), None)
