"""Several collections behind one server, and what each kind of token may do."""

import re

import pytest
from click.testing import CliRunner

import tagrec
from tagrec import methods
from tagrec.cli import tagrec as command_line
from tagrec.server import limits
from tagrec.server.app import create_app

OWNER = "0123456789abcdef"
OPEN = re.compile(r"/(docs|openapi.json|api/health|static/.*)?")
# Whatever is not listed here must refuse such a token.
SUGGESTING = {
    "GET /api/collections",
    "GET /api/methods",
    "GET /api/suggest",
    "POST /api/suggest",
    "POST /api/suggest/batch",
    "GET /v1/",
    "POST /v1/detect-language",
    "GET /v1/vocabs",
    "GET /v1/projects",
    "GET /v1/projects/<project_id>",
    "POST /v1/projects/<project_id>/suggest",
    "POST /v1/projects/<project_id>/suggest-batch",
}
OWNERS = {
    "GET /metrics",
    "PUT /api/collections/<name>",
    "DELETE /api/collections/<name>",
    "POST /api/collections/<name>/token",
}


def post_of(name):
    return {"id": "1", "title": f"Bread {name}title", "tags": [f"{name}tag"], "user": "u"}


@pytest.fixture
def client(embedded):
    for name in ("default", "mine", "theirs"):
        with embedded.collections.open(name) as opened:
            opened.learn([post_of(name)], fit=False)
    client = create_app(embedded, token=OWNER).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {OWNER}"
    return client


def token_for(client, name, **wanted):
    return client.post(f"/api/collections/{name}/token", json=wanted).json["token"]


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def routes_of(client):
    """From the app, so that a new route is tested as it comes. Those that remove come last."""
    rules = [r for r in client.application.url_map.iter_rules() if not OPEN.fullmatch(r.rule)]
    routes = [(method, r.rule) for r in rules for method in r.methods - {"HEAD", "OPTIONS"}]
    assert len(routes) > 45
    return sorted(routes, key=lambda route: route[0] == "DELETE")


def call(client, method, rule, token, prefix="", project="tagrec"):
    path = re.sub("<[^>]+>", "1", rule.replace("<project_id>", project).replace("<name>", "theirs"))
    options = {"json": {"title": "Bread"}} if method != "GET" else {}
    with client.open(prefix + path, method=method, headers=bearing(token), **options) as response:
        return response.status_code, response.text


def snapshot(embedded, *names):
    return [embedded.collections.open(name).state for name in names]


@pytest.mark.parametrize("suggest_only", [False, True])
def test_a_limited_token_reaches_no_other_collection_on_any_route(client, embedded, suggest_only):
    token = token_for(client, "mine", suggest_only=suggest_only)
    before = snapshot(embedded, "default", "theirs")
    ways = [(p, "tagrec") for p in ("", "/collections/theirs", "/collections/default")]
    ways += [("/collections/none", "tagrec"), ("", "theirs"), ("/collections/theirs", "mine")]
    for method, rule in routes_of(client):
        for prefix, project in ways:
            status, text = call(client, method, rule, token, prefix, project)
            is_general = not prefix and re.fullmatch(r"/v1/[a-z-]*|/api/collections", rule)
            assert (status != 403) == bool(is_general), (method, rule, prefix, project)
            assert not re.search("theirs|default", text), (method, rule, prefix)
    assert snapshot(embedded, "default", "theirs") == before
    assert [*embedded.collections] == ["default", "mine", "theirs"]


@pytest.mark.parametrize("kind", ["owner", "collection", "suggesting"])
def test_each_token_may_use_just_its_routes(client, embedded, kind):
    token = (
        OWNER if kind == "owner" else token_for(client, "mine", suggest_only=kind != "collection")
    )
    others, own = snapshot(embedded, "default"), snapshot(embedded, "mine")
    for method, rule in routes_of(client):
        status, text = call(client, method, rule, token, "/collections/mine")
        route = f"{method} {rule}"
        allowed = {"owner": True, "collection": route not in OWNERS}.get(kind, route in SUGGESTING)
        assert (status not in (401, 403), status < 500) == (allowed, True), (route, text)
        assert not re.search("(theirs|default)(title|tag)", text), route
        assert kind != "suggesting" or "minetitle" not in text, route
    assert snapshot(embedded, "default") == others
    assert (snapshot(embedded, "mine") == own) == (kind == "suggesting")


