"""Copies of messages that later changes to the originals do not reach. They share the strings."""

from collections.abc import Callable, Hashable, Mapping
from copy import copy
from typing import Any


def copy_of(value: Any) -> Any:
    """A message that can be sent in place of the original."""
    if not _is_record(value):
        return _each(value, copy_of)
    twin = copy(value)
    vars(twin).update(copy_of(vars(value)))
    return twin


def snapshot_of(value: Any) -> Any:
    """Something that equals a message for as long as the message is unchanged.

    Dicts and lists stay what they are, so that Python compares a whole history without running our code.
    """
    if _is_record(value):
        return _Fields(value)
    return (
        _each(value, snapshot_of) if isinstance(value, (dict, list, Hashable, Mapping)) else _Identity(value)
    )


def _each(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, (dict, Mapping)):
        return {key: item if type(item) is str else change(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(change, value))
    return tuple(map(change, value)) if type(value) is tuple else value


def _is_record(value: Any) -> bool:
    """Whether this is an SDK's or a framework's message, or a part of one."""
    declared = hasattr(type(value), "model_dump") or hasattr(type(value), "__dataclass_fields__")
    return declared and hasattr(value, "__dict__")


class _Fields:
    def __init__(self, record: Any) -> None:
        self.kind = type(record)
        self.fields = snapshot_of(vars(record))
        self.extras = snapshot_of(getattr(record, "__pydantic_extra__", None))

    def __eq__(self, other: object) -> bool:
        return (
            type(other) is self.kind
            and self.fields == other.__dict__
            and self.extras == getattr(other, "__pydantic_extra__", None)
        )


class _Identity:
    """For a value such as a table that a tool attached, whose own `==` may not answer yes or no."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return other is self.value
