"""Reading corpora and scoring answers. It shares no code with tagrec, which it judges."""

import gzip
import json
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean, harmonic_mean
from typing import Any

Post = dict[str, Any]

K = 5
# Bags of words, not text as people write it, so they count towards no mean of accuracy.
SPEED_ONLY = {"citeulike-t-bow"}
_FINNISH = {"annif-archaeology", "makupalat-fi"}
_MOST_ASKED = 3_000
_ANSWERS = ("tags", "uris")


def names(folder: Path) -> list[str]:
    """The corpora in a folder, smallest first."""
    files = sorted(folder.glob("*.train.jsonl.gz"), key=lambda file: file.stat().st_size)
    return [file.name.removesuffix(".train.jsonl.gz") for file in files]


def scored_names(folder: Path) -> list[str]:
    return [name for name in names(folder) if name not in SPEED_ONLY]


def language(name: str) -> str:
    """For a peer that must be told."""
    return "finnish" if name in _FINNISH else "english"


def load(folder: Path, name: str, part: str, limit: int | None = None) -> list[Post]:
    """The posts of a corpus's `train` or `test` part."""
    with gzip.open(folder / f"{name}.{part}.jsonl.gz") as lines:
        return [json.loads(line) for line in islice(filter(bytes.strip, lines), limit)]


def split(folder: Path, name: str, on_test: bool) -> tuple[list[Post], list[Post]]:
    """The posts to learn and to ask about. Without `on_test`, both are from the train part."""
    train = load(folder, name, "train")
    if on_test:
        return train, load(folder, name, "test")
    cut = len(train) - min(len(train) // 5, _MOST_ASKED)
    return train[:cut], train[cut:]


def questions(posts: Iterable[Post]) -> list[Post]:
    """The posts as a system is asked about them: without their tags."""
    return [{key: value for key, value in post.items() if key not in _ANSWERS} for post in posts]


def distinct(tags: Iterable[str]) -> list[str]:
    """Each tag once, in order, whatever its letter case, Unicode form and spacing."""
    folded = (" ".join(unicodedata.normalize("NFC", tag).casefold().split()) for tag in tags)
    return list(dict.fromkeys(filter(None, folded)))


def f1_at_5(posts: Sequence[Post], answers: Iterable[Iterable[str]]) -> float:
    """The harmonic mean of mean precision and mean recall. Precision always divides by five."""
    precisions, recalls = [], []
    for post, answer in zip(posts, answers, strict=True):
        wanted = distinct(post["tags"])
        hits = sum(tag in wanted for tag in distinct(answer)[:K])
        precisions.append(hits / K)
        recalls.append(hits / len(wanted))
    return float(harmonic_mean([fmean(precisions), fmean(recalls)]))
