"""Where each tag lies among the vectors, at one moment of a collection."""

from collections.abc import Callable

import numpy as np

from tagrec.analysis.kinds import Ids
from tagrec.graph.arrays import distinct
from tagrec.graph.store import Graph
from tagrec.graph.subjects import subjects_of
from tagrec.graph.subjects.index import Listed
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.meaning.posts import PostVectors, lengths

MOST_SUBJECTS = 10_000
"""In a larger vocabulary, the meaning of a subject that has no posts is not weighed."""

_NO_TAG = [0]  # With this, there is a row even where there is no tag.


def listed_in(graph: Graph) -> Listed:
    subjects = subjects_of(graph)
    if subjects and subjects.size <= MOST_SUBJECTS:
        return subjects.listed()
    return Listed(np.zeros(0, np.int64), [])


class TagVectors:
    """A row for each tag, in order of id."""

    def __init__(self, posts: PostVectors, listed: Ids, names_of: Callable[[Ids], Floats]) -> None:
        used = np.fromiter(posts.tag_posts, np.int64)
        self.ids = distinct(np.concatenate([used, listed, _NO_TAG]))
        self.is_listed = np.isin(self.ids, listed)
        self.names = names_of(self.ids)
        self.posts, self.sums = np.zeros(len(self.ids)), np.zeros(self.names.shape)
        for tag, row in zip(used.tolist(), self.ids.searchsorted(used).tolist(), strict=True):
            self.posts[row], self.sums[row] = posts.tag_posts[tag], posts.tag_sums[tag]
        # A name counts as one more post, so a tag with no posts has a centre too.
        self.centres = self.sums + self.names
        self.centre_lengths = lengths(self.centres)
