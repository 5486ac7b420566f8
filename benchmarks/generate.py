"""`python -m benchmarks.generate`: made-up bookmarks whose words and tags follow Zipf's law.

Vocabularies keep growing with the collection, as real ones do. A smaller collection is the start
of a larger one with the same seed. The posts measure time and size, and say nothing of accuracy.
"""

from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from pathlib import Path
from typing import Any

import click
import numpy as np
import orjson

Post = dict[str, Any]

_SYLLABLES = [
    start + end for start in "bdfghklmnprstvz" for end in ("a", "i", "o", "u", "an", "or")
]
_BLOCK = 1_000
STOP_WORDS = 50  # the commonest words, which are never tags
_FIRST_TIME, _SECONDS_APART = 1_200_000_000, 300
_OWN_TAG_SHARE = 0.6  # of a post's further tags, those that go with its first
_NAMING_SHARE, _TOPICAL_SHARE = 0.1, 0.25  # of title words: a tag's name, a word that goes with it


def posts(number: int, seed: int = 0) -> Iterator[Post]:
    blocks = (_block(seed, place) for place in count())
    return islice((post for block in blocks for post in block), number)


def questions(number: int, seed: int = 1) -> Iterator[Post]:
    """Posts that are in no collection of another seed, with neither id nor tags."""
    return ({key: post[key] for key in ("title", "url", "user")} for post in posts(number, seed))


def write(file: Path, number: int, seed: int = 0) -> Path:
    with file.open("wb") as lines:
        lines.writelines(orjson.dumps(post) + b"\n" for post in posts(number, seed))
    return file


def _block(seed: int, place: int) -> Iterator[Post]:
    random = np.random.default_rng([seed, place])

    def ranks(size: int, head: float, tail: float) -> np.ndarray:
        """Zipf-Mandelbrot: rank r is drawn in proportion to (r + head) ** -(1 + tail)."""
        return np.minimum(head * random.pareto(tail, size), 1e7).astype(np.int64)

    tag_counts, word_counts = (
        random.geometric(0.3, _BLOCK),
        1 + random.negative_binomial(5, 0.395, _BLOCK),
    )
    tag_ends, word_ends = tag_counts.cumsum(), word_counts.cumsum()
    tag_starts, word_starts = tag_ends - tag_counts, word_ends - word_counts

    tags = ranks(tag_ends[-1], 40, 0.7)
    first = tags[tag_starts].repeat(tag_counts)
    related = _companions(first, ranks(len(tags), 4, 1.2))
    tags = np.where((random.random(len(tags)) < _OWN_TAG_SHARE) & (tags != first), related, tags)

    size = word_ends[-1]
    about = tags[tag_starts.repeat(word_counts) + random.integers(tag_counts.repeat(word_counts))]
    chance = random.random(size)
    words = np.select(
        [chance < _NAMING_SHARE, chance < _NAMING_SHARE + _TOPICAL_SHARE],
        [about + STOP_WORDS, _companions(about, ranks(size, 12, 0.8)) + STOP_WORDS],
        np.where(random.random(size) < 0.3, ranks(size, 6, 1), ranks(size, 600, 0.55)),
    )

    tag_names, word_names = (
        [*map(word, (tags + STOP_WORDS).tolist())],
        [*map(word, words.tolist())],
    )
    sites, users = ranks(_BLOCK, 30, 0.3).tolist(), ranks(_BLOCK, 20, 0.8).tolist()
    for i in range(_BLOCK):
        number, title = place * _BLOCK + i, word_names[word_starts[i] : word_ends[i]]
        yield {
            "id": f"{seed}-{number}",
            "title": " ".join(title).capitalize(),
            "tags": [*dict.fromkeys(tag_names[tag_starts[i] : tag_ends[i]])],
            "url": f"https://{word(sites[i])}.example/{'-'.join(title[:2])}",
            "user": word(users[i]),
            "time": _FIRST_TIME + number * _SECONDS_APART,
        }


def _companions(tags: np.ndarray, choices: np.ndarray) -> np.ndarray:
    """Each tag has its own fixed list of ranks, about as common as itself or more so."""
    return (tags * 7_919 + choices * 104_729) % (2 * tags + 10 * choices + 20)


@cache
def word(rank: int) -> str:
    """Common words are short."""
    rank += len(_SYLLABLES) * (rank >= STOP_WORDS) * 20
    letters = _SYLLABLES[rank % len(_SYLLABLES)]
    while rank := rank // len(_SYLLABLES):
        letters += _SYLLABLES[rank % len(_SYLLABLES)]
    return letters


@click.command()
@click.argument("number", type=click.IntRange(1))
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(number: int, file: Path, seed: int) -> None:
    """Write NUMBER posts to FILE as JSON Lines.

    \b
    Example:
      python -m benchmarks.generate 122000 posts.jsonl
    """
    write(file, number, seed)


if __name__ == "__main__":
    main()
