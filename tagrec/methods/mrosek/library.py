"""Tagged posts found by address, DOI or title, in the roles of the paper's web services."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest
from typing import NamedTuple
from urllib.parse import unquote

from tagrec.analysis.clues import resource_of
from tagrec.analysis.terms import Analyser
from tagrec.analysis.words import Word
from tagrec.errors import InputError
from tagrec.methods import outside
from tagrec.methods.parts.questions import content_words
from tagrec.post import Post, fold

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s?#]+")
_RESULTS = 10
_POSTS_OF_A_WORD = 200  # the latest, so that a search does not grow with the collection


def doi_of(post: Post) -> str:
    found = _DOI.search(f"{post.resource} {unquote(post.url)}")
    return found[0].lower().rstrip("/") if found else ""


def is_paper(post: Post) -> bool:
    return post.id.startswith(("bibtex:", "zotero:")) or bool(doi_of(post))


class Titled(NamedTuple):
    post: Post
    stems: tuple[str, ...]  # of its title, each once


def titled(posts: Iterable[Post], titles: Iterable[Sequence[Word]]) -> list[Titled]:
    stems = ((*dict.fromkeys(word.stem for word in title),) for title in titles)
    return [*map(Titled, posts, stems)]


class Library:
    def __init__(self, analyser: Analyser) -> None:
        self._analyser = analyser
        self._posts: list[Titled] = []
        self._by_resource: dict[str, list[Post]] = defaultdict(list)
        self._by_doi: dict[str, list[Post]] = defaultdict(list)
        self._by_stem: dict[str, list[int]] = defaultdict(list)

    @classmethod
    def read(cls, path: str, analyser: Analyser) -> "Library":
        from tagrec import formats

        try:
            posts = formats.read(path).posts
        except InputError as error:
            raise InputError(
                f"Cannot read the file in {outside.REFERENCE}."
                " `tagrec learn` with a spare --store will say why."
            ) from error
        library = cls(analyser)
        library.add([post for post in posts if post.tags])
        return library

    def add(self, posts: Sequence[Post]) -> None:
        for entry in titled(posts, content_words(self._analyser, [post.title for post in posts])):
            post = entry.post
            if doi := doi_of(post):
                self._by_doi[doi].append(post)
            elif resource := resource_of(post):
                self._by_resource[resource].append(post)
            for stem in entry.stems:
                self._by_stem[stem].append(len(self._posts))
            self._posts.append(entry)

    def shares(self, post: Post) -> dict[str, float]:
        """(2), del.icio.us: the share of the address's posts that have each tag."""
        same = self._by_resource.get(resource_of(post), ())
        return {tag: uses / len(same) for tag, uses in _tag_uses(same)}

    def labels(self, post: Post) -> list[str]:
        """CiteULike: the tags of the DOI, most used first."""
        return [tag for tag, _ in _tag_uses(self._by_doi.get(doi_of(post), ()))]

    def search(self, stems: Iterable[str]) -> list[Titled]:
        """Google Scholar: the first page of results for the title. Rare words count most."""
        scores: dict[int, float] = defaultdict(float)
        for stem in stems:
            if numbers := self._by_stem.get(stem):
                rarity = math.log(1 + len(self._posts) / len(numbers))
                for number in numbers[: -_POSTS_OF_A_WORD - 1 : -1]:
                    scores[number] += rarity
        return [self._posts[number] for number in nlargest(_RESULTS, scores, scores.__getitem__)]


def _tag_uses(posts: Sequence[Post]) -> list[tuple[str, int]]:
    spelt = {fold(tag): tag for post in posts for tag in post.tags}
    uses = Counter(fold(tag) for post in posts for tag in post.tags)
    return [(spelt[tag], number) for tag, number in uses.most_common()]
