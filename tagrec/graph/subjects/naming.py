"""Gives each subject a tag of its own, and finds the other ways in which it is written."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from xxhash import xxh3_64_hexdigest

from tagrec import limits
from tagrec.analysis.language import code_of
from tagrec.post import fold
from tagrec.subject import ANY_LANGUAGE, QUALIFIER_CLOSES, QUALIFIER_OPENS, Subject, base_language

# How well a post's tag identifies a subject. The best match wins, unless it is a tie.
URI, TAG, LABEL, FORMER_LABEL, TRANSLATION, OTHER_LABEL, DEPRECATED_LABEL = range(7, 0, -1)

_QUALIFIER_LENGTH = 24
_LONGEST_LABEL = limits.TAG_LENGTH - _QUALIFIER_LENGTH - len(QUALIFIER_OPENS + QUALIFIER_CLOSES)
_END_OF_URI = re.compile(r"[^/#:=\s]*(?=/*$)")
_has_punctuation = re.compile("[(.,;]").search
_REMARK = re.compile(r"\s\([^()]*\)")
_BETWEEN_HEADINGS = re.compile(r"(?<=\w{4})\. |; ")


def languages_of(subjects: Iterable[Subject]) -> list[str]:
    uses = Counter(code for subject in subjects for code in subject.labels)
    return sorted(uses.keys() - {ANY_LANGUAGE}, key=lambda code: (-uses[code], code))


def language_for(languages: Sequence[str], spoken: str) -> str:
    """That of the posts if the vocabulary has it, since their words are to match the labels."""
    spoken = code_of(spoken)
    # Norwegian labels are tagged as Bokmål or Nynorsk.
    alike = ("no", "nb", "nn") if spoken == "no" else (spoken,)
    matching = [code for code in languages if base_language(code) in alike]
    return next(iter([*matching, *languages]), ANY_LANGUAGE)


def tags_for(subjects: Sequence[Subject], language: str) -> list[str]:
    """Each one's label, with a qualifier if it is shared, unless the label is its tag already."""
    labels = [subject.label(language) for subject in subjects]
    rivals = defaultdict[str, list[int]](list)
    for number, label in enumerate(labels):
        rivals[fold(label)].append(number)
    taken: set[str] = set()
    if any(subject.deprecated for subject in subjects):
        in_use = (subject for subject in subjects if not subject.deprecated)
        taken = {fold(text) for each in in_use for text, _ in spellings(each, language)}
    for folded, numbers in rivals.items():
        if len(numbers) > 1:
            able = [number for number in numbers if not subjects[number].deprecated]
            if len(able) > 1:
                able = [number for number in able if fold(subjects[number].tag) == folded]
        else:
            able = [] if subjects[numbers[0]].deprecated and folded in taken else numbers
        is_sayable = len(labels[numbers[0]]) <= limits.TAG_LENGTH and folded[-1] != QUALIFIER_CLOSES
        if len(able) == 1 and is_sayable:
            numbers = [number for number in numbers if number != able[0]]
        for number in numbers:
            labels[number] = _qualified(labels[number], _qualifier(subjects[number]))
    return _distinct(labels, subjects, language)


def spellings(subject: Subject, language: str) -> Iterator[tuple[str, int]]:
    """The labels by which a post may name the subject, each with how well it does."""
    main = subject.label(language)
    if subject.deprecated:
        for label in (*subject.labels.values(), *subject.former):
            yield label, DEPRECATED_LABEL
        return
    yield main, LABEL
    for label in subject.former:
        yield label, FORMER_LABEL
    for label in subject.labels.values():
        if label != main:
            yield label, TRANSLATION
    for labels in (*subject.alternative.values(), *subject.hidden.values()):
        for label in labels:
            yield label, OTHER_LABEL


def other_names(subject: Subject, language: str) -> list[str]:
    """What a text may call the subject, apart from its tag.

    No text has a heading such as `Granaries, building (66.3)`, so its first term counts too.
    """
    main = subject.label(language)
    labels = subject.alternative_labels(language) + subject.hidden_labels(language)
    names = dict.fromkeys([*subject.labels.values(), *labels, *subject.former])
    for label in [*filter(_has_punctuation, names)]:
        for heading in _BETWEEN_HEADINGS.split(_REMARK.sub("", label)):
            names[heading] = names[heading.partition(", ")[0]] = None
    return [name for name in names if name and name != main]


def _qualifier(subject: Subject) -> str:
    end = _END_OF_URI.search(subject.uri)
    text = subject.notation or (end[0] if end else "")
    is_fit = 0 < len(text) <= _QUALIFIER_LENGTH and QUALIFIER_OPENS.strip() not in text
    return text if is_fit else _fingerprint(subject)


def _fingerprint(subject: Subject) -> str:
    return xxh3_64_hexdigest(subject.key.encode())[:12]


def _qualified(label: str, qualifier: str) -> str:
    return f"{label[:_LONGEST_LABEL].rstrip()}{QUALIFIER_OPENS}{qualifier}{QUALIFIER_CLOSES}"


def _distinct(tags: list[str], subjects: Sequence[Subject], language: str) -> list[str]:
    """Subjects may share a notation too, or the end of their URIs."""
    uses = Counter(fold(tag) for tag in tags if tag.endswith(QUALIFIER_CLOSES))
    return [
        _qualified(subject.label(language), _fingerprint(subject))
        if tag.endswith(QUALIFIER_CLOSES) and uses[fold(tag)] > 1
        else tag
        for tag, subject in zip(tags, subjects, strict=True)
    ]
