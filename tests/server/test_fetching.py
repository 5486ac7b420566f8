"""The only site here is the test's own, on loopback."""

import pytest
from werkzeug import Response

from tagrec.server.app import create_app

PAGE = "<title>Rye bread</title><p>Knead it well."


@pytest.fixture
def site(host):
    visits = []

    def page(environ, start_response):
        visits.append(environ["PATH_INFO"])
        return Response(PAGE, mimetype="text/html")(environ, start_response)

    return f"{host(page)}rye", visits


def test_a_document_becomes_a_title_and_text(empty):
    content = empty.post("/api/documents?name=a.html", data=PAGE).json
    assert content["title"] == "Rye bread"
    assert "Knead" in content["text"]


def test_nothing_private_is_fetched_by_default(client, site):
    url, visits = site
    assert client.post("/api/fetch", json={"url": url}).status_code == 400
    for path in ("/api/suggest", "/api/network", "/api/posts"):
        assert client.post(path, json={"url": url}).status_code < 300
    assert not visits


def test_the_owner_can_allow_private_addresses(embedded, site):
    client = create_app(embedded, token=None, fetch_private=True).test_client()
    assert client.post("/api/fetch", json={"url": site[0]}).json["title"] == "Rye bread"
