"""The settings that decide which words of a post are counted, and in what form."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache
from importlib.util import find_spec
from unicodedata import category

import orjson
from Stemmer import Stemmer

from tagrec import limits
from tagrec.analysis.language import LANGUAGES, SCRIPTS, code_of, commonest_words
from tagrec.errors import InputError

_LONGEST = limits.WORD_LENGTH
CHARACTERS = ("any", "alphanumeric", "alphabetic")
STEMMERS = ("snowball", "porter", "lancaster")
# The word classes of the Penn Treebank.
PARTS_OF_SPEECH = tuple(
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH"  # noqa: SIM905
    " VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB".split()
)
# Only function words: the long published lists for English hold `web`, `go`, `ai` and `computer`.
_ENGLISH_STOP_WORDS = """
    a an the this that these those some any each every either neither both all no other such
    i me my myself we our ours you your yours yourself he him his she her hers it its itself
    they them their theirs themselves who whom whose which what when where why how there here
    am is are was were be been being have has had having do does did doing
    can could shall should will would may might must
    s t ll re ve don doesn didn isn aren wasn weren hasn haven shouldn couldn wouldn
    about above after against among at before below between by during for from in into of off on
    onto out over through to under until up upon with within without
    and or nor but if because as than though although while so then not very too also just only
"""


@dataclass(frozen=True)
class TextSettings:
    """By default no word is dropped: the counts show which words are noise."""

    language: str = "english"
    stem: bool = True
    drop_stop_words: bool = False
    min_length: int = 1
    max_length: int = _LONGEST
    characters: str = "any"
    parts_of_speech: tuple[str, ...] = ()  # those to keep, in English; none keeps every word
    stemmer: str = "snowball"  # the others are for English alone

    def __post_init__(self) -> None:
        listed = {"language": LANGUAGES, "characters": CHARACTERS, "stemmer": STEMMERS}
        for name, choices in listed.items():
            if getattr(self, name) not in choices:
                raise InputError(f"The setting {name} must be one of {', '.join(choices)}.")
        for name in ("stem", "drop_stop_words"):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"The setting {name} must be true or false.")
        shortest, longest = self.min_length, self.max_length
        if not (type(shortest) is type(longest) is int and 0 < shortest <= longest <= _LONGEST):
            raise InputError(
                f"Word lengths must be whole numbers from 1 to {_LONGEST}, with the minimum"
                f" ({shortest}) no more than the maximum ({longest})."
            )
        object.__setattr__(self, "parts_of_speech", _checked_parts(self.parts_of_speech))

    def stems(self, words: list[str]) -> list[str]:
        """The stems of lower-case words. None is empty."""
        if not self.stem:
            return words
        if self.stemmer == "snowball" or self.language != "english":
            # Amid another script, words in Latin letters are mostly English.
            language = "english" if self.language in SCRIPTS else self.language
            # A new one each time, as threads may not share one. Its own cache would only cost time.
            stems = Stemmer(language, 0).stemWords(words)
        else:
            stems = map(_nltk_stemmer(self.stemmer), words)
        return [stem or word for stem, word in zip(stems, words, strict=True)]

    def word_filter(self) -> Callable[[str], bool] | None:
        """Tells whether a lower-case word is kept. None if every word is."""
        if self == self.unfiltered():
            return None
        dropped = stop_words(self.language) if self.drop_stop_words else frozenset()
        is_allowed = {"alphabetic": _is_alphabetic, "alphanumeric": _is_alphanumeric}.get(
            self.characters, bool
        )
        parts = self.parts_of_speech if self.language == "english" else ()
        return lambda word: (
            self.min_length <= len(word) <= self.max_length
            and word not in dropped
            and is_allowed(word)
            and (not parts or part_of_speech(word) in parts)
        )

    def unfiltered(self) -> "TextSettings":
        """The same stems with no word dropped, which is how a tag's own name is read."""
        return TextSettings(self.language, self.stem, stemmer=self.stemmer)

    def dumps(self) -> str:
        """The settings that differ from the defaults, as stored beside each post's counts."""
        defaults = asdict(TextSettings())
        changed = {name: value for name, value in asdict(self).items() if value != defaults[name]}
        return orjson.dumps(changed).decode()

    @classmethod
    def loads(cls, stored: str) -> "TextSettings":
        return cls(**orjson.loads(stored))


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "english":
        return frozenset(_ENGLISH_STOP_WORDS.split())
    import stopwordsiso

    listed = stopwordsiso.stopwords(code_of(language)) or commonest_words(language)
    borrowed = stop_words("english") if language in SCRIPTS else ()
    return frozenset([*map(str.casefold, listed), *borrowed])


@cache
def _nltk_stemmer(name: str) -> Callable[[str], str]:
    from nltk.stem import LancasterStemmer, PorterStemmer

    stemmer = PorterStemmer() if name == "porter" else LancasterStemmer()
    stemmer.stem("ready")  # Lancaster reads its rules at first use, which threads must not share.
    stem: Callable[[str], str] = stemmer.stem
    return stem


def has_tagger() -> bool:
    return find_spec("textblob") is not None


def part_of_speech(word: str) -> str:
    """An English word's usual class, from the lexicon and suffix rules in TextBlob's wheel."""
    from textblob.en import parser

    return str(parser.find_tags([word])[0][1]).partition("|")[0]


def _checked_parts(parts: object) -> tuple[str, ...]:
    if not isinstance(parts, list | tuple | set | frozenset):
        raise InputError('The parts of speech must be a list, like ["NN", "NNS", "JJ"].')
    names = {str(part).upper() for part in parts}
    if unknown := names.difference(PARTS_OF_SPEECH):
        raise InputError(
            f"{min(unknown)!r} is no part of speech. Choose from {' '.join(PARTS_OF_SPEECH)}."
        )
    if names and not has_tagger():
        raise InputError("Parts of speech need a tagger. Run: pip install 'tagrec[pos]'")
    return tuple(sorted(names))


def _is_alphabetic(word: str) -> bool:
    return all(category(mark)[0] in "LM" for mark in word)  # Vowel signs are marks, not letters.


def _is_alphanumeric(word: str) -> bool:
    return all(category(mark)[0] in "LMN" for mark in word)
