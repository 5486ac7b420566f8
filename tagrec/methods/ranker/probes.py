"""From a question's terms to the nodes that the traversal starts at."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import KEY_MASK, KIND_MASK, Ids, Kind
from tagrec.analysis.term_arrays import Terms
from tagrec.analysis.terms import Analyser, Question
from tagrec.graph.store import Int32s
from tagrec.kernels import Kernel

# Plain numbers, which compiled code treats as constants.
WORD, PAIR = Kind.WORD.value, Kind.PAIR.value
TEXT_WORD, URL_WORD = Kind.TEXT_WORD.value, Kind.URL_WORD.value
OPENING, SITE = Kind.OPENING.value, Kind.SITE.value
HOUR, YEAR, ALL, TAG_TAGS = Kind.HOUR.value, Kind.YEAR.value, Kind.ALL.value, Kind.TAG_TAGS.value
NAME, NAME_PART, NAME_GRAM = Kind.NAME.value, Kind.NAME_PART.value, Kind.NAME_GRAM.value
TITLE_PHRASE, TEXT_PHRASE = Kind.TITLE_PHRASE.value, Kind.TEXT_PHRASE.value
URL_PHRASE = Kind.URL_PHRASE.value

# The columns of Probes.facts. All but ORIGIN are set only on a term's first probe.
ORIGIN = 0  # the kind of the term
REPEATS = 1  # how often the post has it
PLACE = 2  # where it first stands among the terms of its kind
SEEN_AS = 3  # a bit for each kind of term that the post has with the same key
SHAPES = 4  # of its first word, and of its last word in the upper half
LEFT, RIGHT = 5, 6  # the first probes of those two words


class Probes(NamedTuple):
    """Those of post i lie from offsets[i] to offsets[i + 1].

    Each distinct term gives up to three in a row: as a clue, as a tag's name, as part of a name.
    """

    sources: Ids
    offsets: Ids
    facts: Int32s  # a row for each probe, about its term: see the column names above


def probes_of(analyser: Analyser, questions: Sequence[Question]) -> Probes:
    terms, shapes = (Terms.by_post(each, len(questions)) for each in analyser.asked(questions))
    return expand(terms, shapes.ids)


def expand(terms: Terms, shapes: Ids) -> Probes:
    """`shapes` has one for each word among the terms."""
    room = 3 * len(terms.ids)
    probes = Probes(
        np.empty(room, np.int64), np.zeros_like(terms.offsets), np.empty((room, 7), np.int32)
    )
    size = _expand(terms, shapes, probes, terms.hash_table(), np.empty_like(shapes))
    return Probes(probes.sources[:size], probes.offsets, probes.facts[:size])


@Kernel
def _expand(terms: Terms, shapes: Ids, probes: Probes, table: Ids, word_probes: Ids) -> int:
    sources, offsets, facts = probes
    # A hash table of the post's terms. Terms with one key lie on one chain, whatever their kinds.
    table_terms, table_probes, mask = table[0], table[1], table.shape[1] - 1
    size, words, first_word = 0, 0, 0
    for post in range(len(offsets) - 1):
        origin, place = -1, 0
        for term in terms.ids[terms.offsets[post] : terms.offsets[post + 1]]:
            place = place + 1 if term & KIND_MASK == origin else 0
            origin = term & KIND_MASK
            at, seen_as = (term >> 8) & mask, 1 << origin
            while table_probes[at] >= offsets[post] and table_terms[at] != term:
                if table_terms[at] & KEY_MASK == term & KEY_MASK:
                    facts[table_probes[at], SEEN_AS] |= 1 << origin
                    seen_as |= 1 << (table_terms[at] & KIND_MASK)
                at = (at + 1) & mask
            is_new = table_probes[at] < offsets[post]
            if is_new:
                table_terms[at], table_probes[at] = term, size
            is_word = origin in (WORD, TEXT_WORD, URL_WORD)
            is_pair = origin == PAIR or origin >= TEXT_PHRASE
            left, right, shape = -1, -1, 0
            if is_word:
                if place == 0:
                    first_word = words
                left = right = word_probes[words] = table_probes[at]
                shape = shapes[words] + (shapes[words] << 16)
                words += 1
            elif is_pair:
                word = first_word + place
                left, right = word_probes[word], word_probes[word + 1]
                shape = shapes[word] + (shapes[word + 1] << 16)
            if not is_new:
                facts[table_probes[at], REPEATS] += 1
                continue
            first = size
            if origin < TITLE_PHRASE:
                sources[size] = term
                size += 1
            if is_word or is_pair or origin == TITLE_PHRASE:
                sources[size] = term & KEY_MASK | NAME
                size += 1
            if is_word:
                sources[size] = term & KEY_MASK | NAME_PART
                size += 1
            for probe in range(first, size):
                facts[probe, ORIGIN] = origin
            row = facts[first]
            row[REPEATS], row[PLACE], row[SEEN_AS] = 1, place, seen_as
            row[SHAPES], row[LEFT], row[RIGHT] = shape, left, right
        offsets[post + 1] = size
    return size
