"""A server of static files, for this machine only."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Handler(SimpleHTTPRequestHandler):
    # A browser runs these only under the right type, and Windows' registry often holds a wrong one.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}

    def log_message(self, format: str, *arguments: object) -> None:
        """Stay quiet: a slider fetches hundreds of pictures."""


def server(folder: Path, port: int) -> ThreadingHTTPServer:
    """Port 0 is any free one."""
    return ThreadingHTTPServer(("127.0.0.1", port), partial(Handler, directory=folder))
