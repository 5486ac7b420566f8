"""From the terms of some questions to the sources: the nodes that the traversal starts at."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagrec.analysis.fields import Field
from tagrec.analysis.kinds import KEY_MASK, KIND_MASK, Ids, Kind
from tagrec.analysis.node_table import Table, place_of, table_for
from tagrec.analysis.term_arrays import Terms
from tagrec.analysis.terms import Analyser, Question
from tagrec.analysis.words import PASSED_OVER
from tagrec.graph.store import Int32s
from tagrec.kernels import Kernel
from tagrec.methods.ranker.arrays import kind_set

WORDS = kind_set(Kind.WORD, Kind.TEXT_WORD, Kind.URL_WORD)
PAIRS = kind_set(Kind.PAIR, Kind.TEXT_PHRASE, Kind.URL_PHRASE)
IN_TITLE = kind_set(Kind.WORD, Kind.PAIR)
IN_TEXT = kind_set(Kind.TEXT_WORD, Kind.TEXT_PHRASE)
IN_URL = kind_set(Kind.URL_WORD, Kind.URL_PHRASE)
_ONLY_NAMES = kind_set(Kind.TITLE_PHRASE, Kind.TEXT_PHRASE, Kind.URL_PHRASE)
NAMES = kind_set(Kind.NAME, Kind.OTHER_NAME, Kind.NAME_PART, Kind.NAME_GRAM)
WHOLE_NAMES = kind_set(Kind.NAME, Kind.OTHER_NAME)

# Plain numbers, which a kernel reads far faster than an enum when it runs as Python.
NAME, NAME_PART, NAME_GRAM = Kind.NAME.value, Kind.NAME_PART.value, Kind.NAME_GRAM.value
OTHER_NAME, _TEXT_WORD = Kind.OTHER_NAME.value, Kind.TEXT_WORD.value


class DistinctTerms(NamedTuple):
    """Each post's terms without repeats. Those of post i lie from offsets[i] to offsets[i + 1]."""

    ids: Ids
    offsets: Ids
    kinds: Int32s
    repeats: Int32s  # how often the post has it
    places: Int32s  # where it first stands among the post's terms of its kind
    last_places: Int32s
    kinds_of_key: Int32s  # a kind_set of the post's terms that have the same key
    repeats_of_key: Int32s  # and how often the post has them
    # For a word or a pair: the terms that are its first and last words, and how they are written.
    first_words: Int32s
    last_words: Int32s
    first_shapes: Int32s
    last_shapes: Int32s
    # The sources that it is looked up by, or -1.
    as_itself: Int32s
    as_name: Int32s  # of a tag
    as_part: Int32s  # of a tag's name


class Sources(NamedTuple):
    """Those of post i lie from offsets[i] to offsets[i + 1], in the order of their terms.

    After them comes a node that no graph has, so that source -1 has a count of 0 and no edges.
    """

    ids: Ids
    offsets: Ids
    term_of: Int32s  # the index in `terms` that each comes from
    terms: DistinctTerms
    text_lengths: Ids  # of each post, in words

    def posts(self) -> Ids:
        """The post of each source."""
        return np.append(np.arange(len(self.offsets) - 1).repeat(np.diff(self.offsets)), -1)


class _Scratch(NamedTuple):
    term_table: Table
    key_table: Table
    keys: Ids  # of each distinct term
    first_with_key: Int32s  # for each distinct term
    word_terms: Int32s  # the distinct term of each word


def sources_of(
    analyser: Analyser, questions: Sequence[Question], fields: Sequence[Field], other_names: bool
) -> Sources:
    columns = analyser.asked(questions, fields)
    terms, shapes = (Terms.by_post(each, len(questions)) for each in columns)
    return expand(terms, shapes.ids, other_names)


def expand(terms: Terms, shapes: Ids, other_names: bool) -> Sources:
    """`shapes` has one for each word among the terms. A field's pairs come after its words.

    Only a vocabulary has `other_names`.
    """
    distinct = _without_repeats(terms, shapes)
    room = 4 * len(distinct.ids) + 1
    ids, offsets = np.empty(room, np.int64), np.zeros_like(terms.offsets)
    term_of = np.empty(room, np.int32)
    text_lengths = np.zeros(len(offsets) - 1, np.int64)
    sources = Sources(ids, offsets, term_of, distinct, text_lengths)
    size = _list_sources(distinct, other_names, sources)
    ids[size] = term_of[size] = 0
    return sources._replace(ids=ids[: size + 1], term_of=term_of[: size + 1])


