import pytest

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
