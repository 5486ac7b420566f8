"""`python -m benchmarks.serving`: tagrec's server and Annif's under the same load, in turn."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from urllib.parse import urlencode

import click
import psutil
import urllib3

from benchmarks import annif_project, corpora, scratch_neo4j
from benchmarks.processes import compile_kernels, free_port, run_tagrec, serving
from benchmarks.report import number, table

_FORM, _JSON = "application/x-www-form-urlencoded", "application/json"
_NEW_WORDS = "~NEW~ ~NEW~"  # serving.lua makes these up
_PREFIXES = map("".join, product("klmnprst", "aeiou"))  # one for each run, so that no word recurs
_WARMING_SECONDS = 4
_START_SECONDS = 600
_IDLE_SHARE = 0.03

Figures = dict[str, float]


@dataclass(frozen=True)
class Load:
    titles: list[str]
    clients: int
    seconds: int
    scratch: Path
    headers: dict[str, str] = field(default_factory=dict)
    writes: Sequence[corpora.Post] = ()  # to save, in place of every tenth question

    def bodies(self, content_type: str) -> list[str]:
        titles = [f"{title} {_NEW_WORDS}" for title in self.titles]
        if content_type == _FORM:
            return [urlencode({"text": title, "limit": corpora.K}) for title in titles]
        bodies = [json.dumps({"title": title, "k": corpora.K}) for title in titles]
        for place, post in zip(range(9, len(bodies), 10), self.writes, strict=False):
            saved = {"title": titles[place], "tags": post["tags"]}
            bodies[place] = f"/api/posts/saved-{place} {json.dumps(saved)}"
        return bodies

    def measure(self, server: psutil.Process, url: str, content_type: str) -> Figures:
        self._check_answer(url, content_type)
        self._run(server, url, content_type, _WARMING_SECONDS)
        _wait_until_idle(server)
        return self._run(server, url, content_type, self.seconds)

    def _check_answer(self, url: str, content_type: str) -> None:
        """Wait for the server, and see that it suggests tags: wrk looks only at the status."""
        retries = urllib3.Retry(total=_START_SECONDS, backoff_factor=1, backoff_max=1)
        body, headers = self.bodies(content_type)[0], self.headers | {"Content-Type": content_type}
        answer = urllib3.request(
            "POST", url, body=body, headers=headers, retries=retries, timeout=_START_SECONDS
        ).json()
        if not (answer.get("results") or answer.get("suggestions")):
            raise click.ClickException(f"{url} suggested nothing: {answer}")

    def _run(self, server: psutil.Process, url: str, content_type: str, seconds: int) -> Figures:
        file = self.scratch / "bodies.txt"
        file.write_text("\n".join(self.bodies(content_type)))
        options = ["-t1", f"-c{self.clients}", f"-d{seconds}s", "--timeout", "60s"]
        options += [f"--header={name}: {value}" for name, value in self.headers.items()]
        command = ["wrk", *options, "-s", str(Path(__file__).with_suffix(".lua")), url]
        command += ["--", str(file), content_type, next(_PREFIXES)]
        processes = [server, *server.children(recursive=True)]
        cpu_before, memory = _cpu_seconds(processes), 0
        with subprocess.Popen(command, stdout=subprocess.PIPE) as wrk:
            while wrk.poll() is None:
                time.sleep(1)
                memory = max(memory, sum(each.memory_full_info().pss for each in processes))
            figures: Figures = json.loads(wrk.communicate()[0].splitlines()[-1])
        return figures | {
            "per_second": figures["requests"] / figures["seconds"],
            "cpu_ms": (_cpu_seconds(processes) - cpu_before) * 1000 / figures["requests"],
            "memory_mb": memory / 2**20,
        }


@click.command(context_settings={"show_default": True})
@click.argument("folder", metavar="CORPORA_FOLDER", type=click.Path(exists=True, path_type=Path))
@click.argument("corpus")
@click.option(
    "--peers-python",
    type=click.Path(exists=True, dir_okay=False),
    default=sys.executable,
    show_default="this one",
    help="A Python that has benchmarks/requirements.txt installed.",
)
@click.option("--workers", type=click.IntRange(1), default=os.cpu_count(), help="For each server.")
@click.option("--clients", type=click.IntRange(1), default=16)
@click.option("--seconds", type=click.IntRange(1), default=10, help="For each row.")
@click.option("--neo4j", metavar="URI", help="An empty Neo4j database, which is filled and wiped.")
def main(
    folder: Path,
    corpus: str,
    peers_python: str,
    workers: int,
    clients: int,
    seconds: int,
    neo4j: str | None,
) -> None:
    """Measure requests a second, latency and memory over loopback. It needs wrk.

    \b
    Example:
      python -m benchmarks.serving corpora se-travel --peers-python .peers/bin/python
    """
    if not shutil.which("wrk"):
        raise click.ClickException("Install wrk, which makes the load.")
    if neo4j:
        scratch_neo4j.require_empty(neo4j)
    posts = corpora.load(folder, corpus, "test")
    by_title = {post["title"]: post for post in posts if post.get("title")}
    train = folder / f"{corpus}.train.jsonl.gz"
    with tempfile.TemporaryDirectory() as scratch:
        load = Load([*by_title], clients, seconds, Path(scratch))
        writing = replace(load, writes=[*by_title.values()][9::10])
        rows = {"Annif, /v1": _annif(load, folder, corpus, peers_python, workers)}
        rows |= _tagrec("tagrec", writing, train, str(Path(scratch, "store.db")), workers)
        if neo4j:
            try:
                rows |= _tagrec("tagrec on Neo4j", writing, train, neo4j, workers)
            finally:
                scratch_neo4j.clear(neo4j)
    click.echo(f"{corpus}: {clients} clients, {workers} workers, {seconds} s a row.\n")
    click.echo(results_table(rows))


def results_table(rows: dict[str, Figures]) -> str:
    """The first row is the one that the others are compared with."""
    base = next(iter(rows.values()))
    header = ["Server", "Requests a second", "Lead", "Median (ms)", "p99 (ms)", "Lead"]
    header += ["CPU a request (ms)", "Peak memory (MiB)", "Errors"]
    cells = [
        [
            name,
            number(row["per_second"]),
            f"{number(row['per_second'] / base['per_second'])}x",
            *map(number, (row["p50_ms"], row["p99_ms"])),
            f"{number(base['p99_ms'] / row['p99_ms'])}x",
            *map(number, (row["cpu_ms"], row["memory_mb"])),
            str(row["errors"]),
        ]
        for name, row in rows.items()
    ]
    return table(header, cells)


def _annif(load: Load, folder: Path, corpus: str, python: str, workers: int) -> Figures:
    project, port = load.scratch / "annif", free_port()
    project.mkdir()
    click.echo("Training Annif", err=True)
    training = [python, "-m", "benchmarks.annif_project", str(folder), corpus, str(project)]
    if (trained := subprocess.run(training, capture_output=True, text=True)).returncode:
        raise click.ClickException(f"Annif could not be trained: {trained.stderr[-2000:]}")
    command = [python, "-m", "gunicorn", "annif:create_app()", f"--bind=127.0.0.1:{port}"]
    command += [f"--workers={workers}", "--worker-class=uvicorn.workers.UvicornWorker"]
    command += ["--preload", "--no-control-socket", "--log-level=warning"]
    url = f"http://127.0.0.1:{port}/v1/projects/{annif_project.ENSEMBLE}/suggest"
    variables = os.environ | annif_project.environment(project)
    with psutil.Popen(command, env=variables, stdout=sys.stderr) as server:
        try:
            return load.measure(server, url, _FORM)
        finally:
            server.terminate()


def _tagrec(name: str, load: Load, train: Path, store: str, workers: int) -> dict[str, Figures]:
    click.echo(f"Training {name}", err=True)
    compile_kernels()
    run_tagrec("learn", train, "--store", store)
    with serving(store, workers) as server:
        load = replace(load, headers=server.authorization)
        reading = replace(load, writes=())
        ways = {
            "/v1": (reading, "v1/projects/tagrec/suggest", _FORM),
            "/api": (reading, "api/suggest", _JSON),
            "/api, one write in ten": (load, "api/suggest", _JSON),
        }
        return {
            f"{name}, {way}": each.measure(server.process, server.url + path, content_type)
            for way, (each, path, content_type) in ways.items()
        }


def _wait_until_idle(server: psutil.Process) -> None:
    """A server may go on loading in the background after its first answers."""
    processes = [server, *server.children(recursive=True)]
    for _ in range(_START_SECONDS):
        before = _cpu_seconds(processes)
        time.sleep(1)
        if _cpu_seconds(processes) - before < _IDLE_SHARE:
            return


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in processes))


if __name__ == "__main__":
    main()
