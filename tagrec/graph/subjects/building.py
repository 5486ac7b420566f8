"""Makes the header and the entries of a vocabulary."""

import secrets
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from tagrec.analysis.kinds import Ids, Kind, as_kind, node_ids
from tagrec.analysis.terms import Analyser
from tagrec.batching import batches
from tagrec.graph.subjects import layout, naming
from tagrec.graph.subjects.layout import Header
from tagrec.graph.subjects.name_edges import name_edges
from tagrec.graph.subjects.rows import Rows, as_text
from tagrec.post import fold
from tagrec.subject import Subject, unqualified

BROADER, NARROWER, RELATED = 3, 2, 1
"""The weights of the edges that leave a RELATIVES source."""

_Edges = tuple[Ids, Ids, Ids]  # sources, subjects' numbers and weights


def build(
    subjects: Sequence[Subject], analyser: Analyser, language: str = ""
) -> tuple[Header, dict[str, Any]]:
    """No two subjects may have the same key."""
    languages = naming.languages_of(subjects)
    language = language or naming.language_for(languages, analyser.settings.language)
    tags = naming.tags_for(subjects, language)
    ids = node_ids(Kind.TAG, [*map(fold, tags)])
    order = ids.argsort().tolist()
    ids, tags = ids[order], [tags[place] for place in order]
    subjects = _completed([subjects[place] for place in order], tags)
    deprecated = [number for number, subject in enumerate(subjects) if subject.deprecated]
    names = name_edges(subjects, analyser.settings, language)
    edges = _rows([*((*ends, np.ones_like(ends[0])) for ends in names), _relatives(subjects, ids)])
    parts: dict[str, list[Any]] = {
        layout.IDS: [[as_text(ids.astype("<i8")), deprecated]],
        layout.TAGS: [*batches(tags, layout.TAGS_IN_PIECE)],
        layout.SUBJECTS: [*batches([*map(Subject.to_json, subjects)], layout.SUBJECTS_IN_PIECE)],
        layout.EDGES: [*edges.pieces()],
        layout.SPELLINGS: [*_rows(_spellings(subjects, ids, language)).pieces()],
    }
    header = Header(
        release=secrets.token_hex(6),
        size=len(subjects) - len(deprecated),
        deprecated=len(deprecated),
        shared=sum(s.tag != unqualified(s.tag) and not s.deprecated for s in subjects),
        languages=languages,
        language=language,
        analysis=layout.analysis_of(analyser),
        pieces={part: len(pieces) for part, pieces in parts.items()},
    )
    values = (piece for pieces in parts.values() for piece in pieces)
    return header, dict(zip(header.entries(), values, strict=True))


def _completed(subjects: Sequence[Subject], tags: Sequence[str]) -> list[Subject]:
    """With its tag, and with each link to another subject known at both its ends."""
    known = {subject.uri for subject in subjects}
    broader, narrower, related = (defaultdict[str, dict[str, None]](dict) for _ in range(3))
    for subject in subjects:
        for others, there, back in (
            (subject.broader, broader, narrower),
            (subject.narrower, narrower, broader),
            (subject.related, related, related),
        ):
            for other in others:
                if other in known and other != subject.uri:
                    there[subject.uri][other] = back[other][subject.uri] = None
    return [
        subject._replace(
            tag=tag,
            broader=[*broader.get(subject.uri, ())],
            narrower=[*narrower.get(subject.uri, ())],
            related=[*related.get(subject.uri, ())],
        )
        for subject, tag in zip(subjects, tags, strict=True)
    ]


def _relatives(subjects: Sequence[Subject], ids: Ids) -> _Edges:
    numbers = {each.uri: number for number, each in enumerate(subjects) if not each.deprecated}
    edges = array("q")
    for number, subject in enumerate(subjects):
        for uris, weight in (
            (subject.broader, BROADER),
            (subject.narrower, NARROWER),
            (subject.related, RELATED),
        ):
            for uri in uris:
                if uri in numbers:
                    edges.extend((number, numbers[uri], weight))
    sources, targets, weights = np.array(edges, np.int64).reshape(-1, 3).T
    return as_kind(ids[sources], Kind.RELATIVES), targets, weights


def _spellings(subjects: Sequence[Subject], ids: Ids, language: str) -> Iterator[_Edges]:
    yield ids, np.arange(len(ids)), np.full(len(ids), naming.TAG)
    keys, edges = [], array("q")
    for number, subject in enumerate(subjects):
        if subject.uri:
            keys.append(subject.uri)
            edges.extend((number, naming.URI))
            if (folded := fold(subject.uri)) != subject.uri:  # as tags are compared
                keys.append(folded)
                edges.extend((number, naming.TAG))
        for label, weight in naming.spellings(subject, language):
            keys.append(fold(label))
            edges.extend((number, weight))
    numbers, weights = np.array(edges, np.int64).reshape(-1, 2).T
    yield node_ids(Kind.TAG, keys), numbers, weights


def _rows(parts: Iterable[_Edges]) -> Rows:
    return Rows.of(*map(np.concatenate, zip(*parts, strict=True)))
