"""The least score at which a tag is written unseen, as the collection's latest posts show it."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tagrec.evaluation.metrics import wilson_interval
from tagrec.evaluation.quick import FEWEST_POSTS, quick_split
from tagrec.evaluation.splits import Split
from tagrec.evaluation.trial import Settings, throwaway
from tagrec.post import Post, fold
from tagrec.suggestion import Suggestion

# Three in four written tags must be right. The rest of this share is room for habits to drift.
_SHARE_RIGHT = 0.8
_ONE_SIDED_95 = 1.645
# A score is a probability, so under the first of these a tag misses the aim by its own account.
_CONFIDENCES = [percent / 100 for percent in range(75, 100)]

Answers = Sequence[Sequence[Suggestion]]


class Threshold(NamedTuple):
    """With no `confidence` nothing is safe to write, and the figures are for the lowest tried."""

    confidence: float | None
    right: float | None  # the share of the tags that is expected to be right
    tags: int  # how many tags that rests on
    posts: int  # and how many posts were asked

    def sentence(self, items: str = "untagged items") -> str:
        if not self.posts:
            return f"No tags are safe to write to {items}: there are too few posts to test on."
        latest, least = f"your latest {self.posts:,} posts", f"{_CONFIDENCES[0]} or more"
        if self.confidence:
            return (
                f"Tags are written to {items} from a score of {self.confidence}."
                f" Going by {latest}, about {self.right:.0%} of them will be right."
            )
        if self.right is None:
            found = f"no tag scores {least}"
        elif self.right >= _SHARE_RIGHT:
            found = f"too few tags score {least} to be sure of them"
        else:
            found = f"about {self.right:.0%} of those that score {least} would be right"
        return f"No tags are safe to write to {items}. Going by {latest}, {found}."


@dataclass(frozen=True)
class Rehearsal:
    """How held-out posts were answered."""

    posts: int = 0
    right: Sequence[float] = ()  # the scores of the tags that their posts have
    wrong: Sequence[float] = ()

    @classmethod
    def of(cls, posts: Sequence[Post], answers: Answers) -> "Rehearsal":
        right, wrong = list[float](), list[float]()
        for post, answer in zip(posts, answers, strict=True):
            given = {*map(fold, post.tags)}
            for each in answer:
                (right if fold(each.tag) in given else wrong).append(each.score)
        return cls(len(posts), right, wrong)

    def threshold(self, offered: Answers = ()) -> Threshold:
        """The lowest confidence whose tags are right often enough, and not by luck.

        Items that have tags may lack none, and are then offered wrong tags alone. Given what they
        are `offered`, no more of that counts as right than exceeds the usual number of mistakes.
        """
        scores = [each.score for answer in offered for each in answer]
        unsafe = []
        for confidence in _CONFIDENCES:
            wrong = _reaching(self.wrong, confidence)
            tags = float(tried := _reaching(self.right, confidence) + wrong)
            if offered:
                tags = min(tags, _reaching(scores, confidence) / len(offered) * self.posts)
            right = max(1 - wrong / tags, 0) if tags else None
            if right and wilson_interval(right, tags, _ONE_SIDED_95)[0] >= _SHARE_RIGHT:
                return Threshold(confidence, right, tried, self.posts)
            unsafe.append(Threshold(None, right, tried, self.posts))
        return unsafe[0]


def rehearse(
    posts: Iterable[Post],
    settings: Settings,
    *,
    k: int,
    method: str | None = None,
    new_tags: bool = False,
    missing: bool = False,
) -> Rehearsal:
    """Put the latest posts to a graph and a fit that have not seen them.

    For `missing` tags, only posts with several take part, and each is asked with one of them.
    """
    usable = [post for post in posts if len(post.tags) >= (2 if missing else 1)]
    train, test, _ = quick_split(usable) if len(usable) >= FEWEST_POSTS else Split([], [])
    if not train:
        return Rehearsal()
    choose = random.Random(0).choice
    questions = [p.with_tags((choose(p.tags),) if missing else ()) for p in test]
    with throwaway(train, settings) as recommender:
        recommender.fit(method)
        answers = recommender.suggest_many(
            questions, k=k, method=method, new_tags=new_tags, chosen=True
        )
    return Rehearsal.of(test, answers)


def _reaching(scores: Iterable[float], confidence: float) -> int:
    return sum(score >= confidence for score in scores)
