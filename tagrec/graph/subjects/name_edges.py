"""The edges from names to subjects, under the keys that `TagName` gives one tag at a time."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from tagrec import limits
from tagrec.analysis.clues import grams_of
from tagrec.analysis.fields import Field, Splitter
from tagrec.analysis.kinds import Ids, Kind, as_kind, node_ids
from tagrec.analysis.settings import TextSettings
from tagrec.analysis.term_arrays import Recurring, owners
from tagrec.batching import batches
from tagrec.graph.subjects import naming
from tagrec.post import fold
from tagrec.subject import Subject, unqualified

_SUBJECTS_AT_ONCE = 16_384


def name_edges(
    subjects: Sequence[Subject], settings: TextSettings, language: str
) -> Iterator[tuple[Ids, Ids]]:
    """Columns of sources, and of the numbers of the subjects that they lead to."""
    splitter = Splitter(settings.unfiltered())
    grams = Recurring[str](lambda stem: [(Kind.NAME_GRAM, gram) for gram in grams_of(stem)])

    def split(names: Sequence[str]) -> tuple[Field, Ids]:
        keys = [fold(unqualified(name)) for name in names]
        field = splitter.field(keys, limits.TITLE_WORDS)
        return field, node_ids(Kind.NAME, _wholes(field, keys))

    in_use = [number for number, subject in enumerate(subjects) if not subject.deprecated]
    for some in batches(in_use, _SUBJECTS_AT_ONCE):
        numbers = np.array(some)
        field, wholes = split([subjects[number].tag for number in some])
        yield wholes, numbers
        parts, names = field.words(Kind.NAME_PART)
        is_part = np.diff(field.offsets)[names] > 1
        yield parts[is_part], numbers[names[is_part]]
        stems = [field.stems[place] for place in field.places.tolist()]
        yield grams.column(stems, numbers[names])

        others = [naming.other_names(subjects[number], language) for number in some]
        (_, other_wholes), names = split([*chain.from_iterable(others)]), owners(others)
        is_other = other_wholes != wholes[names]
        yield as_kind(other_wholes[is_other], Kind.OTHER_NAME), numbers[names[is_other]]


def _wholes(field: Field, keys: Sequence[str]) -> list[str]:
    """Each name's words run together, with the last one stemmed."""
    places, spelt = field.places.tolist(), field.spellings.__getitem__
    return [
        "".join(map(spelt, places[start : end - 1])) + field.stems[places[end - 1]]
        if end > start
        else key
        for key, (start, end) in zip(keys, pairwise(field.offsets.tolist()), strict=True)
    ]
