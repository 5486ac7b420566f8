"""A post's terms: the nodes that it counts towards, or that a question starts from."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache, partial
from itertools import chain, compress, repeat
from typing import NamedTuple

import numpy as np

from tagrec import limits
from tagrec.analysis.clues import (
    NOT_NAMED,
    TagName,
    affixes_of,
    grams_of,
    hour_of,
    opening_patterns,
    periods_of,
    resource_of,
    split_url,
    url_text,
)
from tagrec.analysis.fields import Field, Splitter
from tagrec.analysis.kinds import EVERY_POST, Kind, node_id
from tagrec.analysis.memo import BatchMemo, Memo
from tagrec.analysis.settings import TextSettings
from tagrec.analysis.term_arrays import Column, Recurring, Terms, owners
from tagrec.analysis.words import Word
from tagrec.batching import weighed_batches
from tagrec.post import Post, clue_key, fold
from tagrec.subject import unqualified

# An old post may have later ones around it, so a question starts from the periods on either side.
ASKED_STEPS = (0, -1, 1)

_POSTS_AT_ONCE, _CHARACTERS_AT_ONCE = 2_048, 1_000_000
_ONCE_A_POST = (Kind.WORD, Kind.WORD_WORDS, Kind.PAIR, Kind.AFFIX, Kind.TEXT_WORD, Kind.URL_WORD)


class Question(NamedTuple):
    """A post to suggest tags for. Its own tags are those already chosen."""

    post: Post
    time: datetime | None
    stored_terms: bytes = b""  # if the graph holds this very post
    # To find out what a clue is worth, a question is asked without it.
    without: tuple[Word, ...] = ()  # each spelling of one stem
    has_opening: bool = True  # False if the title opened with that word
    has_site: bool = True  # False leaves only the words of its URL

    @property
    def context(self) -> Post:
        """The post, less the title or URL if its opening or site is not to be asked with."""
        post = self.post if self.has_opening else replace(self.post, title="")
        return post if self.has_site else replace(post, url="")

    @classmethod
    def about(cls, post: Post, latest: datetime | None, stored_terms: bytes = b"") -> "Question":
        """A post from after the latest one is asked as of that one, the last that is known."""
        return cls(post, latest and min(post.time or latest, latest), stored_terms)


class Analyser:
    """Turns posts into terms under one set of text settings."""

    def __init__(self, settings: TextSettings) -> None:
        self.settings = settings
        self._splitter = Splitter(settings)
        self.field, self.words = self._splitter.field, self._splitter.words
        # A tag's own name is never filtered.
        self._name_splitter = Splitter(settings.unfiltered())
        # Learning asks for a batch's titles twice: for their terms, and for their spellings.
        self._learnt_titles = lru_cache(maxsize=8)(
            partial(self._splitter.field, limit=limits.TITLE_WORDS)
        )
        self.tag_names = BatchMemo(self._tag_names)
        self.tag_id = Memo[str, int](lambda tag: node_id(Kind.TAG, fold(tag))).__getitem__
        self._openings = Memo(opening_patterns)
        self._names = Recurring[str](lambda tag: self.tag_names[tag].keys())
        self._affixes = _pieces(Kind.AFFIX, affixes_of)
        self._grams = _pieces(Kind.NAME_GRAM, grams_of)
        self._periods = Recurring[tuple[str, int, tuple[int, ...]]](lambda key: periods_of(*key))
        self._tallies = Recurring[tuple[str, ...]](lambda keys: [(Kind.TALLY, k) for k in keys])

    def title_words(self, post: Post) -> list[Word]:
        return self.words(post.title, limits.TITLE_WORDS)

    def text_words(self, post: Post) -> list[Word]:
        return self.words(post.text, limits.TEXT_WORDS)

    def url_words(self, post: Post) -> list[Word]:
        return self.words(url_text(post.url), limits.URL_WORDS) if post.url else []

    def fields(self, posts: Sequence[Post]) -> list[Field]:
        """The posts' titles, texts and addresses."""
        titles = self.field([post.title for post in posts], limits.TITLE_WORDS)
        return [titles, *self._texts_and_urls(posts)]

    def counted(self, posts: Sequence[Post]) -> list[bytes]:
        """The packed ids that learning each post adds 1 to. An untagged post has none."""
        tagged, packed = [post for post in posts if post.tags], []
        for some in few_enough(tagged):
            terms = Terms.by_post([*self._counted(some)], len(some))
            packed += terms.without_repeats(_ONCE_A_POST).pack()
        in_order = iter(packed)
        return [next(in_order) if post.tags else b"" for post in posts]

    def asked_fields(self, questions: Sequence[Question]) -> list[Field]:
        fields = self.fields([question.post for question in questions])
        stems = [question.without[0].stem if question.without else "" for question in questions]
        return [field.without(stems) for field in fields] if any(stems) else fields

    def asked(
        self, questions: Sequence[Question], fields: Sequence[Field] = ()
    ) -> tuple[list[Column], list[Column]]:
        """Where questions start from, words in order and with repeats; and each word's shape."""
        posts, times, *_ = zip(*questions, strict=True)
        title, text, url = fields or self.asked_fields(questions)
        columns = [
            *self._context([question.context for question in questions]),
            title.words(Kind.WORD),
            title.phrases(Kind.PAIR),
            title.phrases(Kind.TITLE_PHRASE, 3),
            title.pieces(self._affixes),
            title.pieces(self._grams),
        ]
        shapes = [title.shapes()]
        if text:
            columns += text.words(Kind.TEXT_WORD), text.phrases(Kind.TEXT_PHRASE)
            shapes.append(text.shapes())
        if url:
            columns += url.words(Kind.URL_WORD), url.phrases(Kind.URL_PHRASE)
            columns.append(url.pieces(self._grams))
            shapes.append(url.shapes())
        if any(times):
            columns.append(self._times(posts, times, ASKED_STEPS))
        return [*columns, *self.chosen(posts)], shapes

    def chosen(self, posts: Sequence[Post]) -> Iterator[Column]:
        """The tags that the posts already have, if any does."""
        if any(chosen := [post.tags for post in posts]):
            keys = [*map(fold, chain.from_iterable(chosen))]
            yield Column.of(Kind.TAG_TAGS, keys, owners(chosen))

    def spellings(self, posts: Iterable[Post]) -> list[tuple[int, str, int]]:
        """Each way in which the posts write a tag or title word, as (node, spelling, uses)."""
        tagged = [post for post in posts if post.tags]
        tags = Counter(chain.from_iterable(post.tags for post in tagged))
        rows = [(self.tag_id(tag), tag, uses) for tag, uses in tags.items()]
        uses_of, ids = dict[str, int](), dict[str, int]()
        for some in few_enough(tagged):
            titles = self._learnt_titles(tuple([post.title for post in some]))
            uses = np.bincount(titles.places, minlength=len(titles.spellings)).tolist()
            for spelling, number in zip(titles.spellings, uses, strict=True):
                uses_of[spelling] = uses_of.get(spelling, 0) + number
            ids |= dict(zip(titles.spellings, titles.stem_ids.tolist(), strict=True))
        return rows + [(ids[spelling], spelling, n) for spelling, n in uses_of.items() if n]

    def _texts_and_urls(self, posts: Sequence[Post]) -> tuple[Field, Field]:
        texts = [post.text for post in posts]
        urls = [post.url and url_text(post.url) for post in posts]
        split = self._splitter.field
        return split(texts, limits.TEXT_LENGTH), split(urls, limits.URL_WORDS)

    def _counted(self, posts: Sequence[Post]) -> Iterator[Column]:
        """The columns of posts that are all tagged."""
        title = self._learnt_titles(tuple([post.title for post in posts]))
        text, url = self._texts_and_urls(posts)
        yield from self._context(posts)
        yield title.words(Kind.WORD)
        yield title.words(Kind.WORD_WORDS)
        yield title.phrases(Kind.PAIR)
        yield title.pieces(self._affixes)
        yield text.counted_words(Kind.TEXT_WORD)
        yield url.words(Kind.URL_WORD)
        if any(times := [post.time for post in posts]):
            yield self._times(posts, times, (0,))
        yield from self._tags(posts, [title, text, url])

    def _context(self, posts: Sequence[Post]) -> Iterator[Column]:
        """What a post is known by, other than its words and time."""
        numbers = np.arange(len(posts))
        yield Column(np.full(len(posts), EVERY_POST), numbers)
        yield from _where_set(Kind.SITE, [post.url and split_url(post.url)[0] for post in posts])
        titled = [i for i, post in enumerate(posts) if post.title]
        keys: list[str] = []
        for runs in (posts[i].title.split() or [""] for i in titled):
            start, wide, narrow = self._openings[runs[0]]
            keys += wide, narrow, f"{start}… {self._openings[runs[-1]][1]}"
        yield Column.of(Kind.OPENING, keys, numbers[titled].repeat(3))
        yield from _where_set(Kind.USER, [post.user for post in posts])
        yield from _where_set(Kind.RESOURCE, [*map(resource_of, posts)])
        revisits = [
            post.resource and post.user and f"{post.user} on {post.resource}" for post in posts
        ]
        yield from _where_set(Kind.REVISIT, revisits)
        if any(clues := [post.clues for post in posts]):
            yield Column.of(Kind.CLUE, [*map(clue_key, chain.from_iterable(clues))], owners(clues))

    def _times(
        self, posts: Sequence[Post], times: Sequence[datetime | None], steps: tuple[int, ...]
    ) -> Column:
        timed = [i for i, time in enumerate(times) if time]
        hours = [(posts[i].user, hour_of(time), steps) for i, time in enumerate(times) if time]
        return self._periods.column(hours, np.array(timed))

    def _tags(self, posts: Sequence[Post], fields: Sequence[Field]) -> Iterator[Column]:
        """Each tag with its names, and whether the post mentions it."""
        each_post = [{self.tag_id(tag): tag for tag in post.tags}.values() for post in posts]
        tags, numbers = [*chain.from_iterable(each_post)], owners(each_post)
        names = self.tag_names.many(tags)
        stems = Terms.by_post([field.words(Kind.NAME) for field in fields], len(posts)).pack()
        fields = [*filter(None, fields)]

        @lru_cache(maxsize=1)
        def unspaced(post: int) -> str:
            return "".join([field.unspaced(post) for field in fields])

        tallies = [
            name.tallies(stems[post], partial(unspaced, post))
            for name, post in zip(names, numbers.tolist(), strict=True)
        ]
        named = [place for place, each in enumerate(tallies) if each is not NOT_NAMED]
        yield self._names.column(tags, numbers)
        yield Column.of(Kind.NAMED, [names[place].key for place in named], numbers[named])
        yield self._tallies.column(tallies, numbers)

    def _tag_names(self, tags: list[str]) -> list[TagName]:
        keys = [*map(fold, tags)]
        words = self._name_splitter.field([*map(unqualified, keys)], limits.TITLE_WORDS).by_post()
        return [*map(TagName.of, keys, words)]


def few_enough(posts: Sequence[Post], most: int = _POSTS_AT_ONCE) -> Iterator[Sequence[Post]]:
    """Batches whose words take a bounded amount of memory."""
    return weighed_batches(posts, most, lambda post: len(post.text), _CHARACTERS_AT_ONCE)


@lru_cache(maxsize=8)
def analyser_for(stored_settings: str) -> Analyser:
    return Analyser(TextSettings.loads(stored_settings))


def _pieces(kind: Kind, cut: Callable[[str], Iterable[str]]) -> Recurring[str]:
    return Recurring(lambda spelling: zip(repeat(kind), cut(spelling)))


def _where_set(kind: Kind, keys: Sequence[str]) -> Iterator[Column]:
    """From a key for each post, which is empty where it has none."""
    if posts := [*compress(range(len(keys)), keys)]:
        yield Column.of(kind, [*filter(None, keys)], np.array(posts))
