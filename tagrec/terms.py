"""A post's terms: the nodes that it counts towards, or that a question starts from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain
from operator import add, itemgetter
from typing import NamedTuple

import numpy as np

from tagrec import limits
from tagrec.bulk import batches
from tagrec.columns import NO_POST, Column, Recurring, Terms, owners
from tagrec.graph.kinds import EVERY_POST_KEY, Kind, as_kind, node_id
from tagrec.keys import (
    TagName,
    affixes_of,
    ends_of,
    grams_of,
    period_key,
    periods_of,
    phrase_tally,
    resource_of,
    split_url,
    url_text,
)
from tagrec.post import Post, fold
from tagrec.preprocessing import TextSettings
from tagrec.text import GRAM_LENGTH, Memo, Splitter, Word

# An old post may have later ones around it, so a question starts from the periods on either side.
ASKED_STEPS = (0, -1, 1)
WORD_KINDS = (Kind.WORD, Kind.TEXT_WORD, Kind.URL_WORD)

_POSTS_AT_ONCE = 512  # Their words then stay in the processor's cache.
_SPELLING, _STEM, _SHAPE = map(itemgetter, range(3))
_CONTEXT = np.array([Kind.ALL, Kind.SITE, *[Kind.OPENING] * 3, Kind.USER, Kind.RESOURCE])
_ONCE_A_POST = (Kind.WORD, Kind.WORD_WORDS, Kind.PAIR, Kind.AFFIX, Kind.TEXT_WORD, Kind.URL_WORD)
_NOT_NAMED, _NAMED = ("tags",), ("tags", "named tags")


class Question(NamedTuple):
    """A post to suggest tags for. Its own tags are those already chosen."""

    post: Post
    title: list[Word]
    text: list[Word]
    url: list[Word]
    time: datetime | None


class Field:
    """The titles, texts or addresses of many posts, with their words end to end."""

    def __init__(self, each_post: Sequence[list[Word]]) -> None:
        self._words = [*chain.from_iterable(each_post)]
        self.posts = owners(each_post)
        self.spellings, self.stems = [*map(_SPELLING, self._words)], [*map(_STEM, self._words)]

    def words(self, kind: Kind) -> Column:
        return Column.of(kind, self.stems, self.posts)

    def phrases(self, kind: Kind, length: int = 2) -> Column:
        """Words joined to the next one's stem: `google maps` and `googlemaps` give one key."""
        keys = self.stems
        for _ in range(length - 1):
            keys = [*map(add, self.spellings, keys[1:])]
        firsts, lasts = self.posts[: len(keys)], self.posts[length - 1 :]
        return Column.of(kind, keys, np.where(firsts == lasts, firsts, NO_POST))

    def pieces(self, pieces: Recurring[str]) -> Column:
        return pieces.column(self.spellings, self.posts)

    def shapes(self) -> Column:
        return Column(np.fromiter(map(_SHAPE, self._words), np.int64, len(self._words)), self.posts)


