"""Lipczak's system and Harenslak's extensions. Formulas are numbered as in the thesis."""

from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np

from tagrec.graph.kinds import Kind
from tagrec.methods.parts import sources
from tagrec.methods.parts.mergers import comb_max, sum_prob
from tagrec.methods.parts.questions import Links, Questions
from tagrec.methods.parts.rescorers import by_popularity, capped
from tagrec.methods.parts.scores import NOTHING, Floats, Scores
from tagrec.methods.parts.tuning import Tuned, Tuning
from tagrec.methods.spec import Option, Switch

# Algorithm 6. The thesis gives only the first of these values.
LOWEST_SCORE = 0.05
RARE_BELOW = 3
RARE_SCORE = 0.05
RELATED_WORDS = 10


class Extracted(NamedTuple):
    """What the Title or the URL recommender makes of its words."""

    words: Scores
    tags: Scores  # those that the words name


def extract(to_tags: Links, names: Links) -> Extracted:
    """4.16: of the posts that have the word, the share that have it as a tag too."""
    # Two words of a post may lead to one tag, so edges are matched by word and not by post.
    edges = Scores(to_tags.rows, to_tags.targets, to_tags.confidences().values)
    shares = edges.values_for(Scores(names.rows, names.targets, np.zeros(len(names.rows))))
    best = np.zeros(len(to_tags.counts))
    np.maximum.at(best, names.rows, shares)

    def kept(scores: Scores, counts: Floats) -> Scores:
        values = np.where(counts < RARE_BELOW, RARE_SCORE, scores.values)
        return scores.scored(values).where(values >= LOWEST_SCORE)

    words = kept(to_tags.origin.scored(best), to_tags.counts)
    return Extracted(words, comb_max(kept(names.scored(shares), to_tags.counts[names.rows])))


def related_words(questions: Questions, to_words: Links) -> Scores:
    """5.1, TitleToTitle. As in algorithm 12, a word always occurs with itself."""
    # One shared title would relate two words with full confidence.
    is_sound = (to_words.weights > 1) & ~np.isin(to_words.targets, questions.stop_word_ids)
    others = sum_prob(to_words.confidences().where(is_sound)).best(RELATED_WORDS)
    return sum_prob(to_words.origin.as_kind(Kind.WORD), others)


def related_tags(
    questions: Questions, tuning: Tuning, words: Scores, url_tags: Scores = NOTHING
) -> Scores:
    """Steps 3 to 7 of table 4.4: TitleToTag (4.18) and TagToTag, merged."""
    to_tags, names = questions.follow(words, words.as_kind(Kind.NAME))
    (tag_to_tags,) = questions.follow(sum_prob(names.spread(), url_tags).as_kind(Kind.TAG_TAGS))
    return tuning.merge("title-to-tag", sum_prob(to_tags.spread()), sum_prob(tag_to_tags.spread()))


class LipczakContent(Tuned):
    """Figure 6.1: the part of the system that reads only the title."""

    OPTIONS: ClassVar[dict[str, Option]] = {"title-to-title": Switch(), "popularity": Switch()}
    # A merge is named for its left list.
    UNFITTED: ClassVar[dict[str, float]] = {"title": 0.8, "title-to-tag": 0.8}

    def __init__(self, title_to_title: bool = False, popularity: bool = False) -> None:
        self.title_to_title = title_to_title
        self.popularity = popularity

    def flow(self, questions: Questions, tuning: Tuning) -> Scores:
        return related_tags(questions, tuning, self.read_title(questions, tuning).words)

    def read_title(self, questions: Questions, tuning: Tuning) -> Extracted:
        title = sources.stems(Kind.WORD, questions.titles)
        to_tags, names, to_words, all_tags = questions.follow(
            title,
            title.as_kind(Kind.NAME),
            title.as_kind(Kind.WORD_WORDS) if self.title_to_title else NOTHING,
            sources.everyone(questions).take(np.arange(self.popularity)),
        )
        words, tags = extract(to_tags, names)
        if self.popularity:
            most_uses = all_tags.weights.max(initial=0)
            tag_uses = names.scored(names.weights.astype(float))
            word_uses = np.zeros(len(title.nodes))
            np.maximum.at(word_uses, names.rows, tag_uses.values)
            words = capped(
                by_popularity(words, title.scored(word_uses).values_for(words), most_uses)
            )
            tags = capped(by_popularity(tags, tag_uses.values_for(tags), most_uses))
        if self.title_to_title:
            words = tuning.merge_words(
                "title", words, related_words(questions, to_words), partial(related_tags, questions)
            )
        return Extracted(words, tags)


class Harenslak(LipczakContent):
    """Chapter 5: both extensions."""

    OPTIONS: ClassVar[dict[str, Option]] = {}

    def __init__(self) -> None:
        super().__init__(title_to_title=True, popularity=True)
