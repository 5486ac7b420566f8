"""The default method, with a transformer's sentence vectors for a collection of any size."""

from functools import cache

from tagrec.analysis.terms import Analyser
from tagrec.graph.store import Store
from tagrec.methods.ranker import Ranker
from tagrec.methods.ranker.evidence import Gather
from tagrec.methods.ranker.meaning.gathering import gatherer
from tagrec.methods.semantic.encoder import model_name
from tagrec.methods.semantic.vectors import Vectors


class Semantic(Ranker):
    posts_per_thread = 0  # The encoder has threads of its own.
    nets = ("semantic",)

    def __init__(self) -> None:
        super().__init__()
        self._vectors_by = cache(Vectors)

    def prepare(self, store: Store) -> None:
        self._vectors(store.read(lambda view: view.state.analyser)).keep_with_posts(store)

    def net_for(self, posts: int) -> str:
        return "semantic"

    def gatherer(self, net: str) -> Gather:
        return gatherer(self._vectors)

    def _vectors(self, analyser: Analyser) -> Vectors:
        return self._vectors_by(model_name(analyser.settings.language))
