"""The least score at which a tag is written unseen, as the collection's latest posts show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tagrec.evaluation.metrics import wilson_interval
from tagrec.post import Post, fold
from tagrec.suggestion import Suggestion

# Three in four written tags must be right. The rest of these shares is room for habits to drift.
_SURELY_RIGHT = 0.8
_LATELY_RIGHT = 0.85
_LATELY = 0.25  # of the posts
_LEAST_LATELY = 0.1  # of the tags, or they came from a habit that has ended
_ONE_SIDED_95 = 1.645
# A score is a probability, so under the first of these a tag misses the aim by its own account.
_CONFIDENCES = [percent / 100 for percent in range(75, 100)]

Answers = Sequence[Sequence[Suggestion]]


class Threshold(NamedTuple):
    """With no `confidence` nothing is safe to write, and `right` is for the lowest one tried."""

    confidence: float | None
    right: float | None  # the share of the tags that is expected to be right
    posts: int  # how many were asked

    def sentence(self, items: str) -> str:
        if not self.posts:
            return f"No tags are safe to write to {items}: there are too few posts to test on."
        latest, least = f"your latest {self.posts:,} posts", f"{_CONFIDENCES[0]} or more"
        if self.confidence:
            return (
                f"Tags are written to {items} from a score of {self.confidence}."
                f" Going by {latest}, expect about {self.right:.0%} of them to be right."
            )
        if self.right is None:
            found = f"no tag scores {least}"
        elif self.right >= _SURELY_RIGHT:
            found = f"those that score {least} are too few, or too seldom right of late"
        else:
            found = f"about {self.right:.0%} of those that score {least} would be right"
        return f"No tags are safe to write to {items}. Going by {latest}, {found}."


@dataclass(frozen=True)
class Marks:
    """For each held-out post, oldest first, each suggestion's score and whether it was right."""

    posts: Sequence[Sequence[tuple[float, bool]]] = ()
    # What the same posts were offered when they lacked no tag, if they were asked so too.
    needless: Answers = ()

    @classmethod
    def of(cls, posts: Sequence[Post], answers: Answers, needless: Answers = ()) -> "Marks":
        marks = [
            [(each.score, fold(each.tag) in map(fold, post.tags)) for each in answer]
            for post, answer in zip(posts, answers, strict=True)
        ]
        return cls(marks, needless)

    def threshold(self, offered: Answers = ()) -> Threshold:
        """The lowest confidence whose tags are right often enough, still, and not by luck.

        Items that have tags may lack none, and are then offered wrong tags alone. Given what they
        are `offered`, no more of that counts as right than exceeds the usual number of mistakes.
        """
        asked, shares = len(self.posts), []
        for confidence in _CONFIDENCES:
            hits = self._hits(confidence)
            tags, wrong = float(len(hits)), hits.count(False)
            if offered:
                tags = min(tags, _reaching(offered, confidence) / len(offered) * asked)
                wrong = max(wrong, _reaching(self.needless, confidence))
            shares.append(right := max(1 - wrong / tags, 0) if tags else None)
            if right and self._still_holds(confidence):
                surely, _ = wilson_interval(right, tags, _ONE_SIDED_95)
                if surely >= _SURELY_RIGHT:
                    return Threshold(confidence, surely, asked)
        return Threshold(None, shares[0], asked)

    def _still_holds(self, confidence: float) -> bool:
        late = self._hits(confidence, int(len(self.posts) * (1 - _LATELY)))
        is_alive = len(late) >= _LEAST_LATELY * len(self._hits(confidence))
        return is_alive and sum(late) >= _LATELY_RIGHT * len(late)

    def _hits(self, confidence: float, first: int = 0) -> list[bool]:
        return [hit for post in self.posts[first:] for score, hit in post if score >= confidence]


def _reaching(answers: Answers, confidence: float) -> int:
    return sum(each.score >= confidence for answer in answers for each in answer)
