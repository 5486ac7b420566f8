"""How many of the posts that share a context with this one, such as its site, have a candidate."""

import numpy as np

from tagrec.analysis.clues import PERIOD_HOURS
from tagrec.analysis.kinds import KIND_MASK, Kind
from tagrec.graph.store import Int32s
from tagrec.kernels import Kernel
from tagrec.methods.ranker.arrays import HALF, ONE, Floats, by_kind
from tagrec.methods.ranker.findings import Findings, Links
from tagrec.methods.ranker.sources import Sources

_OPENINGS = ["opening", "short_opening", "opening_and_end"]  # in the order of their terms
_PERIODS = [Kind.HOUR, Kind.DAY, Kind.WEEK, Kind.SEASON, Kind.YEAR]
_OTHERS = [Kind.SITE, Kind.USER, Kind.RESOURCE, Kind.REVISIT, *_PERIODS]
_CONTEXTS = _OPENINGS + [kind.name.lower() for kind in _OTHERS]
FLOORS = {
    f"context.{name}.{measure}": floor
    for name in _CONTEXTS
    for measure, floor in {"weight": 0.3, "posts": 1}.items()
} | {"context.habit": 0.003, "context.lately_without": 0.02, "context.ever_without": 0.02}

_FIRST_PERIOD = len(_CONTEXTS) - len(_PERIODS)
# A period counts for half once so many days have passed since the collection's latest post.
_HALF_LIVES = np.array([PERIOD_HOURS[kind] / 6 for kind in _PERIODS], np.float32)[:, None, None]
_POSTS_TO_BELIEVE = 6

_CONTEXT_OF_KIND = by_kind(
    {Kind.OPENING: 0} | {kind: _CONTEXTS.index(kind.name.lower()) for kind in _OTHERS}, -1, int
)
_OPENING = Kind.OPENING.value


def features(found: Findings) -> dict[str, Floats]:
    shape = len(_CONTEXTS), *found.candidates.tags.shape
    weights, counts = np.zeros(shape, np.float32), np.zeros((*shape[:2], 1), np.float32)
    _add_up(found.sources, found.edges.counts, found.links, counts, weights)
    fading = _HALF_LIVES / (_HALF_LIVES + found.days_idle[:, None])
    weights[_FIRST_PERIOD:] *= fading
    counts[_FIRST_PERIOD:] *= fading
    share = found.tags.posts / np.float32(found.collection.posts)
    habit = _habit(share, weights[_FIRST_PERIOD:], counts[_FIRST_PERIOD:])
    # In logarithms, only the posts without a tag tell "most" from "nearly all".
    values = {
        "context.habit": habit,
        "context.lately_without": (1 - habit).clip(0),
        "context.ever_without": (1 - share).clip(0),
    }
    for context in np.flatnonzero(counts.any((1, 2))).tolist():
        values[f"context.{_CONTEXTS[context]}.weight"] = weights[context]
        values[f"context.{_CONTEXTS[context]}.posts"] = counts[context].repeat(shape[2], 1)
    return values


def _habit(share: Floats, weights: Floats, counts: Floats) -> Floats:
    """Each period corrects what the longer ones say, as far as it has the posts to."""
    for weight, count in zip(weights[::-1], counts[::-1], strict=True):
        share = (weight + _POSTS_TO_BELIEVE * share) / (count + _POSTS_TO_BELIEVE)
    return share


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
