"""What a candidate is like, and how SumProb rated it."""

import numpy as np

from tagrec.methods.ranker.findings import Findings

FLOORS = {
    "tag.posts": 0.5,
    "tag.named": 0.03,
    "tag.parts": 1,
    "tag.grams": 2,
    "tag.score": 0.01,
    "tag.relative_score": 0.02,
    "tag.rank": 1,
}


def features(found: Findings) -> dict[str, np.ndarray]:
    tags, scores = found.tags, found.candidates.scores
    return {
        "tag.posts": tags.posts,
        "tag.named": (tags.named + 0.25) / (tags.posts + 0.5),
        "tag.parts": tags.parts,
        "tag.grams": tags.grams,
        "tag.score": scores,
        "tag.relative_score": scores / np.maximum(scores[:, :1], 1e-6),
        "tag.rank": np.arange(scores.shape[1]) + np.zeros_like(scores),
    }
