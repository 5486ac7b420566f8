"""Which tags a request allows as candidates, and how many it needs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import Ids
from tagrec.graph.store import Graph
from tagrec.methods.base import Request, spare_places
from tagrec.post import Post


class Scope(NamedTuple):
    never: Ids = np.zeros(0, np.int64)
    only: Ids | None = None  # tags that the graph knows
    width: int = 0  # asks for more candidates than usual

    @classmethod
    def of(cls, graph: Graph, posts: Sequence[Post], request: Request) -> "Scope":
        tag_id, width = graph.state.analyser.tag_id, (request.k or 0) + spare_places(posts)
        never = np.array([*map(tag_id, request.never)], np.int64)
        if request.only is None:
            return cls(never, None, width)
        ids = sorted(map(tag_id, request.only - request.never))
        known = [tag for tag, name in zip(ids, graph.names(ids), strict=True) if name]
        return cls(never, np.array(known, np.int64), width)

    def bars(self, tags: Ids) -> np.ndarray:
        if self.only is not None:
            return ~np.isin(tags, self.only)
        return np.isin(tags, self.never) if len(self.never) else np.zeros(len(tags), bool)

    def filled(self, tags: Ids) -> Ids:
        """Rows of candidates, where tags that were asked for by name take the empty places."""
        if self.only is not None:
            for row in tags:
                empty = np.flatnonzero(row < 0)
                unreached = np.setdiff1d(self.only[: 2 * len(row)], row)[: len(empty)]
                row[empty[: len(unreached)]] = unreached
        return tags
