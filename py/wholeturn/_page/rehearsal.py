"""Warming Python up while the page is quiet."""

import json

from . import picture
from .session import Session


def rehearse(session: Session) -> None:
    """Answer for a made-up history, so that the first paste does not wait for imports and compilers."""
    call = {"type": "tool_use", "id": "a", "name": "read", "input": {"path": "a.txt"}}
    result = {"type": "tool_result", "tool_use_id": "a", "content": "A line of text.\n" * 20}
    turn = [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
    scratch = Session()
    scratch.open(json.dumps([{"role": "user", "content": "Read."}, *turn * 400]))
    scratch.budget = 1000
    picture.view(scratch)
