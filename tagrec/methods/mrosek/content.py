"""Section 2: the content-based recommenders of both groups."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from heapq import nlargest
from itertools import chain, islice
from typing import ClassVar

import numpy as np

from tagrec import limits
from tagrec.analysis.clues import split_url
from tagrec.methods import outside
from tagrec.methods.mrosek.library import Library, Titled, is_paper, titled
from tagrec.methods.mrosek.meta import CANDIDATES, Meta, weighted
from tagrec.methods.mrosek.words import Page, category_scores, field_scores, page_scores, pages_of
from tagrec.methods.parts import sources
from tagrec.methods.parts.mergers import boosted_sum, padded
from tagrec.methods.parts.mirror import Mirror
from tagrec.methods.parts.questions import Questions, content_words
from tagrec.methods.parts.scores import NOTHING, Scores
from tagrec.methods.parts.tuning import Tuning
from tagrec.methods.spec import Option
from tagrec.post import Post

_SIMILAR_DOCUMENTS = 3
_HELD_OUT_WITH_SERVICE = 256
# The precisions of the paper's table 1. It gives none for similar documents.
_PRECISIONS = {
    "fields": 0.127,
    "page": 0.123,
    "same resource": 0.353,
    "reference by address": 0.353,
    "reference by DOI": 0.134,
    "service": 0.053,
    "similar documents": 0.123,
}


def fields(questions: Questions) -> Scores:
    """A post has no journal, so the site that publishes it stands in."""
    analyser, posts = questions.analyser, questions.posts
    sites = content_words(analyser, [split_url(post.url)[0] for post in posts])
    texts = content_words(analyser, [post.text for post in posts], limits.TEXT_WORDS)
    scored = [*map(field_scores, questions.titles, sites, texts)]
    return sources.words_as_tags(questions, scored).told("A word of the title")


def page(questions: Questions) -> Scores:
    scored = [*map(page_scores, pages_of(questions.analyser, questions.posts))]
    return sources.words_as_tags(questions, scored).told("A prominent word of the document")


def service(questions: Questions) -> Scores:
    if not outside.is_set(outside.SERVICE):
        return NOTHING
    texts = [f"{post.title}\n{post.text}".strip() for post in questions.posts]
    answers = iter(outside.ask_service([*filter(None, texts)], CANDIDATES))
    scored = (category_scores(next(answers)) if text else {} for text in texts)
    return questions.tags(scored).told("The outside service suggests it")


def similar_documents(questions: Questions, libraries: Sequence[Library]) -> Scores:
    """Of the search results, the three with the most title words in common, read as one page."""
    analyser = questions.analyser

    def nearest(asked: Titled) -> list[Post]:
        results = [found for library in libraries for found in library.search(asked.stems)]
        shared = {*asked.stems}.intersection
        best = nlargest(_SIMILAR_DOCUMENTS, results, lambda found: len(shared(found.stems)))
        return [found.post for found in best]

    groups = [*map(nearest, titled(questions.posts, questions.titles))]
    posts = [*chain(*groups)]
    pages = (
        page._replace(keywords=sources.tags_as_words(analyser, post.tags))
        for post, page in zip(posts, pages_of(analyser, posts), strict=True)
    )
    scored = [page_scores(_joined(islice(pages, len(group)))) for group in groups]
    return sources.words_as_tags(questions, scored).told("Prominent in posts with similar titles")


def _joined(pages: Iterable[Page]) -> Page:
    return Page(*([*chain(*location)] for location in zip(*pages, strict=True)))


class Content(Meta):
    """Group 1: the fields of papers, and the page of bookmarks and of papers with a full text."""

    UNFITTED: ClassVar = _PRECISIONS

    def __init__(self, filter: float = 0) -> None:
        super().__init__(filter)
        self._reference = outside.Loaded(outside.REFERENCE, Library.read)

    @property
    def most_held_out(self) -> int:
        return _HELD_OUT_WITH_SERVICE if outside.is_set(outside.SERVICE) else super().most_held_out

    def offers(self, questions: Questions) -> dict[str, Scores]:
        papers = np.array([*map(is_paper, questions.posts)], bool)
        has_body = np.array(["\n" in post.text.strip() for post in questions.posts], bool)
        return {
            "fields": fields(questions).of_posts(papers),
            "page": page(questions).of_posts(~papers | has_body),
            **self.tags_of_others(questions),
            "service": service(questions),
        }

    def tags_of_others(self, questions: Questions) -> dict[str, Scores]:
        offers = {"same resource": sources.resource_tags(questions)}
        with self.references(questions) as references:
            for library in references:
                by_address = questions.tags(map(library.shares, questions.posts))
                by_doi = questions.tags(map(category_scores, map(library.labels, questions.posts)))
                text = "The reference collection gives it to the same "
                offers["reference by address"] = by_address.told(text + "address")
                offers["reference by DOI"] = by_doi.told(text + "DOI")
        return offers

    @contextmanager
    def references(self, questions: Questions) -> Iterator[list[Library]]:
        if not outside.is_set(outside.REFERENCE):
            yield []
            return
        with self._reference.of(questions.analyser) as library:
            yield [library]


class Group2(Content):
    """Section 2.7. It has no filter, and does not ask the service."""

    OPTIONS: ClassVar[dict[str, Option]] = {}
    UNFITTED: ClassVar = {
        f"{source} for {kind}": precision
        for source, precision in _PRECISIONS.items()
        for kind in ("papers", "bookmarks")
    }
    most_held_out = 1_000

    def __init__(self) -> None:
        super().__init__()
        self._own = Mirror(Library)

    def offers(self, questions: Questions) -> dict[str, Scores]:
        with self._own.of(questions.view) as own, self.references(questions) as references:
            similar = similar_documents(questions, [own, *references])
        offers = {
            "fields": fields(questions),
            "page": page(questions),
            **self.tags_of_others(questions),
            "similar documents": similar,
        }
        papers = np.array([*map(is_paper, questions.posts)], bool)
        return {
            f"{source} for {kind}": scores.of_posts(chosen)
            for source, scores in offers.items()
            for kind, chosen in (("papers", papers), ("bookmarks", ~papers))
        }

    def flow(self, questions: Questions, tuning: Tuning) -> Scores:
        scores = boosted_sum(*weighted(tuning, self.offers(questions)))
        return padded(scores, sources.popular_tags(questions))
