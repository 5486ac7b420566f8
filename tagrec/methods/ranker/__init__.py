"""The default method. SumProb over the graph's paths gives candidates, and a ranker orders them."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from xxhash import xxh3_64_hexdigest

from tagrec.analysis.terms import Question
from tagrec.graph.left_out import stored_terms
from tagrec.graph.store import Record, View
from tagrec.graph.subjects import Subjects
from tagrec.methods.base import Method, Request, spare_places
from tagrec.methods.ranker.choice import choose
from tagrec.methods.ranker.evidence import Evidence, Gather, gather
from tagrec.methods.ranker.examples import hold_out, replay
from tagrec.methods.ranker.neural_net import NeuralNet
from tagrec.post import Post
from tagrec.suggestion import Suggestion

_FEWEST_POSTS_TO_FIT = 60
_MOST_HELD_OUT = 6_000
_BATCH, _MOST_PASSES, _RATE = 256, 3, 0.002
_LATEST = 8  # one part in so many


class Ranker(Method):
    fits = True
    posts_per_thread = 256
    shipped_prior = Path(__file__).with_name("prior.json")
    prior_variable = "TAGREC_PRIOR"

    def __init__(self) -> None:
        self._gather = self.gatherer()
        self._loaded: tuple[Any, NeuralNet] | None = None

    def gatherer(self) -> Gather:
        """What gathers evidence from one graph."""
        return gather

    def suggest(
        self, view: View, posts: Sequence[Post], request: Request
    ) -> list[list[Suggestion]]:
        state = view.state
        analyser, net = state.analyser, self._net(state.settings)
        questions = [*map(Question.about, posts, repeat(state.latest), stored_terms(view, posts))]
        never = np.array([*map(analyser.tag_id, request.never)], np.int64)
        width = (request.k or 0) + spare_places(posts)

        def evidence_for(asked: Sequence[Question]) -> Evidence:
            return self._gather(view, asked, never, width)

        evidence = evidence_for(questions)
        answers = choose(evidence, net.probabilities(evidence.table), request)
        if not request.explain:
            return answers
        from tagrec.methods.ranker.reasons import explained

        return [
            explained(evidence_for, net, question, answer)
            for question, answer in zip(questions, answers, strict=True)
        ]

    def fit(
        self,
        records: Sequence[Record],
        settings: Mapping[str, Any],
        subjects: Subjects | None = None,
    ) -> Any:
        """Go on training the built-in ranker, on the latest posts."""
        if len(records) < _FEWEST_POSTS_TO_FIT:
            return None
        from threadpoolctl import threadpool_limits

        held_out = _number_to_hold_out(records)
        records, blocks = hold_out(records, held_out)
        examples = replay(records, settings, blocks, self.gatherer(), subjects)
        prior, fingerprint = self._prior()
        steps = min(70 + held_out // 10, _MOST_PASSES * len(examples.rows) // _BATCH)
        # On matrices this small, BLAS's threads mostly wait for each other.
        with threadpool_limits(1, "blas"):
            net = prior.trained(*examples, steps=steps, rate=_RATE, batch=_BATCH)
            # Habits change, so the latest posts alone decide how sure the ranker is.
            latest = len(examples.rows) // _LATEST
            net = net.calibrated(*(column[-latest:] for column in examples))
        return {"prior": fingerprint, "network": net.to_json()}

    def fitted(self, settings: Mapping[str, Any]) -> Any:
        """A fit that began from another release's ranker may want other features, so it lapses."""
        fitted = super().fitted(settings)
        return fitted if fitted and fitted["prior"] == self._prior()[1] else None

    def _prior(self) -> tuple[NeuralNet, str]:
        """The ranker that was fitted ahead of time on other collections, and its fingerprint."""
        return _load(os.environ.get(self.prior_variable) or self.shipped_prior)

    def _net(self, settings: Mapping[str, Any]) -> NeuralNet:
        fitted, loaded = self.fitted(settings), self._loaded
        if not fitted:
            return self._prior()[0]
        if not loaded or loaded[0] is not fitted:
            loaded = self._loaded = (fitted, NeuralNet.from_json(fitted["network"]))
        return loaded[1]


def _number_to_hold_out(records: Sequence[Record]) -> int:
    """More than this made fitting slower and no more accurate."""
    # The more tags a post has, the more there is to learn of how they go together.
    tags_per_post = np.mean([len(record.post.tags) for record in records[-1_000:]])
    share = min(len(records) // 2, 100 + len(records) // 5)
    return min(share, int(700 * tags_per_post**2), _MOST_HELD_OUT)


@cache
def _load(path: str | Path) -> tuple[NeuralNet, str]:
    stored = Path(path).read_bytes()
    return NeuralNet.from_json(orjson.loads(stored)), xxh3_64_hexdigest(stored)