def _without_repeats(terms: Terms, shapes: Ids) -> DistinctTerms:
    ids, offsets = np.empty_like(terms.ids), np.zeros_like(terms.offsets)
    columns = np.empty((len(DistinctTerms._fields) - 2, len(ids)), np.int32)
    longest = (terms.offsets[1:] - terms.offsets[:-1]).max()
    tables = table_for(4 * longest), table_for(4 * longest)
    scratch = _Scratch(*tables, np.empty_like(ids), *np.empty((2, len(ids)), np.int32))
    size = _find_distinct(terms, shapes, scratch, DistinctTerms(ids, offsets, *columns))
    return DistinctTerms(ids[:size], offsets, *columns[:, :size])


def prominence(terms: DistinctTerms, term: int, text_length: int) -> float:
    """1, or less for a term that a long text has seldom and late."""
    kind = 1 << int(terms.kinds[term])
    if not kind & IN_TEXT:
        return 1.0
    density = int(terms.repeats[term]) * (400 if kind & PAIRS else 200) / text_length
    return min(density + 60 / (60 + int(terms.places[term])), 1.0)


@Kernel
def _find_distinct(given: Terms, shapes: Ids, scratch: _Scratch, terms: DistinctTerms) -> int:
    term_table, key_table, keys, first_with_key, word_terms = scratch
    size, words, field_start = 0, 0, 0
    for post in range(len(given.offsets) - 1):
        start, kind, place = size, -1, 0
        for at in range(given.offsets[post], given.offsets[post + 1]):
            node = int(given.ids[at])
            place = place + 1 if node & KIND_MASK == kind else 0
            kind = node & KIND_MASK
            in_table = place_of(term_table, terms.ids, node, start)
            is_new = term_table[in_table] <= start
            term = size if is_new else int(term_table[in_table]) - 1
            if 1 << kind & WORDS:
                field_start, word_terms[words] = words - place, term
                words += 1
            terms.last_places[term] = place
            if not is_new:
                terms.repeats[term] += 1
                continue
            size += 1
            term_table[in_table], terms.ids[term], keys[term] = size, node, node & KEY_MASK
            terms.kinds[term], terms.repeats[term], terms.places[term] = kind, 1, place
            if 1 << kind & (WORDS | PAIRS):
                first = field_start + place
                last = first + 1 if 1 << kind & PAIRS else first
                terms.first_words[term], terms.first_shapes[term] = word_terms[first], shapes[first]
                terms.last_words[term], terms.last_shapes[term] = word_terms[last], shapes[last]
            else:
                terms.first_words[term] = terms.last_words[term] = -1
                terms.first_shapes[term] = terms.last_shapes[term] = 0
            in_table = place_of(key_table, keys, node & KEY_MASK, start)
            if key_table[in_table] <= start:
                key_table[in_table], terms.kinds_of_key[term] = size, 0
                terms.repeats_of_key[term] = 0
            first_with_key[term] = key_table[in_table] - 1
            terms.kinds_of_key[first_with_key[term]] |= 1 << kind
        for term in range(start, size):
            if 1 << int(terms.kinds[term]) & (WORDS | PAIRS):
                terms.repeats_of_key[first_with_key[term]] += terms.repeats[term]
        for term in range(start, size):
            terms.kinds_of_key[term] = terms.kinds_of_key[first_with_key[term]]
            terms.repeats_of_key[term] = terms.repeats_of_key[first_with_key[term]]
        terms.offsets[post + 1] = size
    return size


@Kernel
def _list_sources(terms: DistinctTerms, other_names: bool, sources: Sources) -> int:
    ids, offsets, term_of, _, text_lengths = sources
    size = 0
    for post in range(len(offsets) - 1):
        for term in range(terms.offsets[post], terms.offsets[post + 1]):
            node = int(terms.ids[term])
            kind, key = node & KIND_MASK, node & KEY_MASK
            terms.as_itself[term] = terms.as_name[term] = terms.as_part[term] = -1
            if kind == _TEXT_WORD:
                text_lengths[post] += terms.repeats[term]
            if not (1 << kind & _ONLY_NAMES or terms.first_shapes[term] & PASSED_OVER):
                terms.as_itself[term], ids[size], term_of[size] = size, node, term
                size += 1
            if 1 << kind & (WORDS | PAIRS | _ONLY_NAMES):
                terms.as_name[term], ids[size], term_of[size] = size, key | NAME, term
                size += 1
                if other_names:
                    ids[size], term_of[size] = key | OTHER_NAME, term
                    size += 1
            if 1 << kind & WORDS:
                terms.as_part[term], ids[size], term_of[size] = size, key | NAME_PART, term
                size += 1
        offsets[post + 1] = size
    return size
