"""The second pass: what the graph says about each candidate, as numbers for the ranker.

Every feature is a quantity of at least 0, which the ranker sees as log(quantity + its floor).
The table has a sheet for each post, a row for each feature and a column for each candidate.
"""

import numpy as np

from tagrec.graph.kinds import KIND_MASK, Ids
from tagrec.graph.store import Edges, Int32s
from tagrec.kernels import Kernel
from tagrec.methods.ranker.candidates import Floats
from tagrec.methods.ranker.novelties import IN_TEXT, IN_TITLE, IN_URL
from tagrec.methods.ranker.probes import (
    ALL,
    HOUR,
    LEFT,
    NAME,
    NAME_GRAM,
    NAME_PART,
    OPENING,
    ORIGIN,
    PAIR,
    PLACE,
    REPEATS,
    RIGHT,
    SEEN_AS,
    SHAPES,
    SITE,
    TAG_TAGS,
    TEXT_WORD,
    TITLE_PHRASE,
    WORD,
    YEAR,
    Probes,
)
from tagrec.text import CAPITAL, HAS_DIGIT, INFLECTED, INNER_CAPITAL, LETTERS_SHIFT, LONG, SHORT

NAMES: list[str] = []
_floors: list[float] = []


def _features(groups: str, **floors: float) -> int:
    """Declare these features for each group, and give the row of the first."""
    first = len(NAMES)
    for group in groups.split():
        NAMES.extend(f"{group} {name}" for name in floors)
        _floors.extend(floors.values())
    return first


# Sets of clues, each clue with its confidence in the tag.
BEST, SECOND, NORM, FOR, AGAINST, MEAN, COVER, SHARE = range(8)
CLUE_SETS = _features(
    "word pair affix text url chosen leaders",
    best=0.01, second=0.01, norm=0.01, pro=0.3, contra=0.3, mean=0.005, cover=0.03, share=0.01,
)  # fmt: skip
CHOSEN, LEADERS = CLUE_SETS + 8 * 5, CLUE_SETS + 8 * 6
# Single clues: the tag's posts among theirs.
OPENINGS = _features("opening short-opening opening-and-end", weight=0.3, posts=1)
CONTEXTS = _features("site user resource hour day week season year", weight=0.3, posts=1)
# The tag's whole name, by where the post mentions it.
TIMES, MEANT, SEEN = range(3)
MENTIONS = _features("title text url", times=0.5, meant=0.02, seen=2)
AS_PHRASE = _features("name", as_phrase=1, early=0.05, share=0.1, capital=1, exact=1)
EARLY, NAME_SHARE, NAME_CAPITAL, EXACT = range(AS_PHRASE + 1, AS_PHRASE + 5)
TITLE_PARTS = _features("parts", in_title=0.3, anywhere=0.3, rarity=0.1, meant=0.01)
ANY_PARTS, PART_RARITY, PART_MEANT = range(TITLE_PARTS + 1, TITLE_PARTS + 4)
GRAMS = _features("grams", share=0.2, rarity=0.2)
POSTS = _features("tag", posts=0.5, named=0.03, words=1, grams=2, first=0.01, behind=0.02, rank=1)
NAMED, NAME_WORDS, NAME_GRAMS, FIRST, BEHIND, RANK = range(POSTS + 1, POSTS + 7)
NEW = _features(
    "new",
    word=1, phrase=1, in_title=1, in_text=1, in_url=1, repeats=1, place=1, seen=1, left_seen=1,
    right_seen=1, capital=1, inner_capital=1, digit=1, short=1, long=1, inflected=1, in_name=1,
)  # fmt: skip
TITLE_WORDS = _features("post", title=1, text=3, known=0.2, capitals=0.3, named=0.3, leader=0.05)
TEXT_WORDS, KNOWN, CAPITALS, NAMED_MASS, LEADER = range(TITLE_WORDS + 1, TITLE_WORDS + 6)
# Filled in by the caller.
GIVEN = _features(
    "collection",
    posts=1,
    tags=1,
    tags_per_post=0.1,
    named=0.05,
    phrases=0.02,
    days_idle=1,
    chosen=1,
)
FLOORS = np.array(_floors, np.float32)
SIZE = len(NAMES)

