import os

import pytest

from tests.loopback import Provider


@pytest.fixture
def provider(monkeypatch):
    """A loopback API. Default clients, here and in child processes, know only its address and its key."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "OPENAI_")):
            monkeypatch.delenv(name)
    with Provider() as provider:
        for name, value in provider.environment().items():
            monkeypatch.setenv(name, value)
        yield provider
