"""How a candidate is related, in the vocabulary, to the post's first few candidates."""

import numpy as np

from tagrec.graph.subjects.building import BROADER, NARROWER, RELATED
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.findings import Findings

RELATIONS = {BROADER: "broader", NARROWER: "narrower", RELATED: "related"}
FLOORS = {f"relatives.{name}": 0.2 for name in RELATIONS.values()}


def features(found: Findings) -> dict[str, Floats]:
    if not found.relative_links:
        return {}
    (columns, weights, offsets), scores = found.relative_links, found.candidates.scores
    leaders = np.arange(len(offsets) - 1).repeat(np.diff(offsets))
    posts, ranks = np.divmod(leaders, (len(offsets) - 1) // len(scores))
    sums = np.zeros((max(RELATIONS) + 1, *scores.shape), np.float32)
    np.add.at(sums, (weights.astype(np.int64), posts, columns), scores[posts, ranks])
    return {f"relatives.{name}": sums[weight] for weight, name in RELATIONS.items()}
