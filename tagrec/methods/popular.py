"""The baselines of Harenslak's section 4.1."""

from tagrec.methods.parts import sources
from tagrec.methods.parts.mergers import padded
from tagrec.methods.parts.questions import Questions
from tagrec.methods.parts.scorer import Scorer
from tagrec.methods.parts.scores import Scores


class Popular(Scorer):
    """4.1: the collection's most used tags."""

    def score(self, questions: Questions) -> Scores:
        return sources.popular_tags(questions)


class UserPopular(Scorer):
    """4.2: the user's most used tags, and when those run out, everyone's."""

    def score(self, questions: Questions) -> Scores:
        (own,) = questions.follow(sources.users(questions), limit=questions.depth)
        return padded(own.confidences(), sources.popular_tags(questions))
