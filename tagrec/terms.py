"""A post's terms: the nodes that it counts towards, or that a question starts from."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain, pairwise
from operator import add
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from xxhash import xxh3_64_intdigest

from tagrec import limits
from tagrec.graph.kinds import EVERY_POST_KEY, KEY_MASK, Ids, Kind, node_id
from tagrec.post import Post, fold
from tagrec.preprocessing import TextSettings
from tagrec.text import GRAM_LENGTH, Memo, Splitter, Word

Keys = list[tuple[Kind, Collection[str]]]

PERIOD_HOURS = {Kind.HOUR: 1, Kind.DAY: 24, Kind.WEEK: 168, Kind.SEASON: 1344, Kind.YEAR: 10752}
SEPARATORS = (" ", "-", "_", "")
_ADDRESS = re.compile(
    r"(?:[a-z][a-z0-9+.-]*://)?(?:[^/?#@]*@)?(?:www\.)?([^/?#]*)(.*)", re.I | re.S
)
_URL_BREAKS = str.maketrans(dict.fromkeys("/.-_?=&", " "))
_DIGITS = re.compile(r"\d+")


class Terms(NamedTuple):
    """The node ids of many posts: those of post i are ids[offsets[i] : offsets[i + 1]]."""

    ids: Ids
    offsets: Ids

    @classmethod
    def encode(cls, posts: Iterable[Keys]) -> "Terms":
        keys: list[str] = []
        kinds, ends, offsets = bytearray(), [0], [0]
        for groups in posts:
            for kind, group in groups:
                keys += group
                kinds.append(kind)
                ends.append(len(keys))
            offsets.append(len(keys))
        hashes = np.fromiter(map(xxh3_64_intdigest, map(str.encode, keys)), np.uint64, len(keys))
        ids = hashes.view(np.int64) & KEY_MASK | np.frombuffer(kinds, np.uint8).repeat(
            np.diff(ends)
        )
        return cls(ids, np.array(offsets, np.int64))

    @classmethod
    def unpack(cls, packed: Sequence[bytes]) -> "Terms":
        ids = np.frombuffer(bytearray().join(packed), "<i8")
        return cls(ids, np.cumsum([0, *map(len, packed)]) // ids.itemsize)

    def pack(self) -> list[bytes]:
        """Each post's ids as bytes, the form in which they are stored."""
        packed = self.ids.astype("<i8", copy=False).tobytes()
        offsets = (self.offsets * self.ids.itemsize).tolist()
        return [packed[start:end] for start, end in pairwise(offsets)]


class TagName(NamedTuple):
    """The ways in which a text can mention a tag."""

    key: str
    whole: str
    parts: tuple[str, ...]
    separator: str
    id: int
    whole_id: int
    size: tuple[int, int, int]  # its numbers of parts, grams and letters
    keys: Keys


