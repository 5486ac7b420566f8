"""Finds the tokens of many texts at once, in a kernel over their UTF-8 bytes.

A token is a run of letters and digits, which may be a name like `.net`, `c++`, `c#` or `google+`.
Scripts without spaces are given them first. Where no dictionary can, each letter is a token.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagrec import limits
from tagrec.analysis.characters import (
    DIGIT,
    DOT,
    LOWER,
    MARK,
    OTHER,
    PLUS,
    REST,
    SHARP,
    SPACE,
    UNSPACED,
    UPPER,
    Bytes,
    sorts_of,
)
from tagrec.analysis.kinds import Ids
from tagrec.analysis.node_table import intern, table_for
from tagrec.analysis.scripts import spaced
from tagrec.analysis.term_arrays import ends_of
from tagrec.analysis.words import CAPITAL, ENDS_CLAUSE, HAS_DIGIT, INNER_CAPITAL, LONG, SHORT
from tagrec.kernels import Kernel

_CHARACTERS_A_TOKEN = 16  # Prose takes 6 to 9, so this much of a text holds the tokens wanted.
_HASH_FACTOR = 0x2545F4C1  # times 2**32, less 1, is a safe prime


class Tokens(NamedTuple):
    """Token i is the distinct one at places[i]. Text j has those from offsets[j] to the next."""

    distinct: str  # each followed by NUL
    places: Ids
    shapes: Ids
    offsets: Ids


class _Spans(NamedTuple):
    """Where each token lies in the bytes, and how it is written."""

    starts: Ids
    ends: Ids
    shapes: Ids


def tokens_of(texts: Sequence[str], limit: int) -> Tokens:
    """The first `limit` tokens of each text. One that is too long for a word is left out."""
    longest = limit * _CHARACTERS_A_TOKEN + limits.WORD_LENGTH
    encoded = [spaced(text[:longest]).encode("utf-8", "replace") for text in texts]
    # A space ends each text, so looking at the next character never leaves it.
    joined = bytearray(b" ").join([*encoded, b""])
    text_ends = ends_of(encoded) + np.arange(len(texts) + 1)
    room = np.empty((3, np.minimum((text_ends[1:] - text_ends[:-1]) // 2, limit).sum()), np.int64)
    offsets = np.zeros_like(text_ends)
    _find(_Spans(*room), sorts_of(joined), text_ends, limit, offsets)
    spans = _Spans(*room[:, : offsets[-1]])
    return Tokens(*_distinct(spans, np.frombuffer(joined, np.uint8)), spans.shapes, offsets)


def _distinct(spans: _Spans, data: Bytes) -> tuple[str, Ids]:
    size = len(spans.starts)
    hashes, places = np.empty(size, np.int64), np.empty(size, np.int32)
    _hash(spans, data, hashes)
    intern(hashes, table_for(size), np.empty_like(hashes), 0, places)
    written = np.empty(len(data) + size, np.uint8)
    length = _copy_firsts(spans, data, places, written)
    return written[:length].tobytes().decode(), places.astype(np.int64)


@Kernel
def _find(spans: _Spans, sorts: Bytes, text_ends: Ids, limit: int, offsets: Ids) -> None:
    starts, ends, shapes = spans
    size = 0
    for text in range(len(text_ends) - 1):
        at, stop, full = int(text_ends[text]), int(text_ends[text + 1]), size + limit
        token_end = stop  # of the latest token, until a space is met
        while at < stop:
            sort, start = sorts[at], at
            at += 1
            if sort == SPACE:
                if token_end < start:
                    shapes[size - 1] |= ENDS_CLAUSE
                token_end = stop
            elif UNSPACED <= sort <= DIGIT or (sort == DOT and _starts_name(sorts, start)):
                if size == full:
                    break
                shape, length = _flag(sort, CAPITAL), 1
                while sorts[at] >= (MARK if sort == UNSPACED else LOWER):
                    shape |= _flag(sorts[at], INNER_CAPITAL)
                    length += 0 if sorts[at] == REST else 1
                    at += 1
                if PLUS <= sorts[at] <= SHARP and sort != UNSPACED:
                    at, length = _with_signs(sorts, at, length)
                token_end = stop
                if length <= limits.WORD_LENGTH:
                    starts[size], ends[size] = start, at
                    shapes[size] = shape | (SHORT if length < 4 else LONG if length > 8 else 0)
                    size, token_end = size + 1, at
        offsets[text + 1] = size


def _flag(sort: int, if_upper: int) -> int:
    return if_upper if sort == UPPER else HAS_DIGIT if sort == DIGIT else 0


def _starts_name(sorts: Bytes, dot: int) -> bool:
    """As in `.net`: the dot follows no word or sign, and two letters follow it."""
    before, first = dot - 1, _after(sorts, dot)
    while sorts[before] == REST:
        before -= 1
    if (sorts[before] > OTHER and sorts[before] != UNSPACED) or not LOWER <= sorts[first] <= UPPER:
        return False
    return LOWER <= sorts[_after(sorts, first)] <= UPPER


def _with_signs(sorts: Bytes, sign: int, length: int) -> tuple[int, int]:
    """The end and length of a token that `+` or `#` follows: `c++` and `c#`, but not `a+b`."""
    following = _after(sorts, sign)
    if sorts[sign] == PLUS and sorts[following] == PLUS:
        return _after(sorts, following), length + 2
    return (following, length + 1) if sorts[following] < LOWER else (sign, length)


def _after(sorts: Bytes, at: int) -> int:
    end = at + 1
    while sorts[end] == REST:
        end += 1
    return end


@Kernel
def _hash(spans: _Spans, data: Bytes, hashes: Ids) -> None:
    """Multiply with carry, which fills 62 bits and never overflows."""
    for token in range(len(hashes)):
        key = 1
        for at in range(spans.starts[token], spans.ends[token]):
            key = ((key & 0xFFFFFFFF) + int(data[at])) * _HASH_FACTOR + (key >> 32)
        hashes[token] = key


@Kernel
def _copy_firsts(spans: _Spans, data: Bytes, places: np.ndarray, written: Bytes) -> int:
    """Write each token where it first occurs, and a NUL after it. Gives the number of bytes."""
    distinct = length = 0
    for token in range(len(places)):
        if places[token] == distinct:
            for at in range(spans.starts[token], spans.ends[token]):
                written[length] = data[at]
                length += 1
            written[length] = 0
            distinct, length = distinct + 1, length + 1
    return length