# The columns of `tags`: facts about each candidate.
TAG_POSTS, TAG_NAMED, TAG_PARTS, TAG_GRAMS, TAG_LETTERS = range(5)
_MASK = 1023
# Enough for SIMD. Reordered arithmetic would differ in its last bit from one process to another.
_FINITE = {"nnan", "ninf", "nsz"}
_ZERO, _ONE = np.float32(0), np.float32(1)


def features_of(
    probes: Probes, edges: Edges, tag_ids: Ids, firsts: Floats, novelties: Int32s, tags: Floats,
    leaders: Edges, tagged: int,
) -> Floats:  # fmt: skip
    """`firsts` are the first pass's scores; `leaders` are the TAG_TO_TAG edges of the first few."""
    posts, known = tag_ids.shape
    table = np.zeros((posts, SIZE, known + novelties.shape[1]), np.float32)
    _fill(
        probes,
        edges,
        tag_ids,
        firsts,
        novelties,
        tags,
        leaders,
        tagged,
        table,
        np.zeros(_MASK + 1, np.int64),
        np.zeros(_MASK + 1, np.int32),
        np.zeros((4, known + 1), np.float32),
    )
    return table


@Kernel
def _fill(
    probes, edges, tag_ids, firsts, novelties, tags, leaders, tagged, table, ids, columns, room
) -> None:
    posts, known = tag_ids.shape
    leading = len(leaders.counts) // posts
    weights, priors, hits, totals = room[0], room[1][:known], room[2], room[3]
    for post in range(posts):
        sheet, candidates, scores = table[post], tag_ids[post], firsts[post]
        ids[:], columns[:], totals[:] = 0, known, 1
        for column in range(known):
            if candidates[column] >= 0:
                at = _place(ids, candidates[column])
                ids[at], columns[at] = candidates[column], column
            priors[column] = tags[post, column, TAG_POSTS] / tagged

        title_words = text_words = known_words = capitals = 0
        for probe in range(probes.offsets[post], probes.offsets[post + 1]):
            kind, count = probes.sources[probe] & KIND_MASK, edges.counts[probe]
            if kind == WORD:
                title_words += 1
                known_words += count > 0
                capitals += probes.facts[probe, SHAPES] & CAPITAL
            text_words += kind == TEXT_WORD
            if not count or kind == ALL:
                continue
            if kind >= NAME:
                _spread(edges, probe, ids, columns, hits)
                _add_name(sheet, probes, edges, probe, hits, weights, tags[post])
                continue
            _spread(edges, probe, ids, columns, weights)
            if OPENING <= kind <= YEAR:
                place = probes.facts[probe, PLACE]
                row = OPENINGS + 2 * place if kind == OPENING else CONTEXTS + 2 * (kind - SITE)
                # The periods on either side count half.
                fade = np.float32(0.5) if kind >= HOUR and place else _ONE
                for column in range(known):
                    sheet[row, column] += fade * weights[column]
                    sheet[row + 1, column] += fade * count
            else:
                group = 5 if kind == TAG_TAGS else kind - WORD
                pull = np.float32(
                    np.log(tagged / count + 1) * np.sqrt(probes.facts[probe, REPEATS])
                )
                totals[group] += pull
                _add_clue(sheet, group, edges, probe, weights, priors, tagged, _ONE, pull)
        for leader in range(leading):
            source = post * leading + leader
            if candidates[leader] >= 0:
                _spread(leaders, source, ids, columns, weights)
                weights[leader] = leaders.counts[source] * priors[leader]  # no vote for itself
                trust = scores[leader]
                totals[6] += trust
                _add_clue(sheet, 6, leaders, source, weights, priors, tagged, trust, trust)

        named_mass = _ZERO
        for column in range(known):
            facts, features = tags[post, column], sheet[:, column]
            for group in range(7):
                features[CLUE_SETS + 8 * group + MEAN] /= totals[group]
                features[CLUE_SETS + 8 * group + NORM] **= np.float32(0.5)
            features[TITLE_PARTS] /= max(facts[TAG_PARTS], _ONE)
            features[ANY_PARTS] /= max(facts[TAG_PARTS], _ONE)
            features[GRAMS] /= max(facts[TAG_GRAMS], _ONE)
            features[POSTS] = facts[TAG_POSTS]
            features[NAMED] = (facts[TAG_NAMED] + 0.25) / (facts[TAG_POSTS] + 0.5)
            features[NAME_WORDS], features[NAME_GRAMS] = facts[TAG_PARTS], facts[TAG_GRAMS]
            features[FIRST], features[RANK] = scores[column], column
            features[BEHIND] = scores[column] / max(scores[0], np.float32(1e-6))
            named_mass += max(features[MENTIONS + MEANT], features[MENTIONS + 3 + MEANT])
        for rank in range(novelties.shape[1]):
            if novelties[post, rank] >= 0:
                _add_novelty(sheet[:, known + rank], probes, edges, novelties[post, rank])
                sheet[RANK, known + rank] = rank
        sheet[TITLE_WORDS], sheet[TEXT_WORDS] = title_words, text_words
        sheet[KNOWN], sheet[CAPITALS] = (
            known_words / (title_words + 1),
            capitals / (title_words + 1),
        )
        sheet[NAMED_MASS], sheet[LEADER] = named_mass, scores[0]


