"""What a vocabulary does for accuracy, and what a large one costs, beside Annif's saved figures.

python -m benchmarks.vocabularies accuracy CORPORA_FOLDER [--test]
python -m benchmarks.vocabularies speed CORPORA_FOLDER
"""

import json
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from time import process_time

import click

import tagrec
from benchmarks import corpora, vocabulary_files
from benchmarks.annif_vocabularies import SAVED
from benchmarks.corpora import K, Post
from benchmarks.processes import compile_kernels, run_tagrec
from benchmarks.report import number, table
from benchmarks.vocabulary_files import CORPORA, LARGE, by_uris

_ROUNDS = 5
_TIMES = {
    "load_s": "Loading it (s)",
    "command_ms": "One command (ms)",
    "single_ms": "One suggestion (ms)",
    "batch_ms": "In a batch (ms)",
}

folder_argument = click.argument("folder", type=click.Path(exists=True, path_type=Path))


@click.group()
def main() -> None:
    pass


@main.command()
@folder_argument
@click.option("--test", is_flag=True, help="Score the test parts, not the last fifth of train.")
@click.option("--prior-folder", type=Path, help="From `benchmarks.prior --leave-out`.")
def accuracy(folder: Path, test: bool, prior_folder: Path | None) -> None:
    """F1@5, by URI with the vocabulary and by label without it."""
    rows, annif = [], json.loads(SAVED.read_text())
    for corpus in CORPORA:
        if prior_folder:
            os.environ["TAGREC_NETS"] = str(prior_folder / corpus)
        train = corpora.load(folder, corpus, "train")
        cut = len(train) if test else len(train) * 4 // 5
        train, asked = train[:cut], corpora.load(folder, corpus, "test") if test else train[cut:]
        without = _f1(train, asked)
        with_it = _f1(by_uris(train), by_uris(asked), vocabulary_files.published(folder, corpus))
        rows.append([corpus, f"{without:.4f}", f"{with_it:.4f}", f"{with_it / without:.3f}x"])
        if test:
            rows[-1] += [f"{annif[corpus]['f1']:.4f}", f"{with_it / annif[corpus]['f1']:.3f}x"]
    header = ["Corpus", "No vocabulary", "With it", "Gain", *["Annif with it", "Lead"] * test]
    click.echo(table(header, rows))


@main.command()
@folder_argument
def speed(folder: Path) -> None:
    """CPU times with and without a large vocabulary, of the same posts and questions."""
    compile_kernels()
    posts, questions = vocabulary_files.timed_posts(folder)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        figures = {"": dict[str, float]()}
        with tagrec.open(scratch / ".db") as recommender:
            recommender.learn(posts)
        for syntax, path in vocabulary_files.write_large(folder, scratch).items():
            store = scratch / f"{syntax}.db"
            loading = run_tagrec("vocabulary", "load", path, "--store", store)
            figures[syntax] = {"load_s": loading.cpu_seconds}
            click.echo(f"Loading {syntax} took {loading.peak_mb:.0f} MB.")
            with tagrec.open(store) as recommender:
                recommender.learn(by_uris(posts))
        for name, times in _answering(scratch, [*figures], questions).items():
            figures[name] |= times
    annif, plain = json.loads(SAVED.read_text()), figures.pop("")
    rows = [
        [
            f"{title}, {syntax}",
            *([number(plain[key]), f"{ours[key] / plain[key]:.2f}x"] if key in plain else ["", ""]),
            number(ours[key]),
            *_beside(annif.get(syntax, {}).get(key), ours[key]),
        ]
        for syntax, ours in figures.items()
        for key, title in _TIMES.items()
    ]
    click.echo(table(["", "No vocabulary", "Cost", f"{LARGE:,} subjects", "Annif", "Lead"], rows))


def _beside(annifs: float | None, ours: float) -> list[str]:
    return [number(annifs), f"{annifs / ours:.2f}x"] if annifs else ["not measured", ""]


def _f1(train: Sequence[Post], asked: Sequence[Post], vocabulary: Path | None = None) -> float:
    with tempfile.TemporaryDirectory() as folder, tagrec.open(Path(folder, "a.db")) as recommender:
        if vocabulary:
            recommender.vocabulary.load(vocabulary)
        recommender.learn(train)
        answers = recommender.suggest_many(corpora.questions(asked), k=K)
    return corpora.f1_at_5(asked, ([each.uri or each.tag for each in found] for found in answers))


def _answering(
    scratch: Path, names: Sequence[str], questions: Sequence[Post]
) -> dict[str, dict[str, float]]:
    """The stores take turns, so that a busy machine slows them alike."""

    def each_ms(work: Callable[[], object], posts: int) -> float:
        start = process_time()
        work()
        return 1000 * (process_time() - start) / posts

    def one_round(name: str, turn: int) -> tuple[float, float, float]:
        post, some, ask = questions[turn], questions[turn::_ROUNDS], opened[name].suggest_many
        store = scratch / f"{name}.db"
        command = run_tagrec("suggest", post["title"], "--text", post["text"], "--store", store)
        single = each_ms(lambda: [ask([each], k=K) for each in some], len(some))
        return (
            1000 * command.cpu_seconds,
            single,
            each_ms(lambda: ask(questions, k=K), len(questions)),
        )

    with ExitStack() as stack:
        opened = {name: stack.enter_context(tagrec.open(scratch / f"{name}.db")) for name in names}
        for recommender in opened.values():
            recommender.warm_up()
        rounds = [{name: one_round(name, turn) for name in names} for turn in range(_ROUNDS)]
    keys = [*_TIMES][1:]
    return {
        name: {key: median(each[name][place] for each in rounds) for place, key in enumerate(keys)}
        for name in names
    }


if __name__ == "__main__":
    main()
