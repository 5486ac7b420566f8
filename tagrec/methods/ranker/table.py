"""The second pass: fills in the table of features from what the graph says of each candidate."""

from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Ids
from tagrec.analysis.words import CAPITAL
from tagrec.graph.store import Edges, Int32s
from tagrec.kernels import Kernel
from tagrec.methods.ranker.candidates import Floats
from tagrec.methods.ranker.features import (
    AGAINST,
    ANY_PARTS,
    BEHIND,
    BEST,
    CAPITALS,
    CHOSEN_SET,
    CIRCUMSTANCES,
    CLUE_SETS,
    COLLECTION,
    CONTEXTS,
    COVER,
    FIRST,
    FLOORS,
    FOR,
    GRAMS,
    KNOWN,
    LEADER,
    LEADER_SET,
    MEAN,
    MEANT,
    MENTIONS,
    NAME_GRAMS,
    NAME_WORDS,
    NAMED,
    NAMED_MASS,
    NORM,
    OPENINGS,
    POSTS,
    RANK,
    SECOND,
    SET_ROWS,
    SETS,
    SHARE,
    SIZE,
    TEXT_WORDS,
    TITLE_PARTS,
    TITLE_WORDS,
)
from tagrec.methods.ranker.name_features import (
    TAG_GRAMS,
    TAG_NAMED,
    TAG_PARTS,
    TAG_POSTS,
    add_name,
    add_novelty,
)
from tagrec.methods.ranker.probes import (
    ALL,
    HOUR,
    NAME,
    OPENING,
    PLACE,
    REPEATS,
    SHAPES,
    SITE,
    TAG_TAGS,
    TEXT_WORD,
    WORD,
    YEAR,
    Probes,
)

_ZERO, _ONE = np.float32(0), np.float32(1)


class Findings(NamedTuple):
    """What the two traversals found. Arrays have a row for each post."""

    probes: Probes
    edges: Edges
    leaders: Edges  # the TAG_TO_TAG edges of each post's first few candidates
    tags: Ids  # the candidates, or -1
    firsts: Floats  # their scores from the first pass
    facts: Int32s  # and what is known of each: TAG_POSTS and so on
    novelties: Int32s  # the probes that could be new tags, or -1
    circumstances: Floats
    collection: Floats  # one row for all posts; it starts with the number that are tagged


class _Columns(NamedTuple):
    """The candidates of the post in hand."""

    ids: Ids  # a hash table of them
    places: Int32s  # and the column of each; an empty place holds the spare column after the last
    weights: Floats  # of the edges from the clue in hand
    priors: Floats
    pulls: Floats  # by set of clues


def table_of(found: Findings) -> Floats:
    posts, known = found.tags.shape
    table = np.empty((posts, SIZE, known + found.novelties.shape[1]), np.float32)
    room = 16 << known.bit_length()
    rows = (np.empty(length, np.float32) for length in (known + 1, known, SETS))
    _fill(found, _Columns(np.empty(room, np.int64), np.empty(room, np.int32), *rows), table)
    return np.log(table, out=table)


@Kernel
def _fill(found: Findings, columns: _Columns, table: Floats) -> None:
    known = len(columns.priors)
    for post in range(len(table)):
        sheet = table[post]
        sheet[:], columns.ids[:], columns.places[:], columns.pulls[:] = 0, 0, known, 1
        for column in range(known):
            if found.tags[post, column] >= 0:
                at = _place(columns.ids, found.tags[post, column])
                columns.ids[at], columns.places[at] = found.tags[post, column], column
            columns.priors[column] = found.facts[post, column, TAG_POSTS] / found.collection[0]
        for probe in range(found.probes.offsets[post], found.probes.offsets[post + 1]):
            if found.edges.counts[probe]:
                _add_probe(sheet, found, columns, post, probe)
        _add_leaders(sheet, found, columns, post)
        _add_candidates(sheet, found, columns, post)
        for rank in range(found.novelties.shape[1]):
            if found.novelties[post, rank] >= 0:
                probe = found.novelties[post, rank]
                add_novelty(sheet[:, known + rank], found.probes, found.edges, probe)
                sheet[RANK, known + rank] = rank
        _add_post(sheet, found, post)
        for row in range(SIZE):
            for column in range(sheet.shape[1]):
                sheet[row, column] += FLOORS[row]


