"""A post's terms: the nodes that it counts towards, or that a question starts from."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagrec import limits
from tagrec.analysis.clues import (
    TagName,
    affixes_of,
    grams_of,
    opening_patterns,
    period_key,
    periods_of,
    phrase_tally,
    resource_of,
    split_url,
    url_text,
)
from tagrec.analysis.kinds import EVERY_POST_KEY, Kind, node_id
from tagrec.analysis.settings import TextSettings
from tagrec.analysis.term_arrays import NO_POST, Column, Recurring, Terms, owners
from tagrec.analysis.word_arrays import Field, packed_word
from tagrec.analysis.words import GRAM_LENGTH, Memo, RunMemo, Splitter, Word, runs_of
from tagrec.batching import batches
from tagrec.post import Post, fold

# An old post may have later ones around it, so a question starts from the periods on either side.
ASKED_STEPS = (0, -1, 1)
WORD_KINDS = (Kind.WORD, Kind.TEXT_WORD, Kind.URL_WORD)

_POSTS_AT_ONCE = 512  # Their words then stay in the processor's cache.
_WORD_LIMITS = limits.TITLE_WORDS, limits.TEXT_WORDS, limits.URL_WORDS
_CONTEXT = np.array([Kind.ALL, Kind.SITE, *[Kind.OPENING] * 3, Kind.USER, Kind.RESOURCE])
_ONCE_A_POST = (Kind.WORD, Kind.WORD_WORDS, Kind.PAIR, Kind.AFFIX, Kind.TEXT_WORD, Kind.URL_WORD)
_NOT_NAMED, _NAMED = ("tags",), ("tags", "named tags")


class Words(NamedTuple):
    title: list[Word]
    text: list[Word]
    url: list[Word]


class Question(NamedTuple):
    """A post to suggest tags for. Its own tags are those already chosen."""

    post: Post
    time: datetime | None
    edited: Words | None = None  # words to ask with in place of the post's own

    @classmethod
    def about(cls, post: Post, latest: datetime | None) -> "Question":
        """A post from after the latest one is asked as of that one, the last that is known."""
        return cls(post, latest and min(post.time or latest, latest))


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
        self._packed_words = Memo(packed_word)
        self._packed_runs = RunMemo(lambda run: self._packed(self.splitter.tokenize(run)))
        self._openings = Memo(opening_patterns)
        self._names = Recurring[str](lambda tag: self.tag_names[tag].keys())
        self._affixes = _pieces(Kind.AFFIX, affixes_of)
        self._grams = _pieces(Kind.NAME_GRAM, grams_of)
        self._periods = Recurring[tuple[str, Kind, int]](lambda key: [(key[1], period_key(*key))])
        self._tallies = Recurring[tuple[str, ...]](lambda keys: [(Kind.TALLY, k) for k in keys])

    def title_words(self, post: Post) -> list[Word]:
        return self.words(post.title, limits.TITLE_WORDS)

    def text_words(self, post: Post) -> list[Word]:
        return self.words(post.text, limits.TEXT_WORDS) if post.text else []

    def url_words(self, post: Post) -> list[Word]:
        return self.words(url_text(post.url), limits.URL_WORDS) if post.url else []

    def words_of(self, question: Question) -> Words:
        post = question.post
        return question.edited or Words(
            self.title_words(post), self.text_words(post), self.url_words(post)
        )

    def tag_id(self, tag: str) -> int:
        return self.tag_names[tag].id

    def fields(self, posts: Sequence[Post]) -> list[Field]:
        """The posts' titles, texts and addresses."""
        titles, texts = [post.title for post in posts], [post.text for post in posts]
        urls = [post.url and url_text(post.url) for post in posts]
        return [*map(self._field, (titles, texts, urls), _WORD_LIMITS)]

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
        posts, times, edits = zip(*questions, strict=True)
        if any(edits):
            by_field = zip(*map(self.words_of, questions), strict=True)
            packed = ([*map(self._packed, each_post)] for each_post in by_field)
            title, text, url = map(Field, packed, _WORD_LIMITS)
        else:
            title, text, url = self.fields(posts)
        columns = [
            self._context(posts),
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
            keys = [self.tag_names[tag].key for tag in chain.from_iterable(chosen)]
            yield Column.of(Kind.TAG_TAGS, keys, owners(chosen))

    def spellings(self, posts: Iterable[Post]) -> list[tuple[int, str, int]]:
        """Each way in which the posts write a tag or title word, as (node, spelling, uses)."""
        tagged = [post for post in posts if post.tags]
        tags = Counter(chain.from_iterable(post.tags for post in tagged))
        written = Counter[bytes]()
        for some in batches(tagged, _POSTS_AT_ONCE):
            written.update(self._field([post.title for post in some], limits.TITLE_WORDS).spellings)
        words = {spelling.decode(): uses for spelling, uses in written.items()}
        ids = [*map(self.tag_id, tags)]
        ids += [node_id(Kind.WORD, self.splitter.stems[spelling]) for spelling in words]
        return [*zip(ids, chain(tags, words), chain(tags.values(), words.values()), strict=True)]

    def _counted(self, posts: Sequence[Post]) -> Iterator[Column]:
        """The columns of the tagged posts, which are numbered among themselves."""
        posts = [post for post in posts if post.tags]
        fields = title, text, url = self.fields(posts)
        yield self._context(posts)
        yield title.words(Kind.WORD)
        yield title.words(Kind.WORD_WORDS)
        yield title.phrases(Kind.PAIR)
        yield title.pieces(self._affixes)
        yield text.words(Kind.TEXT_WORD)
        yield url.words(Kind.URL_WORD)
        if any(times := [post.time for post in posts]):
            yield self._times(posts, times, (0,))
        yield from self._tags(posts, fields)

    def _field(self, texts: Sequence[str], limit: int) -> Field:
        of_run = self._packed_runs.__getitem__
        return Field(
            [b"".join(map(of_run, runs_of(text, limit))) if text else b"" for text in texts], limit
        )

    def _packed(self, words: Sequence[Word]) -> bytes:
        if len(words) == 1:  # Its run is remembered, which is enough.
            return packed_word(words[0])
        return b"".join(map(self._packed_words.__getitem__, words[: max(_WORD_LIMITS)]))

    def _context(self, posts: Sequence[Post]) -> Column:
        keys, ends = list[str | None](), self._openings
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

    def _tags(self, posts: Sequence[Post], fields: Sequence[Field]) -> Iterator[Column]:
        """Each tag with its names, and whether the post mentions it."""
        names = [
            {name.key: name for name in map(self.tag_names.__getitem__, p.tags)} for p in posts
        ]
        tallies: list[tuple[str, ...]] = []
        stems = Terms.by_post([field.words(Kind.NAME) for field in fields], len(posts)).pack()
        unspaced = map(b"".join, zip(*(field.unspaced() for field in fields), strict=True))
        for each, said, written in zip(names, stems, unspaced, strict=True):
            tallies += [_tallies_of(name, said, written) for name in each.values()]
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


def _pieces(kind: Kind, cut: Callable[[str], Iterable[str]]) -> Recurring[bytes]:
    return Recurring(lambda spelling: [(kind, piece) for piece in cut(spelling.decode())])


def _tallies_of(name: TagName, stems: bytes, unspaced: bytes) -> tuple[str, ...]:
    """What a tag adds to, which depends on whether and how the post mentions it."""
    if name.stem_keys[0] in stems and not name.parts:
        return _NAMED
    is_named = (
        name.stem_keys[0] in stems
        or (name.parts and all(map(stems.__contains__, name.stem_keys[1:])))
        or (len(name.whole) > GRAM_LENGTH and name.whole.encode() in unspaced)
    )
    return (*_NAMED, phrase_tally(name.separator)) if is_named else _NOT_NAMED
