"""The sources that take their candidates from the words of a paper or a page."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from tagrec import limits
from tagrec.analysis.terms import Analyser
from tagrec.analysis.words import Word
from tagrec.methods.mrosek.meta import CANDIDATES
from tagrec.methods.parts.questions import content_words
from tagrec.post import Post

TITLE_FIELD, JOURNAL_FIELD, DESCRIPTION_FIELD = 0.55, 0.25, 0.2
CATEGORY_FACTORS = {1: 1, 2: 1.5, 3: 3, 4: 5}  # (5)
CATEGORY_WEIGHTS = {"tag": 1.0, "author": 0.3, "publisher": 0.2, "location": 0.2, "person": 0.1}
_LONGEST_KEYWORD = 4  # words


class Page(NamedTuple):
    title: Sequence[Word] = ()
    description: Sequence[Word] = ()
    keywords: Sequence[Word] = ()
    body: Sequence[Word] = ()


LOCATION_WEIGHTS = (3, 2, 3, 1)  # The paper gives only their order.


def pages_of(analyser: Analyser, posts: Sequence[Post]) -> list[Page]:
    titles = content_words(analyser, [post.title for post in posts])
    locations = zip(*map(_description_keywords_and_body, posts), strict=True)
    located = (content_words(analyser, texts, limits.TEXT_WORDS) for texts in locations)
    return [*map(Page, titles, *located)]


def _description_keywords_and_body(post: Post) -> tuple[str, str, str]:
    """The text of a fetched page starts with a line of keywords and then its description."""
    first, _, rest = post.text.strip().partition("\n")
    keywords = ""
    if rest and "," in first and all(len(w.split()) <= _LONGEST_KEYWORD for w in first.split(",")):
        keywords = first
        first, _, rest = rest.partition("\n")
    return first, keywords, rest


def page_scores(page: Page) -> dict[Word, float]:
    """(4) to (6): weighted frequency times the category factor, over the page's highest."""
    weighted: Counter[str] = Counter()
    categories: Counter[str] = Counter()
    for words, weight in zip(page, LOCATION_WEIGHTS, strict=True):
        for stem, count in Counter(word.stem for word in words).items():
            weighted[stem] += count * weight
            categories[stem] += 1
    raised = {stem: value * CATEGORY_FACTORS[categories[stem]] for stem, value in weighted.items()}
    best = nlargest(CANDIDATES, raised, raised.__getitem__)
    spelt = _by_stem(word for words in page for word in words)
    return {spelt[stem]: raised[stem] / raised[best[0]] for stem in best}


def field_scores(
    title: Sequence[Word], journal: Sequence[Word], description: Sequence[Word]
) -> dict[Word, float]:
    """Only the title's words are offered. The other fields raise them."""
    in_journal, in_description = _by_stem(journal), _by_stem(description)
    return {
        word: TITLE_FIELD
        + JOURNAL_FIELD * (stem in in_journal)
        + DESCRIPTION_FIELD * (stem in in_description)
        for stem, word in _by_stem(title).items()
    }


def category_scores(labels: Iterable[str]) -> Mapping[str, float]:
    """(3). A label is of the category `tag` unless it names another, as in `author:Knuth`."""
    scores: dict[str, float] = {}
    for place, label in enumerate(labels):
        category, _, tag = (part.strip() for part in label.partition(":"))
        if not (tag and category.lower() in CATEGORY_WEIGHTS):
            category, tag = "tag", label
        # The formula gives a category's labels one score, so their order breaks the tie.
        scores.setdefault(tag, CATEGORY_WEIGHTS[category.lower()] * (1 - place * 1e-8))
    return scores


def _by_stem(words: Iterable[Word]) -> dict[str, Word]:
    first: dict[str, Word] = {}
    for word in words:
        first.setdefault(word.stem, word)
    return first
