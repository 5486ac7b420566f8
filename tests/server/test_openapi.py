"""Schemathesis holds the API to its OpenAPI document. Nothing else can be reached meanwhile."""

import socket

import schemathesis
from schemathesis.config import SchemathesisConfig
from schemathesis.engine import Status, events, from_schema

from tagrec import methods
from tagrec.demo import demo_posts
from tagrec.server.app import create_app

TOKEN = "0123456789abcdef"
CONFIG = {
    "seed": 1,
    "headers": {"Authorization": f"Bearer {TOKEN}"},
    "generation": {"max-examples": 10, "database": "none"},
    "cache": {"enabled": False},
    "suppress-health-check": ["all"],
    "operations": [
        {
            # No schema can say which bytes are an export or a document, or which URL is public.
            "include-path": ["/api/imports", "/api/documents", "/api/fetch"],
            "checks": {"positive_data_acceptance": {"expected-statuses": ["2xx", 400]}},
        },
        {
            # Nor that the shortest word must be no longer than the longest, or which names exist.
            "include-path-regex": "^/api/(settings|collections/)",
            "checks": {"positive_data_acceptance": {"expected-statuses": ["2xx", 400, 404, 409]}},
        },
        {
            # Nor which languages have labels or can be detected, or which bytes are a vocabulary.
            "include-path-regex": "suggest|network|vocabulary|detect-language",
            "checks": {
                "positive_data_acceptance": {"expected-statuses": ["2xx", 400, 404, 409, 503]}
            },
        },
    ],
}


def findings_of(event):
    if isinstance(event, events.NonFatalError | events.FatalError):
        return [repr(getattr(event, "value", event))]
    if not isinstance(event, events.ScenarioFinished):
        return []
    return [
        f"{check.failure_info.failure}\n{check.failure_info.code_sample[-400:]}"
        for checks in event.recorder.checks.values()
        for check in checks
        if check.status == Status.FAILURE
    ]


def test_schemathesis_finds_nothing(embedded, host, monkeypatch, tmp_path):
    embedded.learn(demo_posts()[:60], fit=False)
    url = host(create_app(embedded, token=TOKEN))

    def resolve_only_the_server(name, port, *_, **__):
        if url != f"http://{name}:{port}/":
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (name, port))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve_only_the_server)
    # It would download a model.
    monkeypatch.delitem(methods._METHODS, "semantic", raising=False)
    monkeypatch.chdir(tmp_path)
    config = SchemathesisConfig.from_dict(CONFIG)
    api = schemathesis.openapi.from_url(f"{url}openapi.json", config=config)
    api.validate()
    happened = [*from_schema(api).execute()]
    assert "\n\n".join(finding for event in happened for finding in findings_of(event)) == ""
    tested = {
        e.label for e in happened if isinstance(e, events.ScenarioFinished) and e.recorder.checks
    }
    assert tested >= {operation.ok().label for operation in api.get_all_operations()}
