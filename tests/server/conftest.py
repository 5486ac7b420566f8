import socket
import threading
from contextlib import ExitStack

import pytest

from tagrec.demo import demo_posts
from tagrec.server import gateway
from tagrec.server.app import create_app


@pytest.fixture
def client(embedded):
    """A client of a server with the demo collection."""
    embedded.learn(demo_posts(), fit=False)
    return create_app(embedded, token=None).test_client()


@pytest.fixture
def empty(embedded):
    return create_app(embedded, token=None).test_client()


@pytest.fixture
def host(request):
    """Serves a WSGI app on loopback, and gives its URL."""
    # A store that is opened first is closed last, when no request is using it.
    for store in {"embedded", "recommender"}.intersection(request.fixturenames):
        request.getfixturevalue(store)
    with ExitStack() as running:

        def start(app):
            listener, stop = socket.create_server(("127.0.0.1", 0)), threading.Event()
            server = threading.Thread(target=lambda: gateway.serve(app, listener, stop.is_set))
            server.start()
            running.callback(server.join)
            running.callback(stop.set)
            return f"http://127.0.0.1:{listener.getsockname()[1]}/"

        yield start