class Question(NamedTuple):
    """A post to suggest tags for. Its own tags are those already chosen."""

    post: Post
    title: list[Word]
    text: list[Word]
    url: list[Word]
    time: datetime | None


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
        self.affixes = Memo(_affixes)
        self.grams = Memo(_grams)

    def title_words(self, post: Post) -> list[Word]:
        return self.words(post.title, limits.TITLE_WORDS)

    def text_words(self, post: Post) -> list[Word]:
        return self.words(post.text, limits.TEXT_WORDS)

    def url_words(self, post: Post) -> list[Word]:
        return self.words(url_text(post.url), limits.URL_WORDS) if post.url else []

    def tag_id(self, tag: str) -> int:
        return self.tag_names[tag].id

    def counted(self, post: Post) -> Keys:
        """What learning the post adds 1 to. An untagged post adds nothing."""
        if not post.tags:
            return []
        spellings, stems, _ = _columns(self.title_words(post))
        said = dict.fromkeys(stems)
        words = [*said]
        keys: Keys = [
            *_context(post),
            (Kind.WORD, words),
            (Kind.WORD_WORDS, words),
            (Kind.PAIR, dict.fromkeys(_pairs(spellings, stems))),
            (Kind.AFFIX, dict.fromkeys(chain(*map(self.affixes.__getitem__, spellings)))),
        ]
        if post.text or post.url:
            for kind, field in ((Kind.TEXT_WORD, self.text_words), (Kind.URL_WORD, self.url_words)):
                more_spellings, stems, _ = _columns(field(post))
                keys.append((kind, distinct := dict.fromkeys(stems)))
                said |= distinct
                spellings += more_spellings
        if post.time:
            keys += _periods(post.user, _hour(post.time), (0,))
        unspaced = "".join(spellings)
        named, tallies = [], []
        for name in {
            name.key: name for name in map(self.tag_names.__getitem__, post.tags)
        }.values():
            keys += name.keys
            tallies.append("tags")
            is_said = name.whole in said or (name.parts and all(map(said.__contains__, name.parts)))
            is_joined = not is_said and len(name.whole) > GRAM_LENGTH and name.whole in unspaced
            if is_said or is_joined:
                named.append(name.key)
                tallies.append("named tags")
                if name.parts or is_joined:
                    tallies.append(phrase_tally(name.separator))
        keys += (Kind.NAMED, named), (Kind.TALLY, tallies)
        return keys

    def question(self, post: Post, latest: datetime | None) -> Question:
        """A post from after the latest one is asked as of that one, the last that is known."""
        return Question(
            post,
            self.title_words(post),
            self.text_words(post) if post.text else [],
            self.url_words(post),
            latest and min(post.time or latest, latest),
        )

    def asked(self, question: Question) -> tuple[Keys, tuple[int, ...]]:
        """Where a question starts from, words in order and with repeats; and each word's shape."""
        post, title, text, url, time = question
        spellings, stems, shapes = _columns(title)
        pairs = _pairs(spellings, stems)
        keys: Keys = [
            *_context(post),
            (Kind.WORD, stems),
            (Kind.PAIR, pairs),
            (Kind.TITLE_PHRASE, _pairs(spellings, pairs)),
            (Kind.AFFIX, [*chain(*map(self.affixes.__getitem__, spellings))]),
            (Kind.NAME_GRAM, [*chain(*map(self.grams.__getitem__, spellings))]),
        ]
        if text:
            spellings, stems, more_shapes = _columns(text)
            keys += [(Kind.TEXT_WORD, stems), (Kind.TEXT_PHRASE, _pairs(spellings, stems))]
            shapes += more_shapes
        if url:
            spellings, stems, more_shapes = _columns(url)
            keys += [
                (Kind.URL_WORD, stems),
                (Kind.URL_PHRASE, _pairs(spellings, stems)),
                (Kind.NAME_GRAM, [*chain(*map(self.grams.__getitem__, spellings))]),
            ]
            shapes += more_shapes
        if time:
            # This period and its neighbours: an old post may have later ones around it.
            keys += _periods(post.user, _hour(time), (0, -1, 1))
        if post.tags:
            keys.append((Kind.TAG_TAGS, [self.tag_names[tag].key for tag in post.tags]))
        return keys, shapes

    def spellings(self, posts: Iterable[Post]) -> Counter[tuple[int, str]]:
        """How often the posts write each tag and title word in each way."""
        tagged = [post for post in posts if post.tags]
        tags = Counter(chain.from_iterable(post.tags for post in tagged))
        words = Counter(chain.from_iterable(map(self.title_words, tagged)))
        spellings = Counter({(self.tag_id(tag), tag): uses for tag, uses in tags.items()})
        for word, uses in words.items():
            spellings[node_id(Kind.WORD, word.stem), word.spelling] += uses
        return spellings

    def _tag_name(self, tag: str) -> TagName:
        key = fold(tag)
        spellings, stems, _ = _columns(self._name_words(key, limits.TITLE_WORDS))
        whole = "".join(spellings[:-1] + stems[-1:]) or key
        parts = tuple(dict.fromkeys(stems)) if len(stems) > 1 else ()
        grams = tuple(dict.fromkeys(chain(*map(_grams, stems))))
        separator = next((mark for mark in SEPARATORS if mark in key), "")
        keys: Keys = [
            (Kind.TAG, (key,)),
            (Kind.TAG_TAGS, (key,)),
            (Kind.NAME, (whole,)),
            (Kind.NAME_PART, parts),
            (Kind.NAME_GRAM, grams),
        ]
        ids = node_id(Kind.TAG, key), node_id(Kind.NAME, whole)
        return TagName(
            key,
            whole,
            parts,
            separator,
            *ids,
            (len(parts), len(grams), sum(map(len, spellings))),
            keys,
        )


