"""Fits a net that ships with tagrec, and the ones that leave corpora out.

python -m benchmarks.prior CORPORA_FOLDER --net NAME [--leave-out FOLDER]
"""

import argparse
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import orjson

from benchmarks import corpora
from benchmarks.practice import Practice, hard_practices, practices
from tagrec import blas, methods
from tagrec.analysis.language import detect_language
from tagrec.analysis.settings import TextSettings
from tagrec.analysis.terms import analyser_for
from tagrec.formats import vocabularies
from tagrec.graph.store import Record
from tagrec.graph.subjects import Subjects
from tagrec.methods.ranker import Ranker, shipped
from tagrec.methods.ranker.examples import Examples, replay
from tagrec.methods.ranker.neural_net import NeuralNet
from tagrec.post import Post
from tagrec.subject import Subject

WIDTHS = (48, 24)
STEPS = 12_000
ROWS_PER_CORPUS = 100_000
FOLDS = 4
# For each net, the sizes of collection to learn from, and how often each is drawn from a corpus.
SIZES = {
    "plain": {200: 2, 800: 2, 2_500: 4, 10_000: 2},
    "small": {0: 8, 4: 8, 12: 12, 30: 12, 80: 6, 200: 4, 1_200: 2},
    "semantic": {0: 6, 12: 10, 40: 8, 150: 4, 600: 2, 4_000: 2},
}
HARD_SIZES = {
    "plain": [300, 300, 1_000, 2_500],
    "small": [12, 12, 20, 20, 40, 40, 40, 80, 150, 300, 600],
    "semantic": [12, 20, 40, 40, 80, 150, 300],
}


def clean_training_posts(folder: Path, names: Sequence[str]) -> dict[str, list[Post]]:
    """Each train split, less any post that is in another corpus's test part."""

    def identity(post: corpora.Post) -> str:
        return post.get("url", "") + re.sub(
            r"\W", "", (post.get("title") or post.get("text", "")[:200]).lower()
        )

    tested = {name: {*map(identity, corpora.load(folder, name, "test"))} for name in names}
    cleaned = {}
    for name in names:
        banned = set().union(*(posts for other, posts in tested.items() if other != name))
        posts = corpora.load(folder, name, "train")
        cleaned[name] = [Post.from_json(post) for post in posts if identity(post) not in banned]
    return cleaned


def vocabulary_of(folder: Path, name: str) -> Sequence[Subject]:
    return next((vocabularies.read(file) for file in folder.glob(f"{name}.vocab.*")), ())


def examples_of(posts: Sequence[Post], vocabulary: Sequence[Subject], net: str) -> Examples:
    # For `semantic`, other words would mean working out every vector again.
    usual = practices(posts, SIZES[net], vocabulary, keep_words=net == "semantic")
    hard = hard_practices(posts, HARD_SIZES[net])
    return Examples.join(
        [
            _replayed(usual, posts, vocabulary, net, ROWS_PER_CORPUS),
            _replayed(hard, posts, (), net, ROWS_PER_CORPUS // 5),
        ]
    )


def _replayed(
    each: Iterable[Practice],
    posts: Sequence[Post],
    vocabulary: Sequence[Subject],
    net: str,
    most: int,
) -> Examples:
    method = methods.create("semantic" if net == "semantic" else "ranker")
    assert isinstance(method, Ranker)
    settings = TextSettings(language=detect_language(posts[::10])).dumps()
    analyser, parts = analyser_for(settings), []
    whole = Subjects.of(vocabulary, analyser) if vocabulary else None
    for stretch, blocks, listed in each:
        subjects = None
        if listed:
            subjects = whole or Subjects.of(listed, analyser)
            stretch = subjects.retagged(stretch)
        records = [*map(Record, stretch, analyser.counted(stretch))]
        parts.append(replay(records, {"text": settings}, blocks, method.gatherer(net), subjects))
    examples = Examples.join(parts)
    rows = np.random.default_rng(0).permutation(len(examples.rows))[:most]
    return Examples(*(column[rows] for column in examples))


def fit(examples: Sequence[Examples], path: Path) -> None:
    joined = Examples.join(examples)
    with blas.one_thread():
        net = NeuralNet.untrained(joined.rows, WIDTHS)
        net = net.trained(*joined, steps=STEPS, rate=0.004, batch=512, decay=0.4)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(orjson.dumps(net.to_json()))


def fit_leaving_out(examples: Mapping[str, Examples], net: str, folder: Path) -> None:
    """Deal the corpora into folds, and give each a net that was fitted on the other folds."""
    # A corpus and its variants, such as NAME and NAME-titles, are left out together.
    family = {name: min(filter(name.startswith, examples)) for name in examples}
    families = sorted({*family.values()})
    for fold in range(FOLDS):
        first, *rest = left_out = [
            name for name in examples if family[name] in families[fold::FOLDS]
        ]
        path = folder / first / f"{net}.json"
        fit([each for name, each in examples.items() if name not in left_out], path)
        for name in rest:
            (folder / name).mkdir(exist_ok=True)
            (folder / name / path.name).write_bytes(path.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--net", choices=SIZES, required=True)
    parser.add_argument("--leave-out", type=Path, help="also write CORPUS/NAME.json here")
    given = parser.parse_args()
    names = corpora.scored_names(given.corpora)
    examples = {
        name: examples_of(posts, vocabulary_of(given.corpora, name), given.net)
        for name, posts in clean_training_posts(given.corpora, names).items()
    }
    fit([*examples.values()], shipped.FOLDER / f"{given.net}.json")
    if given.leave_out:
        fit_leaving_out(examples, given.net, given.leave_out)


if __name__ == "__main__":
    main()