def test_a_forged_or_revoked_token_is_refused_on_every_route(client):
    old, removed = token_for(client, "mine"), token_for(client, "theirs")
    suggesting = token_for(client, "mine", suggest_only=True)
    assert token_for(client, "mine") == old != token_for(client, "mine", new=True)
    client.delete("/api/collections/theirs")
    client.put("/api/collections/theirs")
    token_for(client, "theirs")
    edits = [suggesting.replace("suggest", "all"), suggesting.replace("mine", "default")]
    for token in (old, removed, *edits, "mine.all.", "none.all.0", "..", "mine.é.é"):
        for method, rule in routes_of(client):
            assert call(client, method, rule, token, "/collections/mine")[0] == 401, (token, rule)
    assert call(client, "GET", "/api/methods", suggesting, "/collections/mine")[0] == 200


def test_a_suggesting_token_sees_no_post_with_any_method(client, embedded):
    with embedded.collections.open("mine") as mine:
        mine.learn([{"title": "Bread rolls", "url": "https://hidden.example/", "tags": ["a"]}])
    headers, path = bearing(token_for(client, "mine", suggest_only=True)), "/collections/mine/api"
    question = {"explain": True, "k": 2, "title": "Bread"}
    assert "minetitle" in client.post(f"{path}/suggest", json=question).text
    for method in {each["name"] for each in methods.describe() if not each["extra"]}:
        asked = question | {"method": method}
        batch = {"explain": True, "k": 2, "method": method, "posts": [{"title": "Bread"}] * 2}
        for response in (
            client.get(f"{path}/suggest", query_string=asked, headers=headers),
            client.post(f"{path}/suggest/batch", json=batch, headers=headers),
        ):
            assert response.status_code == 200
            assert not re.search(r'"examples":\[[^]]|hidden|Bread (rolls|mine)', response.text)


def test_the_command_line_issues_the_same_tokens(client, embedded, monkeypatch):
    def printed(*options):
        return CliRunner().invoke(command_line, ["token", *options]).stdout.strip()

    monkeypatch.setenv("TAGREC_STORE", embedded.store.address)
    monkeypatch.setenv("TAGREC_TOKEN", OWNER)
    monkeypatch.setenv("TAGREC_COLLECTION", "theirs")
    assert printed() == OWNER
    assert printed("--collection", "mine") == token_for(client, "mine")
    assert printed("--suggest-only") == token_for(client, "theirs", suggest_only=True)
    assert printed("--collection", "mien") == ""


def test_only_the_owner_may_fetch_from_the_servers_network(client, monkeypatch):
    def fetch(url, allow_private):
        raise tagrec.TagrecError(f"private: {allow_private}")

    monkeypatch.setattr("tagrec.fetch.fetch", fetch)
    client.application.config["FETCH_PRIVATE"] = True
    for token, allowed in ((OWNER, True), (token_for(client, "mine"), False)):
        asked = {"json": {"url": "https://a.example/"}, "headers": bearing(token)}
        assert f"private: {allowed}" in client.post("/collections/mine/api/fetch", **asked).text


def test_the_prefix_and_the_project_choose_the_collection(client):
    for prefix, name in (("", "default"), ("/collections/mine", "mine")):
        assert client.get(f"{prefix}/api/posts/1").json["tags"] == [f"{name}tag"]
        assert client.get(f"{prefix}/api/tags").json["tags"][0]["name"] == f"{name}tag"
        assert client.get(f"{prefix}/api/collections").json["current"] == name
        for path in (f"{prefix}/v1/projects/tagrec", f"/v1/projects/{name}"):
            found = client.post(f"{path}/suggest", data={"text": "Bread"}).json
            assert found["results"][0]["label"] == f"{name}tag"
    with client.get("/collections/mine/") as page:
        assert page.mimetype == "text/html"

    def projects(prefix="", token=OWNER):
        listed = client.get(f"{prefix}/v1/projects", headers=bearing(token)).json["projects"]
        return {each["project_id"] for each in listed} - {m["name"] for m in methods.describe()}

    assert projects() == {"tagrec", "default", "mine", "theirs"}
    assert projects("/collections/mine") == {"tagrec", "mine"}
    assert projects(token=token_for(client, "mine", suggest_only=True)) == {"mine"}


