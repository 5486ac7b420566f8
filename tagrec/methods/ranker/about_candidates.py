"""The second traversal: the candidates' counts and names, and what goes with the first few."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagrec.analysis.clues import SEPARATORS, phrase_tally
from tagrec.analysis.kinds import EVERY_POST, Ids, Kind, as_kind, node_id
from tagrec.analysis.terms import Analyser
from tagrec.graph.left_out import LeftOut
from tagrec.graph.store import Edges, Graph
from tagrec.graph.subjects import Subjects
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.findings import Collection, Tags

LEADERS = 5
_EDGES_PER_LEADER = 32
_TALLY_KEYS = ["tags", "named tags", *map(phrase_tally, SEPARATORS)]
_TOTALS = np.array([*(node_id(Kind.TALLY, key) for key in _TALLY_KEYS), EVERY_POST])


class About(NamedTuple):
    tags: Tags
    names: np.ndarray  # of each candidate, or None
    companions: Edges  # the leaders' TAG_TO_TAG edges
    relatives: Edges | None  # and their edges in the vocabulary
    collection: Collection
    separator: str  # what this collection puts between the words of a tag


def about_candidates(
    graph: Graph, tags: Ids, left_out: LeftOut, subjects: Subjects | None
) -> About:
    state, rows, leaders = graph.state, np.arange(len(tags))[:, None], tags[:, :LEADERS].ravel()
    # A column with no tag takes place 0, which holds -1.
    distinct, places = np.unique(np.append(tags, -1), return_inverse=True)
    distinct, places = distinct[1:], places[:-1].reshape(tags.shape)
    parts = [
        as_kind(leaders, Kind.TAG_TAGS),
        np.concatenate([distinct, as_kind(distinct, Kind.NAMED)]),
        _TOTALS,
        as_kind(leaders if subjects else leaders[:0], Kind.RELATIVES),
    ]
    ends = np.cumsum([*map(len, parts)]).tolist()
    askers = np.full(ends[-1], -1)
    askers[: ends[0]] = rows.repeat(LEADERS)
    found = left_out.traverse(graph, np.concatenate(parts), askers, _EDGES_PER_LEADER)
    companions, counted, totals, relatives = (
        found.of_sources(slice(*span)) for span in pairwise([0, *ends])
    )
    names = graph.names(distinct.tolist())
    facts = _facts_of(state.analyser, names, counted.counts.reshape(2, -1)).take(places, axis=1)
    facts[0] -= left_out.counts(tags, rows)
    facts[1] -= left_out.counts(as_kind(tags, Kind.NAMED), rows)
    uses, named_uses, *phrase_uses, _ = totals.counts.tolist()
    sizes = max(state.tagged, 1), int(totals.degrees[-1]), subjects.size if subjects else 0
    return About(
        Tags(*facts),
        np.array([None, *names], object)[places],
        companions,
        relatives if subjects else None,
        Collection(*sizes, uses, named_uses, max(phrase_uses)),
        SEPARATORS[phrase_uses.index(max(phrase_uses))],
    )


def _facts_of(analyser: Analyser, names: Sequence[str], counts: np.ndarray) -> Floats:
    """A row for each field of Tags. The first column is for no tag, and the rest for the names."""
    sizes = b"".join([name.size for name in analyser.tag_names.many(names)])
    facts = np.zeros((len(Tags._fields), len(names) + 1), np.float32)
    facts[:2, 1:], facts[2:, 1:] = counts, np.frombuffer(sizes, np.int32).reshape(-1, 3).T
    return facts
