"""The TF.IDF family of Harenslak's section 4.2.2.

As in algorithm 3, a term's frequency is counted in the title and its rarity among the tags. So
these methods offer the title's words that are already tags, rarest first.
"""

from collections import Counter
from typing import ClassVar

import numpy as np

from tagrec.analysis.kinds import Kind, node_id
from tagrec.methods.parts import sources
from tagrec.methods.parts.mergers import padded
from tagrec.methods.parts.questions import Questions, starts
from tagrec.methods.parts.rescorers import leading
from tagrec.methods.parts.scorer import Scorer
from tagrec.methods.parts.scores import Floats, Scores
from tagrec.methods.spec import Number, Option


class TfIdf(Scorer):
    def frequency(self, counts: Scores) -> Scores:
        """4.3."""
        return counts

    def rarity(self, uses: Floats, posts: int, all_uses: int) -> Floats:
        """4.6."""
        return np.log10(posts / uses)

    def score(self, questions: Questions) -> Scores:
        counts = Scores.of(
            Counter(node_id(Kind.NAME, word.stem) for word in title) for title in questions.titles
        )
        tally = starts(Kind.TALLY, [["tags"]])
        names, all_uses = questions.follow(self.frequency(counts), tally, limit=1)
        # A vocabulary adds one to a name's uses, even where there are no posts.
        posts = max(questions.view.state.tagged, 1)
        uses = np.minimum(names.weights, posts).astype(float)
        rarity = self.rarity(uses, posts, max(all_uses.counts[0], 1))
        return padded(sources.named_tags(names).times(rarity), sources.popular_tags(questions))


class TfIwf(TfIdf):
    def rarity(self, uses: Floats, posts: int, all_uses: int) -> Floats:
        """4.7."""
        return np.log10(all_uses / uses)


class TfIwf2(TfIwf):
    def rarity(self, uses: Floats, posts: int, all_uses: int) -> Floats:
        """4.8."""
        return super().rarity(uses, posts, all_uses) ** 2


class WfIdf(TfIdf):
    def frequency(self, counts: Scores) -> Scores:
        """Table 4.1, logarithm."""
        return counts.scored(1 + np.log10(counts.values))


class BtfIdf(TfIdf):
    def frequency(self, counts: Scores) -> Scores:
        """Table 4.1, boolean."""
        return counts.scored(np.sign(counts.values))


class NtfIdf(TfIdf):
    OPTIONS: ClassVar[dict[str, Option]] = {"alpha": Number(0, 1)}

    def __init__(self, alpha: float = 0.5) -> None:
        self.alpha = alpha

    def frequency(self, counts: Scores) -> Scores:
        """Table 4.1, augmented."""
        return counts.scored(self.alpha + leading(counts, 1 - self.alpha).values)
