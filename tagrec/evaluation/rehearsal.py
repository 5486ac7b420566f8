"""Tries `apply` on a collection's latest posts, with a graph and a fit that have not seen them."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tagrec.evaluation.quick import FEWEST_POSTS, quick_split
from tagrec.evaluation.splits import Split
from tagrec.evaluation.threshold import Answers, Marks, Threshold
from tagrec.evaluation.trial import Settings, throwaway
from tagrec.post import Post
from tagrec.suggestion import Suggestion

KINDS = UNTAGGED, ONE_TAG, SEVERAL_TAGS = (
    "untagged items",
    "items with one tag",
    "items with several tags",
)


def kind_of(post: Post) -> str:
    """An item with one tag is far more likely to lack some than an item with several."""
    return KINDS[min(len(post.tags), len(KINDS) - 1)]


@dataclass(frozen=True)
class Rehearsal:
    marks: Mapping[str, Marks] = field(default_factory=dict)  # by the kind of item

    def thresholds(self, answers: Mapping[Post, Sequence[Suggestion]]) -> dict[str, Threshold]:
        """For each kind among the items that got these answers."""
        offered = {kind: [answers[p] for p in answers if kind_of(p) == kind] for kind in KINDS}
        return {
            kind: self.marks.get(kind, Marks()).threshold(() if kind == UNTAGGED else some)
            for kind, some in offered.items()
            if some
        }


def rehearse(
    posts: Iterable[Post], settings: Settings, *, missing: bool = False, **choices: Any
) -> Rehearsal:
    """`choices` are those of `suggest_many`.

    For `missing` tags, only posts with several take part. Each is asked with one of them, with all
    but one, and with all.
    """
    usable = [post for post in posts if len(post.tags) >= (2 if missing else 1)]
    train, test, _ = quick_split(usable) if len(usable) >= FEWEST_POSTS else Split([], [])
    if not train:
        return Rehearsal()
    with throwaway(train, settings) as recommender:
        recommender.fit(choices.get("method"))

        def ask(questions: Sequence[Post]) -> Answers:
            return recommender.suggest_many(questions, chosen=missing, **choices)

        if not missing:
            return Rehearsal({UNTAGGED: Marks.of(test, ask(test))})
        sample = random.Random(0).sample

        def marks(asked: Sequence[Post], kept: slice) -> Marks:
            thinned = [p.with_tags((*sample(p.tags, len(p.tags))[kept],)) for p in asked]
            return Marks.of(asked, ask(thinned), needless=ask(asked))

        rich = [post for post in test if len(post.tags) > 2]
        return Rehearsal({ONE_TAG: marks(test, slice(1)), SEVERAL_TAGS: marks(rich, slice(-1))})
