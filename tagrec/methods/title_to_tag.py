"""The simplest walk of the graph, which cypher/browser/recommend.cypher does in Cypher alone."""

from tagrec.analysis.kinds import Kind
from tagrec.methods.parts import sources
from tagrec.methods.parts.mergers import sum_prob
from tagrec.methods.parts.questions import Questions
from tagrec.methods.parts.scorer import Scorer
from tagrec.methods.parts.scores import Scores


class TitleToTag(Scorer):
    """Harenslak 4.18 and 4.19, with a score of 1 for every word of the title."""

    def score(self, questions: Questions) -> Scores:
        titles = [*map(questions.analyser.title_words, questions.posts)]
        (edges,) = questions.follow(sources.stems(Kind.WORD, titles))
        return sum_prob(edges.confidences())
