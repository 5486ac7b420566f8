"""The default method's first pass, from single words alone."""

from collections.abc import Sequence

import numpy as np

from tagrec.analysis.kinds import EVERY_POST, Kind
from tagrec.analysis.term_arrays import Column, Terms
from tagrec.analysis.terms import Question, few_enough
from tagrec.graph.left_out import LeftOut, stored_terms
from tagrec.graph.store import Edges, View
from tagrec.graph.subjects import subjects_of
from tagrec.methods.base import USUAL_NUMBER_OF_TAGS, Method, Request, spare_places
from tagrec.methods.ranker.candidates import candidates_of
from tagrec.methods.ranker.choice import grouped
from tagrec.methods.ranker.origins import Origins
from tagrec.methods.ranker.scope import Scope
from tagrec.methods.ranker.sources import Sources, expand
from tagrec.post import Post
from tagrec.suggestion import Suggestion

_EDGES_PER_SOURCE = 12
_REASONS = 5


class Quick(Method):
    posts_per_thread = 512

    def suggest(
        self, view: View, posts: Sequence[Post], request: Request
    ) -> list[list[Suggestion]]:
        return [each for some in few_enough(posts) for each in self._answers(view, some, request)]

    def _answers(
        self, view: View, posts: Sequence[Post], request: Request
    ) -> list[list[Suggestion]]:
        k = request.k or USUAL_NUMBER_OF_TAGS
        wanted = k + spare_places(posts)
        sources, edges = _traversed(view, posts, wanted)
        ids, scores = candidates_of(sources, edges, wanted, Scope.of(view, posts, request))
        found = ids >= 0
        tags = view.names(ids[found].tolist())
        answers = grouped(found.sum(1), tags, scores[found].tolist(), [False] * len(tags))
        if wanted > k:
            answers = [
                [each for each in answer if request.allows(post, each.tag)][:k]
                for post, answer in zip(posts, answers, strict=True)
            ]
        if request.explain:
            return [_explained(view, *each, wanted) for each in zip(posts, answers, strict=True)]
        return answers


def _traversed(view: View, posts: Sequence[Post], wanted: int) -> tuple[Sources, Edges]:
    analyser = view.state.analyser
    columns = [Column(np.full(len(posts), EVERY_POST), np.arange(len(posts)))]
    title, text, url = analyser.fields(posts)
    columns += title.words(Kind.WORD), text.counted_words(Kind.TEXT_WORD), url.words(Kind.URL_WORD)
    columns += analyser.chosen(posts)
    terms = Terms.by_post(columns, len(posts))
    sources = expand(terms, np.zeros_like(terms.ids), subjects_of(view) is not None)
    left_out, limit = LeftOut(stored_terms(view, posts)), max(_EDGES_PER_SOURCE, wanted)
    return sources, left_out.traverse(view, sources.ids, sources.posts(), limit)


def _explained(view: View, post: Post, answer: list[Suggestion], wanted: int) -> list[Suggestion]:
    from tagrec.methods.ranker.paths import Paths, worded

    title, text, url = view.state.analyser.fields([post])
    origins = Origins(Question(post, None), [title, text.counted(), url])
    paths = Paths(view.state.analyser, origins, *_traversed(view, [post], wanted))

    def explain(suggestion: Suggestion) -> Suggestion:
        leading = paths.to(suggestion.tag)
        scale = suggestion.score / (sum(each[0].strength for each in leading) or 1)
        reasons = (worded(each, scale * each[0].strength) for each in leading[:_REASONS])
        return suggestion._replace(reasons=tuple(reasons))

    return [*map(explain, answer)]
