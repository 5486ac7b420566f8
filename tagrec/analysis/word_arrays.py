"""The words of many titles, texts or addresses, with no Python object for each word.

A word is packed once, when it is first seen. A text is then its words' bytes, end to end.
"""

import struct
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagrec.analysis.kinds import Ids, Kind, node_id
from tagrec.analysis.term_arrays import NO_POST, Column, Recurring, ends_of
from tagrec.analysis.words import Word
from tagrec.kernels import Kernel

Bytes = NDArray[np.uint8]

# The stem's key, the shape, and the lengths in bytes of the spelling and stem that follow.
_HEAD = struct.Struct("<qHHH")
_HEAD_BYTES = _HEAD.size


def packed_word(word: Word) -> bytes:
    spelt, stemmed = word.spelling.encode(), word.stem.encode()
    head = _HEAD.pack(node_id(Kind.TAG, word.stem), word.shape, len(spelt), len(stemmed))
    return head + spelt + stemmed


class _Words(NamedTuple):
    keys: Ids
    shapes: Ids
    posts: Ids
    # Where each spelling and stem lies in the packed bytes.
    starts: Ids
    middles: Ids
    ends: Ids


class Field:
    """The first `limit` words of each post's packed text."""

    def __init__(self, texts: Sequence[bytes], limit: int) -> None:
        self._bytes = np.frombuffer(bytearray().join(texts), np.uint8)
        self._posts = len(texts)
        room = np.empty((len(_Words._fields), len(self._bytes) // _HEAD_BYTES), np.int64)
        self._size = len(self._bytes) and _unpack(_Words(*room), self._bytes, ends_of(texts), limit)
        self._words = _Words(*room[:, : self._size])

    def __len__(self) -> int:
        return self._size

    def words(self, kind: Kind) -> Column:
        return Column(self._words.keys | kind.value, self._words.posts, self._stems())

    def shapes(self) -> Column:
        return Column(self._words.shapes, self._words.posts)

    def phrases(self, kind: Kind, length: int = 2) -> Column:
        """Words joined to the next one's stem: `google maps` and `googlemaps` give one key."""
        lasts = np.arange(length - 1, self._size)
        keys = self._joined(lasts - (length - 1), lasts, with_stem=True)
        begun_in, ended_in = self._words.posts[: len(lasts)], self._words.posts[length - 1 :]
        return Column.of_encoded(kind, keys, np.where(begun_in == ended_in, begun_in, NO_POST))

    def pieces(self, pieces: Recurring[bytes]) -> Column:
        return pieces.column(self.spellings, self._words.posts)

    @cached_property
    def spellings(self) -> list[bytes]:
        bounds = np.arange(self._size + 1)
        return self._joined(bounds[:-1], bounds[1:], with_stem=False)

    def unspaced(self) -> list[bytes]:
        """Each post's spellings, run together."""
        bounds = self._words.posts.searchsorted(np.arange(self._posts + 1))
        return self._joined(bounds[:-1], bounds[1:], with_stem=False)

    def _stems(self) -> Iterator[str]:
        words = np.arange(self._size)
        yield from map(bytes.decode, self._joined(words, words, with_stem=True))

    def _joined(self, firsts: Ids, ends: Ids, with_stem: bool) -> list[bytes]:
        """The spellings from each first word up to its end word, and perhaps that one's stem."""
        if not self._size:
            return [b""] * len(firsts)
        room = np.empty(3 * len(self._bytes) + len(firsts), np.uint8)
        size = _join(firsts, ends, self._bytes, self._words, with_stem, room)
        return room[:size].tobytes().split(b"\0")[:-1]


@Kernel
def _unpack(words: _Words, data: Bytes, text_ends: Ids, limit: int) -> int:
    size = 0
    for post in range(len(text_ends) - 1):
        at, full = text_ends[post], size + limit
        while at < text_ends[post + 1] and size < full:
            words.keys[size], words.shapes[size] = _number(data, at, 8), _number(data, at + 8, 2)
            words.posts[size], words.starts[size] = post, at + _HEAD_BYTES
            words.middles[size] = words.starts[size] + _number(data, at + 10, 2)
            at = words.ends[size] = words.middles[size] + _number(data, at + 12, 2)
            size += 1
    return size


@Kernel
def _join(firsts: Ids, ends: Ids, data: Bytes, words: _Words, with_stem: int, joined: Bytes) -> int:
    size = 0
    for i in range(len(firsts)):
        for word in range(firsts[i], ends[i]):
            size = _copy(data, words.starts[word], words.middles[word], joined, size)
        if with_stem:
            size = _copy(data, words.middles[ends[i]], words.ends[ends[i]], joined, size)
        joined[size] = 0
        size += 1
    return size


def _number(data: Bytes, at: int, length: int) -> int:
    number = 0
    for place in range(length):
        number |= np.int64(data[at + place]) << 8 * place  # type: ignore[assignment]
    return number


def _copy(data: Bytes, start: int, end: int, joined: Bytes, size: int) -> int:
    for at in range(end - start):
        joined[size + at] = data[start + at]
    return size + end - start
