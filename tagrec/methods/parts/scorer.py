"""From a formula's scores to the answer that a Request asks for."""

from collections.abc import Sequence

import numpy as np

from tagrec.graph.store import View, follow_relationships
from tagrec.graph.subjects import subjects_of
from tagrec.methods.base import Method, Request, spare_places
from tagrec.methods.parts.questions import Questions
from tagrec.methods.parts.reasons import explain
from tagrec.methods.parts.rescorers import capped
from tagrec.methods.parts.scores import Scores
from tagrec.post import Post
from tagrec.suggestion import Suggestion


class Scorer(Method):
    """A method that only has to score tags."""

    def score(self, questions: Questions) -> Scores:
        """One row for each post and candidate tag, on any scale from 0 up."""
        raise NotImplementedError

    def suggest(
        self, view: View, posts: Sequence[Post], request: Request
    ) -> list[list[Suggestion]]:
        follow_relationships(view)
        questions = Questions(view, posts, request)
        return answer(questions, self.score(questions))


def answer(questions: Questions, scores: Scores) -> list[list[Suggestion]]:
    """Each post's best tags. Of those that score the same, the more used comes first."""
    request, k, tag_id = questions.request, questions.k, questions.analyser.tag_id
    banned = Scores.of(
        dict.fromkeys(map(tag_id, request.banned(post)), 1) for post in questions.posts
    )
    scores = capped(scores)
    # Rounding lets scores tie that differ only by the order in which they were summed.
    scores = scores.scored(scores.values.round(12)).where(banned.values_for(scores) == 0)
    if request.only is not None:
        scores = scores.where(np.isin(scores.nodes, [*map(tag_id, request.only)]))
    if request.k is None:
        scores = scores.where(scores.values > 0)
    spare = spare_places(questions.posts)
    contenders = _contenders(scores, k + spare, [] if request.new_tags else [*questions.spellings])

    (found,) = questions.follow(contenders, limit=0)
    uses = contenders.scored(found.counts.astype(float))
    ranked = contenders.ranked(ties=uses.values)
    if not request.new_tags:
        is_known = uses.values_for(ranked) > 0
        if subjects := subjects_of(questions.view):
            is_known |= subjects.holds(ranked.nodes)
        ranked = ranked.where(is_known)
    if spare:
        ranked = _allowed(questions, ranked.where(ranked.places() < k + spare))
    best = ranked.where(ranked.places() < k)

    tags = best.nodes.tolist()
    reasons = explain(questions, best) if request.explain else [()] * len(tags)
    answers: list[list[Suggestion]] = [[] for _ in questions.posts]
    rows = best.posts.tolist(), tags, questions.view.names(tags), best.values.tolist(), reasons
    for post, tag, name, score, why in zip(*rows, strict=True):
        answers[post].append(Suggestion(name or questions.spellings[tag], score, not name, why))
    return answers


def _allowed(questions: Questions, scores: Scores) -> Scores:
    tags = scores.nodes.tolist()
    rows = zip(scores.posts.tolist(), tags, questions.view.names(tags), strict=True)
    is_allowed = [
        questions.request.allows(questions.posts[post], name or questions.spellings[tag])
        for post, tag, name in rows
    ]
    return scores.where(np.array(is_allowed, bool))


def _contenders(scores: Scores, k: int, doubtful: list[int]) -> Scores:
    """The rows that could be among their post's best k, should no doubtful tag be allowed."""
    sure = scores.where(~np.isin(scores.nodes, doubtful)).ranked()
    kth = sure.where(sure.places() == k - 1)
    bars = np.zeros(scores.posts.max(initial=0) + 1)
    bars[kth.posts] = kth.values
    return scores.where(scores.values >= bars[scores.posts])
