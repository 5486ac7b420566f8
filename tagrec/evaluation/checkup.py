"""The user's own question: how often will tagrec be right here, and what can `apply` trust?"""

from collections.abc import Sequence
from typing import Any

from tagrec import methods
from tagrec.evaluation import splits
from tagrec.evaluation.metrics import Scores, wilson_interval
from tagrec.evaluation.quick import FEWEST_POSTS, quick_split
from tagrec.evaluation.rehearsal import UNTAGGED
from tagrec.evaluation.threshold import Marks, Threshold
from tagrec.evaluation.trial import Settings, Trial, answer, prepare, settings_of, throwaway
from tagrec.post import Post, fold
from tagrec.recommender import Recommender
from tagrec.suggestion import Suggestion

K = 5
CONFIDENCES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_FEW_TESTED = 50


def check_up(recommender: Recommender) -> dict[str, Any]:
    """Hold back some posts, learn the others on a throwaway store, and compare. Gives JSON."""
    return check_posts([*recommender.posts(tagged=True)], settings_of(recommender))


def check_posts(posts: Sequence[Post], settings: Settings | None = None) -> dict[str, Any]:
    posts = [post for post in posts if post.tags]
    result: dict[str, Any] = {"enough": False, "posts": len(posts), "learnt": 0, "tested": 0}
    result |= {"split": None, "methods": [], "confidences": [], "confidence": None}
    train, test, _ = quick_split(posts) if len(posts) >= FEWEST_POSTS else splits.Split([], [])
    if not train:
        advice = f"Measuring takes {FEWEST_POSTS} different tagged posts, and there are too few."
        return result | {"summary": [advice, "Learn or tag some more, and try again."]}

    own, labels = methods.own_in(settings or {}), {"popular": "Most used tags"}
    if len({post.user for post in train}) > 1:
        labels["user-popular"] = "Each user's most used tags"
    labels["tfidf"] = "Tags named in the title"
    labels = {own: "tagrec"} | {name: label for name, label in labels.items() if name != own}
    trials = [*map(Trial, labels)]
    with throwaway(train, settings) as recommender:
        for trial in trials:
            prepare(trial, recommender, test[0])
            answer(trial, recommender, test, K)
        proposals = recommender.suggest_many(test, k=K, new_tags=False)  # as `apply` asks
    threshold = Marks.of(test, proposals).threshold()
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
        "confidence": threshold.confidence,
    }
    return result | {"summary": _summary(result, threshold)}


def _figures(method: str, label: str, scores: Scores) -> dict[str, Any]:
    figures = scores.at(K)
    return {
        "method": method,
        "label": label,
        "first_right": figures["p1"],
        "first_right_interval": [*wilson_interval(figures["p1"], scores.posts)],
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


def _summary(result: dict[str, Any], threshold: Threshold) -> list[str]:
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
    sentences.append(f"With `tagrec apply`: {threshold.sentence(UNTAGGED)}")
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
