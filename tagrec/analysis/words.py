"""Text to words, through nltk's tokeniser and Snowball stemmers. Nothing is downloaded."""

import unicodedata
from collections.abc import Callable, Hashable
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

from tagrec import limits
from tagrec.analysis import nltk_parts
from tagrec.analysis.settings import TextSettings

# Chinese and Japanese have no spaces, so each character is a word; pairs of words do the rest.
_UNSPACED = r"\p{Han}\p{Hiragana}"
_LETTER = rf"[^\W_{_UNSPACED}]"  # nltk's `\w` takes in combining marks, which Hindi needs.
_TOKEN = (
    rf"[{_UNSPACED}]"
    rf"|(?<![\w./])\.(?=\p{{L}}{{2}}){_LETTER}+"  # .net, .htaccess
    rf"|{_LETTER}+(?:\+\+|[+#](?!\w))?"  # c++, c#, google+
)
# The English stemmer is slowest on the words that it leaves alone, which end in none of these.
_ENGLISH_ENDINGS = (
    "s", "e", "y", "i", "ed", "ing", "er", "ator", "al", "ful", "ll", "ion", "ic", "ism", "nt",
)  # fmt: skip
GRAM_LENGTH = 4

CAPITAL, INNER_CAPITAL, HAS_DIGIT, ENDS_CLAUSE, SHORT, LONG, INFLECTED = (1 << n for n in range(7))
LETTERS_SHIFT = 8

Key = TypeVar("Key", bound=Hashable)
T = TypeVar("T")


class Word(NamedTuple):
    spelling: str
    stem: str
    shape: int = 0  # how it was written: the flags above, and its length from LETTERS_SHIFT


class Memo(dict[Key, T]):
    """Remembers a function's answers. A lookup costs less than a call through functools.cache."""

    def __init__(self, function: Callable[[Key], T], size: int = 400_000) -> None:
        self._function = function
        self._size = size

    def __missing__(self, key: Key) -> T:
        if len(self) >= self._size:
            self.clear()
        value = self[key] = self._function(key)
        return value


class RunMemo(Memo[str, T]):
    """A long run, such as a paragraph of Chinese, would take much room and never come again."""

    def __missing__(self, key: str) -> T:
        return self._function(key) if len(key) > limits.WORD_LENGTH else Memo.__missing__(self, key)


class Splitter:
    """Splits text into lower-case words, each with its stem."""

    def __init__(self, settings: TextSettings) -> None:
        self._settings = settings
        self._keeps = settings.word_filter()
        self.stems = Memo(self._stem)
        self._words = Memo(self._word)
        # The same runs of characters between spaces recur, so each is tokenised only once.
        self._run_words = RunMemo(self.tokenize)

    def words(self, text: str, limit: int) -> list[Word]:
        """The first `limit` words."""
        words = [*chain.from_iterable(map(self._run_words.__getitem__, runs_of(text, limit)))]
        return words if len(words) <= limit else words[:limit]

    @cached_property
    def _tokens(self) -> Callable[[str], list[str]]:
        return nltk_parts.part("nltk.tokenize.regexp").RegexpTokenizer(_TOKEN).tokenize

    @cached_property
    def _snowball(self) -> Callable[[str], str]:
        return nltk_parts.part("nltk.stem.snowball").SnowballStemmer(self._settings.language).stem

    def _stem(self, spelling: str) -> str:
        is_plain = self._settings.language == "english" and not spelling.endswith(_ENGLISH_ENDINGS)
        if is_plain or not self._settings.stem:
            return spelling
        return self._snowball(spelling) or spelling

    def tokenize(self, run: str) -> tuple[Word, ...]:
        """The words of one run of characters between spaces."""
        if not run.isascii():
            run = unicodedata.normalize("NFKC", run)
        bare = run.rstrip(".,:;?!)")
        if bare.isascii() and bare.isalnum() and len(bare) <= limits.WORD_LENGTH:
            words = [self._word(bare, ENDS_CLAUSE if len(bare) < len(run) else 0)]
        else:
            tokens = self._tokens(run)
            words = [self._words[token] for token in tokens if len(token) <= limits.WORD_LENGTH]
            if words and not run.endswith(tokens[-1]):
                words[-1] = words[-1]._replace(shape=words[-1].shape | ENDS_CLAUSE)
        keeps = self._keeps
        return tuple(words if keeps is None else (word for word in words if keeps(word.spelling)))

    def _word(self, token: str, shape: int = 0) -> Word:
        spelling = token.casefold()
        stem, letters = self.stems[spelling], len(spelling)
        shape |= min(letters, 127) << LETTERS_SHIFT
        if token != spelling:
            shape |= CAPITAL * token[0].isupper() | INNER_CAPITAL * (token[1:] != spelling[1:])
        if not token.isalpha() and any(map(str.isdigit, token)):
            shape |= HAS_DIGIT
        if len(stem) < letters - 1:
            shape |= INFLECTED
        return Word(spelling, stem, shape | (SHORT if len(token) < 4 else LONG * (len(token) > 8)))


def runs_of(text: str, limit: int) -> list[str]:
    """The first `limit` runs of characters between spaces."""
    if len(text) <= 2 * limit:
        return text.split()
    return text[: limit * limits.WORD_LENGTH].split(maxsplit=limit)[:limit]
