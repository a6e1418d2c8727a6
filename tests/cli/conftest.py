"""`run(given, *arguments)` runs the command line in an empty folder, with `given` on standard input."""

import io
import json
import sys
from typing import NamedTuple

import pytest

from wholeturn._cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(given, *arguments):
        text = given if isinstance(given, (str, bytes)) else json.dumps(given)
        data = text.encode() if isinstance(text, str) else text
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Ran(status, *capsys.readouterr())

    return run
