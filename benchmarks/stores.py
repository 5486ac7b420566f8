"""`python -m benchmarks.stores`: learning, copying and disk, on Neo4j and the embedded store."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import click

from benchmarks import scratch_neo4j
from benchmarks.processes import CpuClock, compile_kernels, run_tagrec
from benchmarks.report import number, table


def _megabytes(files: Iterable[Path]) -> float:
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def _row(name: str, embedded: float, neo4j: float) -> list[str]:
    return [name, number(embedded), number(neo4j), f"{number(neo4j / embedded)}x"]


@click.command(context_settings={"show_default": True})
@click.argument("file", type=click.Path(exists=True))
@click.option("--rounds", type=click.IntRange(1), default=3, help="The first finds a new server.")
@click.option("--copy/--no-copy", default=True, help="Also time `tagrec copy`.")
def main(file: str, rounds: int, copy: bool) -> None:
    """Learn FILE into both stores in turn, with a Neo4j of its own. CPU times include Neo4j's.

    \b
    Example:
      python -m benchmarks.generate 122000 posts.jsonl
      python -m benchmarks.stores posts.jsonl --rounds 1 --no-copy
    """
    compile_kernels()
    clock, rows = CpuClock(), []

    def cost(*arguments: object) -> tuple[float, float]:
        start, used = clock(), run_tagrec(*arguments)
        click.echo(f"{arguments[0]}: {used}", err=True)
        return clock() - start, used.seconds

    def compare(job: str, *costs: tuple[float, float]) -> None:
        for name, pair in zip(("CPU", "wall time"), zip(*costs, strict=True), strict=True):
            rows.append(_row(f"{job}, {name} (s)", *pair))

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with scratch_neo4j.own_server(folder / "neo4j") as server:
            for turn in range(1, rounds + 1):
                stores = folder / f"{turn}.db", server.uri
                learn = "learn", file, "--collection", f"learnt-{turn}", "--store"
                compare(f"`learn`, round {turn}", *(cost(*learn, store) for store in stores))
                if copy:
                    copying = "copy", "--as", f"copied-{turn}", stores[0]
                    targets = folder / f"{turn}-copy.db", server.uri
                    only = "--collection", f"learnt-{turn}"
                    compare(f"`copy`, round {turn}", *(cost(*copying, t, *only) for t in targets))
        # The server has stopped, so all that its log held is in these files.
        database = _megabytes((folder / "neo4j/data/databases/neo4j").rglob("*"))
        rows.append(_row("Disk, for all rounds (MB)", _megabytes(folder.glob("*.db*")), database))
    click.echo(table(["", "Embedded", "Neo4j", "Ratio"], rows))


if __name__ == "__main__":
    main()
