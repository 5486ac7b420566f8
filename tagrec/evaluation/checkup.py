"""The user's own question: how often will tagrec be right here, and what can `apply` trust?"""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, takewhile
from math import sqrt
from typing import Any

from tagrec import limits, methods
from tagrec.evaluation import splits
from tagrec.evaluation.metrics import Scores
from tagrec.evaluation.trial import Settings, Trial, answer, prepare, throwaway
from tagrec.post import Post, fold
from tagrec.recommender import Recommender
from tagrec.suggestion import Suggestion

K = 5
FEWEST_POSTS = 20
MOST_TESTED = 500
CONFIDENCES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
TRUSTWORTHY = 0.8  # the share of applied tags that must be right
_SURELY = 0.7  # and the least that it may be, given how few tags were tested
_FEW_TESTED = 50
# Learning costs about this much per post, in words, before any of its own words are counted.
_WORDS_PER_POST = 30
_WORDS_TO_LEARN = 400_000


def check_up(recommender: Recommender) -> dict[str, Any]:
    """Hold back some posts, learn the others on a throwaway store, and compare. Gives JSON."""
    return check_posts([*recommender.posts(tagged=True)], recommender.state.settings)


def check_posts(posts: Sequence[Post], settings: Settings | None = None) -> dict[str, Any]:
    posts = [post for post in posts if post.tags]
    result: dict[str, Any] = {"enough": False, "posts": len(posts), "learnt": 0, "tested": 0}
    result |= {"split": None, "methods": [], "confidences": [], "confidence": None}
    train, test, _ = quick_split(posts) if len(posts) >= FEWEST_POSTS else splits.Split([], [])
    if not train:
        advice = f"Measuring takes {FEWEST_POSTS} different tagged posts, and there are too few."
        return result | {"summary": [advice, "Learn or tag some more, and try again."]}

    labels = {methods.DEFAULT: "tagrec", "popular": "Most used tags"}
    if len({post.user for post in train}) > 1:
        labels["user-popular"] = "Each user's most used tags"
    labels["tfidf"] = "Tags named in the title"
    trials = [*map(Trial, labels)]
    with throwaway(train, settings) as recommender:
        for trial in trials:
            prepare(trial, recommender, test[0])
            answer(trial, recommender, test, K)
        proposals = recommender.suggest_many(test, k=K, new_tags=False)  # as `apply` asks
    confidences = [_at_confidence(level, test, proposals) for level in CONFIDENCES]
    result |= {
        "enough": True,
        "learnt": len(train),
        "tested": len(test),
        "split": "time" if splits.is_dated(posts) else "random",
        "methods": [
            _figures(trial.method, labels[trial.method], trial.scores()) for trial in trials
        ],
        "confidences": confidences,
        "confidence": advised_confidence(confidences),
    }
    return result | {"summary": _summary(result)}


def quick_split(posts: Sequence[Post]) -> splits.Split:
    """A hold-out that takes seconds whatever the size: of many posts it learns only some."""
    share = min(splits.TEST_SHARE, MOST_TESTED / max(len(posts), 1))
    if not splits.is_dated(posts):  # Their order is as likely to be by folder or by name.
        posts = random.Random(0).sample([replace(post, time=None) for post in posts], len(posts))
    train, test, _ = splits.by_time(posts, share)
    spent = accumulate(map(_words_in, reversed(train)))
    affordable = sum(1 for _ in takewhile(lambda words: words <= _WORDS_TO_LEARN, spent))
    return splits.Split(train[len(train) - affordable :], test)


def advised_confidence(confidences: Sequence[dict[str, Any]]) -> float | None:
    """The lowest confidence whose tags are right often enough, and not by luck."""
    for row in confidences:
        right, tags = row["right"], row["tags"]
        if tags and right >= TRUSTWORTHY and _wilson(right, tags)[0] >= _SURELY:
            return float(row["confidence"])
    return None


def _wilson(share: float, size: int) -> tuple[float, float]:
    """A share's 95% interval. Unlike the bootstrap's, it is not empty when all ten are right."""
    spread = 1.96**2 / size
    middle, half = share + spread / 2, sqrt(spread * share * (1 - share) + spread**2 / 4)
    return max((middle - half) / (1 + spread), 0), min((middle + half) / (1 + spread), 1)


def _words_in(post: Post) -> int:
    words = post.title.count(" ") + min(post.text.count(" "), limits.TEXT_WORDS)
    return _WORDS_PER_POST + words + len(post.tags)


def _figures(method: str, label: str, scores: Scores) -> dict[str, Any]:
    figures = scores.at(K)
    return {
        "method": method,
        "label": label,
        "first_right": figures["p1"],
        "first_right_interval": [*_wilson(figures["p1"], scores.posts)],
        **{name: figures[name] for name in ("any_right", "precision", "recall", "f1")},
    }


def _at_confidence(
    confidence: float, posts: Sequence[Post], proposals: Sequence[list[Suggestion]]
) -> dict[str, Any]:
    applied = [{fold(s.tag) for s in each if s.score >= confidence} for each in proposals]
    pairs = zip(applied, posts, strict=True)
    right = sum(len(tags.intersection(map(fold, post.tags))) for tags, post in pairs)
    total = sum(map(len, applied))
    return {
        "confidence": confidence,
        "tags": total,
        "right": right / total if total else None,
        "posts_tagged": sum(map(bool, applied)) / len(posts),
    }


def _summary(result: dict[str, Any]) -> list[str]:
    ours, *baselines = result["methods"]
    rival = max(baselines, key=lambda figures: figures["first_right"])
    low, high = ours["first_right_interval"]
    tested, learnt = result["tested"], result["learnt"]
    sentences = [
        f"The first suggestion is right {ours['first_right']:.0%} of the time (likely {low:.0%} to"
        f" {high:.0%}), and one of the first five is right for {ours['any_right']:.0%} of posts.",
        f"The best simple baseline, {rival['label'].lower()}, gets the first one right"
        f" {rival['first_right']:.0%} of the time.",
    ]
    if confidence := result["confidence"]:
        row = result["confidences"][CONFIDENCES.index(confidence)]
        sentences.append(
            f"Use `tagrec apply --confidence {confidence}`: it would tag {row['posts_tagged']:.0%}"
            f" of posts, and {row['right']:.0%} of its tags would be right."
        )
    else:
        sentences.append(
            f"No confidence was reliably right {TRUSTWORTHY:.0%} of the time, so read the preview"
            " of `tagrec apply` before you let it write."
        )
    which = f"your latest {tested:,}" if result["split"] == "time" else f"{tested:,} random"
    sentences.append(
        f"Measured on {which} tagged posts, after learning {learnt:,} others. A tag counts as"
        " right only if you gave it to that post."
    )
    if tested < _FEW_TESTED:
        sentences.append("With so few posts, these figures are rough.")
    if learnt < 0.9 * (result["posts"] - tested):
        sentences.append(
            f"To be quick it did not learn all {result['posts']:,} posts, so tagrec is likely to"
            " do better than this. `tagrec evaluate --split time` learns them all."
        )
    return sentences
