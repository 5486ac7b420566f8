"""The default method. SumProb over the graph's paths gives candidates, and a ranker orders them."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from tagrec.graph.store import Record, View
from tagrec.methods.base import Method, Request
from tagrec.methods.ranker import features
from tagrec.methods.ranker.choice import choose
from tagrec.methods.ranker.evidence import gather
from tagrec.methods.ranker.examples import replay
from tagrec.methods.ranker.network import Network, probability
from tagrec.post import Post
from tagrec.suggestion import Suggestion

_FEWEST_POSTS_TO_FIT = 200
_MOST_HELD_OUT = 12_000
_BLOCKS = 4


class Ranker(Method):
    fits = True

    def __init__(self) -> None:
        self._loaded: tuple[Any, Network] | None = None

    def suggest(
        self, view: View, posts: Sequence[Post], request: Request
    ) -> list[list[Suggestion]]:
        state = view.state
        analyser, network = state.analyser, self.network(state.settings)
        questions = [analyser.question(post, state.latest) for post in posts]
        never = np.array([*map(analyser.tag_id, request.never)], np.int64)
        most_chosen = max(len(post.tags) for post in posts)
        evidence = gather(view, questions, never, (request.k or 0) + most_chosen)
        chances = probability(network.logits(evidence.table))
        answers = choose(evidence, chances, request)
        if request.explain:
            from tagrec.methods.ranker.reasons import explained

            return [
                explained(view, network, question, never, answer, evidence.tags.shape[1])
                for question, answer in zip(questions, answers, strict=True)
            ]
        return answers

    def fit(self, records: Sequence[Record], settings: Mapping[str, Any]) -> Any:
        """Go on training the built-in ranker, on the latest posts."""
        if len(records) < _FEWEST_POSTS_TO_FIT:
            return None
        held_out = min(len(records) // 2, _MOST_HELD_OUT)
        cuts = np.linspace(len(records) - held_out, len(records), _BLOCKS + 1).astype(int).tolist()
        examples = replay(records, settings, zip(cuts, map(range, cuts, cuts[1:]), strict=False))
        network = prior().trained(*examples, steps=held_out // 12, rate=0.002, batch=256)
        return {"features": features.SIGNATURE, "network": network.to_json()}

    def network(self, settings: Mapping[str, Any]) -> Network:
        """The collection's own ranker, unless it has none that was fitted to today's features."""
        fitted, loaded = self.fitted(settings), self._loaded
        if not fitted or fitted["features"] != features.SIGNATURE:
            return prior()
        if not loaded or loaded[0] is not fitted:
            loaded = self._loaded = (fitted, Network.from_json(fitted["network"]))
        return loaded[1]


def prior() -> Network:
    """The ranker that was fitted ahead of time, on other collections."""
    return _load(os.environ.get("TAGREC_PRIOR"))


@cache
def _load(path: str | None) -> Network:
    file = Path(path) if path else files(__package__) / "prior.json"
    return Network.from_json(orjson.loads(file.read_bytes()))
