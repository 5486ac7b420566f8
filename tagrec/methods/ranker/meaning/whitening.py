"""Nearness once the directions that all of a collection's posts share are played down."""

import numpy as np

from tagrec.analysis.kinds import Ids
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.meaning.posts import LENGTH, PostVectors, lengths
from tagrec.methods.ranker.meaning.tags import TagVectors


class Whitening:
    def __init__(self, posts: PostVectors, tags: TagVectors) -> None:
        self._tags, self._posts = tags, max(len(posts.tags), 1)
        self._mean = posts.sum / (len(posts.tags) + 1)
        self._mean_name = tags.names.sum(0, dtype=np.float64) / (len(tags.ids) + 1)
        scatter = posts.products - np.outer(posts.sum, self._mean)
        ridge = (1 + self._posts / 3_000) * LENGTH**2 * np.eye(len(scatter))
        self._whitener = np.linalg.inv(np.linalg.cholesky(scatter + ridge)).T

    def features(
        self, asked: Floats, rows: Ids, own: Floats, is_own: np.ndarray
    ) -> list[np.ndarray]:
        """A ridge regression's estimate for each candidate, and its nearness by posts and name.

        `own` is the vector of each question's stored post, or zeros, and `is_own` marks its tags.
        """
        tags, (distinct, places) = self._tags, np.unique(rows, return_inverse=True)
        tag_posts = tags.posts[rows] - is_own
        posts = (asked - self._mean) @ self._whitener
        left_out = own.any(1, keepdims=True) * (own - self._mean) @ self._whitener
        sums = (tags.sums[distinct] - np.outer(tags.posts[distinct], self._mean)) @ self._whitener
        names = (tags.names[distinct] - self._mean_name) @ self._whitener
        each = posts, left_out, places.reshape(rows.shape)
        estimates, by_posts = _products(sums, is_own, *each)
        _, by_name = _products(names, np.zeros_like(is_own), *each)
        regression = (estimates + tag_posts / self._posts).clip(0)
        return [np.log(regression + 0.02), 8 * by_posts * (tag_posts > 0), 8 * by_name]


def _products(
    tags: np.ndarray, is_own: np.ndarray, posts: np.ndarray, left_out: np.ndarray, places: Ids
) -> tuple[np.ndarray, np.ndarray]:
    """Each post's products and cosines with its tags, as if whitened without the left-out post.

    By Sherman and Morrison's formula, that adds (x·p)(y·p) / (1 - p·p) to each product x·y.
    """
    own_own, post_own = ((left_out * each).sum(1, keepdims=True) for each in (left_out, posts))
    post_tag, own_tag = (np.take_along_axis(each @ tags.T, places, 1) for each in (posts, left_out))
    tag_tag = lengths(tags)[places] ** 2 - is_own * (2 * own_tag - own_own)
    post_tag, own_tag = post_tag - is_own * post_own, own_tag - is_own * own_own
    post_tag += post_own * own_tag / (1 - own_own)
    tag_tag += own_tag**2 / (1 - own_own)
    post_post = lengths(posts)[:, None] ** 2 + post_own**2 / (1 - own_own)
    return post_tag, post_tag / np.sqrt(post_post * tag_tag.clip(1e-9))
