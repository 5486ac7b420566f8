"""Slow, silent and departing clients, against a real socket."""

import gzip
import http.client
import json
import socket
import threading
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
import requests
from flask import Flask, Response, request

from tagrec.server import gateway, limits
from tagrec.server.app import create_app

IMPORT = b"POST /api/imports?name=a.jsonl HTTP/1.1\r\nHost: localhost\r\n"
LINE = json.dumps({"title": "Rye", "text": "loaf " * 200, "tags": ["bread"]}).encode() + b"\n"
LARGE = LINE * 400
STALLS = {
    "silent": b"",
    "in the headers": IMPORT + b"Content-Le",
    "in the body": IMPORT + b"Content-Length: 900000\r\n\r\n" + LINE,
    "in a large body": IMPORT + b"Content-Length: 900000\r\n\r\n" + LARGE,
    "in a chunk": IMPORT + b"Transfer-Encoding: chunked\r\n\r\nffff\r\n" + LINE,
    "after large chunks": IMPORT
    + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n" % (len(LARGE), LARGE),
}


@pytest.fixture
def url(embedded, host):
    return host(create_app(embedded, token=None))


@pytest.fixture
def connect():
    """Opens a connection, and sends it these bytes and no more."""
    with ExitStack() as opened:

        def start(url, sent):
            client = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60)
            opened.enter_context(client).sendall(sent)
            return client

        yield start


def answer_to(client):
    answer = http.client.HTTPResponse(client)
    answer.begin()
    return answer.status, answer.read()


def app_of(view):
    app = Flask(__name__)
    app.add_url_rule("/<path:path>", view_func=view, methods=["GET", "POST"])
    return app


@pytest.mark.parametrize("stall", STALLS)
def test_two_hundred_stalled_clients_stop_nobody(url, connect, stall):
    for _ in range(200):
        connect(url, STALLS[stall])
    assert requests.get(f"{url}api/health", timeout=60).json() == {"status": "ok"}
    for words in (1, 200_000):
        post = {"text": "rye " * words, "tags": ["bread"]}
        assert requests.put(f"{url}api/posts/{words}", json=post, timeout=60).status_code == 201


def test_clients_that_do_not_read_stop_nobody_and_little_is_made_for_them(host, connect):
    made = []

    def view(path):
        parts = (made.append(1) or bytes(2**16) for _ in range(10_000))
        return Response(parts) if path == "endless" else "ok"

    url = host(app_of(view))
    clients = [connect(url, b"GET /endless HTTP/1.1\r\nHost: a\r\n\r\n") for _ in range(70)]
    assert all(client.recv(12) == b"HTTP/1.1 200" for client in clients)
    assert requests.get(f"{url}other", timeout=60).text == "ok"
    assert len(made) < 70 * 500


@pytest.mark.parametrize("stall", STALLS)
def test_a_silent_client_is_dropped_and_half_a_file_is_not_learnt(
    embedded, host, connect, stall, monkeypatch
):
    monkeypatch.setattr(limits, "SILENT_SECONDS", 0.1)
    client = connect(host(create_app(embedded, token=None)), STALLS[stall])
    assert client.recv(12) in (b"", b"HTTP/1.1 400")
    assert embedded.status()["posts"] == 0


@pytest.mark.parametrize("stall", ["in a large body", "after large chunks"])
def test_a_body_whose_sender_leaves_never_seems_whole(host, connect, stall):
    reading, ended, read = threading.Event(), threading.Event(), []

    def view(path):
        reading.set()
        try:
            read.append(request.get_data())
        finally:
            ended.set()

    app = app_of(view)
    app.config["MAX_CONTENT_LENGTH"] = limits.BODY_BYTES
    client = connect(host(app), STALLS[stall])
    assert reading.wait(60)
    client.close()
    assert ended.wait(60)
    assert read == []


@pytest.mark.parametrize("in_chunks", [False, True])
def test_a_large_upload_reports_its_progress(url, in_chunks):
    lines = [b'{"id": "%d", %b' % (number, LINE[1:]) for number in range(400)]
    response = requests.post(
        f"{url}api/imports?name=a.jsonl",
        data=iter(lines) if in_chunks else b"".join(lines),
        headers={"Accept": "application/x-ndjson"},
    )
    first, *_, last = map(json.loads, response.iter_lines())
    assert (first, last["added"]) == ({"done": 0, "total": 400}, 400)


