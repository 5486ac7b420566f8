"""No request may take much time or memory, or keep the others waiting."""

import json
import socket
import threading
import tracemalloc
from urllib.parse import urlencode, urlsplit

import flask
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec.errors import LimitError
from tagrec.server import bodies, limits, pacing
from tagrec.server.app import create_app
from tagrec.server.exchange import CLIENT_HAS_LEFT

POSTS = [*range(1_000)]
FORM = "application/x-www-form-urlencoded"
ANNIF = "/v1/projects/tagrec"
BATCHES = {
    "/api/suggest/batch": {"posts": [{"title": "rye"}] * 100},
    f"{ANNIF}/suggest-batch": {"documents": [{"text": "rye"}] * 100},
}


class Method:
    """Takes a given time for each post, on a clock of its own."""

    def __init__(self, seconds, patch):
        self.seconds, self.now, self.pieces = seconds, 0, []
        patch.setattr(pacing, "monotonic", lambda: self.now)

    def __call__(self, posts):
        self.pieces.append(sum(map(self.seconds, posts)))
        self.now += self.pieces[-1]
        return [-post for post in posts]


@given(st.integers(0, 1_000), st.floats(0, 0.05))
def test_pieces_are_short_and_give_every_answer_in_order(number, seconds):
    with pytest.MonkeyPatch.context() as patch:
        method = Method(lambda post: seconds, patch)
        assert pacing.in_pieces(method, POSTS[:number]) == [-post for post in POSTS[:number]]
    assert max(method.pieces) < 0.06


def test_quick_posts_go_in_few_pieces(monkeypatch):
    pacing.in_pieces(method := Method(lambda post: 0.0001, monkeypatch), POSTS)
    assert len(method.pieces) < 10


def test_a_slow_batch_is_refused_early_with_a_size_that_fits(monkeypatch):
    method = Method(lambda post: 0.25, monkeypatch)
    with pytest.raises(LimitError, match="about 133 at once"):
        pacing.in_pieces(method, POSTS)
    assert method.now < 3
    assert len(pacing.in_pieces(method, POSTS[:133])) == 133


def test_a_batch_that_turns_slow_stops_at_the_limit(monkeypatch):
    method = Method(lambda post: 0.001 if post < 100 else 1, monkeypatch)
    with pytest.raises(LimitError):
        pacing.in_pieces(method, POSTS)
    assert method.now <= limits.BATCH_SECONDS + 1


@pytest.mark.parametrize(("slow", "seconds"), [(0, 500), (1, 20), (5, 20)])
def test_one_long_wait_refuses_nothing(monkeypatch, slow, seconds):
    method = Method(lambda post: seconds if post == slow else 0.001, monkeypatch)
    assert len(pacing.in_pieces(method, POSTS)) == len(POSTS)


@pytest.mark.parametrize("path", BATCHES)
def test_each_batch_route_is_held_to_the_time_limit(client, path, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_SECONDS", 0)
    response = client.post(path, json=BATCHES[path])
    assert (response.status_code, "Send about" in response.json["detail"]) == (413, True)


@pytest.mark.parametrize(
    ("posts", "k", "status"), [(51, 200, 413), (50, 200, 409), (1000, None, 409)]
)
def test_too_many_reasons_are_refused_before_the_store_is_asked(empty, posts, k, status):
    batch = {"posts": [{}] * posts, "k": k, "explain": True}
    assert empty.post("/api/suggest/batch", json=batch).status_code == status


@pytest.mark.parametrize("path", BATCHES)
def test_a_batch_stops_when_its_client_leaves(embedded, host, path, monkeypatch):
    asked, ended = [], threading.Event()

    def suggest_many(posts, **options):
        asked.extend(posts)
        client.close()
        while not has_left():
            ended.wait(0.01)
        return [[] for _ in posts]

    def note_client():
        nonlocal has_left
        has_left = flask.request.environ[CLIENT_HAS_LEFT]

    has_left = None
    monkeypatch.setattr(embedded, "suggest_many", suggest_many)
    app = create_app(embedded, token=None)
    app.before_request(note_client)
    app.teardown_request(lambda error: ended.set())
    body = json.dumps(BATCHES[path])
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", urlsplit(host(app)).port)) as client:
        client.sendall((head + body).encode())
        assert ended.wait(60)
    assert len(asked) == 1


def form_of(kind, data):
    return kind.from_values(method="POST", data=data, content_type=FORM).form


def peak_of(call):
    tracemalloc.start()
    try:
        return call(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("value", [b"{}", b"[]", b"0", b'"a"'])
def test_every_json_route_refuses_a_flood_of_values_without_reading_them(empty, value):
    flood = b'{"posts": [%b]}' % b",".join([value] * 1_000_000)
    calls = [
        (method, path.format(id="a", name="a", project_id="tagrec"))
        for path, operations in empty.get("/openapi.json").json["paths"].items()
        for method, operation in operations.items()
        if "application/json" in operation.get("requestBody", {}).get("content", {})
    ]
    assert len(calls) >= 10
    for method, path in calls:
        response, peak = peak_of(lambda: empty.open(path, method=method, data=flood))  # noqa: B023
        assert (response.status_code, "values" in response.json["detail"]) == (413, True)
        assert peak < 4 * len(flood)


def test_a_flood_of_form_fields_is_refused(empty):
    response = empty.post(f"{ANNIF}/suggest", data="a&" * 1_000_000, content_type=FORM)
    assert (response.status_code, "fields" in response.json["detail"]) == (413, True)


def test_a_form_full_of_escapes_is_read_whole_in_little_memory():
    data = urlencode({"text": (text := "хлеб, " * 20_000)})
    form, peak = peak_of(lambda: form_of(bodies.Request, data))
    assert form["text"] == text
    assert peak < 8 * len(data)


@given(st.lists(st.sampled_from(["a", "é", "%C3%A9", "%26", "%", "%z", "+", "=", "&"])))
def test_a_form_is_read_as_flask_reads_it(parts):
    data = "".join(parts)
    assert form_of(bodies.Request, data) == form_of(flask.Request, data)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/suggest/batch", {"posts": [{"tags": [0] * 200}] * 1_000}),
        ("/api/suggest", {"tags": [0] * 200_000}),
        (f"{ANNIF}/learn", [{"subjects": [0] * 200}] * 1_000),
        (f"{ANNIF}/suggest-batch", {"documents": [{"metadata": dict.fromkeys(range(50_000), 0)}]}),
    ],
    ids=["posts", "tags", "subjects", "metadata"],
)
def test_many_faults_take_no_more_memory_than_their_body(empty, path, body):
    data = json.dumps(body)
    response, peak = peak_of(lambda: empty.post(path, data=data))
    assert response.status_code == 400
    assert peak < 30 * len(data)


def test_commas_and_brackets_in_a_text_are_not_values(empty):
    text = '\\",[{' * 300_000
    assert empty.put("/api/posts/a", json={"text": text}).json["text"] == text


def test_running_out_of_memory_is_a_problem(empty, embedded, monkeypatch):
    monkeypatch.setattr(embedded, "status", lambda: bytes(2**62))
    response = empty.get("/api/status")
    assert (response.status_code, "memory" in response.json["detail"]) == (503, True)
