"""Text to words, for many posts at once."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from tagrec.analysis.kinds import Ids, Kind, as_kind, node_ids
from tagrec.analysis.long_texts import passed_over
from tagrec.analysis.memo import BatchMemo
from tagrec.analysis.scripts import with_ligatures
from tagrec.analysis.settings import TextSettings
from tagrec.analysis.term_arrays import Column, Recurring
from tagrec.analysis.tokens import tokens_of
from tagrec.analysis.words import INFLECTED, LETTERS_SHIFT, PASSED_OVER, Word


@dataclass(frozen=True)
class Field:
    """The words of many posts' titles, texts or addresses, with no object for each word.

    Word i has spellings[places[i]] and stems[places[i]]. Post j has the words from offsets[j] to
    offsets[j + 1].
    """

    spellings: list[str]
    stems: list[str]
    places: Ids
    token_shapes: Ids
    offsets: Ids

    @classmethod
    def empty(cls, posts: int) -> "Field":
        none = np.zeros(0, np.int64)
        return cls([], [], none, none, np.zeros(posts + 1, np.int64))

    def __len__(self) -> int:
        return len(self.places)

    def only(self, is_kept: np.ndarray) -> "Field":
        if is_kept.all():
            return self
        kept = np.flatnonzero(is_kept)
        words = self.places[kept], self.token_shapes[kept], kept.searchsorted(self.offsets)
        return Field(self.spellings, self.stems, *words)

    def without(self, stems: Sequence[str]) -> "Field":
        """Less each post's words that have its stem."""
        return self.only(self.stem_ids[self.places] != node_ids(Kind.WORD, stems)[self._posts])

    def counted(self) -> "Field":
        """Only the words that `counted_words` gives."""
        return self.only(~self._passed_over)

    def counted_words(self, kind: Kind) -> Column:
        """Of a text, which may be too long for all its words to count."""
        kept = np.flatnonzero(~self._passed_over)
        return Column(as_kind(self.stem_ids, kind)[self.places[kept]], self._posts[kept])

    def words(self, kind: Kind) -> Column:
        return Column(as_kind(self.stem_ids, kind)[self.places], self._posts)

    def phrases(self, kind: Kind, length: int = 2) -> Column:
        """Words joined to the next one's stem: `google maps` and `googlemaps` give one key."""
        posts = self._posts
        lasts = np.flatnonzero(posts[: 1 - length] == posts[length - 1 :]) + (length - 1)
        keys = np.array(self.stems, object)[self.places[lasts]]
        for back in range(1, length):
            keys = self._spelt[lasts - back] + keys
        return Column.of(kind, keys.tolist(), posts[lasts])

    def pieces(self, pieces: Recurring[str]) -> Column:
        return pieces.column(self._spelt.tolist(), self._posts)

    def shapes(self) -> Column:
        letters, stem_letters = (
            np.fromiter(map(len, each), np.int64) for each in (self.spellings, self.stems)
        )
        shapes = np.minimum(letters, 127) << LETTERS_SHIFT
        shapes |= INFLECTED * (stem_letters < letters - 1)
        flags = self.token_shapes | PASSED_OVER * self._passed_over
        return Column(flags | shapes[self.places], self._posts)

    def unspaced(self, post: int) -> str:
        """One post's spellings, run together."""
        return "".join(self._spelt[self.offsets[post] : self.offsets[post + 1]].tolist())

    def by_post(self) -> list[list[Word]]:
        stems = map(self.stems.__getitem__, self.places.tolist())
        words = [*map(Word, self._spelt.tolist(), stems, self.shapes().ids.tolist())]
        return [words[start:end] for start, end in pairwise(self.offsets.tolist())]

    @cached_property
    def _posts(self) -> Ids:
        return np.arange(len(self.offsets) - 1).repeat(self.offsets[1:] - self.offsets[:-1])

    @cached_property
    def stem_ids(self) -> Ids:
        return node_ids(Kind.WORD, self.stems)

    @cached_property
    def _passed_over(self) -> np.ndarray:
        return passed_over(self.stem_ids[self.places], self.offsets)

    @cached_property
    def _spelt(self) -> np.ndarray:
        return np.array(self.spellings, object)[self.places]


class Splitter:
    """Splits texts into words. Python sees each distinct word once, and stems only unseen ones."""

    def __init__(self, settings: TextSettings) -> None:
        self._keeps = settings.word_filter()
        self._stems = BatchMemo(settings.stems)

    def field(self, texts: Sequence[str], limit: int) -> Field:
        """The first `limit` words of each text, less those that the settings drop."""
        if not any(texts):
            return Field.empty(len(texts))
        distinct, places, shapes, offsets = tokens_of(texts, limit)
        distinct = with_ligatures(unicodedata.normalize("NFKC", distinct))
        spellings = distinct.casefold().split("\0")[:-1]
        field = Field(spellings, self._stems.many(spellings), places, shapes, offsets)
        if self._keeps:
            return field.only(np.array([*map(self._keeps, spellings)], bool)[places])
        return field

    def words(self, text: str, limit: int) -> list[Word]:
        return self.field([text], limit).by_post()[0] if text else []
