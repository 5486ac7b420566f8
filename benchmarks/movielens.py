"""The MovieLens 10M experiment of Harenslak's thesis (table D.7), and a split by time beside it.

    python -m benchmarks.movielens FOLDER popular user-popular harenslak

FOLDER holds the release's tags.dat and movies.dat.
"""

from dataclasses import replace
from pathlib import Path

import click

from benchmarks.report import table
from tagrec import evaluation, formats
from tagrec.cli._shared import progress_bar
from tagrec.post import Post

FOLDS = 5
# The thesis's best F1 for each method that it ran, and the number of tags that gave it.
THESIS = {
    "popular": (0.0265, 8),
    "user-popular": (0.1736, 2),
    **dict.fromkeys(("tfidf", "tfiwf", "tfiwf2", "wfidf", "btfidf", "ntfidf"), (0.0254, 10)),
    "lsi:topics=5": (0.0131, 2),
    "lda:topics=5": (0.0149, 4),
    "lipczak-content": (0.0370, 6),
    "lipczak-content:popularity": (0.0369, 6),
    "lipczak-content:title-to-title": (0.0909, 3),
    "harenslak": (0.0909, 3),
}


def load(folder: Path) -> list[Post]:
    """One post for each user, movie and moment, its tags split at spaces and in lower case."""
    return [
        replace(post, tags=tuple(dict.fromkeys(" ".join(post.tags).lower().split())))
        for post in formats.read(folder / "tags.dat").posts
    ]


def f1_by_number_of_tags(trial: evaluation.Trial) -> dict[int, float]:
    curve = trial.scores(evaluation.RULES["thesis"]).curve()
    return {k: figures["f1"] for k, figures in enumerate(curve, 1)}


def row(folds: evaluation.Trial, by_time: evaluation.Trial) -> list[str]:
    curves = [*map(f1_by_number_of_tags, (folds, by_time))]
    best = [f"{max(curve.values()):.4f} at {max(curve, key=curve.__getitem__)}" for curve in curves]
    if folds.method not in THESIS:
        return [f"`{folds.method}`", "", "", *best]
    f1, k = THESIS[folds.method]
    return [f"`{folds.method}`", f"{f1:.4f} at {k}", f"{curves[0][k]:.4f}", *best]


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("methods", nargs=-1)
def main(folder: Path, methods: tuple[str, ...]) -> None:
    """Print the F1 of METHODS, by default those of the thesis."""
    posts = load(folder)
    click.echo(f"{len(posts):,} posts", err=True)
    protocols = [evaluation.k_fold(posts, FOLDS), [evaluation.by_time(posts)]]
    names = methods or tuple(THESIS)
    questions = len(names) * sum(len(split.test) for splits in protocols for split in splits)
    with progress_bar("Answering", questions) as bar:
        trials = [evaluation.run(splits, names, progress=bar) for splits in protocols]
    header = ["Method", "Thesis", "At its number of tags", "Best, random folds", "Best, by time"]
    click.echo(table(header, map(row, *trials)))


if __name__ == "__main__":
    main()
