"""Words that are counted like any other, but tell a reader little."""

from tagrec.analysis.settings import stop_words


def is_filler(text: str, language: str) -> bool:
    """Whether it has only stop words and bare numbers. English ones turn up in any collection."""
    return all(
        word in stop_words(language) or word in stop_words("english") or word.isdecimal()
        for word in text.casefold().split()
    )
