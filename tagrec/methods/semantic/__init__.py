"""The default method, with sentence vectors as further evidence."""

from collections.abc import Sequence
from pathlib import Path

from tagrec.analysis.kinds import Ids
from tagrec.analysis.terms import Question
from tagrec.graph.store import Store, View
from tagrec.methods.parts.mirror import Mirror
from tagrec.methods.ranker import Ranker
from tagrec.methods.ranker.evidence import Evidence, Gather
from tagrec.methods.semantic.index import MeaningIndex
from tagrec.methods.semantic.vectors import Vectors


class Semantic(Ranker):
    posts_per_thread = 0  # The encoder has threads of its own.
    shipped_prior = Path(__file__).with_name("prior.json")
    prior_variable = "TAGREC_SEMANTIC_PRIOR"

    def __init__(self) -> None:
        self.vectors = Vectors()
        super().__init__()

    def prepare(self, store: Store) -> None:
        self.vectors.keep_with_posts(store)

    def gatherer(self) -> Gather:
        mirror = Mirror(lambda analyser: MeaningIndex(analyser, self.vectors))

        def gather(view: View, questions: Sequence[Question], never: Ids, width: int) -> Evidence:
            with mirror.of(view) as index:
                return index.gather(view, questions, never, width)

        return gather
