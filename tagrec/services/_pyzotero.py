"""pyzotero, with its calls sent through a `Client`.

By itself it follows redirects, retries nothing, and takes a write that got status 429 for made.
"""

import os
from typing import Any
from unittest.mock import patch

import httpx
from pyzotero import zotero

from tagrec.services.client import Client

_SENT = ("If-Unmodified-Since-Version", "User-Agent", "Zotero-API-Version")
_RECEIVED = ("Backoff", "Last-Modified-Version")


class Library(zotero.Zotero):
    def __init__(self, client: Client, kind: str, number: str) -> None:
        """The client has the library's address, and the key."""
        # It makes an HTTP client of its own, which is never used, and which a SOCKS proxy breaks.
        with patch.dict(os.environ, no_proxy="*"):
            super().__init__(number, kind)
        self.endpoint = "https://library.invalid"  # only the path is passed on
        self.client = httpx.Client(
            headers=self.default_headers(), transport=_Through(client), trust_env=False
        )

    def check_items(self, items: list[Any]) -> list[Any]:
        """Only tags are written, so there is no need to fetch Zotero's fields for each write."""
        return items


class _Through(httpx.BaseTransport):
    def __init__(self, client: Client) -> None:
        self._client = client

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        path = request.url.path.split("/", 3)[3]  # what follows /users/123/
        headers = {name: request.headers[name] for name in _SENT if name in request.headers}
        query, data = request.url.query.decode(), request.read() or None
        reply = self._client.send(request.method, path, query, data, **headers)
        headers = {name: reply.headers[name] for name in _RECEIVED if name in reply.headers}
        headers["Content-Type"] = "application/json"
        return httpx.Response(reply.status, headers=headers, content=reply.data)
