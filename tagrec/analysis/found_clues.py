"""Makes a post's clues of what a file says, so that no oddity there gets the post refused."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any
from unicodedata import normalize

from tagrec import limits
from tagrec.post import Clues, checked_clues, united_clues

_VALUES_A_NAME = 40  # A paper may have thousands of authors, and an index as many links.
_NO_VALUE = re.compile(r"(?i)|-|~|\[\]|n/?a|nan|null|none|others|et al\.?|unknown|uncategori[sz]ed")
_BETWEEN_PEOPLE = re.compile(r"[;|\n]| (?:and|&) ")
_AFTER_A_NAME = re.compile(r"(?i)(?:inc|ltd|llc|jr|sr|ph\.?d)\.?")


def clues_of(found: Iterable[tuple[str, Any]]) -> Clues:
    """From names, each with a text, a number, an object that has a name, or a list of those."""
    by_name: dict[str, list[str]] = {}
    for name, value in found:
        texts = _texts(value)
        if name == "author":
            is_listed = isinstance(value, list)
            people = texts if is_listed else (each for text in texts for each in _people(text))
            texts = map(_given_name_first, people)
        by_name.setdefault(name, []).extend(islice(filter(_is_telling, texts), _VALUES_A_NAME))
    return united_clues(
        *(checked_clues({n: v[:_VALUES_A_NAME]}) for n, v in by_name.items() if _is_telling(n))
    )


def _texts(value: Any) -> Iterator[str]:
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, Mapping):
            item = _name_in(item)
        if type(item) in (str, int):
            yield normalize("NFC", str(item).replace("\0", "")).strip()


def _name_in(item: Mapping[str, Any]) -> Any:
    """As GitHub, Zotero, CSL and most APIs write a person or a thing."""
    parts = map(item.get, ("given", "firstName", "family", "lastName"))
    names = map(item.get, ("login", "name", "literal", "display_name", "title"))
    return next(filter(None, names), " ".join(part for part in parts if isinstance(part, str)))


def _is_telling(text: str) -> bool:
    return len(text.casefold()) <= limits.CLUE_LENGTH and not _NO_VALUE.fullmatch(text)


def _people(text: str) -> list[str]:
    """A comma stands between people only if each has two words or more."""
    people = []
    for part in _BETWEEN_PEOPLE.split(text):
        pieces = [piece.strip() for piece in part.split(",") if piece.strip()]
        is_list = ";" not in text and all(" " in piece for piece in pieces)
        people += pieces if is_list else [part.strip()]
    return people


def _given_name_first(name: str) -> str:
    family, _, given = map(str.strip, name.partition(","))
    is_inverted = given and "," not in given and not _AFTER_A_NAME.fullmatch(given)
    return f"{given} {family}" if is_inverted else name
