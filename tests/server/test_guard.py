import re

import pytest

from tagrec.server.app import create_app

TOKEN = "0123456789abcdef"
OPEN = {"/", "/docs", "/openapi.json", "/api/health"}


@pytest.fixture
def locked(embedded):
    return create_app(embedded, token=TOKEN).test_client()


def guarded_calls(client):
    calls = [
        (method, re.sub("<[^>]+>", "x", rule.rule))
        for rule in client.application.url_map.iter_rules()
        for method in rule.methods
        if rule.rule not in OPEN and not rule.rule.startswith("/static/")
    ]
    assert len(calls) > 60
    return calls


@pytest.mark.parametrize(
    "header", ["", "Bearer", "Bearer wrong", f"Bearer {TOKEN}x", "Bearer é", "Basic !", TOKEN]
)
def test_every_route_needs_the_token(locked, header):
    for method, path in guarded_calls(locked):
        response = locked.open(path, method=method, headers={"Authorization": header})
        assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_a_hosts_own_check_stands_before_every_route(empty):
    empty.application.before_request(lambda: ("No.", 418))
    asked = [
        empty.get("/api/suggest?title=bread"),
        empty.post("/api/suggest", json={"title": "bread"}),
        empty.post("/v1/projects/tagrec/suggest", data={"text": "bread"}),
        *(empty.open(path, method=method) for method, path in guarded_calls(empty)),
    ]
    assert {response.status_code for response in asked} == {418}


def test_the_token_works_as_a_bearer_or_a_password_under_any_name(locked):
    headers = {"Authorization": f"Bearer {TOKEN}", "Host": "tags.example"}
    assert locked.get("/api/status", headers=headers).status_code == 200
    assert locked.get("/v1/projects", auth=("anyone", TOKEN)).status_code == 200
    assert locked.get("/v1/projects", auth=(TOKEN, "")).status_code == 401


def test_the_page_and_health_need_no_token(locked):
    for path in (*OPEN, "/static/scripts/main.js"):
        with locked.get(path) as response:
            assert response.status_code == 200


@pytest.mark.parametrize(
    "host", ["tags.example", "localhost.example", "127.0.0.1.example:80", "localhost:80@example"]
)
def test_without_a_token_another_host_name_is_refused(empty, host):
    for path in ("/", "/api/posts"):
        response = empty.get(path, environ_overrides={"HTTP_HOST": host})
        assert (response.status_code, response.mimetype) == (403, "application/problem+json")


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:9", "[::1]:8000"])
def test_loopback_names_are_served(empty, host):
    assert empty.get("/api/posts", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_is_refused_on_every_route(empty, locked, headers):
    headers = headers | {"Authorization": f"Bearer {TOKEN}"}
    for client in (empty, locked):
        for method, path in guarded_calls(client):
            response = client.open(path, method=method, headers=headers)
            assert response.status_code == 403
            assert "Access-Control-Allow-Origin" not in response.headers


def test_the_page_itself_may_call_and_a_bookmarklet_may_open_it(empty):
    assert empty.get("/api/posts", headers={"Origin": "http://localhost"}).status_code == 200
    with empty.get("/", headers={"Sec-Fetch-Site": "cross-site"}) as page:
        assert page.status_code == 200
        policy = page.headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("path", ["../pyproject.toml", "%2e%2e/pyproject.toml", "../api/posts"])
def test_the_open_folder_leads_nowhere_else(locked, path):
    assert locked.get(f"/static/{path}").status_code == 404
