"""Finds candidates: each path from a post to a tag is a probability, and SumProb merges them."""

from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Ids, Kind, as_kind
from tagrec.analysis.node_table import Table, place_of, table_for
from tagrec.graph.store import Edges, Int32s
from tagrec.graph.subjects import Subjects
from tagrec.kernels import Kernel
from tagrec.methods.ranker.arrays import ONE, ZERO, Floats, by_kind
from tagrec.methods.ranker.best import best_of
from tagrec.methods.ranker.scope import Scope
from tagrec.methods.ranker.sources import NAME_PART, NAMES, WHOLE_NAMES, Sources, prominence

# The weight of a path, by the kind of node that it starts at.
_PATH_WEIGHTS = by_kind(
    {
        Kind.WORD: 0.35, Kind.PAIR: 0.17, Kind.AFFIX: 0.15, Kind.TEXT_WORD: 0.15,
        Kind.URL_WORD: 0.3, Kind.SITE: 0.15, Kind.OPENING: 0.05, Kind.USER: 0.3, Kind.RESOURCE: 0.9,
        Kind.HOUR: 0.08, Kind.DAY: 0.1, Kind.WEEK: 0.08, Kind.SEASON: 0.3, Kind.YEAR: 0.3,
        Kind.ALL: 0.25, Kind.TAG_TAGS: 0.7, Kind.NAME_PART: 0.07, Kind.NAME_GRAM: 0.06,
        Kind.CLUE: 0.25, Kind.NAME: 1, Kind.OTHER_NAME: 0.7,
    }
)  # fmt: skip
# And of a path through a tag's name, by the kind of term that mentions it.
_MENTION_WEIGHTS = by_kind(
    {
        Kind.WORD: 0.85, Kind.PAIR: 0.85, Kind.TITLE_PHRASE: 0.8, Kind.TEXT_WORD: 0.9,
        Kind.TEXT_PHRASE: 0.8, Kind.URL_WORD: 0.4, Kind.URL_PHRASE: 0.3,
    }
)  # fmt: skip
_WITH_RELATIVES, _RELATIVES_EACH = 2, 2
_ALL = Kind.ALL.value
SMOOTHING = np.float32(1.5)
"""Added to a clue's count, so that a clue which was seen once is not taken for certain."""


class Candidates(NamedTuple):
    """A row for each post, best first. A row that is not full ends in -1."""

    tags: Ids
    scores: Floats


class _Reached(NamedTuple):
    """The tags that the paths reach. Those of post i lie from offsets[i] to offsets[i + 1]."""

    tags: Ids
    offsets: Ids
    misses: Floats  # the chance that every path to the tag is wrong
    shares: Floats  # of all posts that have the tag, if it is among the most used
    last_clues: Int32s  # the last source of a clue that led to it
    last_weights: Floats  # and the weight of that edge


def candidates_of(sources: Sources, edges: Edges, wanted: int, scope: Scope) -> Candidates:
    """The `wanted` best tags of each post."""
    paths = np.add.reduceat(edges.ends - edges.starts, sources.offsets[:-1])
    room = paths.sum() + 1
    misses, shares, last_weights = np.empty((3, room), np.float32)
    tags, offsets = np.empty(room, np.int64), np.zeros_like(sources.offsets)
    reached = _Reached(tags, offsets, misses, shares, np.empty(room, np.int32), last_weights)
    size = _merge_paths(sources, edges, table_for(2 * paths.max()), reached)
    tags[size], misses[size] = -1, 1  # for the places that no tag fills
    tags, scores = tags[: size + 1], 1 - misses[: size + 1]
    allowed = np.where(scope.bars(tags), -ONE, scores)
    best = best_of(allowed, tags, offsets, wanted)
    return Candidates(scope.filled(tags[best]), scores[best])


def relatives_of(candidates: Ids, subjects: Subjects, scope: Scope) -> Ids:
    """For each post, the closest relatives of its best candidates that are not candidates yet."""
    best = as_kind(candidates[:, :_WITH_RELATIVES].ravel(), Kind.RELATIVES)
    found, ids = subjects.leaving(best, _RELATIVES_EACH)
    relatives = np.full((len(best), _RELATIVES_EACH), -1)
    ranks = np.arange(len(ids)) - found.owners.searchsorted(found.owners)
    relatives[found.owners, ranks] = np.where(scope.bars(ids), -1, ids)
    both = np.hstack([candidates, relatives.reshape(len(candidates), -1)])
    for column in range(candidates.shape[1], both.shape[1]):
        both[(both[:, :column] == both[:, column, None]).any(1), column] = -1
    return both[:, candidates.shape[1] :]


@Kernel
def _merge_paths(sources: Sources, edges: Edges, table: Table, reached: _Reached) -> int:
    tags, offsets, misses, shares, last_clues, last_weights = reached
    size = 0
    for post in range(len(offsets) - 1):
        start = size
        for source in range(sources.offsets[post], sources.offsets[post + 1]):
            if not edges.counts[source]:
                continue
            kind, count = int(sources.ids[source]) & KIND_MASK, np.float32(edges.counts[source])
            term = sources.term_of[source]
            clue, term_kind = sources.terms.as_itself[term], sources.terms.kinds[term]
            is_clue, is_whole = not 1 << kind & NAMES, 1 << kind & WHOLE_NAMES
            scale = _PATH_WEIGHTS[kind]
            if is_clue:
                scale /= count + SMOOTHING
            elif is_whole:
                scale /= np.float32(edges.counts[clue] + 2)
            else:
                scale /= np.sqrt(np.float32(edges.ends[source] - edges.starts[source]))
            if is_whole or kind == NAME_PART:
                share = prominence(sources.terms, term, sources.text_lengths[post])
                scale *= _MENTION_WEIGHTS[term_kind] * np.float32(share)
            for edge in range(edges.starts[source], edges.ends[source]):
                tag, weight = int(edges.ids[edges.targets[edge]]), np.float32(edges.weights[edge])
                place = place_of(table, tags, tag, start)
                at = int(table[place]) - 1
                if at < start:
                    at, size = size, size + 1
                    table[place], tags[at] = size, tag
                    misses[at], shares[at], last_clues[at] = ONE, ZERO, -2
                chance = scale
                if is_clue:
                    # Only what a clue adds to a tag's popularity counts, or `the` would decide.
                    chance *= max(weight - count * shares[at], ZERO)
                    last_clues[at], last_weights[at] = source, weight
                    if kind == _ALL:
                        shares[at] = weight / count
                elif is_whole and last_clues[at] == clue:
                    chance *= last_weights[at] + ONE  # how often the word has meant the tag
                misses[at] *= ONE - chance
        offsets[post + 1] = size
    return size
