"""Finds a collection's language among those that nltk has a Snowball stemmer for."""

from collections import Counter
from collections.abc import Iterable

from tagrec.post import Post

# Each language's commonest words, less those that are also common in English titles.
_MARKERS = {
    "english": "the of and to for with how is what on from your",
    "arabic": "في من على إلى عن مع",
    "danish": "og af til på ikke hvordan med det hvad sådan",
    "dutch": "het een van voor met en hoe naar zijn niet",
    "finnish": "ja sekä eli ei että miten kuinka mikä ovat suomen",
    "french": "le la les des du et pour une dans avec sur au de",
    "german": "der die das und für mit von ein eine wie zur im ist",
    "hungarian": "és az egy hogy nem hogyan vagy meg",
    "italian": "il di della che per con come gli una delle nel è la",
    "norwegian": "og av til på ikke hvordan med det hva slik",
    "portuguese": "da dos das em uma com como não para são de que",
    "romanian": "și şi în pentru cu din cum sunt de la",
    "russian": "и в на с как для не по что",
    "spanish": "el los las del y para con una cómo por de la en que",
    "swedish": "och av för att på inte hur med det från",
}
LANGUAGES = tuple(_MARKERS)
_MARKER_SETS = {language: frozenset(words.split()) for language, words in _MARKERS.items()}


def detect_language(posts: Iterable[Post]) -> str:
    """The language that most posts are written in. English wins ties."""
    votes = Counter(dict.fromkeys(LANGUAGES, 0))
    for post in posts:
        words = set(f"{post.title} {post.text[:200]}".lower().split())
        found = {language: len(words & markers) for language, markers in _MARKER_SETS.items()}
        if most := max(found.values()):
            votes.update(language for language, number in found.items() if number == most)
    return votes.most_common(1)[0][0]


def code_of(language: str) -> str:
    """The language's ISO 639-1 code."""
    codes = {"german": "de", "dutch": "nl", "portuguese": "pt", "spanish": "es", "swedish": "sv"}
    return codes.get(language, language[:2])
