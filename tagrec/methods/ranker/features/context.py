"""How many of the posts that share a context with this one, such as its site, have a candidate."""

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Kind
from tagrec.graph.store import Int32s
from tagrec.kernels import Kernel
from tagrec.methods.ranker.arrays import HALF, ONE, Floats, by_kind
from tagrec.methods.ranker.findings import Findings, Links
from tagrec.methods.ranker.sources import Sources

_OPENINGS = ["opening", "short_opening", "opening_and_end"]  # in the order of their terms
_PERIODS = [Kind.HOUR, Kind.DAY, Kind.WEEK, Kind.SEASON, Kind.YEAR]
_OTHERS = [Kind.SITE, Kind.USER, Kind.RESOURCE, *_PERIODS]
_CONTEXTS = _OPENINGS + [kind.name.lower() for kind in _OTHERS]
FLOORS = {
    f"context.{name}.{measure}": floor
    for name in _CONTEXTS
    for measure, floor in {"weight": 0.3, "posts": 1}.items()
}

_CONTEXT_OF_KIND = by_kind(
    {Kind.OPENING: 0} | {kind: _CONTEXTS.index(kind.name.lower()) for kind in _OTHERS}, -1, int
)
_OPENING = Kind.OPENING.value


def features(found: Findings) -> dict[str, Floats]:
    shape = len(_CONTEXTS), *found.candidates.tags.shape
    weights, counts = np.zeros(shape, np.float32), np.zeros((*shape[:2], 1), np.float32)
    _add_up(found.sources, found.edges.counts, found.links, counts, weights)
    values = {}
    for context in np.flatnonzero(counts.any((1, 2))).tolist():
        values[f"context.{_CONTEXTS[context]}.weight"] = weights[context]
        values[f"context.{_CONTEXTS[context]}.posts"] = counts[context].repeat(shape[2], 1)
    return values


@Kernel
def _add_up(
    sources: Sources, source_counts: Int32s, links: Links, counts: Floats, weights: Floats
) -> None:
    for post in range(len(sources.offsets) - 1):
        for source in range(sources.offsets[post], sources.offsets[post + 1]):
            kind = int(sources.ids[source]) & KIND_MASK
            if _CONTEXT_OF_KIND[kind] < 0:
                continue
            place = int(sources.terms.places[sources.term_of[source]])
            context = _CONTEXT_OF_KIND[kind] + (place if kind == _OPENING else 0)
            # The periods before and after the post's own follow it, and count for half.
            share = HALF if place and kind != _OPENING else ONE
            counts[context, post, 0] += share * np.float32(source_counts[source])
            for link in range(links.offsets[source], links.offsets[source + 1]):
                weights[context, post, links.columns[link]] += share * links.weights[link]
