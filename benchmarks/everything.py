"""`python -m benchmarks.everything`: every verb and method, every way in, the worst first."""

import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks import generate, scratch_neo4j
from benchmarks.doors import DOORS, JOB, Action, Bench
from benchmarks.processes import CpuClock, compile_kernels, run_tagrec
from benchmarks.report import number, table

_REPEATS, _REPEATING_SECONDS = 20, 1

Clock = Callable[[], float]


class Row(NamedTuple):
    where: str
    action: Action
    first: float
    usual: float

    @property
    def gap(self) -> float:
        return self.usual / self.action.patience

    def cells(self) -> list[str]:
        times = (number(1000 * each) for each in (self.first, self.usual, self.action.patience))
        return [self.action.name, self.where, *times, f"{self.gap:.2f}x"]


class Stopwatch:
    """Keeps going past an action that fails."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.rows: list[Row] = []
        self.failures: list[str] = []

    def time(self, where: str, action: Action) -> None:
        try:
            first = self._mean(action.run, 1)
            usual = first if action.once else self._mean(action.run, _REPEATS)
        except Exception as error:
            self.failures.append(f"{action.name} ({where}): {error!s:.200}")
            click.echo(self.failures[-1], err=True)
        else:
            self.rows.append(Row(where, action, first, usual))
            click.echo(" | ".join(self.rows[-1].cells()), err=True)

    def _mean(self, run: Callable[[], object], most: int) -> float:
        start, deadline, runs = self._clock(), time.monotonic() + _REPEATING_SECONDS, 0
        while not runs or (runs < most and time.monotonic() < deadline):
            run()
            runs += 1
        return max(0, self._clock() - start) / runs


def _time_store(watch: Stopwatch, size: int, uri: str | None, skip: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, scratch_neo4j.borrowed(uri):
        folder, store = Path(scratch), uri or str(Path(scratch, "store.db"))
        bench = Bench(store, generate.write(folder / "posts.jsonl", size), folder)
        place = f"{'Neo4j' if uri else 'embedded'}, {size:,}"
        learn = partial(run_tagrec, "learn", bench.posts, "--store", store)
        watch.time(f"command, {place}", Action("learn all", JOB, learn, once=True))
        for door, actions in DOORS.items():
            if not re.search(skip, door):
                for action in actions(bench):
                    if not re.search(skip, f"{door} {action.name}"):
                        watch.time(f"{door}, {place}", action)


def _time_neo4j(watch: Stopwatch, sizes: list[int], skip: str) -> None:
    with tempfile.TemporaryDirectory() as home, scratch_neo4j.own_server(Path(home)) as server:
        for size in sizes:
            _time_store(watch, size, server.uri, skip)


def _sizes(context: click.Context, option: click.Parameter, value: str) -> list[int]:
    return [click.IntRange(100)(size, option, context) for size in value.split()]


@click.command(context_settings={"show_default": True})
@click.option("--embedded", default="1000 50000", callback=_sizes, help="Numbers of posts.")
@click.option(
    "--neo4j", default="300 5000", callback=_sizes, help="The same, on a Neo4j of its own."
)
@click.option("--skip", default="^$", help="A pattern for what to leave out, like 'page|lda'.")
@click.option("--cpu", is_flag=True, help="Count CPU time, not the clock's: for a busy machine.")
def main(embedded: list[int], neo4j: list[int], skip: str, cpu: bool) -> None:
    """Time what a user can do, against how long they would gladly wait for it.

    \b
    Example:
      python -m benchmarks.everything --embedded 1000 --neo4j "" --skip semantic
    """
    compile_kernels()
    watch = Stopwatch(CpuClock() if cpu else time.perf_counter)
    for size in embedded:
        _time_store(watch, size, None, skip)
    if neo4j:
        _time_neo4j(watch, neo4j, skip)
    header = ["Action", "Where", "First (ms)", "Usual (ms)", "Patience (ms)", "Gap"]
    click.echo(table(header, map(Row.cells, sorted(watch.rows, key=lambda row: -row.gap))))
    if watch.failures:
        raise click.ClickException("\n".join(["These failed:", *watch.failures]))


if __name__ == "__main__":
    main()
