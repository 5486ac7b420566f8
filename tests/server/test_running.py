"""`tagrec serve` as a real process."""

import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
import requests
from click.testing import CliRunner

from tagrec.analysis.kinds import Kind, node_id
from tagrec.cli import tagrec as cli
from tagrec.errors import InputError
from tagrec.server import running
from tagrec.server.token import kept_token

# As on macOS, where a worker inherits nothing.
SPAWNING = "import multiprocessing as m, tagrec.cli; m.set_start_method('spawn'); tagrec.cli.main()"


@contextmanager
def serving(tmp_path, *arguments, python=("-m", "tagrec")):
    """Gives the server's URL, and afterwards stops it as Ctrl-C does."""
    (scratch := tmp_path / "scratch").mkdir()
    with subprocess.Popen(
        [sys.executable, *python, "serve", "--port", "0", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"TMPDIR": str(scratch)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as server:
        try:
            yield next(line for line in server.stdout if "Serving" in line).split()[2]
        finally:
            os.killpg(server.pid, signal.SIGINT)
        assert "Traceback" not in server.communicate(timeout=60)[0]
    assert server.returncode == 0
    assert not [*scratch.iterdir()]


def test_workers_share_posts_merges_and_metrics(address, tmp_path):
    (file := tmp_path / "posts.jsonl").write_text('{"title": "Rye loaf", "tags": ["bread"]}')
    with serving(tmp_path, file, "--store", address, "--workers=2", "--no-token") as url:
        assert url.startswith("http://127.0.0.1:")

        def put(number):
            post = {"title": f"Quokka {number}", "tags": ["animal"]}
            requests.put(f"{url}api/posts/q/{number}", json=post).raise_for_status()

        def best(_):
            answer = requests.get(f"{url}api/suggest?title=quokka&k=1&new_tags=false").json()
            return answer["suggestions"][0]["tag"]

        with ThreadPoolExecutor(8) as clients:
            [*clients.map(put, range(16))]
            merge = requests.post(f"{url}api/merges", json={"tags": ["animal"], "into": "fauna"})
            assert {*clients.map(best, range(24))} == {"fauna"}
            requests.delete(f"{url}api/merges/{merge.json()['id']}").raise_for_status()
            assert {*clients.map(best, range(24))} == {"animal"}
        metrics = requests.get(f"{url}metrics").text
    assert re.search(r'_count\{endpoint="suggest.by_query",status="200"\} 48.0', metrics)
    assert "tagrec_posts 17.0" in metrics


def test_stopping_wipes_the_last_trace_of_a_forgotten_post(tmp_path):
    store = tmp_path / "store.db"
    with socket.socket() as spare, serving(tmp_path, "--store", store) as url:
        spare.connect(("127.0.0.1", urlsplit(url).port))  # A browser opens some ahead of need.
        post, owner = f"{url}api/posts/a", ("me", kept_token())
        assert requests.get(f"{url}api/export").status_code == 401
        requests.put(post, json={"title": "quokka", "tags": ["x"]}, auth=owner).raise_for_status()
        requests.delete(post, auth=owner).raise_for_status()
    kept = b"".join(file.read_bytes() for file in tmp_path.glob("store.db*"))
    assert b"quokka" not in kept
    assert node_id(Kind.WORD, "quokka").to_bytes(8, "little") not in kept


def test_the_demo_is_served_and_thrown_away(tmp_path):
    with serving(tmp_path, "--demo", "--workers=2", python=("-c", SPAWNING)) as url:
        response = requests.get(f"{url}api/suggest?title=sourdough&k=5")
    assert "bread" in response.text
    assert not (tmp_path / "default.db").exists()


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(cli, ["serve", "--port", str(taken.getsockname()[1])])
    assert result.exit_code == 1
    assert re.fullmatch(r"Error: Cannot listen .* in use. Give another --port.*\n", result.output)


def test_a_host_name_that_is_unknown_is_given_as_the_cause(monkeypatch):
    def bind(self, address):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket.socket, "bind", bind)
    with pytest.raises(InputError, match=r"port 0: Name or service not known\. Give"):
        running.listen("localhost", 0, None)