def test_a_part_of_an_answer_is_sent_before_the_next_is_made(host):
    was_read = threading.Event()

    def parts():
        yield b"first\n"
        yield b"second\n" if was_read.wait(60) else b"too late\n"

    url = host(app_of(lambda path: Response(parts())))
    lines = requests.get(f"{url}a", stream=True).iter_lines()
    assert next(lines) == b"first"
    was_read.set()
    assert [*lines] == [b"second"]


def test_an_answer_that_fails_half_way_does_not_seem_whole(host):
    url = host(app_of(lambda path: Response(b"%d" % (1 // left) for left in (1, 0))))
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        requests.get(f"{url}a")


@pytest.mark.parametrize(
    ("token", "length", "sent", "status"),
    [
        ("0123456789abcdef", limits.UPLOAD_BYTES, LARGE, 401),
        (None, limits.UPLOAD_BYTES + 1, b"", 413),
    ],
    ids=["no token", "too large"],
)
def test_an_upload_is_refused_before_it_has_come(
    embedded, host, connect, token, length, sent, status
):
    url = host(create_app(embedded, token=token))
    client = connect(url, IMPORT + b"Content-Length: %d\r\n\r\n" % length + sent)
    assert answer_to(client)[0] == status


def test_a_client_that_waits_for_leave_to_send_gets_it(url, connect):
    client = connect(
        url, IMPORT + b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(LINE)
    )
    assert client.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    client.sendall(LINE)
    assert json.loads(answer_to(client)[1])["added"] == 1


@pytest.mark.parametrize(
    "sent",
    [
        b"GET /%b HTTP/1.1\r\n" % (b"a" * limits.REQUEST_LINE_BYTES),
        b"GET / HTTP/1.1\r\nName: " + b"a" * 10_000,
        b"not HTTP\r\n\r\n",
    ],
    ids=["line", "header", "nonsense"],
)
def test_what_is_too_long_or_not_http_is_refused_quietly(url, connect, sent, caplog):
    assert answer_to(connect(url, sent))[0] == 400
    assert not caplog.records


def test_the_app_sees_the_request_as_it_was_sent(host):
    def view(path):
        return [path, request.args["q"], request.headers["X-A"], len(request.get_data())]

    packed = gzip.compress(bytes(10_000))
    headers = {"X-A": "1", "X_A": "2", "Content-Encoding": "gzip"}
    url = f"{host(app_of(view))}a%2Fb/caf%C3%A9+%25?q=%C3%A9+%26"
    seen = requests.post(url, data=packed, headers=headers).json()
    assert seen == ["a/b/café+%", "é &", "1", len(packed)]


def test_a_large_file_of_the_page_comes_whole_and_head_gives_its_length(url):
    for path in ("static/swagger-ui/swagger-ui-bundle.js", "static/icon.svg"):
        length = int(requests.head(url + path).headers["Content-Length"])
        assert len(requests.get(url + path).content) == length > 0


def test_a_crowded_worker_sends_clients_away_until_it_is_not():
    listener, stop = socket.create_server(("127.0.0.1", 0)), threading.Event()
    arguments = [app_of(lambda path: "ok"), listener, stop.is_set, lambda clients: clients > 1]
    clients = [http.client.HTTPConnection(*listener.getsockname()) for _ in range(3)]
    threading.Thread(target=gateway.serve, args=arguments).start()
    deadline = time.monotonic() + 60
    try:
        for client in clients:
            client.connect()
        while len(staying := [client for client in clients if client.sock]) > 1:
            assert time.monotonic() < deadline
            staying[0].request("GET", "/a")
            assert staying[0].getresponse().read() == b"ok"
    finally:
        stop.set()
    staying[0].close()


def test_stopping_finishes_running_requests_and_waits_for_no_stalled_one(connect, monkeypatch):
    monkeypatch.setattr(limits, "SILENT_SECONDS", 600)
    running, may_finish, stop = threading.Event(), threading.Event(), threading.Event()

    def view(path):
        request.get_data()
        running.set()
        return "finished" if may_finish.wait(60) else "too late"

    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    server = threading.Thread(target=lambda: gateway.serve(app_of(view), listener, stop.is_set))
    server.start()
    try:
        stalled = [connect(url, sent) for sent in STALLS.values()]
        client = connect(url, b"GET /a HTTP/1.1\r\nHost: a\r\n\r\n")
        assert running.wait(60)
    finally:
        stop.set()
    with pytest.raises((ConnectionError, http.client.HTTPException)):
        answer_to(stalled[2])
    may_finish.set()
    assert answer_to(client) == (200, b"finished")
    server.join(30)
    assert not server.is_alive()
