"""Fits the ranker that ships with tagrec, and the ones that leave a corpus out.

python -m benchmarks.prior CORPORA_FOLDER [--leave-out FOLDER]
"""

import argparse
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import orjson

from benchmarks import corpora
from tagrec import methods
from tagrec.analysis.language import detect_language
from tagrec.analysis.settings import TextSettings
from tagrec.analysis.terms import analyser_for
from tagrec.graph.store import Record
from tagrec.methods.ranker import Ranker
from tagrec.methods.ranker.examples import Examples, replay
from tagrec.methods.ranker.neural_net import NeuralNet
from tagrec.post import Post

WIDTHS = (48, 24)
STEPS = 9_000
ROWS_PER_CORPUS = 150_000
# The sizes of collection to learn from, and how many times each is drawn from a corpus.
SIZES = {12: 24, 40: 16, 150: 8, 600: 4, 2_000: 2, 100_000: 2}


def clean_training_posts(folder: Path, names: Sequence[str]) -> dict[str, list[Post]]:
    """Each train split, less any post that is in another corpus's test part."""

    def identity(post: corpora.Post) -> str:
        return post.get("url", "") + re.sub(r"\W", "", post["title"].lower())

    tested = {name: {*map(identity, corpora.load(folder, name, "test"))} for name in names}
    cleaned = {}
    for name in names:
        banned = set().union(*(posts for other, posts in tested.items() if other != name))
        posts = corpora.load(folder, name, "train")
        cleaned[name] = [Post.from_json(post) for post in posts if identity(post) not in banned]
    return cleaned


def examples_of(posts: Sequence[Post], method: Ranker) -> Examples:
    """Replay stretches of a corpus, small and large, so that the ranker meets many collections."""
    draw = random.Random(0)
    settings = TextSettings(language=detect_language(posts[::10])).dumps()
    analyser, parts = analyser_for(settings), []
    for size, times in SIZES.items():
        for time in range(times):
            length = min(len(posts), 2 * size + 20)
            start = draw.randrange(len(posts) - length + 1)
            stretch = posts[start : start + length]
            if time % 2:
                stretch = _thinned(stretch, draw, keep_words=method.name == "semantic")
                for field in ("user", "resource"):
                    if draw.random() < 0.4:
                        stretch = _with_invented(field, stretch, draw)
            terms = analyser.counted(stretch)
            blocks = _blocks(length, min(size, length // 2), draw)
            parts.append(
                replay(
                    [*map(Record, stretch, terms)], {"text": settings}, blocks, method.gatherer()
                )
            )
    examples = Examples.join(parts)
    rows = np.random.default_rng(0).permutation(len(examples.rows))
    return Examples(*(column[np.resize(rows, ROWS_PER_CORPUS)] for column in examples))


def _thinned(posts: Sequence[Post], draw: random.Random, keep_words: bool) -> list[Post]:
    """The posts without some fields, or the ranker would tell corpora apart by which they have."""
    blanks: dict[str, Any] = {"text": "", "url": "", "user": "", "resource": "", "time": None}
    dropped = {name: blank for name, blank in blanks.items() if draw.random() < 0.5}
    if keep_words:  # Other words would mean working out every vector again.
        dropped = {name: blank for name, blank in dropped.items() if name not in ("text", "url")}
    elif "text" not in dropped and draw.random() < 0.3:
        return [
            replace(post, title="", text=f"{post.title} {post.text}", **dropped) for post in posts
        ]
    share = draw.choice([1, 1, 0.5])  # Some collections mix posts with and without a field.
    return [replace(post, **dropped) if draw.random() < share else post for post in posts]


def _with_invented(field: str, posts: Sequence[Post], draw: random.Random) -> list[Post]:
    """Few corpora have users or shared resources, so invent some, more or less true to a tag."""
    loyalty, number = draw.uniform(0, 0.7), max(len(posts) // draw.choice([2, 6, 30]), 2)

    def invent(post: Post) -> Any:
        if draw.random() < loyalty:
            return str(crc32(draw.choice(post.tags).encode()) % number)
        return str(int(number ** draw.random()))

    return [replace(post, **{field: invent(post)}) for post in posts]


def _blocks(length: int, first: int, draw: random.Random) -> Iterator[tuple[int, Sequence[int]]]:
    """Ask both about the very next post, as in daily use, and about posts long after."""
    asked = min(length - first, 1_600)
    for known in sorted(draw.sample(range(first, length), asked // 8)):
        later = range(known + 1, min(length, known + known // 3 + 8))
        yield known, [known, *later[:2], *draw.sample(later, min(len(later), 5))]


def fit(examples: Sequence[Examples], steps: int = STEPS) -> NeuralNet:
    joined = Examples.join(examples)
    return NeuralNet.untrained(joined.rows, WIDTHS).trained(
        *joined, steps=steps, rate=0.004, batch=512, decay=0.4
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument(
        "--leave-out", type=Path, help="also write CORPUS.json here for each corpus"
    )
    parser.add_argument("--method", choices=["ranker", "semantic"], default="ranker")
    arguments = parser.parse_args()
    method = methods.create(arguments.method)
    assert isinstance(method, Ranker)
    names = [name for name in corpora.names(arguments.corpora) if name not in corpora.SPEED_ONLY]
    examples = {
        name: examples_of(posts, method)
        for name, posts in clean_training_posts(arguments.corpora, names).items()
    }
    method.shipped_prior.write_bytes(orjson.dumps(fit([*examples.values()]).to_json()))
    if arguments.leave_out:
        arguments.leave_out.mkdir(parents=True, exist_ok=True)
        for name in names:
            # A corpus and its variants, such as NAME and NAME-titles, are left out together.
            others = [o for o in names if not (o.startswith(name) or name.startswith(o))]
            net = fit([examples[other] for other in others])
            (arguments.leave_out / f"{name}.json").write_bytes(orjson.dumps(net.to_json()))
            print(f"{name}: fitted on {', '.join(others)}")


if __name__ == "__main__":
    main()
