import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from tagrec.cli import tagrec as cli
from tagrec.server import running
from tagrec.server.app import create_app
from tagrec.server.token import kept_token

GIVEN = "0123456789abcdef"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "state" / "tagrec" / "token"


@pytest.fixture
def serve(monkeypatch):
    """Gives what `tagrec serve` prints and the token that it would ask for, and serves nothing."""
    asked, listen = [], running.listen
    monkeypatch.setattr(running, "run", lambda *_, token, **__: asked.append(token))
    monkeypatch.setattr(running, "listen", lambda *_: listen("127.0.0.1", 0, None))
    monkeypatch.setattr("tagrec.demo.demo_posts", list)
    return lambda *arguments: (run("serve", *arguments), asked.pop())


def run(*arguments, code=0):
    result = CliRunner().invoke(cli, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def test_the_first_use_makes_a_private_token_that_outlasts_the_server(serve, file):
    printed, token = serve()
    assert re.search(rf"Sign in at http://127\.0\.0\.1:\d+/#token={token}\n", printed)
    assert len(token) >= 32
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert serve()[1] == run("token").strip() == token


def test_a_new_token_replaces_the_old(serve):
    old, new = run("token"), run("token", "--new")
    assert old != new == f"{serve()[1]}\n"


def test_servers_that_start_together_agree():
    with ThreadPoolExecutor(8) as pool:
        assert len({*pool.map(lambda _: kept_token(), range(8))}) == 1


@pytest.mark.parametrize("option", ["--demo", "--no-token"])
def test_the_demo_and_no_token_ask_for_none(serve, option, file):
    printed, token = serve(option)
    assert (token, "#token" in printed, file.exists()) == (None, False, False)


def test_the_demo_needs_one_beside_your_own_posts_or_beyond_loopback(serve, tmp_path):
    (posts := tmp_path / "posts.jsonl").write_text('{"title": "Rye loaf", "tags": ["bread"]}')
    assert serve("--demo", posts)[1] == serve("--demo", "--host=0.0.0.0")[1] == kept_token()


@pytest.mark.parametrize("options", [[], ["--demo"], ["--no-token"]])
def test_a_given_token_wins_and_is_not_printed(serve, options, monkeypatch):
    monkeypatch.setenv("TAGREC_TOKEN", GIVEN)
    printed, token = serve(*options)
    assert token == run("token").strip() == GIVEN
    assert GIVEN not in printed
    assert "TAGREC_TOKEN" in run("token", "--new", code=1)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "tags.example"])
def test_no_port_is_opened_to_others_without_a_token(host, monkeypatch):
    monkeypatch.delattr("socket.create_server")
    assert "Leave out --no-token" in run("serve", "--no-token", "--host", host, code=1)


@pytest.mark.parametrize("weak", ["short", "sixteen with spaces", "é" * 16, f"{GIVEN}\n"])
def test_a_weak_token_is_refused(weak, monkeypatch):
    monkeypatch.delattr("socket.create_server")
    monkeypatch.setenv("TAGREC_TOKEN", weak)
    assert "16 or more" in run("serve", code=1)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda file: file.chmod(0o644), "other users"),
        (lambda file: file.write_text(""), "damaged"),
    ],
)
def test_a_spoilt_token_is_never_used(file, spoil, words):
    kept_token()
    spoil(file)
    assert words in run("token", code=1)
    assert run("token", "--new") == run("token")


def test_with_nowhere_to_keep_one_the_error_says_what_to_do(tmp_path):
    (tmp_path / "state").write_text("not a folder")
    assert "Set TAGREC_TOKEN" in run("token", code=1)


def test_an_app_of_your_own_asks_for_the_same_token(embedded):
    client = create_app(embedded).test_client()
    assert client.get("/api/export").status_code == 401
    assert client.get("/api/export", auth=("me", run("token").strip())).status_code == 200