def _add_probe(sheet: Floats, found: Findings, columns: _Columns, post: int, probe: int) -> None:
    probes, edges = found.probes, found.edges
    kind, count = probes.sources[probe] & KIND_MASK, np.float32(edges.counts[probe])
    if kind >= NAME:
        for edge in range(edges.starts[probe], edges.ends[probe]):
            column = _column(columns, edges, edge)
            if column < len(columns.priors):
                weight, of_clue = edges.weights[edge], columns.weights[column]
                tag = found.facts[post, column]
                add_name(sheet[:, column], probes, edges, probe, weight, of_clue, tag)
    elif OPENING <= kind <= YEAR:
        _spread(columns, edges, probe)
        place = probes.facts[probe, PLACE]
        row = OPENINGS + 2 * place if kind == OPENING else CONTEXTS + 2 * (kind - SITE)
        fade = np.float32(0.5) if kind >= HOUR and place else _ONE  # for a period on either side
        for column in range(len(columns.priors)):
            sheet[row, column] += fade * columns.weights[column]
            sheet[row + 1, column] += fade * count
    elif kind != ALL:
        _spread(columns, edges, probe)
        tagged, repeats = found.collection[0], np.float32(probes.facts[probe, REPEATS])
        pull = np.log(tagged / count + _ONE) * np.sqrt(repeats)
        group = CHOSEN_SET if kind == TAG_TAGS else kind - WORD
        _add_clue(sheet, columns, edges, probe, group, tagged, _ONE, pull)


def _add_leaders(sheet: Floats, found: Findings, columns: _Columns, post: int) -> None:
    leaders, tagged = found.leaders, found.collection[0]
    leading = len(leaders.counts) // len(found.tags)
    for leader in range(leading):
        if found.tags[post, leader] >= 0:
            source, trust = post * leading + leader, found.firsts[post, leader]
            _spread(columns, leaders, source)
            # No vote for itself.
            columns.weights[leader] = leaders.counts[source] * columns.priors[leader]
            _add_clue(sheet, columns, leaders, source, LEADER_SET, tagged, trust, trust)


def _add_clue(
    sheet: Floats, columns: _Columns, edges: Edges, source: int, group: int, tagged: np.float32,
    trust: np.float32, pull: np.float32,
) -> None:  # fmt: skip
    weights, priors, count = columns.weights, columns.priors, np.float32(edges.counts[source])
    columns.pulls[group] += pull
    # A tag that is not among the strongest edges has at most the weight of the last of them.
    is_cut = edges.degrees[source] > edges.ends[source] - edges.starts[source]
    most_unseen = np.float32(0.6 * edges.weights[edges.ends[source] - 1]) if is_cut else _ZERO
    scale, peak = trust / (count + np.float32(1.5)), np.float32(1e-6)
    for column in range(len(priors)):
        expected = count * priors[column]
        weight = weights[column] if weights[column] else min(expected, most_unseen)
        weights[column], peak = weight, max(peak, weight - expected)
    row = CLUE_SETS + SET_ROWS * group
    # In three loops, since LLVM makes SIMD code only of one that writes to few rows.
    best, second, norm = sheet[row + BEST], sheet[row + SECOND], sheet[row + NORM]
    for column in range(len(priors)):
        confidence = max(weights[column] - count * priors[column], _ZERO) * scale
        second[column] = max(second[column], min(best[column], confidence))
        best[column] = max(best[column], confidence)
        norm[column] += confidence * confidence
    pro, contra = sheet[row + FOR], sheet[row + AGAINST]
    for column in range(len(priors)):
        weight, expected = weights[column], count * priors[column]
        # Between -1 and 1, like half the log of the lift, and near 0 where counts are small.
        surprise = trust * (weight - expected) / (weight + expected + _ONE)
        pro[column] += max(surprise, _ZERO) * max(surprise, _ZERO)
        contra[column] += min(surprise, _ZERO) * min(surprise, _ZERO)
    mean, cover, share = sheet[row + MEAN], sheet[row + COVER], sheet[row + SHARE]
    for column in range(len(priors)):
        excess = max(weights[column] - count * priors[column], _ZERO)
        mean[column] += pull * weights[column] / (count + np.float32(0.5))
        cover[column] += pull * excess / (priors[column] * tagged + np.float32(2))
        share[column] += excess * scale * (excess / peak) * (excess / peak)


