"""`python -m benchmarks.load`: many clients read and write at once, and nothing may go wrong."""

import random
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import click
import numpy as np
import orjson
import urllib3

from benchmarks import generate, scratch_neo4j
from benchmarks.processes import Server, run_tagrec, serving
from benchmarks.report import number, table
from benchmarks.timing import timed

_SHARES = {"suggest": 65, "explain": 5, "get": 10, "put": 15, "delete": 5}
_IDS_A_CLIENT = 20  # so that the collection stops growing, and memory should too
_POSTS_A_CLIENT = 2_000
_MOST_GROWTH = 1.1


class _Client:
    """Alone writes to its own ids, so it always knows what the server must hold under them."""

    def __init__(self, server: Server, seed: int) -> None:
        self._server, self._random = server, random.Random(seed)
        self._posts = cycle([*generate.posts(_POSTS_A_CLIENT, seed)])
        self._ids = [f"client-{seed}-{place}" for place in range(_IDS_A_CLIENT)]
        self.written: dict[str, tuple[str, list[str]]] = {}
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []

    def run(self, deadline: float, pause: float) -> None:
        while time.monotonic() < deadline:
            time.sleep(pause)
            (action,) = self._random.choices([*_SHARES], [*_SHARES.values()])
            try:
                seconds, is_right = timed(lambda: self._do(action))  # noqa: B023
            except (urllib3.exceptions.HTTPError, click.ClickException) as error:
                self.errors.append(f"{action}: {error}")
                continue
            self.seconds[action].append(seconds)
            if not is_right:
                self.errors.append(f"{action}: a wrong answer")

    def _do(self, action: str) -> bool:
        post, key = next(self._posts), self._random.choice(self._ids)
        fields, path = {name: post[name] for name in ("title", "url", "user")}, f"api/posts/{key}"
        was_there = key in self.written
        if action == "put":
            status = self._server.send("PUT", path, json=fields | {"tags": post["tags"]}).status
            self.written[key] = _gist(post)
            return status == (200 if was_there else 201)
        if action == "delete":
            self.written.pop(key, None)
            return self._server.send("DELETE", path).status == (204 if was_there else 404)
        if action == "get" and was_there:
            return _gist(self._server.call("GET", path)) == self.written[key]
        if action == "get":
            return self._server.send("GET", path).status == 404
        question = fields | {"k": 5, "explain": action == "explain"}
        return len(self._server.call("POST", "api/suggest", json=question)["suggestions"]) == 5


def _gist(post: generate.Post) -> tuple[str, list[str]]:
    return post["title"], post["tags"]


def _run(server: Server, clients: list[_Client], seconds: int, pause: float) -> list[float]:
    """The server's median memory in each quarter of the run, in MB."""
    deadline = time.monotonic() + seconds
    samples: list[float] = []
    with ThreadPoolExecutor(len(clients)) as pool:
        runs = [pool.submit(client.run, deadline, pause) for client in clients]
        while time.monotonic() < deadline or len(samples) < 4:
            samples.append(sum(each.memory_full_info().pss for each in server.processes()) / 1e6)
            time.sleep(1)
    for run in runs:
        run.result()
    return [float(np.median(quarter)) for quarter in np.array_split(samples, 4)]


def _lost(server: Server, clients: list[_Client], posts: int) -> int:
    expected = {post["id"]: _gist(post) for post in generate.posts(posts)}
    for client in clients:
        expected |= client.written
    lines = server.call("GET", "api/export").splitlines()
    found = {post["id"]: _gist(post) for post in map(orjson.loads, lines)}
    return sum(found.get(key) != expected.get(key) for key in found.keys() | expected.keys())


def _times_table(clients: list[_Client]) -> str:
    rows = []
    for action in _SHARES:
        if times := [1000 * each for client in clients for each in client.seconds[action]]:
            rows.append(
                [action, f"{len(times):,}", *map(number, np.percentile(times, [50, 99, 100]))]
            )
    return table(["Request", "Number", "Median (ms)", "p99 (ms)", "Slowest (ms)"], rows)


@click.command(context_settings={"show_default": True})
@click.option("--seconds", type=click.IntRange(1, 86_400), default=600)
@click.option("--clients", type=click.IntRange(1, 256), default=32)
@click.option("--pause", type=click.FloatRange(0), default=0, help="Seconds before each request.")
@click.option("--workers", type=click.IntRange(1), default=2, help="The server's processes.")
@click.option("--posts", type=click.IntRange(100), default=10_000, help="Learnt beforehand.")
@click.option("--neo4j", metavar="URI", help="Use this empty Neo4j database, and wipe it after.")
def main(
    seconds: int, clients: int, pause: float, workers: int, posts: int, neo4j: str | None
) -> None:
    """Load a server of its own over loopback. Fail on an error, a lost write or growing memory.

    \b
    Example:
      python -m benchmarks.load --seconds 60
    """
    with tempfile.TemporaryDirectory() as folder, scratch_neo4j.borrowed(neo4j):
        store = neo4j or str(Path(folder, "store.db"))
        run_tagrec("learn", generate.write(Path(folder, "posts.jsonl"), posts), "--store", store)
        with serving(store, workers) as server:
            everyone = [_Client(server, seed) for seed in range(1, clients + 1)]
            memory = _run(server, everyone, seconds, pause)
            lost = _lost(server, everyone, posts)
        errors = [error for client in everyone for error in client.errors]
        click.echo(f"{_times_table(everyone)}\n\nErrors: {len(errors):,}. Lost writes: {lost:,}.")
        click.echo(f"Memory by quarter (MB): {', '.join(map(number, memory))}.")
        run_tagrec("check", "--store", store)
        click.echo("The graph equals a recount of the posts.")
    if errors or lost:
        raise click.ClickException("\n".join(errors[:10]) or "Writes were lost.")
    if memory[-1] > _MOST_GROWTH * memory[1]:  # The first quarter fills the caches.
        raise click.ClickException("Memory grew by more than a tenth after the first quarter.")


if __name__ == "__main__":
    main()
