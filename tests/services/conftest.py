from contextlib import ExitStack

import pytest

from benchmarks.stand_ins import STAND_INS, TOKEN
from tagrec import apply, services
from tagrec.services import client, karakeep, linkding, paperless, zotero
from tagrec.services.sync import sync


@pytest.fixture
def start(monkeypatch):
    """Starts a stand-in by name. Pages hold three items, and retries do not wait."""
    for module in (linkding, paperless, karakeep, zotero):
        monkeypatch.setattr(module, "PAGE_SIZE", 3)
    monkeypatch.setattr(client, "_RETRY", client._RETRY.new(backoff_factor=0))
    for name in STAND_INS:
        monkeypatch.setenv(f"{name.upper()}_TOKEN", TOKEN)
        monkeypatch.delenv(f"{name.upper()}_URL", raising=False)
    with ExitStack() as running:

        def start(name):
            server = running.enter_context(STAND_INS[name]())
            server.connect = lambda user="": running.enter_context(
                services.connect(name, server.address, user)
            )
            server.id = lambda number: server.connect().id_prefix + server.key(number)
            for number in range(4):
                server.add(f"Sourdough loaf {number}", ["bread"])
                server.add(f"Python decorators {number}", ["python"])
            return server

        yield start


@pytest.fixture(params=STAND_INS)
def server(request, start):
    """Items 1 to 8, the odd ones on bread and the even ones on Python."""
    return start(request.param)


@pytest.fixture
def prepare(embedded):
    """Gives a server the untagged items 9 and 10, and syncs it. The result makes a fresh target."""

    def prepare(server):
        server.add("Sourdough loaf with rye")
        server.add("Python decorators and generators")
        sync(embedded, server.connect())
        return lambda: apply.Remote(embedded, server.connect())

    return prepare


@pytest.fixture
def plan(embedded):
    def plan(target, **choices):
        usual = {"k": 1, "confidence": 0, "method": "quick"}
        return apply.propose(embedded, target(), **usual | choices)

    return plan


@pytest.fixture
def merges(embedded):
    """The plan that writes the collection's merges to a server."""
    return lambda server: apply.RemoteMerging(embedded, server.connect()).propose(embedded)


@pytest.fixture
def counts(embedded):
    return lambda: (embedded.status(), {post.id: post.tags for post in embedded.posts()})
