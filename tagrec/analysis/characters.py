"""Sorts the characters of UTF-8 text by the part that they play in a token."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from tagrec.analysis.scripts import WITHOUT_DICTIONARY

Bytes = NDArray[np.uint8]

# A token starts with one from UNSPACED to DIGIT, and goes on with those from LOWER.
# REST is the sort of each byte of a character but its first.
SPACE, OTHER, DOT, JOINER, PLUS, SHARP, UNSPACED, LOWER, UPPER, DIGIT, MARK, REST = range(1, 13)

_SIGNS = {".": DOT, "/": JOINER, "_": JOINER, "+": PLUS, "#": SHARP}
_SIGNS |= dict.fromkeys("\u200c\u200d", MARK)  # Persian and Indian words hold these.


def _sort_of(character: str) -> int:
    usual = unicodedata.normalize("NFKC", character)  # `Ａ` is `A`, and `＃` is `#`
    if len(usual) == 1:
        character = usual
    if character.isspace():
        return SPACE
    if character in _SIGNS:
        return _SIGNS[character]
    if unicodedata.category(character).startswith("M"):
        return MARK
    if not character.isalnum() or " " in usual:
        return OTHER
    if not character.isascii() and re.match(f"[{WITHOUT_DICTIONARY}]", character):
        return UNSPACED
    return DIGIT if character.isdigit() else UPPER if character.isupper() else LOWER


_BY_BYTE = bytes([_sort_of(chr(code)) for code in range(128)] + [REST] * 128)
# 0 until a character is first met, since sorting them all would take seconds.
_BY_CODE_POINT = np.zeros(0x110000, np.uint8)


def sorts_of(text: bytearray) -> Bytes:
    """The sort of each byte."""
    sorts = np.frombuffer(text.translate(_BY_BYTE), np.uint8)
    if not text.isascii():
        places = np.flatnonzero(sorts == REST)
        beyond_ascii = np.frombuffer(text, np.uint8)[places]
        codes = np.frombuffer(beyond_ascii.tobytes().decode().encode("utf-32-le"), "<u4")
        for code in {*codes[_BY_CODE_POINT[codes] == 0].tolist()}:
            _BY_CODE_POINT[code] = _sort_of(chr(code))
        sorts[places[beyond_ascii >= 0xC0]] = _BY_CODE_POINT[codes]
    return sorts
