"""`python -m benchmarks.cluster`: how much of a job a Dask cluster takes off the command."""

import tempfile
from pathlib import Path

import click
from distributed import LocalCluster

from benchmarks import generate
from benchmarks.processes import CpuClock, compile_kernels, run_tagrec
from benchmarks.report import number, table


@click.command(context_settings={"show_default": True})
@click.option("--posts", type=click.IntRange(1), default=50_000, help="To learn, and to answer.")
@click.option("--workers", type=click.IntRange(1), default=2)
def main(posts: int, workers: int) -> None:
    """Run `learn` and `suggest --batch` alone, then on a local cluster.

    However many workers there are, a job takes at least the CPU time of the command itself.

    \b
    Example:
      python -m benchmarks.cluster --posts 122000 --workers 4
    """
    compile_kernels()
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(n_workers=workers, threads_per_worker=1, **loopback) as local,
    ):
        jobs: dict[str, list[object]] = {
            "learn": [generate.write(Path(folder, "posts.jsonl"), posts)],
            "suggest": [
                "-k5",
                "--json",
                "--batch",
                generate.write(Path(folder, "new.jsonl"), posts, 1),
            ],
        }
        ways = {"alone": [], "cluster": ["--cluster", local.scheduler_address]}
        clock, rows = CpuClock(), []
        for verb, arguments in jobs.items():
            for way, options in ways.items():
                start = clock()
                used = run_tagrec(verb, *arguments, "--store", Path(folder, way), *options)
                figures = used.seconds, used.cpu_seconds, clock() - start
                rows.append([f"`{verb}`, {way}", *map(number, figures)])
    click.echo(table(["Job", "Time (s)", "The command's CPU (s)", "All CPU (s)"], rows))


if __name__ == "__main__":
    main()
