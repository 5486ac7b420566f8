"""A subject: one entry of a controlled vocabulary."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tagrec.post import fold

ANY_LANGUAGE = ""
"""The language of a label that was given without one."""

QUALIFIER_OPENS, QUALIFIER_CLOSES = " ⟨", "⟩"
"""Around what sets a tag apart from others with its label, as in `Mercury ⟨p1234⟩`."""


class Subject(NamedTuple):
    """Labels are by language code. Other subjects are named by their URIs."""

    uri: str = ""  # empty for a line of a plain list
    labels: Mapping[str, str] = {}
    alternative: Mapping[str, Sequence[str]] = {}
    hidden: Mapping[str, Sequence[str]] = {}  # matched, but never shown
    notation: str = ""
    broader: Sequence[str] = ()
    related: Sequence[str] = ()
    deprecated: bool = False
    # These are filled in when a vocabulary is loaded.
    narrower: Sequence[str] = ()
    former: Sequence[str] = ()  # its labels in earlier releases
    tag: str = ""  # what posts and the graph call it, which no other subject shares

    @property
    def key(self) -> str:
        """What stays the same from one release of a vocabulary to the next."""
        return self.uri or fold(self.label())

    def label(self, language: str = ANY_LANGUAGE) -> str:
        """The preferred label in this language, or else in the nearest that it has."""
        labels = self.labels
        if language in labels:
            return labels[language]
        codes = (*_dialects(labels, language), ANY_LANGUAGE, *_dialects(labels, "en"), *labels)
        return next((labels[code] for code in codes if code in labels), self.notation or self.uri)

    def alternative_labels(self, language: str) -> list[str]:
        return _labels_in(self.alternative, language)

    def hidden_labels(self, language: str) -> list[str]:
        return _labels_in(self.hidden, language)

    def to_json(self) -> dict[str, Any]:
        """The fields that are set."""
        return {name: value for name, value in zip(self._fields, self, strict=True) if value}


def unqualified(tag: str) -> str:
    """A tag's name, as a text would mention it."""
    if not tag.endswith(QUALIFIER_CLOSES):
        return tag
    return tag.rpartition(QUALIFIER_OPENS)[0] or tag


def base_language(code: str) -> str:
    """`en` for `en-gb`."""
    return code.partition("-")[0]


def _dialects(by_language: Mapping[str, object], language: str) -> Iterator[str]:
    return (code for code in by_language if base_language(code) == base_language(language))


def _labels_in(by_language: Mapping[str, Sequence[str]], language: str) -> list[str]:
    if by_language.keys() <= {language}:
        return [*by_language.get(language, ())]
    codes = dict.fromkeys([*_dialects(by_language, language), ANY_LANGUAGE])
    return [label for code in codes for label in by_language.get(code, ())]
