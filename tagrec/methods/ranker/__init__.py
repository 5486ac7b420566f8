"""The default method. SumProb over the graph's paths gives candidates, and a ranker orders them."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import repeat
from typing import Any

from tagrec.analysis.terms import Question, few_enough
from tagrec.graph.left_out import stored_terms
from tagrec.graph.store import Record, State, View
from tagrec.graph.subjects import Subjects
from tagrec.methods.base import Method, Request
from tagrec.methods.ranker import fitting, shipped
from tagrec.methods.ranker.blend import Blend
from tagrec.methods.ranker.choice import choose
from tagrec.methods.ranker.evidence import Evidence, Gather, gather
from tagrec.methods.ranker.neural_net import NeuralNet
from tagrec.methods.ranker.scope import Scope
from tagrec.post import Post
from tagrec.suggestion import Suggestion

MOST_POSTS_WITH_MEANING = 2_500
"""Beyond this, word vectors add little, and a process would wait long for all the posts'."""


class Ranker(Method):
    fits = True
    posts_per_thread = 256
    follows_forgetting = True
    nets: tuple[str, ...] = ("plain", "small")

    def __init__(self) -> None:
        self._gatherers: dict[str, Gather] = {}
        self._loaded: tuple[Any, Blend] | None = None

    def net_for(self, posts: int) -> str:
        """Which shipped net suits a collection. Each has its own evidence."""
        return "small" if posts < MOST_POSTS_WITH_MEANING else "plain"

    def gatherer(self, net: str) -> Gather:
        """What gathers that net's evidence from one graph."""
        if net == "plain":
            return gather
        from tagrec.methods.ranker.meaning.gathering import gatherer
        from tagrec.methods.ranker.meaning.word_vectors import WordVectors

        return gatherer(lambda analyser: WordVectors())

    def suggest(
        self, view: View, posts: Sequence[Post], request: Request
    ) -> list[list[Suggestion]]:
        state = view.state
        name, net = self._net(state)
        scope = Scope.of(view, posts, request)
        find = self._gatherers.get(name) or self._gatherers.setdefault(name, self.gatherer(name))

        def evidence_for(asked: Sequence[Question]) -> Evidence:
            return find(view, asked, scope)

        answers = []
        for some in few_enough(posts):
            questions = [*map(Question.about, some, repeat(state.latest), stored_terms(view, some))]
            evidence = evidence_for(questions)
            chosen = choose(evidence, net.probabilities(evidence.table), request)
            if request.explain:
                from tagrec.methods.ranker.reasons import explained

                chosen = [*map(partial(explained, evidence_for, net), questions, chosen)]
            answers += chosen
        return answers

    def fit(
        self,
        records: Sequence[Record],
        settings: Mapping[str, Any],
        subjects: Subjects | None = None,
    ) -> Any:
        """Go on training a shipped net, on the latest posts."""
        if len(records) < fitting.FEWEST_POSTS:
            return None
        name = self.net_for(len(records))
        prior, fingerprint = shipped.load(name)
        net, habit = fitting.adapted(prior, records, settings, self.gatherer(name), subjects)
        return {"net": name, "prior": fingerprint, "network": net.to_json(), "habit": habit}

    def fitted(self, settings: Mapping[str, Any]) -> Any:
        """A fit that began from another release's net may want other features, so it lapses."""
        fitted = super().fitted(settings)
        if not fitted or fitted.get("net") not in self.nets:
            return None
        return fitted if fitted["prior"] == shipped.load(fitted["net"]).fingerprint else None

    def _net(self, state: State) -> tuple[str, Blend]:
        fitted, loaded = self.fitted(state.settings), self._loaded
        # A small collection's fit would make a large one slow, if that has not been fitted yet.
        is_outgrown = state.tagged >= 2 * MOST_POSTS_WITH_MEANING
        if not fitted or (fitted["net"] == "small" and is_outgrown):
            name = self.net_for(state.tagged)
            return name, Blend(shipped.load(name).net)
        if not loaded or loaded[0] is not fitted:
            blend = Blend(NeuralNet.from_json(fitted["network"]), fitted["habit"])
            loaded = self._loaded = (fitted, blend)
        return fitted["net"], loaded[1]
