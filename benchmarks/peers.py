"""`python -m benchmarks.peers`: tagrec and its peers side by side, one process at a time."""

import json
import os
import platform
import sys
from datetime import UTC, datetime
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import click

from benchmarks import corpora, plot, report, scratch_neo4j
from benchmarks.processes import compile_kernels
from benchmarks.runner import Runner
from benchmarks.systems import TITLES
from benchmarks.timing import timed

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
_ON_NEO4J = "tagrec-neo4j"


@click.command(context_settings={"show_default": True})
@click.argument("folder", metavar="CORPORA_FOLDER", type=_FOLDER)
@click.option("--corpus", "chosen", multiple=True, help="Only this corpus. May be repeated.")
@click.option(
    "--system",
    "systems",
    multiple=True,
    type=click.Choice(list(TITLES)),
    help="Only this system. May be repeated.",
)
@click.option(
    "--annif-corpus", multiple=True, help="Run Annif, which is slow, on this corpus only."
)
@click.option("--skip", multiple=True, metavar="SYSTEM:CORPUS", help="Leave out a slow pair.")
@click.option(
    "--peers-python",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default=sys.executable,
    show_default="this one",
    help="A Python that has benchmarks/requirements.txt installed.",
)
@click.option(
    "--timeout", type=click.FloatRange(1), default=180, help="Seconds for one system on one corpus."
)
@click.option(
    "--sample", type=click.IntRange(1), default=128, help="Posts in a timed Annif or Neo4j batch."
)
@click.option("--prior-folder", type=_FOLDER, help="From `benchmarks.prior --leave-out`.")
@click.option("--neo4j", metavar="URI", help="An empty Neo4j database, which is filled and wiped.")
@click.option("--neo4j-corpus", multiple=True, help="Use Neo4j on this corpus only.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="build/benchmarks",
    help="Folder for the results. Those of pairs that are not run again are kept.",
)
@click.option("--report-only", is_flag=True, help="Measure nothing; redo the table and the plot.")
def main(
    folder: Path,
    chosen: tuple[str, ...],
    systems: tuple[str, ...],
    annif_corpus: tuple[str, ...],
    skip: tuple[str, ...],
    peers_python: Path,
    neo4j_corpus: tuple[str, ...],
    output: Path,
    report_only: bool,
    **settings: Any,
) -> None:
    """Measure tagrec, Annif, Omikuji, napkinXC and fastText on a folder of corpora.

    A corpus is NAME.train.jsonl.gz with NAME.test.jsonl.gz, in tagrec's JSON Lines.

    \b
    Example:
      python -m benchmarks.peers corpora --peers-python .peers/bin/python
    """
    known = corpora.names(folder)
    if not known:
        raise click.UsageError(f"{folder} has no NAME.train.jsonl.gz.")
    _check_among(known, chosen + annif_corpus + neo4j_corpus)
    _check_among([f"{system}:{corpus}" for system, corpus in product(TITLES, known)], skip)
    # Not resolved: an environment's Python is a link, and its target has none of the packages.
    runner = Runner(folder, output / "logs", peers_python.absolute(), **settings)
    if not runner.neo4j and (neo4j_corpus or _ON_NEO4J in systems):
        raise click.UsageError("Say which Neo4j to use, with --neo4j.")
    only = {
        "annif": annif_corpus or known,
        _ON_NEO4J: (neo4j_corpus or known) if runner.neo4j else (),
    }
    pairs = [
        (corpus, system)
        for corpus, system in product(chosen or known, systems or TITLES)
        if not report_only and corpus in only.get(system, known)
    ]
    if runner.neo4j:
        scratch_neo4j.require_empty(runner.neo4j)
    runner.logs.mkdir(parents=True, exist_ok=True)
    saved = output / "results.json"
    results = json.loads(saved.read_text()) if saved.exists() else {}
    if pairs:
        compile_kernels()
    run = _describe_run()
    for step, (corpus, system) in enumerate(pairs, 1):
        click.echo(f"[{step}/{len(pairs)}] {TITLES[system]} on {corpus}: ", nl=False, err=True)
        if f"{system}:{corpus}" in skip:
            seconds, figures = 0.0, results.get(corpus, {}).get(system, {"problem": "skipped"})
        else:
            seconds, figures = timed(partial(runner.measure, system, corpus))
            figures["run"] = run
            if runner.neo4j and system == _ON_NEO4J and "problem" in figures:
                scratch_neo4j.clear(runner.neo4j)  # It was cut short before it could.
        click.echo(figures.get("problem", f"done in {seconds:.0f} s"), err=True)
        results.setdefault(corpus, {})[system] = figures
        saved.write_text(json.dumps(results, indent=1) + "\n")
    tables = report.markdown(results)
    (output / "results.md").write_text(tables, encoding="utf-8")
    click.echo(tables)
    plot.draw(results, output / "accuracy-speed.svg")
    if any(
        results[corpus][system].get("problem", "").startswith("failed") for corpus, system in pairs
    ):
        raise click.ClickException(f"A system failed. Its output is in {runner.logs}.")


def _check_among(known: list[str], given: tuple[str, ...]) -> None:
    for name in given:
        if name not in known:
            raise click.UsageError(f"There is no {name!r}. Choose from {', '.join(known)}.")


def _describe_run() -> str:
    cores = len(os.sched_getaffinity(0))
    return (
        f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, {cores} {platform.machine()} cores, "
        f"Python {platform.python_version()}, load {os.getloadavg()[0]:.1f} at the start"
    )


if __name__ == "__main__":
    main()
