import pytest

from tagrec.limits import SUGGESTIONS
from tagrec.server import limits

TITLE = "A sourdough starter for rye bread"


def tags(answer):
    return [suggestion["tag"] for suggestion in answer["suggestions"]]


def test_get_post_and_batch_give_the_librarys_answer(client, embedded):
    wanted = [suggestion.to_json() for suggestion in embedded.suggest(TITLE, k=4)]
    by_get = client.get("/api/suggest", query_string={"title": TITLE, "k": 4}).json
    by_post = client.post("/api/suggest", json={"title": TITLE, "k": 4, "id": 7}).json
    posts = [{"title": "Git rebase"}, {"title": TITLE, "id": "b", "tags": ["bread"]}]
    batch = client.post("/api/suggest/batch", json={"posts": posts, "k": 4}).json["answers"]
    assert "bread" in tags(by_get)
    assert by_get == {"id": None, "suggestions": wanted}
    assert by_post == {"id": "7", "suggestions": wanted}
    assert "git" in tags(batch[0])
    assert (batch[1]["id"], tags(batch[1])) == ("b", tags(by_get))


def test_every_chosen_tag_of_a_query_string_is_left_out(client):
    first, second, *_ = tags(client.get(f"/api/suggest?title={TITLE}&k=5").json)
    rest = tags(client.get(f"/api/suggest?title={TITLE}&k=5&tag={first}&tag={second}").json)
    assert rest
    assert not {first, second} & {*rest}


@pytest.mark.parametrize("method", ["ranker", "harenslak"])
def test_the_network_is_the_paths_of_the_reasons(client, method):
    question = {"title": TITLE, "tags": ["baking"], "k": 8, "method": method}
    explained = client.post("/api/suggest", json=question | {"explain": True}).json
    network = client.post("/api/network", json=question).json
    nodes = {node["id"]: node for node in network["nodes"]}
    steps = {
        (step["source"], step["edge"], step["target"], step["weight"])
        for suggestion in explained["suggestions"]
        for reason in suggestion.get("reasons", [])
        for step in reason["path"]
    }
    assert len(steps) > 5
    assert steps == {
        (nodes[e["source"]]["label"], e["edge"], nodes[e["target"]]["label"], e["weight"])
        for e in network["edges"]
    }
    in_state = {
        state: [node["label"] for node in nodes.values() if (node["state"], node["kind"]) == state]
        for state in [("recommended", "tag"), ("activated", "tag")]
    }
    assert in_state["recommended", "tag"] == tags(explained)
    assert {*in_state["activated", "tag"]} <= {"baking"}


def test_a_tag_on_the_never_list_is_not_suggested(client):
    assert client.patch("/api/never", json={"add": ["Bread", " "]}).json == {"never": ["bread"]}
    assert "bread" not in tags(client.get(f"/api/suggest?title={TITLE}&k=9").json)
    client.patch("/api/never", json={"remove": ["bread"]})
    assert client.get("/api/never").json == {"never": []}


def test_an_empty_store_says_what_to_do(empty):
    response = empty.get("/api/suggest?title=bread")
    assert (response.status_code, response.mimetype) == (409, "application/problem+json")
    assert "tagrec learn" in response.json["detail"]


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/api/suggest", {"json": {"k": SUGGESTIONS + 1}}, 400, "k: "),
        ("/api/suggest", {"json": {"tags": "bread"}}, 400, "tags: "),
        ("/api/suggest", {"json": {"time": "last Tuesday"}}, 400, "2024-05-31"),
        ("/api/suggest", {"json": {"method": "magic"}}, 404, "no method"),
        ("/api/suggest", {"json": [1]}, 400, "json: "),
        ("/api/posts", {"data": "null"}, 400, "not JSON"),
        ("/api/imports?folder_as_tags=1", {}, 400, "folder_as_tags: "),
        ("/api/suggest", {"data": "{"}, 400, "not JSON"),
        ("/api/suggest", {"data": "[" * 100_000}, 400, "not JSON"),
        ("/api/suggest", {"data": " " * (limits.BODY_BYTES + 1)}, 413, "16,777,216 bytes"),
        ("/api/suggest/batch", {"json": {"posts": [{}] * (limits.BATCH_POSTS + 1)}}, 400, "1000"),
        ("/api/status", {}, 405, "not allowed"),
        ("/api/nothing", {}, 404, "/docs"),
    ],
)
def test_a_bad_request_gets_a_problem(empty, path, body, status, words):
    response = empty.post(path, **body)
    assert (response.status_code, response.mimetype) == (status, "application/problem+json")
    assert response.json["status"] == status
    assert words in response.json["detail"]


def test_a_fault_of_ours_is_a_problem_that_gives_nothing_away(empty, embedded, monkeypatch):
    monkeypatch.setattr(embedded, "status", lambda: {}["a secret"])
    response = empty.get("/api/status")
    assert (response.status_code, response.mimetype) == (500, "application/problem+json")
    assert "secret" not in response.text


def test_the_check_up_follows_the_collection(client):
    before = client.post("/api/check-up").json
    assert before["enough"]
    assert before["methods"][0]["label"] == "tagrec"
    client.delete("/api/posts/demo-1")
    assert client.post("/api/check-up").json["posts"] == before["posts"] - 1


@pytest.mark.parametrize(("title", "tags"), [("zzqqxx", 0), ("!!!", 0), ("A sourdough loaf", 8)])
def test_the_network_can_stay_empty_where_nothing_is_known(client, title, tags):
    for number in range(3):
        client.post("/api/posts", json={"title": f"Kernel {number}", "tags": ["linux"]})
    answer = client.post("/api/network", json={"title": title, "k": 8, "only_if_likely": True}).json
    assert len(answer["suggestions"]) == tags
