"""How far each set of clues, such as the title's words, points to a candidate.

A clue that is in `count` posts would by chance share `expected` of them with a tag. What the edge's
weight has above that is its excess, and the excess over the count is the clue's confidence.
"""

from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import Ids, Kind
from tagrec.graph.store import Edges
from tagrec.kernels import Kernel
from tagrec.methods.ranker.arrays import HALF, ONE, ZERO, Floats, by_kind
from tagrec.methods.ranker.candidates import SMOOTHING
from tagrec.methods.ranker.findings import Findings, Links, most_unseen

_SETS = {
    "title": Kind.WORD,
    "pairs": Kind.PAIR,
    "affixes": Kind.AFFIX,
    "text": Kind.TEXT_WORD,
    "url": Kind.URL_WORD,
    "given": Kind.CLUE,
    "chosen": Kind.TAG_TAGS,
}
_MEASURES = {
    "best": 0.01, "second": 0.01, "norm": 0.01, "support": 0.3, "opposition": 0.3, "mean": 0.005,
    "cover": 0.03, "focus": 0.01,
}  # fmt: skip
FLOORS = {
    f"clues.{name}.{measure}": floor
    for name in [*_SETS, "leaders"]
    for measure, floor in _MEASURES.items()
}
UNSEEN_SHARE = 0.6
"""An edge that the traversal left out is taken to have at most this share of the most it can."""

_SET_OF_KIND = by_kind({kind: number for number, kind in enumerate(_SETS.values())}, -1, int)


class _Clues(NamedTuple):
    sources: Ids
    posts: Ids
    sets: Ids
    certainties: Floats  # that the post has the clue
    importances: Floats  # among the clues of its set
    own_columns: Ids  # for a clue that is itself a candidate, and has no vote on that; else -1


class _Measures(NamedTuple):
    """Each is indexed by set, post and candidate."""

    best: Floats
    second: Floats
    norm: Floats
    support: Floats
    opposition: Floats
    mean: Floats
    cover: Floats
    focus: Floats


def features(found: Findings) -> dict[str, Floats]:
    names, clues = _clues_in_posts(found)
    values = _measured(names, clues, found.edges, found.links, found)
    leaders = _leaders(found)
    return values | _measured(["leaders"], leaders, found.leader_edges, found.leader_links, found)


def _clues_in_posts(found: Findings) -> tuple[list[str], _Clues]:
    """The names of the sets that any post has a known clue of, and the clues."""
    sources = np.flatnonzero((_SET_OF_KIND[found.kinds] >= 0) & (found.edges.counts > 0))
    sets = _SET_OF_KIND[found.kinds[sources]]
    is_present = np.bincount(sets, minlength=len(_SETS)) > 0
    counts = found.edges.counts[sources].astype(np.float32)
    repeats = found.sources.terms.repeats[found.sources.term_of[sources]].astype(np.float32)
    clues = _Clues(
        sources,
        found.posts[sources],
        sets=(is_present.cumsum() - 1)[sets],
        certainties=np.ones_like(counts),
        importances=np.log(found.collection.posts / counts + 1) * np.sqrt(repeats),
        own_columns=np.full(len(sources), -1),
    )
    return [name for name, present in zip(_SETS, is_present, strict=True) if present], clues


def _leaders(found: Findings) -> _Clues:
    """The first few candidates, each as certain as its score."""
    tags, scores = found.candidates
    leading = len(found.leader_edges.counts) // len(tags)
    sources = np.flatnonzero(tags[:, :leading] >= 0)
    posts, columns = np.divmod(sources, leading)
    certainties = scores[posts, columns]
    return _Clues(sources, posts, np.zeros_like(posts), certainties, certainties, columns)


def _measured(
    sets: list[str], clues: _Clues, edges: Edges, links: Links, found: Findings
) -> dict[str, Floats]:
    posts, columns = found.tags.posts.shape
    measures = _Measures(*np.zeros((len(_Measures._fields), len(sets), posts, columns), np.float32))
    importances = np.ones((len(sets), posts, 1), np.float32)
    tagged = np.float32(found.collection.posts)
    weights = np.zeros(columns, np.float32)
    _add_up(clues, edges, links, found.tags.posts / tagged, tagged, weights, importances, measures)
    measures = measures._replace(norm=np.sqrt(measures.norm), mean=measures.mean / importances)
    return {
        f"clues.{name}.{measure}": values[number]
        for measure, values in measures._asdict().items()
        for number, name in enumerate(sets)
    }


@Kernel
def _add_up(
    clues: _Clues, edges: Edges, links: Links, shares: Floats, tagged: np.float32,
    weights: Floats, importances: Floats, sums: _Measures,
) -> None:  # fmt: skip
    """`shares` are of all posts that have each candidate. `weights` is room for one clue's."""
    for clue in range(len(clues.sources)):
        source, post, group = clues.sources[clue], clues.posts[clue], clues.sets[clue]
        certainty, importance = clues.certainties[clue], clues.importances[clue]
        count, own = np.float32(edges.counts[source]), clues.own_columns[clue]
        importances[group, post, 0] += importance

        most_excess = np.float32(1e-6)
        for link in range(links.offsets[source], links.offsets[source + 1]):
            column = links.columns[link]
            weights[column] = links.weights[link]
            most_excess = max(most_excess, weights[column] - count * shares[post, column])
        if own >= 0:
            weights[own] = count * shares[post, own]

        # Every candidate, with or without an edge.
        unseen = np.float32(UNSEEN_SHARE * most_unseen(edges, source))
        mean, opposition = sums.mean[group, post], sums.opposition[group, post]
        to_mean = importance / (count + HALF)
        for column in range(len(weights)):
            expected = count * shares[post, column]
            weight = weights[column] if weights[column] else min(expected, unseen)
            weights[column] = ZERO
            mean[column] += weight * to_mean
            against = certainty * min(_surprise(weight, expected), ZERO)
            opposition[column] += against * against

        # Only the candidates that the clue makes likelier.
        for link in range(links.offsets[source], links.offsets[source + 1]):
            column, weight = links.columns[link], links.weights[link]
            share = shares[post, column]
            excess = weight - count * share
            if excess <= ZERO:
                continue
            at, confidence = (group, post, column), excess * (certainty / (count + SMOOTHING))
            sums.second[at] = max(sums.second[at], min(sums.best[at], confidence))
            sums.best[at] = max(sums.best[at], confidence)
            sums.norm[at] += confidence * confidence
            favour = certainty * _surprise(weight, count * share)
            sums.support[at] += favour * favour
            sums.cover[at] += importance * excess / (share * tagged + ONE + ONE)
            sums.focus[at] += confidence * (excess / most_excess) * (excess / most_excess)


def _surprise(weight: np.float32, expected: np.float32) -> np.float32:
    """Between -1 and 1, like half the log of the lift, and near 0 where counts are small."""
    return (weight - expected) / (weight + expected + ONE)
