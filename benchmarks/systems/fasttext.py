"""fastText's classifier, with hierarchical softmax."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

import fasttext

from benchmarks.corpora import K, Post, distinct
from benchmarks.systems import Answers, System
from benchmarks.systems.evidence import CORES, ID_FIELDS, terms

_M_PERTURB = -6


@contextmanager
def _zeroed_allocations() -> Iterator[None]:
    """fastText counts on new memory being zero, and fails with NaN when a process trains twice."""
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(_M_PERTURB, 0xFF)  # glibc fills new blocks with this byte's complement.
    try:
        yield
    finally:
        mallopt(_M_PERTURB, 0)


def _line(post: Post) -> str:
    ids = [field + "_" + "".join(post[field].split()) for field in ID_FIELDS if field in post]
    return " ".join(terms(post) + ids)


class FastText(System):
    def learn(self, posts: list[Post]) -> None:
        # Labels are numbered, because a tag may hold spaces.
        labels: dict[str, str] = {}
        path = self.folder / "train.txt"
        with path.open("w", encoding="utf-8") as file:
            for post in posts:
                for tag in distinct(post["tags"]):
                    file.write(labels.setdefault(tag, f"__label__{len(labels)}") + " ")
                file.write(_line(post) + "\n")
        self.tags = {label: tag for tag, label in labels.items()}
        with _zeroed_allocations():
            self.model = fasttext.train_supervised(
                str(path), loss="hs", dim=100, epoch=60, lr=0.2, thread=CORES, verbose=0
            )

    def suggest_many(self, posts: list[Post]) -> Answers:
        answers, _ = self.model.predict([_line(post) for post in posts], k=K)
        return [[self.tags[label] for label in answer] for answer in answers]
