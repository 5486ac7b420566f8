import threading
from contextlib import ExitStack

import pytest
from werkzeug.serving import make_server

from tagrec.demo import demo_posts
from tagrec.server.app import create_app


@pytest.fixture
def client(embedded):
    """A client of a server with the demo collection."""
    embedded.learn(demo_posts(), fit=False)
    return create_app(embedded).test_client()


@pytest.fixture
def empty(embedded):
    return create_app(embedded).test_client()


@pytest.fixture
def host():
    """Serves a WSGI app on loopback, and gives its URL."""
    with ExitStack() as running:

        def start(app):
            server = make_server("127.0.0.1", 0, app, threaded=True)
            server.daemon_threads = False  # so that closing waits for its requests
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            running.callback(server.server_close)
            running.callback(server.shutdown)
            return f"http://127.0.0.1:{server.port}/"

        yield start
