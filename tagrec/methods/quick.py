"""The default method's first pass, from single words alone."""

from collections.abc import Sequence

import numpy as np

from tagrec.analysis.kinds import EVERY_POST
from tagrec.analysis.term_arrays import Column, Terms
from tagrec.analysis.terms import WORD_KINDS, Analyser, Question
from tagrec.analysis.word_arrays import Field
from tagrec.graph.store import View
from tagrec.methods.base import USUAL_NUMBER_OF_TAGS, Method, Request
from tagrec.methods.ranker.candidates import candidates_of
from tagrec.methods.ranker.choice import grouped
from tagrec.methods.ranker.probes import Probes, expand
from tagrec.post import Post, fold
from tagrec.suggestion import Suggestion

_EDGES_PER_SOURCE = 12
_REASONS = 5


class Quick(Method):
    posts_per_thread = 512

    def suggest(
        self, view: View, posts: Sequence[Post], request: Request
    ) -> list[list[Suggestion]]:
        analyser, k = view.state.analyser, request.k or USUAL_NUMBER_OF_TAGS
        wanted = k + max([len(post.tags) for post in posts])
        probes = _probes(analyser, posts)
        edges = view.traverse(probes.sources, max(_EDGES_PER_SOURCE, wanted))
        never = np.array([*map(analyser.tag_id, request.never)], np.int64)
        ids, scores = candidates_of(probes, edges, wanted, never)
        found = ids >= 0
        tags = view.names(ids[found].tolist())
        answers = grouped(found.sum(1), tags, scores[found].tolist(), [False] * len(tags))
        if wanted > k:
            answers = [
                [each for each in answer if fold(each.tag) not in request.banned(post)][:k]
                for post, answer in zip(posts, answers, strict=True)
            ]
        if request.explain:
            return [_explained(view, *each, wanted) for each in zip(posts, answers, strict=True)]
        return answers


def _probes(analyser: Analyser, posts: Sequence[Post]) -> Probes:
    columns = [Column(np.full(len(posts), EVERY_POST), np.arange(len(posts)))]
    columns += map(Field.words, analyser.fields(posts), WORD_KINDS)
    columns += analyser.chosen(posts)
    terms = Terms.by_post(columns, len(posts))
    return expand(terms, np.zeros_like(terms.ids))


def _explained(view: View, post: Post, answer: list[Suggestion], wanted: int) -> list[Suggestion]:
    from tagrec.methods.ranker.paths import paths_to, worded

    analyser = view.state.analyser
    question, probes = Question(post, None), _probes(analyser, [post])
    edges = view.traverse(probes.sources, max(_EDGES_PER_SOURCE, wanted))
    paths = paths_to([each.tag for each in answer], analyser, question, probes, edges)

    title = analyser.title_words(post)

    def explain(suggestion: Suggestion) -> Suggestion:
        leading = [each for (_, tag), each in paths.items() if tag == suggestion.tag]
        total = sum(each[0].pull for each in leading)
        leading.sort(key=lambda each: -each[0].pull)
        shares = ((each, suggestion.score * each[0].pull / total) for each in leading[:_REASONS])
        return suggestion._replace(reasons=tuple(worded(*share, title) for share in shares))

    return [*map(explain, answer)]
