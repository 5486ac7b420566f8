"""The vectors of a collection's posts, and their sums, kept in step as posts come and go.

They are whole numbers, so no sum or product depends on the order in which that happened.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from tagrec.methods.ranker.arrays import Floats

LENGTH = 1_000
"""Of every vector, before it is rounded."""


def evened(vectors: Floats) -> Floats:
    return np.rint(LENGTH * unit(vectors)).astype(np.float32)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / lengths(vectors)[..., None]


def lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors, dtype=np.float64)) + 1e-9


class PostVectors:
    def __init__(self, size: int) -> None:
        self.rows: dict[str, int] = {}  # by post id
        self.tags: list[list[int]] = []  # of each row
        self._ids: list[str] = []
        self._room = np.zeros((0, size), np.float32)
        self.sum, self.products = np.zeros(size), np.zeros((size, size))
        self.tag_sums = defaultdict[int, np.ndarray](lambda: np.zeros(size))
        self.tag_posts = Counter[int]()

    @property
    def vectors(self) -> Floats:
        return self._room[: len(self._ids)]

    def add(self, ids: Sequence[str], vectors: Floats, tags: Sequence[list[int]]) -> None:
        start, end = len(self._ids), len(self._ids) + len(ids)
        if end > len(self._room):
            self._room = np.pad(self.vectors, [(0, len(ids) + end // 8), (0, 0)])
        self._room[start:end] = vectors
        self.rows.update(zip(ids, range(start, end), strict=True))
        self._ids += ids
        self.tags += tags
        self._count(range(start, end), 1)

    def remove(self, ids: Iterable[str]) -> None:
        """The last row takes the place of each."""
        for post_id in ids:
            row = self.rows[post_id]
            self._count([row], -1)
            self._room[row], self.rows[self._ids[-1]] = self.vectors[-1], row
            self._ids[row], self.tags[row] = self._ids[-1], self.tags[-1]
            del self._ids[-1], self.tags[-1], self.rows[post_id]

    def _count(self, rows: Sequence[int], sign: int) -> None:
        vectors = self._room[rows].astype(np.float64)
        self.sum += sign * vectors.sum(0)
        self.products += sign * vectors.T @ vectors
        for row, vector in zip(rows, sign * vectors, strict=True):
            for tag in self.tags[row]:
                self.tag_sums[tag] += vector
                self.tag_posts[tag] += sign
                if not self.tag_posts[tag]:
                    del self.tag_sums[tag], self.tag_posts[tag]