@lru_cache(maxsize=8)
def analyser_for(stored_settings: str) -> Analyser:
    return Analyser(TextSettings.loads(stored_settings))


def phrase_tally(separator: str) -> str:
    return f"phrases joined by {separator!r}"


@lru_cache(maxsize=16)
def split_url(url: str) -> tuple[str, str]:
    """The site, in lower case and without `www.` or a password, and what follows it."""
    match = _ADDRESS.match(url.strip())
    assert match, "every part of the pattern is optional"
    return match[1].lower(), match[2]


def url_text(url: str) -> str:
    """The address cut at its punctuation, so that each word in it is tokenised only once."""
    site, path = split_url(url)
    return f"{site} {unquote(path)}".translate(_URL_BREAKS)


def resource_of(post: Post) -> str:
    """What the post is about, the same for everyone who posts it."""
    return post.resource or "".join(split_url(post.url)).rstrip("/")


def _context(post: Post) -> Keys:
    keys: Keys = [(Kind.ALL, (EVERY_POST_KEY,))]
    if post.url and (site := split_url(post.url)[0]):
        keys.append((Kind.SITE, (site,)))
    if post.title:
        keys.append((Kind.OPENING, _openings(post.title)))
    if post.user:
        keys.append((Kind.USER, (post.user,)))
    if post.resource or post.url:
        keys.append((Kind.RESOURCE, (resource_of(post),)))
    return keys


def _columns(words: Sequence[Word]) -> tuple[tuple[Any, ...], ...]:
    return tuple(zip(*words, strict=True)) or ((), (), ())


def _pairs(spellings: Sequence[str], stems: Sequence[str]) -> list[str]:
    """Each word joined to the next one's stem: `google maps` and `googlemaps` give one key."""
    return [*map(add, spellings, stems[1:])]


def _affixes(word: str) -> tuple[str, ...]:
    word = word if word.isalpha() else _DIGITS.sub("0", word)
    return (f"{word[:4]}-", f"-{word[-3:]}") if len(word) > 5 else ()


def _openings(title: str) -> tuple[str, str, str]:
    """Titles of one sort tend to start and end alike: `lib…dev`, `lib…0`, `how… wor…rk?`."""
    runs = title.split() or [""]
    start, wide, narrow = _ENDS[runs[0]]
    return wide, narrow, f"{start}… {_ENDS[runs[-1]][1]}"


def _ends(run: str) -> tuple[str, str, str]:
    run = _DIGITS.sub("0", run.lower()).rstrip(":,")
    return run[:3], f"{run[:3]}…{run[-3:]}", f"{run[:3]}…{run[-1:]}"


_ENDS = Memo(_ends)


def _grams(word: str) -> tuple[str, ...]:
    return tuple([word[end - GRAM_LENGTH : end] for end in range(GRAM_LENGTH, len(word) + 1)])


def _hour(time: datetime) -> int:
    return int(time.timestamp() // 3600)


@lru_cache(maxsize=1024)
def _periods(user: str, hour: int, steps: tuple[int, ...]) -> Keys:
    return [_period(user, kind, hour // hours, steps) for kind, hours in PERIOD_HOURS.items()]


@lru_cache(maxsize=4096)
def _period(user: str, kind: Kind, number: int, steps: tuple[int, ...]) -> tuple[Kind, list[str]]:
    starts = (np.datetime64((number + step) * PERIOD_HOURS[kind], "h") for step in steps)
    return kind, [f"{user} from {start!s}h".lstrip() for start in starts]
