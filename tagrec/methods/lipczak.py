"""Lipczak's system and Harenslak's extensions. Formulas are numbered as in the thesis."""

from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np

from tagrec.analysis.kinds import Ids, Kind
from tagrec.methods.parts import sources
from tagrec.methods.parts.mergers import multiply, sum_prob
from tagrec.methods.parts.questions import Links, Questions
from tagrec.methods.parts.rescorers import by_popularity, capped, leading
from tagrec.methods.parts.scores import NOTHING, Floats, Scores
from tagrec.methods.parts.tuning import Tuned, Tuning
from tagrec.methods.spec import Option, Switch

# Algorithm 6. The thesis gives only the first of these values.
LOWEST_SCORE = 0.05
RARE_BELOW = 3  # posts, too few to score a word by
DOUBTFUL_BELOW = 50  # posts, too few to drop a word by
RELATED_WORDS = 10


class Extracted(NamedTuple):
    """What the Title or the URL recommender makes of its words."""

    words: Scores
    tags: Scores  # those that the words name
    untried: Scores  # the rare words that name none, and so may become tags


def extract(to_tags: Links, names: Links, most_uses: int | None = None) -> Extracted:
    """4.16: of the posts that have the word, the share that have it as a tag too.

    With the uses of the most used tag, the popularity multiplier (5.4) follows.
    """
    # Two words of a post may lead to one tag, so edges are matched by word and not by post.
    edges = Scores(to_tags.rows, to_tags.targets, to_tags.confidences().values)
    shares = edges.values_for(Scores(names.rows, names.targets, np.zeros(len(names.rows))))

    def scored(scores: Scores, counts: Ids, uses: Floats) -> Scores:
        is_kept = (scores.values >= LOWEST_SCORE) | (counts < DOUBTFUL_BELOW)
        scores = scores.scored(np.maximum(scores.values * (counts >= RARE_BELOW), LOWEST_SCORE))
        if most_uses:
            scores = by_popularity(scores, uses, most_uses)
        return capped(scores.where(is_kept))

    uses = names.weights.astype(float)
    words = scored(to_tags.origin.scored(names.most(shares)), to_tags.counts, names.most(uses))
    tags = scored(names.scored(shares), to_tags.counts[names.rows], uses)
    is_untried = (names.counts == 0) & (to_tags.counts < RARE_BELOW)
    return Extracted(words, tags, to_tags.origin.times(LOWEST_SCORE).where(is_untried))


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
            sources.everyone(1) if self.popularity else NOTHING,
        )
        found = extract(to_tags, names, all_tags.weights.max(initial=0))
        if not self.title_to_title:
            return found
        related, onward = related_words(questions, to_words), partial(related_tags, questions)
        return found._replace(words=tuning.merge_words("title", found.words, related, onward))


class Harenslak(LipczakContent):
    """Chapter 5: both extensions."""

    OPTIONS: ClassVar[dict[str, Option]] = {}

    def __init__(self) -> None:
        super().__init__(title_to_title=True, popularity=True)


class Lipczak(LipczakContent):
    """Figure 4.4: all six recommenders."""

    UNFITTED: ClassVar[dict[str, float]] = {
        **LipczakContent.UNFITTED,
        "title precision": 0.3,
        "url precision": 0.1,
        "content": 0.4,
        "related": 0.4,
        "frequency": 0.3,
        "resource-related": 0.5,
    }

    def flow(self, questions: Questions, tuning: Tuning) -> Scores:
        title = self.read_title(questions, tuning)
        url_words = [questions.analyser.url_words(post) for post in questions.posts]
        url = sources.stems(Kind.URL_WORD, url_words)
        url_to_tags, url_names, resource, user, periods = questions.follow(
            url,
            url.as_kind(Kind.NAME),
            sources.resources(questions),
            sources.users(questions),
            sources.periods(questions),
        )

        def by_precision(name: str, tags: Scores) -> Scores:
            return leading(tags, tuning.precision(f"{name} precision", tags, k=1))

        new = sources.new_tags(questions, title.untried, questions.titles)
        title_tags = sum_prob(title.tags, new.told("A word of the title"))
        url_tags = by_precision("url", extract(url_to_tags, url_names).tags)
        content = sum_prob(by_precision("title", title_tags), url_tags)
        related = related_tags(questions, tuning, title.words, url_tags)
        related = tuning.merge("content", content, related)
        resource_related = tuning.merge("related", related, resource.confidences())

        recent = sum_prob(periods.confidences())
        user_related = tuning.merge("frequency", user.confidences(), recent)
        both = multiply(resource_related, user_related)
        return tuning.merge("resource-related", resource_related, both)
