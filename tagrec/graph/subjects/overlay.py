"""Lays a vocabulary over a graph's counts, so that a subject with no posts can be reached."""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Ids, Kind
from tagrec.graph.arrays import places_in, spans
from tagrec.graph.memory import MemoryGraph
from tagrec.graph.store import Edges, Finder, Graph, State
from tagrec.graph.subjects.index import Subjects
from tagrec.graph.subjects.layout import VOCABULARY

GraphT = TypeVar("GraphT", bound=Graph)

_KINDS = np.arange(KIND_MASK + 1)
_IS_NEVER_COUNTED = np.isin(_KINDS, [Kind.OTHER_NAME, Kind.RELATIVES])
_IS_IN_VOCABULARY = _IS_NEVER_COUNTED | np.isin(_KINDS, [Kind.NAME, Kind.NAME_PART, Kind.NAME_GRAM])
_NO_NODE = 0


def subjects_of(graph: Graph | Finder) -> Subjects | None:
    """The vocabulary that is laid over a graph, or else that of the store which it reads."""
    if laid_over := getattr(graph, "subjects", None):
        return cast(Subjects, laid_over)
    if VOCABULARY not in graph.state.settings or not hasattr(graph, "entries"):
        return None
    return Subjects.found_by(cast(Finder, graph))


def with_subjects(graph: GraphT, subjects: Subjects | None) -> GraphT:
    """A stand-in for the graph, in which each subject's name counts as if one more post had it.

    OTHER_NAME and RELATIVES sources, whose count is their degree, are the vocabulary's alone.
    """
    return cast(GraphT, _WithSubjects(graph, subjects)) if subjects else graph


class _WithSubjects:
    def __init__(self, graph: Graph, subjects: Subjects) -> None:
        self._graph, self.subjects = graph, subjects
        self.is_for_fitting = getattr(graph, "is_for_fitting", isinstance(graph, MemoryGraph))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._graph, name)

    @property
    def state(self) -> State:
        return self._graph.state

    def names(self, nodes: Sequence[int]) -> list[str]:
        tags = self.subjects.tags(nodes)
        if all(tags):
            return tags
        others = iter(self._graph.names([n for n, tag in zip(nodes, tags, strict=True) if not tag]))
        return [tag or next(others) for tag in tags]

    def traverse(self, sources: Ids, limit: int) -> Edges:
        kinds = sources & KIND_MASK
        counted = self._graph.traverse(np.where(_IS_NEVER_COUNTED[kinds], _NO_NODE, sources), limit)
        asked = np.flatnonzero(_IS_IN_VOCABULARY[kinds])
        if not len(asked):
            return counted
        # A source that many posts of a batch share is merged once.
        ids, firsts, repeats = np.unique(sources[asked], return_index=True, return_inverse=True)
        merged = self._merged(ids, counted.of_sources(asked[firsts]), limit)
        return _with_rows(counted, asked, merged.of_sources(repeats))

    def _merged(self, sources: Ids, counted: Edges, limit: int) -> Edges:
        """A counted edge to a subject gains 1, and the other subjects follow with weight 1."""
        found, subjects = self.subjects.leaving(sources, limit)
        owners, positions = spans(counted.starts, counted.ends - counted.starts)
        targets = counted.ids[counted.targets[positions]]
        # Names come from tags alone, so a name's counted edge to a subject is the vocabulary's too.
        # That fails while posts are counted anew, and so no degree is left below its edges.
        is_subject = self.subjects.holds(targets) & (found.degrees[owners] > 0)
        shared = np.bincount(owners[is_subject], minlength=len(sources))
        is_new = places_in(np.sort(_pairs(owners, targets)), _pairs(found.owners, subjects)) < 0
        owners = np.concatenate([owners, found.owners[is_new]])
        targets = np.concatenate([targets, subjects[is_new]])
        weights = np.concatenate([counted.weights[positions] + is_subject, found.weights[is_new]])
        ranks = (owners << 32) - weights
        # Unless some other tag has a subject's name, equal weights are already in order of id.
        order = ranks.argsort(kind="stable") if is_subject.all() else np.lexsort((-targets, ranks))
        sizes = np.bincount(owners, minlength=len(sources))
        starts = sizes.cumsum() - sizes
        return Edges(
            counts=(counted.counts + found.degrees).astype(np.int32),
            degrees=np.maximum(counted.degrees + found.degrees - shared, sizes).astype(np.int32),
            starts=starts,
            ends=starts + np.minimum(sizes, limit),
            targets=order.astype(np.int32),
            weights=weights[order].astype(np.int32),
            ids=targets,
        )


def _pairs(owners: Ids, targets: Ids) -> Ids:
    """One number for each edge. Ids are hashes, so two edges as good as never share one."""
    return targets ^ owners


def _with_rows(edges: Edges, places: Ids, rows: Edges) -> Edges:
    """The edges, with those of the sources at these places replaced."""
    sizes = edges.ends - edges.starts
    sizes[places] = 0
    ends = sizes.cumsum()
    starts, kept = ends - sizes, int(ends[-1])
    positions = np.arange(kept) + (edges.starts - starts).repeat(sizes)
    counts, degrees = edges.counts.copy(), edges.degrees.copy()
    counts[places], degrees[places] = rows.counts, rows.degrees
    starts[places], ends[places] = rows.starts + kept, rows.ends + kept
    ids = np.concatenate([edges.ids[edges.targets[positions]], rows.ids[rows.targets]])
    weights = np.concatenate([edges.weights[positions], rows.weights])
    return Edges(counts, degrees, starts, ends, np.arange(len(ids), dtype=np.int32), weights, ids)
