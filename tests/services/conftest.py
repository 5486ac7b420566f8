"""Loopback stand-ins for the parts of linkding 1.46 and paperless-ngx (API 9 and 10) that are used.

They keep the originals' quirks: see each handler.
"""

import json
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from tagrec import services
from tagrec.services import client, linkding, paperless

TOKEN = "0123456789abcdef0123456789abcdef01234567"
NOT_FOUND = 404, {"detail": "Not found."}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path, query = url.path.removeprefix("/app/api/"), dict(parse_qsl(url.query))
        server = self.server
        server.requests.append((self.command, path, query))
        reply = server.interfere(self.command, path, query)
        if reply == "hang up":
            self.close_connection = True
            return
        if not reply and self.headers["Authorization"] != f"Token {server.token}":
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

    do_PATCH = do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """`interfere` may give a reply in place of the real one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/app"
        self.next = f"{self.address}/next"
        self.interfere = lambda method, path, query: None
        self.token = TOKEN
        self.items, self.requests, self.last_number = {}, [], 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,)).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass  # A client that is killed leaves a broken connection.

    def add(self, title, tags=(), **fields):
        self.last_number += 1
        number = self.last_number
        self.items[number] = {"id": number, "title": title, **self.blank(number), **fields}
        self.set_tags(number, tags)
        return number

    def page(self, rows, start, size):
        more = self.next if start + size < len(rows) else None
        results = rows[start : start + size]
        return 200, {"count": len(rows), "next": more, "previous": None, "results": results}


class LinkdingStandIn(StandIn):
    name = "linkding"

    def __init__(self):
        super().__init__()
        self.tags, self.auto_tags = {}, []

    def blank(self, number):
        return {
            "url": f"https://example.org/{number}",
            "description": "",
            "notes": "",
            "is_archived": False,
            "date_added": "2024-05-31T09:30:00.123456Z",
            "website_title": None,
            "website_description": None,
        }

    def set_tags(self, number, tags):
        """Names are split at commas and lose their spaces; a stored spelling wins."""
        names = [name.strip().replace(" ", "-") for name in ",".join(tags).split(",") if name]
        names = {self.tags.setdefault(name.lower(), name) for name in names + self.auto_tags}
        self.items[number]["tag_names"] = sorted(names)

    def tags_of(self, number):
        return self.items[number]["tag_names"]

    def answer(self, method, path, query, body):
        span = int(query.get("offset", 0)), int(query.get("limit", 100))
        if path == "tags/":
            return self.page(
                [{"id": n, "name": t} for n, t in enumerate(self.tags.values())], *span
            )
        if path in ("bookmarks/", "bookmarks/archived/"):
            archived = path != "bookmarks/"
            rows = [row for row in self.items.values() if row["is_archived"] == archived]
            return self.page(rows if query.get("sort") == "added_asc" else rows[::-1], *span)
        number = path.removeprefix("bookmarks/").removesuffix("/")
        if not number.isdigit() or int(number) not in self.items:
            return NOT_FOUND
        if method == "PATCH":
            self.set_tags(int(number), body["tag_names"])
        return 200, self.items[int(number)]


class PaperlessStandIn(StandIn):
    name = "paperless"

    def __init__(self):
        super().__init__()
        self.tags = {}

    def blank(self, number):
        time = "2024-05-31T11:30:00.123456+02:00"
        return {"content": "", "added": time, "modified": time, "created": "2024-05-30"}

    def tag(self, name, **fields):
        plain = {"matching_algorithm": 1, "is_inbox_tag": False, "parent": None}
        known = [tag["id"] for tag in self.tags.values() if tag["name"] == name]
        number = known[0] if known else max(self.tags, default=0) + 1
        self.tags.setdefault(number, {"id": number, "name": name, **plain}).update(fields)
        return number

    def set_tags(self, number, tags):
        """As in a bulk edit, `modified` stays as it was."""
        self.items[number]["tags"] = [self.tag(name) for name in tags]

    def tags_of(self, number):
        return sorted(self.tags[tag]["name"] for tag in self.items[number]["tags"])

    def lineage(self, tag):
        return {tag} | self.lineage(self.tags[tag]["parent"]) if tag in self.tags else set()

    def answer(self, method, path, query, body):
        def trimmed(row):
            return {name: row[name] for name in query.get("fields", ",".join(row)).split(",")}

        if (method, path) == ("POST", "tags/"):
            return 201, self.tags[self.tag(body["name"])]
        if (method, path) == ("POST", "documents/bulk_edit/"):
            return self.bulk_edit(body)
        if path == "tags/":
            rows = sorted(self.tags.values(), key=lambda tag: tag["name"].lower())
        elif path == "documents/":
            numbers = map(int, query["id__in"].split(",")) if "id__in" in query else self.items
            rows = [trimmed(self.items[n]) for n in sorted(numbers) if n in self.items]
        else:
            number = path.removeprefix("documents/").removesuffix("/")
            row = number.isdigit() and self.items.get(int(number))
            return (200, trimmed(row)) if row else NOT_FOUND
        size = int(query.get("page_size", 25))
        start = (int(query.get("page", 1)) - 1) * size
        return NOT_FOUND if start and start >= len(rows) else self.page(rows, start, size)

    def bulk_edit(self, body):
        """Adding a tag adds its ancestors, and removing one removes its descendants."""
        added, removed = body["parameters"]["add_tags"], body["parameters"]["remove_tags"]
        if body["method"] != "modify_tags" or not set(body["documents"]) <= set(self.items):
            return 400, {"documents": ["Some documents don't exist."]}
        for row in map(self.items.get, body["documents"]):
            kept = {tag for tag in row["tags"] if self.lineage(tag).isdisjoint(removed)}
            row["tags"] = sorted(kept.union(*map(self.lineage, added)))
        return 200, {"result": "OK"}


@pytest.fixture
def start(monkeypatch):
    """Starts a stand-in by name. Pages hold three items, and retries do not wait."""
    monkeypatch.setattr(linkding, "PAGE_SIZE", 3)
    monkeypatch.setattr(paperless, "PAGE_SIZE", 3)
    monkeypatch.setattr(client, "_RETRY", client._RETRY.new(backoff_factor=0))
    kinds = {"linkding": LinkdingStandIn, "paperless": PaperlessStandIn}
    for name in kinds:
        monkeypatch.setenv(f"{name.upper()}_TOKEN", TOKEN)
        monkeypatch.delenv(f"{name.upper()}_URL", raising=False)
    with ExitStack() as running:

        def start(name):
            server = running.enter_context(kinds[name]())
            server.connect = lambda user="": running.enter_context(
                services.connect(name, server.address, user)
            )
            server.id = lambda number: f"{server.connect().prefix}{number}"
            for number in range(4):
                server.add(f"Sourdough loaf {number}", ["bread"])
                server.add(f"Python decorators {number}", ["python"])
            return server

        yield start


@pytest.fixture(params=["linkding", "paperless"])
def server(request, start):
    """Items 1 to 8, the odd ones on bread and the even ones on Python."""
    return start(request.param)
