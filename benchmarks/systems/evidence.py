"""What Omikuji, napkinXC and fastText see of a post: every field that tagrec reads but the time."""

import os
import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MultiLabelBinarizer, normalize

from benchmarks.corpora import Post, distinct

CORES = len(os.sched_getaffinity(0))
ID_FIELDS = ("user", "resource")

_TEXT_WORDS = 400
_CHARACTERS = 16 * _TEXT_WORDS  # tagrec too reads no more than it needs for those words
_ID_WEIGHT = 0.7
_find_words = re.compile(r"\w[\w+#]*").findall


def terms(post: Post) -> list[str]:
    fields = (post.get(key, "")[:_CHARACTERS] for key in ("title", "text", "url"))
    title, text, url = (_find_words(field.lower()) for field in fields)
    return [*title, *map("_".join, pairwise(title)), *text[:_TEXT_WORDS], *map("url_".__add__, url)]


def _id(field: str, post: Post) -> list[str]:
    return [post[field]] if field in post else []


class Vectoriser:
    """TF-IDF of the terms, beside the user and the resource where those ever repeat."""

    def fit(self, posts: list[Post]) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
        """The posts' features, and their tags as columns named by `tags`."""
        self._blocks = [(1.0, self._tfidf(terms))]
        for field in ID_FIELDS:
            values = [post[field] for post in posts if field in post]
            if len(set(values)) < len(values):
                self._blocks.append((_ID_WEIGHT, self._tfidf(partial(_id, field))))
        binariser = MultiLabelBinarizer(sparse_output=True)
        labels = binariser.fit_transform(distinct(post["tags"]) for post in posts)
        self.tags: list[str] = binariser.classes_.tolist()
        return self._join([tfidf.fit_transform(posts) for _, tfidf in self._blocks]), labels

    def transform(self, posts: list[Post]) -> sparse.csr_matrix:
        return self._join([tfidf.transform(posts) for _, tfidf in self._blocks])

    @staticmethod
    def _tfidf(analyzer: Callable[[Post], list[str]]) -> TfidfVectorizer:
        return TfidfVectorizer(analyzer=analyzer, sublinear_tf=True, dtype=np.float32)

    def _join(self, matrices: list[sparse.csr_matrix]) -> sparse.csr_matrix:
        if len(matrices) == 1:
            return matrices[0].sorted_indices()
        weighted = [m * weight for m, (weight, _) in zip(matrices, self._blocks, strict=True)]
        return normalize(sparse.hstack(weighted, format="csr")).sorted_indices()
