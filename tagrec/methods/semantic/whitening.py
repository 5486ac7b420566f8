"""Nearness once the directions that all of a collection's posts share are played down.

It rests on sums of whole numbers, so it does not depend on the order in which posts came.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tagrec.analysis.kinds import Ids
from tagrec.methods.ranker.arrays import Floats

_LENGTH = 1_000


class Whitening:
    def __init__(self, size: int) -> None:
        self._posts = 0
        self._sum, self._products = np.zeros(size), np.zeros((size, size))
        self._tag_posts, self._tag_sums = np.zeros(0), np.zeros((0, size))
        self._names, self._names_sum = np.zeros((0, size)), np.zeros(size)

    def add_tags(self, names: Floats) -> None:
        self._names = np.vstack([self._names, _evened(names)])
        self._names_sum += _evened(names).sum(0)
        self._tag_posts = np.pad(self._tag_posts, (0, len(names)))
        self._tag_sums = np.pad(self._tag_sums, [(0, len(names)), (0, 0)])

    def add_posts(self, vectors: Floats, each_posts_tags: Sequence[list[int]]) -> None:
        vectors = _evened(vectors)
        self._posts += len(vectors)
        self._sum += vectors.sum(0)
        self._products += vectors.T @ vectors
        for vector, columns in zip(vectors, each_posts_tags, strict=True):
            self._tag_posts[columns] += 1
            self._tag_sums[columns] += vector
        vars(self).pop("_whitener", None)

    def features(self, asked: Floats, columns: Ids) -> list[np.ndarray]:
        """A ridge regression's estimate for each candidate, and its nearness by posts and name."""
        distinct, places = np.unique(columns, return_inverse=True)
        mean, tag_posts = self._sum / self._posts, self._tag_posts[distinct]
        posts = (_evened(asked) - mean) @ self._whitener
        sums = (self._tag_sums[distinct] - np.outer(tag_posts, mean)) @ self._whitener
        named = (self._names[distinct] - self._names_sum / len(self._names)) @ self._whitener
        estimates = (posts @ sums.T + tag_posts / self._posts).clip(0)
        found = [np.log(estimates + 0.02), *(8 * unit(posts) @ unit(x).T for x in (sums, named))]
        return [np.take_along_axis(each, places.reshape(columns.shape), 1) for each in found]

    @cached_property
    def _whitener(self) -> np.ndarray:
        scatter = self._products - np.outer(self._sum, self._sum) / self._posts
        ridge = (1 + self._posts / 3_000) * _LENGTH**2 * np.eye(len(scatter))
        return np.linalg.inv(np.linalg.cholesky(scatter + ridge)).T


def lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64)) + 1e-9


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / lengths(vectors)[:, None]


def _evened(vectors: Floats) -> np.ndarray:
    return np.rint(_LENGTH * unit(vectors))
