"""The keys of nodes other than words: a post's context, its times, and pieces of words and tags."""

import re
import struct
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from tagrec.analysis.kinds import Kind, node_id
from tagrec.analysis.scripts import han_characters
from tagrec.analysis.term_arrays import packed_ids
from tagrec.analysis.words import Word
from tagrec.post import Post

PERIOD_HOURS = {Kind.HOUR: 1, Kind.DAY: 24, Kind.WEEK: 168, Kind.SEASON: 1344, Kind.YEAR: 10752}
GRAM_LENGTH = 4
SEPARATORS = (" ", "-", "_", "")
NOT_NAMED, NAMED = ("tags",), ("tags", "named tags")

_ADDRESS = re.compile(
    r"(?:[a-z][a-z0-9+.-]*://)?(?:[^/?#@]*@)?(?:www\.)?([^/?#]*)(.*)", re.I | re.S
)
_DIGITS = re.compile(r"\d+")


class TagName(NamedTuple):
    """The ways in which a text can mention a tag."""

    key: str
    whole: str
    parts: tuple[str, ...]
    grams: tuple[str, ...]
    separator: str
    id: int
    whole_id: int
    stem_keys: tuple[bytes, ...]  # of the whole and then of each part, as packed NAME ids
    size: bytes  # its numbers of parts, grams and letters, as three int32s

    @classmethod
    def of(cls, key: str, words: Sequence[Word]) -> "TagName":
        spellings, stems = [word.spelling for word in words], [word.stem for word in words]
        whole = "".join(spellings[:-1] + stems[-1:]) or key
        parts = tuple(dict.fromkeys(stems)) if len(stems) > 1 else ()
        grams = tuple(dict.fromkeys(chain(*map(grams_of, stems))))
        separator = next(mark for mark in SEPARATORS if mark in key)
        ids = node_id(Kind.TAG, key), node_id(Kind.NAME, whole)
        size = struct.pack("3i", len(parts), len(grams), sum(map(len, spellings)))
        stem_keys = tuple([packed_ids([(Kind.NAME, stem)]) for stem in (whole, *parts)])
        return cls(key, whole, parts, grams, separator, *ids, stem_keys, size)

    def tallies(self, stems: bytes, unspaced: Callable[[], str]) -> tuple[str, ...]:
        """What a use of the tag adds to, which depends on whether and how the post mentions it.

        `stems` are the post's, as packed NAME ids, and `unspaced` gives its words run together.
        """
        has_whole = self.stem_keys[0] in stems
        if has_whole and not self.parts:
            return NAMED
        is_named = (
            has_whole
            or (self.parts and all(map(stems.__contains__, self.stem_keys[1:])))
            or (len(self.whole) > GRAM_LENGTH and self.whole in unspaced())
        )
        return (*NAMED, phrase_tally(self.separator)) if is_named else NOT_NAMED

    def keys(self) -> list[tuple[Kind, str]]:
        return [
            (Kind.TAG, self.key),
            (Kind.TAG_TAGS, self.key),
            (Kind.NAME, self.whole),
            *[(Kind.NAME_PART, part) for part in self.parts],
            *[(Kind.NAME_GRAM, gram) for gram in self.grams],
        ]


def hour_of(time: datetime) -> int:
    """Counted from 1970."""
    return int(time.timestamp() // 3600)


def periods_of(user: str, hour: int, steps: Sequence[int]) -> list[tuple[Kind, str]]:
    """The keys of the user's periods that are so many steps from those that hold this hour."""
    return [
        (kind, f"{user} from {_written_hour((hour // hours + step) * hours)}h".lstrip())
        for kind, hours in PERIOD_HOURS.items()
        for step in steps
    ]


@lru_cache(maxsize=1024)
def _written_hour(hour: int) -> str:
    return str(np.datetime64(hour, "h"))


def phrase_tally(separator: str) -> str:
    return f"phrases joined by {separator!r}"


@lru_cache(maxsize=16)
def split_url(url: str) -> tuple[str, str]:
    """The site, in lower case and without `www.` or a password, and what follows it."""
    match = _ADDRESS.match(url.strip())
    assert match, "every part of the pattern is optional"
    return match[1].lower(), match[2]


def url_text(url: str) -> str:
    """The part of an address that has words in it."""
    site, path = split_url(url)
    return f"{site} {unquote(path)}"


def resource_of(post: Post) -> str:
    """What the post is about, the same for everyone who posts it."""
    return post.resource or (post.url and "".join(split_url(post.url)).rstrip("/"))


def affixes_of(word: str) -> tuple[str, ...]:
    if characters := han_characters(word):
        return tuple(f"-{character}-" for character in characters)
    word = word if word.isalpha() else _DIGITS.sub("0", word)
    return (f"{word[:4]}-", f"-{word[-3:]}") if len(word) > 5 else ()


def grams_of(word: str) -> list[str]:
    ends = range(GRAM_LENGTH, len(word) + 1)
    return han_characters(word) or [word[end - GRAM_LENGTH : end] for end in ends]


def opening_patterns(run: str) -> tuple[str, str, str]:
    """Titles of one sort tend to start and end alike: `lib…dev`, `lib…0`, `how… wor…rk?`."""
    run = _DIGITS.sub("0", run.lower()).rstrip(":,")
    return run[:3], f"{run[:3]}…{run[-3:]}", f"{run[:3]}…{run[-1:]}"