def _place(ids: np.ndarray, tag: int) -> int:
    at = (tag >> 8) & _MASK
    while ids[at] and ids[at] != tag:
        at = (at + 1) & _MASK
    return at


def _spread(edges: Edges, source: int, ids: np.ndarray, columns: Int32s, weights: Floats) -> None:
    """Lay a source's edges out by column. Those to other tags fall into the spare last one."""
    for column in range(len(weights)):
        weights[column] = 0
    for edge in range(edges.starts[source], edges.ends[source]):
        weights[columns[_place(ids, edges.ids[edges.targets[edge]])]] = edges.weights[edge]


def _add_clue(
    sheet: Floats, group: int, edges: Edges, source: int, weights: Floats, priors: Floats,
    tagged: int, trust: np.float32, pull: np.float32,
) -> None:  # fmt: skip
    row, count = CLUE_SETS + 8 * group, np.float32(edges.counts[source])
    # A tag that is not among the strongest edges has at most the weight of the last of them.
    is_cut = edges.degrees[source] > edges.ends[source] - edges.starts[source]
    most_unseen = np.float32(0.6 * edges.weights[edges.ends[source] - 1]) if is_cut else _ZERO
    scale, peak = trust / (count + np.float32(1.5)), np.float32(1e-6)
    for column in range(len(priors)):
        expected = count * priors[column]
        if weights[column] == 0:
            weights[column] = min(expected, most_unseen)
        peak = max(peak, weights[column] - expected)
    best, second, norm = sheet[row + BEST], sheet[row + SECOND], sheet[row + NORM]
    pro, contra, mean = sheet[row + FOR], sheet[row + AGAINST], sheet[row + MEAN]
    cover, share = sheet[row + COVER], sheet[row + SHARE]
    size = np.float32(tagged)
    for column in range(len(priors)):
        weight, expected = weights[column], count * priors[column]
        excess = max(weight - expected, _ZERO)
        confidence = excess * scale
        second[column] = max(second[column], min(best[column], confidence))
        best[column] = max(best[column], confidence)
        norm[column] += confidence * confidence
        # Between -1 and 1, like half the log of the lift, and near 0 where counts are small.
        surprise = trust * (weight - expected) / (weight + expected + _ONE)
        pro[column] += max(surprise, _ZERO) * max(surprise, _ZERO)
        contra[column] += min(surprise, _ZERO) * min(surprise, _ZERO)
        mean[column] += pull * weight / (count + np.float32(0.5))
        cover[column] += pull * excess / (priors[column] * size + np.float32(2))
        share[column] += confidence * (excess / peak) * (excess / peak)


