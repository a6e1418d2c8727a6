"""The frameworks take seconds to import. Tests import them when they run, so that one worker alone pays."""

import socket
from pathlib import Path

import pytest

from tests.frameworks.long_run import NOTES, WINDOW, reader

# Tracing, telemetry and price lists would all reach for the internet.
QUIET = {
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_MODE": "PRODUCTION",  # Or it loads any .env file that it finds.
    "OPENAI_AGENTS_DISABLE_TRACING": "true",
    "OTEL_SDK_DISABLED": "true",
    "PYDANTIC_AI_NO_BANNER": "1",
}


@pytest.fixture
def long_run(provider, tmp_path, monkeypatch):
    """A provider with a small window whose model reads notes.txt 50 times. No other host can be looked up."""
    for name, value in QUIET.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text(NOTES, "utf-8")
    provider.window, provider.reply = WINDOW, reader()

    others, look_up = [], socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            others.append(host)
            raise socket.gaierror(f"{host} is not the loopback server")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    yield provider
    assert others == []
