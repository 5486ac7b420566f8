"""Schemathesis holds the API to its OpenAPI document, in process and with no network."""

import socket

import pytest
import schemathesis
from hypothesis import settings
from schemathesis.config import SchemathesisConfig

import tagrec
from tagrec.demo import demo_posts
from tagrec.server.app import create_app

TOKEN = "0123456789abcdef"
# No schema can say which bytes are an export or a document, or which text is a public URL.
READ_CONTENT = ["/api/imports", "/api/documents", "/api/fetch"]
REFUSALS = {"expected-statuses": ["2xx", 400]}


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    rules = {"include-path": READ_CONTENT, "checks": {"positive_data_acceptance": REFUSALS}}
    config = SchemathesisConfig.from_dict({"operations": [rules]})
    with tagrec.open(tmp_path_factory.mktemp("api") / "store.db") as recommender:
        recommender.learn(demo_posts()[:60], fit=False)
        app = create_app(recommender, token=TOKEN)
        yield schemathesis.openapi.from_wsgi("/openapi.json", app, config=config)


@pytest.fixture(autouse=True)
def _no_name_resolves(monkeypatch):
    def resolve(*_, **__):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", resolve)


schema = schemathesis.pytest.from_fixture("api")


@schema.parametrize()
@settings(max_examples=15)
def test_every_operation_keeps_to_the_document(case):
    case.call_and_validate(headers={"Authorization": f"Bearer {TOKEN}"})


def test_the_document_is_valid_openapi(api):
    api.validate()
    assert len(api.raw_schema["paths"]) > 25
