"""From a question's terms to the nodes that the traversal starts at."""

from typing import NamedTuple

import numpy as np
from numba import njit

from tagrec.graph.kinds import KEY_MASK, KIND_MASK, Ids, Kind
from tagrec.graph.store import Int32s

# Plain numbers, which compiled code treats as constants.
WORD, PAIR, AFFIX = Kind.WORD.value, Kind.PAIR.value, Kind.AFFIX.value
TEXT_WORD, URL_WORD = Kind.TEXT_WORD.value, Kind.URL_WORD.value
SITE, USER, RESOURCE = Kind.SITE.value, Kind.USER.value, Kind.RESOURCE.value
HOUR, YEAR, ALL, TAG_TAGS = Kind.HOUR.value, Kind.YEAR.value, Kind.ALL.value, Kind.TAG_TAGS.value
NAME, NAME_PART, NAME_GRAM = Kind.NAME.value, Kind.NAME_PART.value, Kind.NAME_GRAM.value
TITLE_PHRASE, TEXT_PHRASE = Kind.TITLE_PHRASE.value, Kind.TEXT_PHRASE.value
URL_PHRASE = Kind.URL_PHRASE.value


class Probes(NamedTuple):
    """Those of post i lie from offsets[i] to offsets[i + 1].

    Each distinct term gives up to three in a row: as a clue, as a tag's name, as part of a name.
    """

    sources: Ids
    offsets: Ids
    origins: Int32s  # the kind of the term
    repeats: Int32s  # how often the post has the term
    places: Int32s  # where it first stands among the terms of its kind


@njit(cache=True, nogil=True)
def probes_of(terms: Ids, term_offsets: Ids) -> Probes:
    sources = np.empty(3 * len(terms), np.int64)
    origins, repeats = np.empty(len(sources), np.int32), np.empty(len(sources), np.int32)
    places, offsets = np.empty(len(sources), np.int32), np.zeros(len(term_offsets), np.int64)
    mask = 4095  # well above the most terms that the limits allow a post
    table_terms, table_probes = np.zeros(mask + 1, np.int64), np.full(mask + 1, -1, np.int32)
    size = 0
    for post in range(len(offsets) - 1):
        origin, place = -1, 0
        for term in terms[term_offsets[post] : term_offsets[post + 1]]:
            place = place + 1 if term & KIND_MASK == origin else 0
            origin = term & KIND_MASK
            at = (term >> 8) & mask
            while table_probes[at] >= offsets[post] and table_terms[at] != term:
                at = (at + 1) & mask
            if table_probes[at] >= offsets[post]:
                repeats[table_probes[at]] += 1
                continue
            table_terms[at], table_probes[at] = term, size
            first = size
            is_word = origin == WORD or origin == TEXT_WORD or origin == URL_WORD
            if origin < TITLE_PHRASE:
                sources[size] = term
                size += 1
            if is_word or origin == PAIR or origin >= TITLE_PHRASE:
                sources[size] = term & KEY_MASK | NAME
                size += 1
            if is_word:
                sources[size] = term & KEY_MASK | NAME_PART
                size += 1
            for probe in range(first, size):
                origins[probe], repeats[probe], places[probe] = origin, 1, place
        offsets[post + 1] = size
    return Probes(sources[:size], offsets, origins[:size], repeats[:size], places[:size])
