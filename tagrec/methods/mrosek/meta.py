"""The meta recommender, which weighs and joins what the source recommenders offer."""

from collections.abc import Mapping
from typing import ClassVar

from tagrec.methods.parts.mergers import comb_mnz
from tagrec.methods.parts.questions import Questions
from tagrec.methods.parts.scores import Scores
from tagrec.methods.parts.tuning import Tuned, Tuning
from tagrec.methods.spec import Number, Option

CANDIDATES = 20
_TAGS_JUDGED = 5


def weighted(tuning: Tuning, offers: Mapping[str, Scores]) -> list[Scores]:
    """Section 2.4: a source's weight is its precision on the posts that it can answer."""
    return [
        scores.best(CANDIDATES).times(tuning.precision(source, scores, _TAGS_JUDGED))
        for source, scores in offers.items()
    ]


class Meta(Tuned):
    OPTIONS: ClassVar[dict[str, Option]] = {"filter": Number(0, 10)}

    def __init__(self, filter: float = 0) -> None:
        self._lowest = filter

    def offers(self, questions: Questions) -> dict[str, Scores]:
        """Each source's candidates, scored from 0 to 1."""
        raise NotImplementedError

    def flow(self, questions: Questions, tuning: Tuning) -> Scores:
        """(1), and then the filter."""
        scores = comb_mnz(*weighted(tuning, self.offers(questions)))
        return scores.where(scores.values >= self._lowest)