def test_only_learning_makes_a_collection(client, embedded):
    for method, rule in routes_of(client):
        if method in ("GET", "DELETE", "PATCH") and "<name>" not in rule:
            status, text = call(client, method, rule, OWNER, "/collections/mien")
            assert (status, "Did you mean 'mine'" in text) == (404, True), rule
    assert client.post("/collections/mien/api/posts", json={"titel": "x"}).status_code == 400
    assert client.get("/collections/Mine/api/status").status_code == 400
    assert [*embedded.collections] == ["default", "mine", "theirs"]
    assert client.post("/collections/new/api/posts", json=post_of("new")).status_code == 201
    assert [client.put("/api/collections/empty").status_code for _ in "12"] == [201, 200]
    listed = client.get("/api/collections").json["collections"]
    assert listed[1:4:2] == [{"name": "empty", "posts": 0}, {"name": "new", "posts": 1}]


def test_a_collection_that_another_process_makes_anew_is_served_anew(client, embedded):
    assert client.get("/collections/mine/api/tags").json["tags"][0]["name"] == "minetag"
    with tagrec.open(embedded.store.address) as other:
        other.collections.remove("mine")
        other.collections.open("mine").learn([post_of("later")], fit=False)
    assert client.get("/collections/mine/api/tags").json["tags"][0]["name"] == "latertag"
    assert client.delete("/api/collections/default").status_code == 409


def test_a_worker_keeps_only_the_collections_last_used(client, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_COLLECTIONS", 3)
    client.put("/api/collections/third")
    for name in ("mine", "theirs", "mine", "third"):
        assert client.get(f"/collections/{name}/api/status").json["collection"] == name
    client.get("/collections/theirs/api/status", headers=bearing("theirs.all.0"))
    assert [*client.application.config["COLLECTIONS"]._kept] == ["mine", "third"]


def test_every_json_body_names_a_field_that_it_does_not_know(client):
    bodies = [
        (method, re.sub("{[^}]+}", "1", path.replace("{project_id}", "tagrec")))
        for path, operations in client.get("/openapi.json").json["paths"].items()
        for method, operation in operations.items()
        if "application/json" in operation.get("requestBody", {}).get("content", {})
    ]
    assert len(bodies) > 12
    for method, path in bodies:
        body = [{"nonsense": 1}] if path.endswith("/learn") else {"nonsense": 1}
        refusal = client.open(path, method=method, json=body)
        assert (refusal.status_code, "'nonsense'" in refusal.json["detail"]) == (400, True), path
    nested = client.post("/api/suggest/batch", json={"posts": [{}, {"titel": "Bread"}]})
    assert nested.json["detail"] == "posts.1: There is no field 'titel'. Did you mean 'title'?"


def test_what_the_server_gives_can_be_sent_back(client):
    post = client.get("/api/posts/1").json
    assert client.put("/api/posts/2", json=post).status_code == 201
    assert client.post("/api/suggest/batch", json={"posts": [post]}).status_code == 200
    found = client.post("/v1/projects/tagrec/suggest", data={"text": "Bread"}).json["results"]
    lesson = {"text": "Rolls", "subjects": found, "document_id": "7"}
    assert client.post("/v1/projects/tagrec/learn", json=[lesson]).status_code == 204


def test_one_users_posts_are_listed_and_forgotten(client):
    for number, user in enumerate(["a/b", "a/b", "A/B"]):
        tags = ["x"] * number
        client.put(f"/api/posts/p{number}", json={"title": "Rye", "user": user, "tags": tags})
    page = client.get("/api/posts?user=a/b&limit=1").json
    assert (page["total"], page["posts"][0]["id"]) == (2, "p1")
    assert client.get("/api/posts?user=a/b&tag=x").json["total"] == 1
    assert client.get("/api/export?user=a/b").text.count("\n") == 2
    assert client.delete("/api/users/a/b").json == {"forgotten": 2}
    assert [post["id"] for post in client.get("/api/posts").json["posts"]] == ["p2", "1"]
