"""Serve a built site on loopback: serve.py FOLDER PORT."""

import contextlib
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class Handler(SimpleHTTPRequestHandler):
    # Windows takes types from its registry, which often calls a script plain text.
    extensions_map = {".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm"}  # noqa: RUF012

    def end_headers(self) -> None:
        # A sandboxed frame has no origin, so even its own files are cross-origin to it.
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Stay quiet, so that the address remains in view."""


def serve(folder: str, port: int) -> None:
    listen = partial(ThreadingHTTPServer, RequestHandlerClass=partial(Handler, directory=folder))
    try:
        server = listen(("127.0.0.1", port))
    except OSError as error:
        print(f"Port {port} cannot be used ({error.strerror}); taking a free one.")
        server = listen(("127.0.0.1", 0))
    print(f"Serving http://127.0.0.1:{server.server_port}/ (Ctrl+C stops it)", flush=True)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]))
