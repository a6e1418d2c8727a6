"""What gives away the format of one message, be it one of ours or a foreign one."""

from typing import Any

from wholeturn._model.data import Json, as_dict, as_list, as_text

from .foreign import FOREIGN, TELLING_KEYS, by_call, look_alike
from .registry import SIGNS

_SIGNS = SIGNS | FOREIGN

# Every message of every call is looked up, so the signs are indexed once: from a sign to its format.
_PACKAGES = {package: name for name, signs in _SIGNS.items() for package in signs.packages}
_ITEM_TYPES = {kind: name for name, signs in _SIGNS.items() for kind in signs.item_types}
_BLOCK_TYPES = {kind: name for name, signs in _SIGNS.items() for kind in signs.block_types}
_BLOCK_KEYS = {key: name for name, signs in _SIGNS.items() for key in signs.block_keys}
_ROLES = {role: name for name, signs in _SIGNS.items() for role in signs.roles}
_MESSAGE_KEYS = {key: name for name, signs in _SIGNS.items() for key in signs.message_keys}
_CALL_KEYS = {key: name for name, signs in _SIGNS.items() for key in signs.call_keys}
_TESTS = [(signs.test, name) for name, signs in _SIGNS.items() if signs.test]
_TUPLE_TESTS = [(signs.tuple_test, name) for name, signs in _SIGNS.items() if signs.tuple_test]
_KEYS_TO_LOOK_AT = TELLING_KEYS.union(_MESSAGE_KEYS)


def sign(item: Any) -> str | None:
    """The one format in which this message can be, or None if several write it alike."""
    if type(item) is not dict:
        if isinstance(item, (tuple, list)):
            return next((name for test, name in _TUPLE_TESTS if test(item)), None)
        if package := _PACKAGES.get(type(item).__module__.partition(".")[0]):
            return package
        item = as_dict(item)
    role, content = item.get("role"), item.get("content")
    if type(content) is str and type(role) is str and _KEYS_TO_LOOK_AT.isdisjoint(item):
        return _ROLES.get(role)  # The usual case.
    if not TELLING_KEYS.isdisjoint(item) and (found := look_alike(item)):
        return found
    if role is None and "type" in item:
        return _ITEM_TYPES.get(as_text(item["type"])) or _by_tests(item)
    if content is not None and type(content) is not str and (found := _by_blocks(content)):
        return found
    for key in _MESSAGE_KEYS:
        if key in item and (calls := item[key]):
            call = calls[0] if type(calls) is list else None
            # This runs for every other message of an agent's history, and nearly every call has both keys.
            if type(call) is dict and not ("id" in call and "function" in call):
                return _by_call(call) or _MESSAGE_KEYS[key]
            return _MESSAGE_KEYS[key]
    if content is None and (found := _by_tests(item)):
        return found
    return _ROLES.get(role) if isinstance(role, str) else None


def _by_call(call: Json) -> str | None:
    return next((_CALL_KEYS[key] for key in call if key in _CALL_KEYS), None) or by_call(call)


def _by_tests(message: Json) -> str | None:
    for test, name in _TESTS:
        if test(message):
            return name
    return None


def _by_blocks(content: Any) -> str | None:
    for value in as_list(content):
        block = value if type(value) is dict else as_dict(value)
        kind = block.get("type")
        if kind is None:
            for key in block:
                if key in _BLOCK_KEYS:
                    return _BLOCK_KEYS[key]
        elif kind != "text" and (found := _BLOCK_TYPES.get(as_text(kind))):
            return found
    return None
