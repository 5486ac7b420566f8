"""Finds the tokens of many texts at once, in a kernel over their UTF-8 bytes.

A token is a run of letters and digits, which may be a name like `.net`, `c++`, `c#` or `google+`.
Chinese and Japanese have no spaces, so there each character is one; pairs of them do the rest.
"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagrec import limits
from tagrec.analysis.kinds import Ids
from tagrec.analysis.node_table import Table, place_of, table_for
from tagrec.analysis.term_arrays import ends_of
from tagrec.analysis.words import CAPITAL, ENDS_CLAUSE, HAS_DIGIT, INNER_CAPITAL, LONG, SHORT
from tagrec.kernels import Kernel

Bytes = NDArray[np.uint8]

# The sorts of character. Those from _LOWER on are the ones that runs are made of.
_UNKNOWN, _SPACE, _OTHER, _UNSPACED, _DOT, _JOINER, _PLUS, _SHARP = range(8)
_LOWER, _UPPER, _DIGIT, _MARK = range(8, 12)
_SIGNS = {".": _DOT, "/": _JOINER, "_": _JOINER, "+": _PLUS, "#": _SHARP}
_SIGNS |= dict.fromkeys("\u200c\u200d", _MARK)  # Persian and Indian words hold these joiners.
_UNSPACED_NAMES = ("CJK UNIFIED", "HIRAGANA", "IDEOGRAPHIC ITERATION", "IDEOGRAPHIC NUMBER")
_UTF8_LENGTHS = np.repeat([1, 2, 3, 4], [0xC0, 0x20, 0x10, 0x10])  # by a character's first byte
_HASH_FACTOR = 0x2545F4C1  # times 2**32, less 1, is a safe prime


class Tokens(NamedTuple):
    """Token i is distinct[places[i]]. Text j has those from offsets[j] to offsets[j + 1]."""

    distinct: str  # each followed by NUL
    places: Ids
    shapes: Ids
    offsets: Ids


class _Found(NamedTuple):
    places: Ids
    shapes: Ids
    offsets: Ids
    # The distinct tokens.
    table: Table
    hashes: Ids
    written: Bytes


class _Text(NamedTuple):
    data: Bytes
    sorts: Bytes  # by code point
    unknown: NDArray[np.int32]  # some of the code points that had no sort; the rest is 0


def _sort_of(character: str) -> int:
    usual = unicodedata.normalize("NFKC", character)  # `Ａ` is `A`, and `＃` is `#`
    if len(usual) == 1:
        character = usual
    category = unicodedata.category(character)
    if character.isspace():
        return _SPACE
    if character in _SIGNS:
        return _SIGNS[character]
    if category[0] == "M":
        return _MARK
    if not character.isalnum() or " " in usual:
        return _OTHER
    if category[0] == "N" and character != "〇":
        return _DIGIT
    if unicodedata.name(character, "").startswith(_UNSPACED_NAMES):
        return _UNSPACED
    return _UPPER if character.isupper() else _LOWER


# Filled in as characters are met, since sorting them all would take seconds.
_SORTS = np.zeros(0x110000, np.uint8)
_SORTS[:128] = [_sort_of(chr(code)) for code in range(128)]


def tokens_of(texts: Sequence[str], limit: int) -> Tokens:
    """The first `limit` tokens of each text. One past the longest word is left out."""
    longest = limit * limits.WORD_LENGTH
    encoded = [text[:longest].encode("utf-8", "replace") for text in texts]
    # A space ends each text, so looking at the next character never leaves it.
    data = np.frombuffer(bytearray(b" ").join([*encoded, b""]), np.uint8)
    ends = ends_of(encoded) + np.arange(len(texts) + 1)
    room = int(np.minimum((ends[1:] - ends[:-1]) // 2, limit).sum())
    while True:
        text = _Text(data, _SORTS, np.zeros(4096, np.int32))
        places, shapes, hashes = np.empty((3, room), np.int64)
        written = np.empty(len(data) + room, np.uint8)
        found = _Found(places, shapes, np.zeros_like(ends), table_for(room), hashes, written)
        written_size = _find(found, text, ends, limit)
        if not text.unknown.any():
            size = found.offsets[-1]
            distinct = written[:written_size].tobytes().decode()
            return Tokens(distinct, places[:size], shapes[:size], found.offsets)
        for code in text.unknown[text.unknown > 0].tolist():
            _SORTS[code] = _sort_of(chr(code))


@Kernel
def _find(found: _Found, text: _Text, ends: Ids, limit: int) -> int:
    """Gives the number of bytes that it has put in `found.written`."""
    size = distinct = written = 0
    for number in range(len(ends) - 1):
        at, full, before = ends[number], size + limit, _SPACE
        token_end = -1  # of the latest token, until a space is met
        while at < ends[number + 1]:
            sort = _sort_at(text, at)
            end = _token_end(text, at, sort, before)
            if end == at:
                if sort == _SPACE:
                    if 0 <= token_end < at:
                        found.shapes[size - 1] |= ENDS_CLAUSE
                    token_end = -1
                at, before = _after(text, at), sort
                continue
            if size == full:
                break
            shape, token_end = _shape(text, at, end), -1
            if shape >= 0:
                key = _hash(text, at, end)
                place = place_of(found.table, found.hashes, key, 0)
                if not found.table[place]:
                    found.hashes[distinct] = key
                    distinct += 1
                    found.table[place] = distinct
                    for i in range(end - at):
                        found.written[written + i] = text.data[at + i]
                    written += end - at + 1
                    found.written[written - 1] = 0
                found.places[size], found.shapes[size] = found.table[place] - 1, shape
                size, token_end = size + 1, end
            at, before = end, _UNSPACED if sort == _UNSPACED else _LOWER
        found.offsets[number + 1] = size
    return written


def _token_end(text: _Text, at: int, sort: int, before: int) -> int:
    """Where the token that starts here ends, which is here if none does."""
    end = _after(text, at)
    if sort == _UNSPACED:
        while _sort_at(text, end) == _MARK:
            end = _after(text, end)
        return end
    if sort == _DOT:
        if before > _UNSPACED or not _is_letter(text, end):
            return at
        if not _is_letter(text, _after(text, end)):
            return at
    elif sort < _LOWER or sort == _MARK:
        return at
    while _sort_at(text, end) >= _LOWER:
        end = _after(text, end)
    sign = _sort_at(text, end)
    if _PLUS <= sign <= _SHARP:
        after_sign = _after(text, end)
        following = _sort_at(text, after_sign)
        if sign == _PLUS and following == _PLUS:
            return _after(text, after_sign)
        if following < _LOWER:
            return after_sign
    return end


def _shape(text: _Text, start: int, end: int) -> int:
    """-1 for a token that is too long."""
    at, shape, length = start, 0, 0
    while at < end:
        sort = _sort_at(text, at)
        if sort == _UPPER:
            shape |= INNER_CAPITAL if length else CAPITAL
        elif sort == _DIGIT:
            shape |= HAS_DIGIT
        at, length = _after(text, at), length + 1
    if length > limits.WORD_LENGTH:
        return -1
    return shape | (SHORT if length < 4 else LONG if length > 8 else 0)


def _hash(text: _Text, start: int, end: int) -> int:
    """Multiply with carry, which fills 62 bits and never overflows."""
    key = 1
    for at in range(start, end):
        key = ((key & 0xFFFFFFFF) + int(text.data[at])) * _HASH_FACTOR + (key >> 32)
    return key


def _is_letter(text: _Text, at: int) -> bool:
    return _LOWER <= _sort_at(text, at) <= _UPPER


def _after(text: _Text, at: int) -> int:
    return at + 1 if text.data[at] < 128 else at + _UTF8_LENGTHS[text.data[at]]


def _sort_at(text: _Text, at: int) -> int:
    code = np.int64(text.data[at])
    if code >= 128:
        length = _UTF8_LENGTHS[code]
        code &= 0x7F >> length
        for i in range(1, length):
            code = code << 6 | text.data[at + i] & 0x3F
        if text.sorts[code] == _UNKNOWN:
            text.unknown[code % len(text.unknown)] = code
            return _OTHER
    return text.sorts[code]