def _add_name(
    sheet: Floats,
    probes: Probes,
    edges: Edges,
    probe: int,
    hits: Floats,
    clue_weights: Floats,
    tags: Floats,
) -> None:
    """`hits` are the name's edges, and `clue_weights` those of the last clue that had any."""
    kind, origin = probes.sources[probe] & KIND_MASK, probes.facts[probe, ORIGIN]
    has_clue = origin < TITLE_PHRASE and kind != NAME_GRAM
    first = probe - (kind - NAME + 1) if has_clue else probe
    facts, seen = probes.facts[first], edges.counts[first] if has_clue else 0
    field = 1 if (1 << origin) & IN_TEXT else 2 if (1 << origin) & IN_URL else 0
    rarity = _ONE / edges.degrees[probe]
    for column in range(len(hits) - 1):
        if not hits[column]:
            continue
        features = sheet[:, column]
        meant = ((clue_weights[column] if seen else 0) + 0.4) / (seen + 1)
        if kind == NAME:
            if seen and edges.degrees[first] > edges.ends[first] - edges.starts[first]:
                # The word's edge to this tag may have been too weak to be fetched.
                last = edges.weights[edges.ends[first] - 1]
                if clue_weights[column] < last:
                    meant = (min(0.8 * tags[column, TAG_NAMED], last) + 0.4) / (seen + 1)
            # With the same stem and length, it is very likely spelt as the tag is.
            letters = facts[SHAPES] >> 16 + LETTERS_SHIFT
            if facts[LEFT] != facts[RIGHT]:
                letters += facts[SHAPES] >> LETTERS_SHIFT & 255
            features[EXACT] = max(features[EXACT], letters == tags[column, TAG_LETTERS])
            row = MENTIONS + 3 * field
            features[row + TIMES] += facts[REPEATS]
            if meant > features[row + MEANT]:
                features[row + MEANT], features[row + SEEN] = meant, seen
            features[AS_PHRASE] = max(features[AS_PHRASE], origin == PAIR or not has_clue)
            features[EARLY] = max(features[EARLY], 1 / (1 + facts[PLACE] / 4 + field))
            features[NAME_SHARE] = hits[column] / edges.counts[probe]
            features[NAME_CAPITAL] = max(features[NAME_CAPITAL], facts[SHAPES] & CAPITAL)
        elif kind == NAME_PART:
            features[PART_MEANT] = max(features[PART_MEANT], meant)
            earlier = 0 if field == 0 else 1 << WORD if field == 1 else 1 << WORD | 1 << TEXT_WORD
            if not facts[SEEN_AS] & earlier:
                features[TITLE_PARTS] += field == 0
                features[ANY_PARTS] += 1
                features[PART_RARITY] += rarity
        else:
            features[GRAMS] += 1
            features[GRAMS + 1] += rarity


def _add_novelty(features: Floats, probes: Probes, edges: Edges, probe: int) -> None:
    facts = probes.facts[probe]
    left, right, seen_as = facts[LEFT], facts[RIGHT], facts[SEEN_AS]
    either, both = facts[SHAPES] | facts[SHAPES] >> 16, facts[SHAPES] & facts[SHAPES] >> 16
    is_word = facts[ORIGIN] == WORD or facts[ORIGIN] == TEXT_WORD
    values = (
        np.int64(is_word), np.int64(not is_word), np.int64(seen_as & IN_TITLE > 0),
        np.int64(seen_as & IN_TEXT > 0), np.int64(seen_as & IN_URL > 0),
        np.int64(facts[REPEATS]), np.int64(facts[PLACE]), np.int64(edges.counts[probe]),
        np.int64(edges.counts[left]), np.int64(edges.counts[right]), np.int64(both & CAPITAL > 0),
        np.int64(either & INNER_CAPITAL > 0), np.int64(either & HAS_DIGIT > 0),
        np.int64(either & SHORT > 0), np.int64(either & LONG > 0), np.int64(either & INFLECTED > 0),
        np.int64(edges.counts[left + 1] + edges.counts[right + 1] + edges.counts[right + 2] > 0),
    )  # fmt: skip
    for i in range(len(values)):
        features[NEW + i] = values[i]
