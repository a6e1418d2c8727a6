"""A static host on loopback that can be told to misbehave."""

import contextlib
import gzip
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".json": "application/json",
    ".txt": "text/plain; charset=utf-8",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}
OCTETS = "application/octet-stream"
compressed = cache(lambda body: gzip.compress(body, 6))


def files_in(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


@dataclass
class Server:
    """Serves `files` under a sub-path. Every field may be changed while it runs.

    `faults` maps part of a path to a status to answer with, or to a function that returns another body.
    """

    files: dict[str, bytes]
    host: str = "127.0.0.1"
    prefix: str = "/course/week-3/"
    headers: dict[str, str] = field(default_factory=lambda: {"Access-Control-Allow-Origin": "*"})
    types: dict[str, str] = field(default_factory=TYPES.copy)
    faults: dict[str, int | Callable[[bytes], bytes]] = field(default_factory=dict)
    gzip: bool = False
    requests: list[str] = field(default_factory=list)

    def __enter__(self):
        self._released = threading.Event()
        self._http = _Listener(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.origin = f"http://{self.host}:{self._http.server_port}"
        self.url = self.origin + self.prefix
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release()
        self.files = None  # Connections that are still open get no further answer.
        self._http.shutdown()
        self._http.server_close()

    def hold(self, part):
        """Leave requests for paths that contain `part` unanswered until release()."""
        self._released.clear()
        self.faults[part] = lambda body: self._released.wait() and body

    def release(self):
        self._released.set()

    def asked_for(self, part):
        return [name for name in self.requests if part in name]

    def answer(self, path):
        name = path.removeprefix(self.prefix) + ("index.html" if path.endswith("/") else "")
        self.requests.append(name)
        if name not in self.files:
            return 404, {}, b""
        body = self.files[name]
        fault = next((fault for part, fault in self.faults.items() if part in name), None)
        if isinstance(fault, int):
            return fault, {}, b""
        body = fault(body) if fault else body
        kind = self.types.get(PurePosixPath(name).suffix, OCTETS)
        if self.gzip and kind != OCTETS:
            return 200, {"Content-Type": kind, "Content-Encoding": "gzip"}, compressed(body)
        return 200, {"Content-Type": kind}, body

    def send(self, stream, body):
        stream.write(body)


class _Listener(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        owner = self.server.owner
        if owner.files is None:
            raise ConnectionAbortedError
        status, headers, body = owner.answer(urlsplit(self.path).path)
        self.send_response(status)
        for name, value in {**headers, **owner.headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        owner.send(self.wfile, body)

    def log_message(self, *_):
        pass
