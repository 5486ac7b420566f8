"""Every method on every corpus of a folder, with its speed, written into its page of results."""

import json
import os
import platform
import random
from pathlib import Path
from statistics import fmean, median
from typing import Any

import click

from benchmarks import corpora
from benchmarks.report import number, table
from tagrec import Post, methods
from tagrec.evaluation.trial import Trial, answer, prepare, throwaway
from tagrec.recommender import Recommender

Figures = dict[str, float]
Results = dict[str, dict[str, Figures]]

ROOT = Path(__file__).parent.parent
START, END = "<!-- all methods -->", "<!-- end of all methods -->"
BATCH = 250


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--corpus", "only", multiple=True, help="Only this corpus. Repeatable.")
@click.option("--method", "names", multiple=True, help="Only this method. Repeatable.")
@click.option(
    "--prior-folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Holds CORPUS.json, a built-in ranker that was fitted without that corpus.",
)
@click.option(
    "--seconds",
    default=1.0,
    show_default=True,
    help="A slow method is given no more test posts of a corpus after this long.",
)
@click.option("--resume", is_flag=True, help="Keep the saved figures, and measure only the rest.")
@click.option("--results", "saved", type=Path, default=ROOT / "build/benchmarks/all_methods.json")
@click.option("--page", type=Path, default=ROOT / "benchmarks/results/methods.md")
def main(
    folder: Path,
    only: tuple[str, ...],
    names: tuple[str, ...],
    prior_folder: Path | None,
    seconds: float,
    resume: bool,
    saved: Path,
    page: Path,
) -> None:
    """Measure on NAME.train.jsonl.gz and NAME.test.jsonl.gz in FOLDER. Saves after each step.

    \b
    Example:
      python -m benchmarks.all_methods corpora
    """
    if START not in page.read_text():
        raise click.UsageError(f"{page} needs the lines {START} and {END}.")
    results: Results = json.loads(saved.read_text()) if saved.exists() else {}
    saved.parent.mkdir(parents=True, exist_ok=True)
    wanted = names or [method["name"] for method in methods.describe()]
    for corpus in only or corpora.scored_names(folder):
        measured = results.setdefault(corpus, {})
        if not (due := [name for name in wanted if not (resume and name in measured)]):
            continue
        if prior_folder:
            os.environ.pop("TAGREC_NETS", None)
            if (prior := prior_folder / corpus).exists():
                os.environ["TAGREC_NETS"] = str(prior)
        test = corpora.load(folder, corpus, "test")
        random.Random(0).shuffle(test)  # so that the first few are a fair sample
        with throwaway([*map(Post.from_json, corpora.load(folder, corpus, "train"))]) as learnt:
            for name in due:
                measured[name] = measure(learnt, name, test, seconds)
                click.echo(f"{corpus} {name} {measured[name]}")
                saved.write_text(json.dumps(results, indent=1) + "\n")
                before, _, rest = page.read_text().partition(START)
                page.write_text(f"{before}{START}\n{section(results)}\n{rest[rest.index(END) :]}")


def measure(learnt: Recommender, name: str, test: list[dict[str, Any]], seconds: float) -> Figures:
    questions = [*map(Post.from_json, corpora.questions(test))]
    trial = Trial(name)
    prepare(trial, learnt, questions[0])
    for start in range(0, len(test), BATCH):
        answer(trial, learnt, questions[start : start + BATCH], corpora.K)
        if trial.answer_seconds > seconds and name != methods.DEFAULT:
            break
    tested = len(trial.answers)
    return {
        "f1": round(corpora.f1_at_5(test[:tested], trial.answers), 4),
        "fit_seconds": round(trial.fit_seconds, 4),
        "ms_per_post": round(1000 * trial.answer_seconds / tested, 4),
        "tested": tested,
        "test_posts": len(test),
    }


def section(results: Results) -> str:
    by_method: dict[str, list[Figures]] = {}
    for measured in results.values():
        for name, figures in measured.items():
            by_method.setdefault(name, []).append(figures)
    means = {name: fmean(figures["f1"] for figures in each) for name, each in by_method.items()}
    rows = [
        [
            f"`{name}`",
            *(_f1(measured.get(name)) for measured in results.values()),
            f"{means[name]:.3f}" if len(by_method[name]) == len(results) else "",
            f"{max(figures['fit_seconds'] for figures in by_method[name]):.1f}",
            number(median(figures["ms_per_post"] for figures in by_method[name])),
        ]
        for name in sorted(means, key=lambda name: -means[name])
    ]
    header = ["Method", *results, "Mean", "Longest fit (s)", "Median ms a post"]
    notes = f"Measured on {os.cpu_count()} {platform.machine()} cores."
    if sampled := [f["tested"] for each in by_method.values() for f in each if _is_sample(f)]:
        notes += f" \\* On a random sample of the test posts, {min(sampled):,} or more."
    return f"{table(header, rows)}\n\n{notes}"


def _f1(figures: Figures | None) -> str:
    return f"{figures['f1']:.3f}" + "\\*" * _is_sample(figures) if figures else ""


def _is_sample(figures: Figures) -> bool:
    return figures["tested"] < figures["test_posts"]


if __name__ == "__main__":
    main()
