"""A word, and the flags that say how it was written."""

from typing import NamedTuple

CAPITAL, INNER_CAPITAL, HAS_DIGIT, ENDS_CLAUSE, SHORT, LONG, INFLECTED = (1 << n for n in range(7))
PASSED_OVER = 1 << 7  # It is in a long text, and not among the words that are counted.
LETTERS_SHIFT = 8


class Word(NamedTuple):
    spelling: str  # in lower case
    stem: str
    shape: int = 0  # the flags above, and its length from LETTERS_SHIFT
