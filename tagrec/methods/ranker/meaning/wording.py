"""What a candidate's name is like as a piece of language, which few posts cannot show."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tagrec.analysis.memo import BatchMemo
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.evidence import Evidence
from tagrec.methods.ranker.meaning.posts import LENGTH, evened, lengths
from tagrec.methods.ranker.meaning.texts import name_of
from tagrec.methods.ranker.meaning.word_vectors import WordVectors

FEATURES = [
    "wording.weight",
    "wording.rarity",
    "wording.pieces",
    "wording.like_verbs",
    "wording.like_filler",
    "wording.like_post",
    "wording.like_names",
]

_MOST_NAMES = 30_000  # that are remembered, at a kilobyte each
_VERBS = "use make get take need want find know keep try put using making used made going"
_FILLER = "good best new great really very some other many different possible better thing way"


@cache
class Wording:
    def __init__(self) -> None:
        self._vectors = WordVectors()
        self._probes = evened(self._vectors.of([_VERBS, _FILLER]))
        self._of_tags = BatchMemo[str, Floats](
            lambda tags: [*self._described([*map(name_of, tags)])], _MOST_NAMES
        )

    def features(self, evidence: Evidence, posts: Floats) -> Floats:
        """Indexed by post, feature and candidate. `posts` are their evened word vectors."""
        known, is_filled = evidence.tags.shape[1], evidence.is_filled
        names = np.full(is_filled.shape, "", object)
        names[:, :known][is_filled[:, :known]] = evidence.names[is_filled[:, :known]]
        for post, column in np.argwhere(is_filled[:, known:]).tolist():
            names[post, known + column] = evidence.new_tag(post, known + column)
        described = np.array(self._of_tags.many(names.ravel().tolist())).reshape(*names.shape, -1)
        facts, vectors = np.split(described, [-self._probes.shape[1]], 2)
        like_post = vectors @ posts[:, :, None]
        # A new tag that is much like a known candidate is seldom wanted beside it.
        like_names = np.zeros_like(like_post)
        likeness = vectors[:, known:] @ vectors[:, :known].swapaxes(1, 2)
        like_names[:, known:, 0] = likeness.max(2)
        cosines = np.concatenate([like_post, like_names], 2) / LENGTH**2
        return np.concatenate([facts, 5 * cosines], 2).swapaxes(1, 2)

    def _described(self, names: Sequence[str]) -> Floats:
        """A row for each: the features that depend on the name alone, and then its vector."""
        pieces = self._vectors.pieces_of(names)
        sums, sizes = self._vectors.summed(pieces), np.diff(pieces.offsets)
        vectors = evened(sums)
        # The model numbers its pieces from the commonest up.
        rarest = np.zeros(len(names), np.int64)
        np.maximum.at(rarest, np.arange(len(names)).repeat(sizes), pieces.ids)
        numbers = np.column_stack([rarest + 300, sizes.clip(1)])
        weights = lengths(sums) / np.sqrt(numbers[:, 1]) + 0.3
        likeness = 5 * vectors @ self._probes.T / LENGTH**2
        columns = np.log(weights), np.log(numbers), likeness, vectors
        return np.column_stack(columns).astype(np.float32)
