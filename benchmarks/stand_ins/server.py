"""What the stand-ins share: HTTP, a token, and items by number."""

import json
import threading
from collections.abc import Callable, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

TOKEN = "0123456789abcdef0123456789abcdef01234567"
NOT_FOUND = 404, {"detail": "Not found."}

Row = dict[str, Any]
Query = dict[str, str]
# A status, a body, and any headers as pairs.
Reply = tuple[Any, ...]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "StandIn"

    def do_GET(self) -> None:
        url, server = urlsplit(self.path), self.server
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path, query = url.path.removeprefix(server.home + server.api), dict(parse_qsl(url.query))
        server.requests.append((self.command, path, query))
        server.headers = self.headers
        reply = server.interfere(self.command, path, query)
        if reply == "hang up":
            self.close_connection = True
            return
        if not reply and self.headers["Authorization"] != f"{server.token_kind} {server.token}":
            reply = 401, {"detail": "Invalid token."}
        status, body, *headers = reply or server.answer(
            self.command, path, query, json.loads(sent or "{}")
        )
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in [*headers, ("Content-Length", len(body))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_DELETE = do_PATCH = do_POST = do_GET  # noqa: N815

    def log_message(self, *_: object) -> None:
        pass


class StandIn(ThreadingHTTPServer):
    """`interfere` may give a reply in place of the real one."""

    name: str
    home, api, token_kind = "/app", "/api/", "Token"
    headers: Any  # of the latest request

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}{self.home}"
        self.next = f"{self.address}/next"
        self.interfere: Callable[[str, str, Query], Any] = lambda method, path, query: None
        self.token = TOKEN
        self.items: dict[int, Row] = {}
        self.requests: list[tuple[str, str, Query]] = []
        self.last_number = 0

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.005,)).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, *_: object) -> None:
        pass  # A client that is killed leaves a broken connection.

    def add(self, title: str, tags: Sequence[str] = (), **fields: object) -> int:
        self.last_number += 1
        number = self.last_number
        self.items[number] = {"title": title, **self.blank(number), **fields}
        self.set_tags(number, tags)
        return number

    def key(self, number: int) -> str:
        return str(number)

    def page(self, rows: Sequence[Row], start: int, size: int) -> Reply:
        more = self.next if start + size < len(rows) else None
        results = rows[start : start + size]
        return 200, {"count": len(rows), "next": more, "previous": None, "results": results}

    def blank(self, number: int) -> Row:
        raise NotImplementedError

    def set_tags(self, number: int, tags: Sequence[str]) -> None:
        raise NotImplementedError

    def tags_of(self, number: int) -> list[str]:
        """The names of those that the user gave."""
        raise NotImplementedError

    def answer(self, method: str, path: str, query: Query, body: Row) -> Reply:
        raise NotImplementedError
