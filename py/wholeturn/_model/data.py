"""Reading the caller's data, which may hold SDK objects and values of the wrong type."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from .errors import Phrasebook, UnreadableHistory

Json = dict[str, Any]
Path = tuple[str | int, ...]

DATA = Phrasebook(
    "data",
    {"not-json": "A value in this history holds itself, is nested too deeply or is too large for JSON."},
)


def as_dict(value: Any) -> Json:
    """Return a dict as it is, an SDK object as it is sent, a dataclass as its fields, and others as empty."""
    if isinstance(value, dict):
        return value
    if hasattr(value, "model_dump"):
        try:
            return dict(value.model_dump(by_alias=True, exclude_none=True, warnings=False))
        except (ValueError, RecursionError):
            raise UnreadableHistory(DATA("not-json")) from None
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return dict(value) if isinstance(value, Mapping) else {}


def is_dataclass(value: Any) -> bool:
    return hasattr(type(value), "__dataclass_fields__")


def as_list(value: Any) -> Sequence[Any]:
    return value if isinstance(value, (list, tuple)) else ()


def as_dicts(value: Any) -> list[Json]:
    return list(map(as_dict, value)) if isinstance(value, (list, tuple)) else []


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def _wire(value: Any) -> Any:
    if isinstance(value, (bytes, bytearray)):
        from binascii import b2a_base64

        return b2a_base64(value, newline=False).decode()
    return as_dict(value) or str(value)


_COMPACT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_wire, skipkeys=True)


def to_json(value: Any, indent: int | None = None) -> str:
    try:
        if indent is None:
            return _COMPACT.encode(value)
        return json.dumps(value, ensure_ascii=False, indent=indent, default=_wire, skipkeys=True)
    except (ValueError, RecursionError):
        raise UnreadableHistory(DATA("not-json")) from None


def written(value: Any) -> str:
    """A text as it is, and any other value as JSON."""
    return value if isinstance(value, str) else to_json(value)