class Analyser:
    """Turns posts into terms under one set of text settings."""

    def __init__(self, settings: TextSettings) -> None:
        self.settings = settings
        self.splitter = Splitter(settings)
        self.words = self.splitter.words
        # A tag's own name is never filtered.
        self._name_words = (
            Splitter(settings.unfiltered()).words if settings.word_filter() else self.words
        )
        self.tag_names = Memo(self._tag_name)
        self._ends = Memo(ends_of)
        self._names = Recurring[str](lambda tag: self.tag_names[tag].keys())
        self._affixes = Recurring[str](lambda word: [(Kind.AFFIX, a) for a in affixes_of(word)])
        self._grams = Recurring[str](lambda word: [(Kind.NAME_GRAM, g) for g in grams_of(word)])
        self._periods = Recurring[tuple[str, Kind, int]](lambda key: [(key[1], period_key(*key))])
        self._tallies = Recurring[tuple[str, ...]](lambda keys: [(Kind.TALLY, k) for k in keys])

    def title_words(self, post: Post) -> list[Word]:
        return self.words(post.title, limits.TITLE_WORDS)

    def text_words(self, post: Post) -> list[Word]:
        return self.words(post.text, limits.TEXT_WORDS) if post.text else []

    def url_words(self, post: Post) -> list[Word]:
        return self.words(url_text(post.url), limits.URL_WORDS) if post.url else []

    def fields(self, posts: Sequence[Post]) -> list[list[list[Word]]]:
        """The words of the posts' titles, texts and addresses."""
        return [[*map(read, posts)] for read in (self.title_words, self.text_words, self.url_words)]

    def tag_id(self, tag: str) -> int:
        return self.tag_names[tag].id

    def question(self, post: Post, latest: datetime | None) -> Question:
        """A post from after the latest one is asked as of that one, the last that is known."""
        time = latest and min(post.time or latest, latest)
        return Question(
            post, self.title_words(post), self.text_words(post), self.url_words(post), time
        )

    def counted(self, posts: Sequence[Post]) -> list[bytes]:
        """The packed ids that learning each post adds 1 to. An untagged post has none."""
        packed = []
        for some in batches(posts, _POSTS_AT_ONCE):
            places = np.array([*(i for i, post in enumerate(some) if post.tags), NO_POST])
            columns = [Column(ids, places[tagged]) for ids, tagged, _ in self._counted(some)]
            packed += Terms.by_post(columns, len(some)).without_repeats(_ONCE_A_POST).pack()
        return packed

    def counted_keys(self, posts: Sequence[Post]) -> dict[int, str]:
        """The key of each node that the posts count towards."""
        return {
            node: key
            for ids, _, keys in self._counted(posts)
            for node, key in zip(ids.tolist(), keys, strict=True)
        }

    def asked(self, questions: Sequence[Question]) -> tuple[list[Column], list[Column]]:
        """Where questions start from, words in order and with repeats; and each word's shape."""
        posts, titles, texts, urls, times = zip(*questions, strict=True)
        title = Field(titles)
        columns = [
            self._context(posts),
            title.words(Kind.WORD),
            title.phrases(Kind.PAIR),
            title.phrases(Kind.TITLE_PHRASE, 3),
            title.pieces(self._affixes),
            title.pieces(self._grams),
        ]
        shapes = [title.shapes()]
        if any(texts):
            text = Field(texts)
            columns += text.words(Kind.TEXT_WORD), text.phrases(Kind.TEXT_PHRASE)
            shapes.append(text.shapes())
        if any(urls):
            url = Field(urls)
            columns += url.words(Kind.URL_WORD), url.phrases(Kind.URL_PHRASE)
            columns.append(url.pieces(self._grams))
            shapes.append(url.shapes())
        if any(times):
            columns.append(self._times(posts, times, ASKED_STEPS))
        return [*columns, *self.chosen(posts)], shapes

    def chosen(self, posts: Sequence[Post]) -> Iterator[Column]:
        """The tags that the posts already have, if any does."""
        if any(chosen := [post.tags for post in posts]):
            keys = [self.tag_names[tag].key for tag in chain.from_iterable(chosen)]
            yield Column.of(Kind.TAG_TAGS, keys, owners(chosen))

    def spellings(self, posts: Iterable[Post]) -> list[tuple[int, str, int]]:
        """Each way in which the posts write a tag or title word, as (node, spelling, uses)."""
        tagged = [post for post in posts if post.tags]
        tags = Counter(chain.from_iterable(post.tags for post in tagged))
        words = Counter(map(_SPELLING, chain.from_iterable(map(self.title_words, tagged))))
        ids = [*map(self.tag_id, tags)]
        ids += [node_id(Kind.WORD, self.splitter.stems[spelling]) for spelling in words]
        return [*zip(ids, chain(tags, words), chain(tags.values(), words.values()), strict=True)]

    def _counted(self, posts: Sequence[Post]) -> Iterator[Column]:
        """The columns of the tagged posts, which are numbered among themselves."""
        posts = [post for post in posts if post.tags]
        titles, texts, urls = self.fields(posts)
        title = Field(titles)
        yield self._context(posts)
        yield (words := title.words(Kind.WORD))
        yield words._replace(ids=as_kind(words.ids, Kind.WORD_WORDS))
        yield title.phrases(Kind.PAIR)
        yield title.pieces(self._affixes)
        for kind, field in ((Kind.TEXT_WORD, texts), (Kind.URL_WORD, urls)):
            if any(field):
                yield stems_of(kind, field)
        if any(times := [post.time for post in posts]):
            yield self._times(posts, times, (0,))
        yield from self._tags(posts, map(add, titles, map(add, texts, urls)))

    def _context(self, posts: Sequence[Post]) -> Column:
        keys, ends = list[str | None](), self._ends
        for post in posts:
            keys += EVERY_POST_KEY, (post.url and split_url(post.url)[0]) or None
            if post.title:
                runs = post.title.split() or [""]
                start, wide, narrow = ends[runs[0]]
                keys += wide, narrow, f"{start}… {ends[runs[-1]][1]}"
            else:
                keys += None, None, None
            keys += post.user or None, resource_of(post) if post.resource or post.url else None
        places = [place for place, key in enumerate(keys) if key is not None]
        numbers, sorts = np.divmod(np.array(places, np.int64), len(_CONTEXT))
        return Column.of(_CONTEXT[sorts], [key for key in keys if key is not None], numbers)

    def _times(
        self, posts: Sequence[Post], times: Sequence[datetime | None], steps: Sequence[int]
    ) -> Column:
        periods = [
            periods_of(post.user, time, steps) if time else []
            for post, time in zip(posts, times, strict=True)
        ]
        return self._periods.column([*chain.from_iterable(periods)], owners(periods))

    def _tags(self, posts: Sequence[Post], words: Iterable[list[Word]]) -> Iterator[Column]:
        """Each tag with its names, and whether the post mentions it."""
        names = [
            {name.key: name for name in map(self.tag_names.__getitem__, p.tags)} for p in posts
        ]
        tallies: list[tuple[str, ...]] = []
        for each, written in zip(names, words, strict=True):
            tallies += _mentions(each.values(), written)
        keys, numbers = [*chain.from_iterable(names)], owners(names)
        named = [place for place, each in enumerate(tallies) if each is not _NOT_NAMED]
        yield self._names.column(keys, numbers)
        yield Column.of(Kind.NAMED, [keys[place] for place in named], numbers[named])
        yield self._tallies.column(tallies, numbers)

    def _tag_name(self, tag: str) -> TagName:
        key = fold(tag)
        return TagName.of(key, self._name_words(key, limits.TITLE_WORDS))


@lru_cache(maxsize=8)
def analyser_for(stored_settings: str) -> Analyser:
    return Analyser(TextSettings.loads(stored_settings))


def stems_of(kind: Kind, each_post: Sequence[list[Word]]) -> Column:
    return Column.of(kind, [*map(_STEM, chain.from_iterable(each_post))], owners(each_post))


def _mentions(names: Iterable[TagName], words: list[Word]) -> Iterator[tuple[str, ...]]:
    """For each tag, the tallies that it adds to."""
    said, unspaced = {*map(_STEM, words)}, ""
    for name in names:
        is_phrase = bool(name.parts)
        if name.whole not in said and not (is_phrase and said.issuperset(name.parts)):
            unspaced = unspaced or "".join(map(_SPELLING, words))
            if len(name.whole) <= GRAM_LENGTH or name.whole not in unspaced:
                yield _NOT_NAMED
                continue
            is_phrase = True
        yield (*_NAMED, phrase_tally(name.separator)) if is_phrase else _NAMED
