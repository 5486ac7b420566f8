"""The latest fifth of a collection, put as questions to the rest of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Kind
from tagrec.analysis.term_arrays import Terms
from tagrec.graph.memory import MemoryGraph
from tagrec.graph.store import Record, View
from tagrec.graph.subjects import Subjects, with_subjects
from tagrec.methods.parts.questions import Questions
from tagrec.methods.parts.scores import Floats, Scores

FEWEST_POSTS = 20  # a figure measured on fewer is noise
MOST_POSTS = 1_500
_K = 5


class HeldOut:
    def __init__(
        self,
        records: Sequence[Record],
        settings: Mapping[str, Any],
        subjects: Subjects | None = None,
        most: int = MOST_POSTS,
    ) -> None:
        cut = len(records) - min(len(records) // 5, most)
        self.past, held = records[:cut], records[cut:]
        graph = MemoryGraph(settings)
        graph.add(self.past)
        view = cast(View, with_subjects(graph, subjects))
        self.questions = Questions(view, [replace(record.post, tags=()) for record in held])
        ids, offsets = Terms.unpack([record.terms for record in held])
        terms = Scores(np.arange(len(held)).repeat(np.diff(offsets)), ids, np.ones(len(ids)))
        self._tags = terms.where(ids & KIND_MASK == Kind.TAG)
        self._tags_per_post = np.bincount(self._tags.posts, minlength=len(held))

    @staticmethod
    def is_possible(records: Sequence[Record]) -> bool:
        return len(records) // 5 >= FEWEST_POSTS

    def hits(self, scores: Scores) -> Floats:
        """1 for each tag that its post has, else 0."""
        return self._tags.values_for(scores)

    def precision(self, scores: Scores, k: int) -> float | None:
        """Of the best k, over the posts that get any. None if those are too few to tell."""
        best = scores.best(k)
        answered = np.bincount(best.posts)
        if np.count_nonzero(answered) < FEWEST_POSTS:
            return None
        right = np.bincount(best.posts, self.hits(best))
        # One imagined hit keeps a source that was never right from being silenced for good.
        return float((np.sum(right / np.maximum(answered, 1)) + 1) / (np.sum(answered > 0) + 1))

    def recall(self, scores: Scores) -> float:
        best = scores.best(2 * _K)
        return float(self.recalls(best, [best.values])[0])

    def recalls(self, candidates: Scores, trials: Iterable[Floats]) -> Floats:
        """Recall@5 of each trial scoring of the candidates, which are in order of post."""
        places = candidates.places()
        table = np.full((len(self._tags_per_post), places.max(initial=0) + 1), -np.inf)
        right = np.flatnonzero(self.hits(candidates))
        posts = candidates.posts[right]
        worth = 1 / self._tags_per_post[posts] / len(table)
        recalls = []
        for values in trials:
            table[candidates.posts, places] = values
            rivals, own = table[posts], values[right, None]
            above, level = (rivals > own).sum(axis=1), (rivals == own).sum(axis=1)
            # Tags that tie share the places that are left.
            recalls.append(worth @ np.clip((_K - above) / level, 0, 1))
        return np.array(recalls)


def best_of(options: Floats, recalls: Floats, usual: float) -> float:
    """The option with the highest recall; of several, the nearest to the usual one."""
    best = options[recalls >= recalls.max() - 1e-12]
    return float(best[np.abs(best - usual).argmin()])
