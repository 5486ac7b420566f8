"""`python -m benchmarks.many_collections`: a server's memory and open files as it serves many."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path

import click

import tagrec
from benchmarks import generate, scratch_neo4j
from benchmarks.processes import Server, compile_kernels, serving
from benchmarks.report import number, table

_QUESTIONS = 12  # enough for a worker to load the collection's whole graph
_REPORTS_A_ROUND = 4
_COLUMNS = ["Collections visited", "Memory (MB)", "Open files", "Threads", "CPU a visit (ms)"]


@click.command(context_settings={"show_default": True})
@click.option("--collections", type=click.IntRange(_REPORTS_A_ROUND), default=500)
@click.option("--posts", type=click.IntRange(1), default=200, help="In each collection.")
@click.option("--rounds", type=click.IntRange(1), default=2, help="Visits to each collection.")
@click.option("--neo4j", metavar="URI", help="An empty Neo4j database, which is filled and wiped.")
def main(collections: int, posts: int, rounds: int, neo4j: str | None) -> None:
    """Visit each collection in turn, with a completion of tags and a dozen questions."""
    compile_kernels()
    names = [f"c{place}" for place in range(collections)]
    with ExitStack() as stack:
        stack.enter_context(scratch_neo4j.borrowed(neo4j))
        store = neo4j or str(Path(stack.enter_context(tempfile.TemporaryDirectory()), "many.db"))
        stream = generate.posts(collections * posts)
        with tagrec.open(store, collection="default") as home:
            for name in names:
                with home.collections.open(name) as collection:
                    collection.learn(islice(stream, posts), fit=False)
        server = stack.enter_context(serving(store))
        click.echo(table(_COLUMNS, _rows(server, names * rounds, collections // _REPORTS_A_ROUND)))
        before = _cpu_seconds(server)
        projects = server.call("GET", "v1/projects")["projects"]
        seconds = _cpu_seconds(server) - before
        click.echo(f"\nListing {len(projects)} projects in /v1 took {number(seconds)} s of CPU.")


def _rows(server: Server, visits: list[str], step: int) -> Iterator[list[str]]:
    questions, done = cycle(generate.questions(1_000)), 0
    for end in (1, *range(step, len(visits) + 1, step)):
        before = _cpu_seconds(server)
        for name in visits[done:end]:
            server.call("GET", f"collections/{name}/api/tags?q=b")
            for question in islice(questions, _QUESTIONS):
                path = f"collections/{name}/api/suggest"
                if not server.call("POST", path, json=question | {"k": 5})["suggestions"]:
                    raise click.ClickException(f"{name} suggested nothing.")
        process, each = server.process, (_cpu_seconds(server) - before) / max(end - done, 1)
        figures = process.memory_info().rss / 1e6, process.num_fds(), process.num_threads()
        yield [f"{end:,}", *(f"{figure:,.0f}" for figure in figures), number(each * 1000)]
        done = end


def _cpu_seconds(server: Server) -> float:
    return float(sum(server.process.cpu_times()[:2]))


if __name__ == "__main__":
    main()
