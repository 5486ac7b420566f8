"""The default method's first pass on its own."""

from collections.abc import Sequence

import numpy as np

from tagrec.graph.store import View
from tagrec.methods.base import USUAL_NUMBER_OF_TAGS, Method, Request
from tagrec.methods.ranker.candidates import NAME_TRUST, TRUST, candidates_of
from tagrec.methods.ranker.probes import probes_of
from tagrec.post import Post
from tagrec.suggestion import Suggestion


class Quick(Method):
    def suggest(
        self, view: View, posts: Sequence[Post], request: Request
    ) -> list[list[Suggestion]]:
        analyser = view.state.analyser
        probes = probes_of(analyser, [analyser.question(post, view.state.latest) for post in posts])
        edges = view.traverse(probes.sources, 16)
        never = np.array([*map(analyser.tag_id, request.never)], np.int64)
        best = candidates_of(
            probes, edges, request.k or USUAL_NUMBER_OF_TAGS, never, TRUST, NAME_TRUST
        )
        return [
            [*map(Suggestion, view.names(edges.ids[slots[slots >= 0]].tolist()), scores.tolist())]
            for slots, scores in zip(*best, strict=True)
        ]