def _add_candidates(sheet: Floats, found: Findings, columns: _Columns, post: int) -> None:
    for group in range(SETS):
        row = CLUE_SETS + SET_ROWS * group
        mean, norm, pulls = sheet[row + MEAN], sheet[row + NORM], columns.pulls[group]
        for column in range(len(columns.priors)):
            mean[column], norm[column] = mean[column] / pulls, np.sqrt(norm[column])
    scores = found.firsts[post]
    for column in range(len(columns.priors)):
        facts, features = found.facts[post, column], sheet[:, column]
        features[TITLE_PARTS] /= np.float32(max(facts[TAG_PARTS], 1))
        features[ANY_PARTS] /= np.float32(max(facts[TAG_PARTS], 1))
        features[GRAMS] /= np.float32(max(facts[TAG_GRAMS], 1))
        features[POSTS] = facts[TAG_POSTS]
        features[NAMED] = (facts[TAG_NAMED] + 0.25) / (facts[TAG_POSTS] + 0.5)
        features[NAME_WORDS], features[NAME_GRAMS] = facts[TAG_PARTS], facts[TAG_GRAMS]
        features[FIRST], features[RANK] = scores[column], column
        features[BEHIND] = scores[column] / max(scores[0], np.float32(1e-6))


def _add_post(sheet: Floats, found: Findings, post: int) -> None:
    """The features that all of a post's candidates share."""
    probes, title_words, text_words, known_words, capitals = found.probes, 0, 0, 0, 0
    for probe in range(probes.offsets[post], probes.offsets[post + 1]):
        text_words += probes.sources[probe] & KIND_MASK == TEXT_WORD
        if probes.sources[probe] & KIND_MASK == WORD:
            title_words += 1
            known_words += found.edges.counts[probe] > 0
            capitals += probes.facts[probe, SHAPES] & CAPITAL
    named_mass = _ZERO
    for column in range(sheet.shape[1]):
        named_mass += max(sheet[MENTIONS + MEANT, column], sheet[MENTIONS + 3 + MEANT, column])
    sheet[TITLE_WORDS], sheet[TEXT_WORDS] = title_words, text_words
    sheet[KNOWN], sheet[CAPITALS] = known_words / (title_words + 1), capitals / (title_words + 1)
    sheet[NAMED_MASS], sheet[LEADER] = named_mass, found.firsts[post, 0]
    for row in range(len(found.collection)):
        sheet[COLLECTION + row] = found.collection[row]
    for row in range(found.circumstances.shape[1]):
        sheet[CIRCUMSTANCES + row] = found.circumstances[post, row]


def _spread(columns: _Columns, edges: Edges, source: int) -> None:
    """Lay a source's edges out by column. Those to other tags fall into the spare one."""
    columns.weights[:] = 0
    for edge in range(edges.starts[source], edges.ends[source]):
        columns.weights[_column(columns, edges, edge)] = edges.weights[edge]


def _column(columns: _Columns, edges: Edges, edge: int) -> int:
    return columns.places[_place(columns.ids, edges.ids[edges.targets[edge]])]


def _place(ids: Ids, tag: int) -> int:
    at = (tag >> 8) & (len(ids) - 1)
    while ids[at] and ids[at] != tag:
        at = (at + 1) & (len(ids) - 1)
    return at
