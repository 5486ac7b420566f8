"""Runs the `tagrec` command in processes of its own."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import click
import orjson
import psutil
import urllib3

import tagrec
from tagrec import kernels
from tagrec.demo import demo_posts

_TAGREC = [sys.executable, "-m", "tagrec"]
_PATIENCE_SECONDS = 300


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float


def run_tagrec(*arguments: object) -> Usage:
    launcher = [sys.executable, "-I", "-S", str(Path(__file__).with_name("launcher.py"))]
    ran = subprocess.run([*launcher, *_TAGREC, *map(str, arguments)], stdout=subprocess.PIPE)
    if ran.returncode:
        raise click.ClickException(f"`tagrec {arguments[0]}` failed.")
    return Usage(*map(float, ran.stdout.split()))


class CpuClock:
    """The CPU time of this process and of all that it started, less the cost of asking."""

    def __init__(self) -> None:
        self._asking = 0.0

    def __call__(self) -> float:
        start, others = time.process_time(), sum(os.times()[2:4])
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                others += sum(child.cpu_times()[:4])
        own = start - self._asking
        self._asking += time.process_time() - start
        return own + others


def compile_kernels() -> None:
    """Numba compiles once after installing, which no figure should include."""
    kernels.use_compiled()
    posts = demo_posts()
    with tempfile.TemporaryDirectory() as folder, tagrec.open(Path(folder, "warm.db")) as scratch:
        scratch.learn(posts)
        for method in (None, "quick"):
            scratch.suggest(posts[0].title, url=posts[0].url, k=5, method=method, explain=True)
        scratch.forget(posts[0].id)
        scratch.store.read(lambda view: (view.words_of(0, 1), view.dump()))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Server:
    """Safe to share between threads. No request is tried twice, so no failure is hidden."""

    def __init__(self, process: psutil.Process, url: str, token: str) -> None:
        self.process, self.url, self.token = process, url, token
        self.authorization = {"Authorization": f"Bearer {token}"}
        self._pool = urllib3.PoolManager(maxsize=256, retries=False, timeout=_PATIENCE_SECONDS)

    def send(self, method: str, path: str, **content: Any) -> urllib3.BaseHTTPResponse:
        headers = self.authorization | content.pop("headers", {})
        return self._pool.request(method, self.url + path, headers=headers, **content)

    def call(self, method: str, path: str, **content: Any) -> Any:
        """The answer, parsed if it is JSON. A refusal is an error."""
        answer = self.send(method, path, **content)
        if answer.status >= 400:
            raise click.ClickException(f"{method} /{path}: {answer.status} {answer.data[:200]!r}")
        is_json = answer.data and answer.headers.get("Content-Type") == "application/json"
        return orjson.loads(answer.data) if is_json else answer.data

    def processes(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]


@contextmanager
def serving(store: str, workers: int = 1) -> Iterator[Server]:
    """`tagrec serve`, on a free port of loopback."""
    command = [*_TAGREC, "serve", "--store", store, "--port=0", f"--workers={workers}"]
    token = secrets.token_hex()
    variables = os.environ | {"TAGREC_TOKEN": token}
    with psutil.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as process:
        try:
            if not (words := process.stdout.readline().split()):
                raise click.ClickException("`tagrec serve` did not start.")
            server = Server(process, words[2], token)
            server.call("GET", "api/health")
            yield server
        finally:
            process.terminate()
