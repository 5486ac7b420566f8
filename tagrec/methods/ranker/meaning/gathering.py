"""Gathers the graph's evidence, and adds that of meaning."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from tagrec import blas
from tagrec.analysis.terms import Analyser, Question
from tagrec.graph.store import View
from tagrec.methods.parts.mirror import Mirror
from tagrec.methods.ranker.evidence import Evidence, Gather, gather
from tagrec.methods.ranker.meaning import nearness, wording
from tagrec.methods.ranker.meaning.index import MeaningIndex, Vectors, of_names
from tagrec.methods.ranker.meaning.posts import evened
from tagrec.methods.ranker.meaning.texts import asked_text
from tagrec.methods.ranker.meaning.word_vectors import WordVectors
from tagrec.methods.ranker.scope import Scope

FEATURES = [*nearness.FEATURES, *wording.FEATURES]
"""These follow the other features. The net sees them as they are."""

_NEW_CANDIDATES = 14


def gatherer(vectors_for: Callable[[Analyser], Vectors]) -> Gather:
    mirror = Mirror(lambda analyser: MeaningIndex(analyser, vectors_for(analyser)))
    words, of_wording = WordVectors(), wording.Wording()

    def with_meaning(view: View, questions: Sequence[Question], scope: Scope) -> Evidence:
        vectors, texts = vectors_for(view.state.analyser), [*map(asked_text, questions)]
        asked = evened(vectors.of(texts, remember=False))
        by_words = asked if vectors is words else evened(words.of(texts, remember=False))
        with blas.one_thread():
            with mirror.of(view) as index:  # Other threads wait for this step alone.
                near = index.nearness(view, questions, asked)
            proposals = partial(near.proposals, scope)
            evidence = gather(view, questions, scope, proposals, _NEW_CANDIDATES)
            of_known = near.features(evidence, partial(of_names, vectors))
            worded = of_wording.features(evidence, by_words)
        added = np.pad(of_known, [(0, 0), (0, 0), (0, _NEW_CANDIDATES)])
        table = np.concatenate([evidence.table, added, worded], 1)
        return replace(
            evidence, table=table, nearness=added[:, :2].mean(1) * evidence.is_filled / 5
        )

    return with_meaning
