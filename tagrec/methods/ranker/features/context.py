"""How many of the posts that share a context with this one, such as its site, have a candidate."""

import numpy as np

from tagrec.analysis.kinds import Kind
from tagrec.methods.ranker.arrays import by_kind
from tagrec.methods.ranker.findings import Findings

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
# The periods before and after the post's own count for half.
_NEIGHBOUR_SHARE = by_kind(dict.fromkeys(_PERIODS, 0.5), 1)


def features(found: Findings) -> dict[str, np.ndarray]:
    sources = np.flatnonzero((_CONTEXT_OF_KIND[found.kinds] >= 0) & (found.edges.counts > 0))
    kinds, places = found.kinds[sources], found.sources.terms.places[found.sources.term_of[sources]]
    contexts = _CONTEXT_OF_KIND[kinds] + places * (kinds == Kind.OPENING.value)
    shares = np.where(places > 0, _NEIGHBOUR_SHARE[kinds], 1)
    posts, columns = found.candidates.tags.shape
    rows = contexts * posts + found.posts[sources]

    counts = np.zeros(len(_CONTEXTS) * posts, np.float32)
    np.add.at(counts, rows, shares * found.edges.counts[sources].astype(np.float32))
    weights = np.zeros(len(counts) * columns, np.float32)
    links, owners = found.links.of(sources)
    cells = rows[owners] * columns + found.links.columns[links]
    np.add.at(weights, cells, shares[owners] * found.links.weights[links])

    shape = len(_CONTEXTS), posts, columns
    measures = {"weight": weights.reshape(shape), "posts": counts.repeat(columns).reshape(shape)}
    return {
        f"context.{_CONTEXTS[context]}.{measure}": values[context]
        for context in np.flatnonzero(np.bincount(contexts)).tolist()
        for measure, values in measures.items()
    }
