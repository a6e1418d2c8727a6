"""The frameworks' JSON dumps, which need neither framework."""

import contextlib
import json
import subprocess
import sys
from functools import reduce
from operator import getitem

import pytest

import wholeturn

CALL = {"name": "read", "args": {}, "id": "a"}
LANGCHAIN = [
    {"type": "human", "data": {"content": [{"type": "image", "base64": "AAAA"}]}},
    {"type": "ai", "content": [{"type": "tool_call", **CALL}], "tool_calls": [CALL], "additional_kwargs": {}},
    {"type": "constructor", "id": ["ToolMessage"], "kwargs": {"content": ["Found."], "tool_call_id": "a"}},
    {
        "type": "ai",
        "content": [{"type": "reasoning", "extras": {}}],
        "response_metadata": {"model": "claude"},
    },
    ["human", "Go on."],
]
TOOL = {"tool_name": "read", "tool_call_id": "a", "tool_kind": None}
PYDANTIC_AI = [
    {
        "kind": "request",
        "parts": [{"part_kind": "user-prompt", "content": [{"kind": "binary", "data": "AAAA"}]}],
    },
    {"kind": "response", "parts": [{"part_kind": "tool-call", "args": {}, **TOOL}], "model_name": "claude"},
    {"kind": "request", "parts": [{"part_kind": "tool-return", "content": "Found.", **TOOL}], "run_id": "1"},
    {"kind": "response", "parts": [{"part_kind": "thinking", "content": "Hm."}]},
    {
        "kind": "request",
        "parts": [{"part_kind": "instruction-delta", "id": "a"}],
        "instructions": "Be brief.",
    },
]


def paths(value, path=()):
    entries = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    return [inner for key, item in entries for inner in [(*path, key), *paths(item, (*path, key))]]


@pytest.mark.parametrize("dump", [LANGCHAIN, PYDANTIC_AI], ids=["langchain", "pydantic-ai"])
def test_a_value_of_the_wrong_type_is_repaired_kept_or_refused(dump):
    assert wholeturn.check(dump) == []
    for *path, key in paths(dump):
        for wrong in (None, 7, "", [[]], {"a": {}}):
            history = json.loads(json.dumps(dump))
            reduce(getitem, path, history)[key] = wrong
            with contextlib.suppress(wholeturn.UnreadableHistory):
                repaired = wholeturn.repair(history)
                assert repaired.unmended == [], (path, key, wrong)
                with contextlib.suppress(wholeturn.CannotFit):
                    fitted = wholeturn.fit(repaired.history, repaired.tokens - 1, note=True)
                    assert wholeturn.check(fitted.history) == [], (path, key, wrong)


def test_reading_them_imports_no_framework():
    program = f"""
import sys, wholeturn
for dump in {LANGCHAIN, PYDANTIC_AI}:
    wholeturn.repair(wholeturn.load(repr(dump[:2])))
print([name for name in sys.modules if name.startswith(("langchain", "pydantic"))])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


@pytest.mark.parametrize("kind", ["user-prompt", "system-prompt", "text", "tool-call", "tool-return", "new"])
def test_a_field_that_pydantic_ai_adds_later_is_counted_once(kind):
    item = {"kind": "text-content", "content": "Hi"}
    part = {"part_kind": kind, "content": [item] if kind == "user-prompt" else "Hi", **TOOL}
    message = {"kind": "response" if kind in ("text", "tool-call") else "request", "parts": [part]}
    before = wholeturn.count([message])
    for holder in (message, part, item)[: 3 if kind == "user-prompt" else 2]:
        holder["next_year"] = "word " * 1000
        assert 900 < wholeturn.count([message]) - before < 1500
        del holder["next_year"]
    message["metadata"] = {"notes": "word " * 1000}
    assert wholeturn.count([message]) == before
