"""Text to words, through nltk's tokeniser and Snowball stemmers. Nothing is downloaded."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from nltk.stem.snowball import SnowballStemmer
from nltk.tokenize import RegexpTokenizer

from tagrec import limits
from tagrec.preprocessing import TextSettings

# Chinese and Japanese have no spaces, so each character is a word; pairs of words do the rest.
_UNSPACED = r"\p{Han}\p{Hiragana}"
_LETTER = rf"[^\W_{_UNSPACED}]"  # nltk's `\w` takes in combining marks, which Hindi needs.
_TOKENIZER = RegexpTokenizer(
    rf"[{_UNSPACED}]"
    rf"|(?<![\w./])\.(?=\p{{L}}{{2}}){_LETTER}+"  # .net, .htaccess
    rf"|{_LETTER}+(?:\+\+|[+#](?!\w))?"  # c++, c#, google+
)
GRAM_LENGTH = 4

CAPITAL, INNER_CAPITAL, HAS_DIGIT, ENDS_CLAUSE, SHORT, LONG, INFLECTED = (1 << n for n in range(7))
LETTERS_SHIFT = 8

T = TypeVar("T")


class Word(NamedTuple):
    spelling: str
    stem: str
    shape: int = 0  # how it was written: the flags above, and its length from LETTERS_SHIFT


class Memo(dict[str, T]):
    """Remembers a function's answers. A lookup costs less than a call through functools.cache."""

    def __init__(self, function: Callable[[str], T], size: int = 400_000) -> None:
        self._function = function
        self._size = size

    def __missing__(self, key: str) -> T:
        if len(self) >= self._size:
            self.clear()
        value = self[key] = self._function(key)
        return value


class Splitter:
    """Splits text into lower-case words, each with its stem."""

    def __init__(self, settings: TextSettings) -> None:
        stem = SnowballStemmer(settings.language).stem if settings.stem else str
        self._stem = Memo(lambda spelling: stem(spelling) or spelling)
        self._keeps = settings.word_filter()
        # The same runs of characters between spaces recur, so each is tokenised only once.
        self._run = Memo(self._tokenize)

    def words(self, text: str, limit: int) -> list[Word]:
        """The first `limit` words."""
        run = self._run
        runs = text[: limit * limits.WORD_LENGTH].split(maxsplit=limit)[:limit]
        return [word for characters in runs for word in run[characters]][:limit]

    def _tokenize(self, run: str) -> list[Word]:
        run = unicodedata.normalize("NFKC", run)
        tokens = [run] if run.isascii() and run.isalnum() else _TOKENIZER.tokenize(run)
        return [
            self._word(token, ends_clause=token is tokens[-1] and not run.endswith(token))
            for token in tokens
            if len(token) <= limits.WORD_LENGTH
            and (self._keeps is None or self._keeps(token.casefold()))
        ]

    def _word(self, token: str, ends_clause: bool) -> Word:
        spelling = token.casefold()
        stem = self._stem[spelling]
        shape = (
            CAPITAL * token[0].isupper()
            + INNER_CAPITAL * (token != spelling and token[1:] != spelling[1:])
            + HAS_DIGIT * (not token.isalpha() and any(map(str.isdigit, token)))
            + ENDS_CLAUSE * ends_clause
            + SHORT * (len(token) < 4)
            + LONG * (len(token) > 8)
            + INFLECTED * (len(stem) < len(spelling) - 1)
            + (len(spelling) << LETTERS_SHIFT)
        )
        return Word(spelling, stem, shape)
