"""The features that come of how a post is worded: the names that it mentions, and new ones."""

import numpy as np

from tagrec.analysis.kinds import KIND_MASK
from tagrec.analysis.words import (
    CAPITAL,
    HAS_DIGIT,
    INFLECTED,
    INNER_CAPITAL,
    LETTERS_SHIFT,
    LONG,
    SHORT,
)
from tagrec.graph.store import Edges, Int32s
from tagrec.methods.ranker.candidates import Floats
from tagrec.methods.ranker.features import (
    ANY_PARTS,
    AS_PHRASE,
    EARLY,
    EXACT,
    GRAMS,
    MEANT,
    MENTIONS,
    NAME_CAPITAL,
    NAME_SHARE,
    NEW,
    PART_MEANT,
    PART_RARITY,
    SEEN,
    TIMES,
    TITLE_PARTS,
)
from tagrec.methods.ranker.novelties import IN_TEXT, IN_TITLE, IN_URL
from tagrec.methods.ranker.probes import (
    LEFT,
    NAME,
    NAME_GRAM,
    NAME_PART,
    ORIGIN,
    PAIR,
    PLACE,
    REPEATS,
    RIGHT,
    SEEN_AS,
    SHAPES,
    TEXT_WORD,
    TITLE_PHRASE,
    WORD,
    Probes,
)

# The columns of the facts about each candidate.
TAG_POSTS, TAG_NAMED, TAG_PARTS, TAG_GRAMS, TAG_LETTERS = range(5)


def add_name(
    features: Floats, probes: Probes, edges: Edges, probe: int, weight: int, clue_weight: float,
    tag: Int32s,
) -> None:  # fmt: skip
    """One edge from a name to a candidate. `clue_weight` is that from the last known clue."""
    kind, origin = probes.sources[probe] & KIND_MASK, probes.facts[probe, ORIGIN]
    rarity = 1 / edges.degrees[probe]
    if kind == NAME_GRAM:
        features[GRAMS] += 1
        features[GRAMS + 1] += rarity
        return
    has_clue = origin < TITLE_PHRASE
    first = probe - (kind - NAME + 1) if has_clue else probe
    facts, seen = probes.facts[first], edges.counts[first] if has_clue else 0
    field = 1 if (1 << origin) & IN_TEXT else 2 if (1 << origin) & IN_URL else 0
    meant = ((clue_weight if seen else 0) + 0.4) / (seen + 1)
    if kind == NAME_PART:
        features[PART_MEANT] = max(features[PART_MEANT], meant)
        earlier = 0 if field == 0 else 1 << WORD if field == 1 else 1 << WORD | 1 << TEXT_WORD
        if not facts[SEEN_AS] & earlier:
            features[TITLE_PARTS] += field == 0
            features[ANY_PARTS] += 1
            features[PART_RARITY] += rarity
        return
    if seen and edges.degrees[first] > edges.ends[first] - edges.starts[first]:
        # The word's edge to this tag may have been too weak to be fetched.
        last = edges.weights[edges.ends[first] - 1]
        if clue_weight < last:
            meant = (min(0.8 * tag[TAG_NAMED], last) + 0.4) / (seen + 1)
    # With the same stem and length, it is very likely spelt as the tag is.
    letters = facts[SHAPES] >> 16 + LETTERS_SHIFT
    if facts[LEFT] != facts[RIGHT]:
        letters += facts[SHAPES] >> LETTERS_SHIFT & 255
    if letters == tag[TAG_LETTERS]:
        features[EXACT] = 1
    row = MENTIONS + 3 * field
    features[row + TIMES] += facts[REPEATS]
    if meant > features[row + MEANT]:
        features[row + MEANT], features[row + SEEN] = meant, seen
    if origin == PAIR or not has_clue:
        features[AS_PHRASE] = 1
    features[EARLY] = max(features[EARLY], 1 / (1 + facts[PLACE] / 4 + field))
    features[NAME_SHARE] = weight / edges.counts[probe]
    features[NAME_CAPITAL] = max(features[NAME_CAPITAL], facts[SHAPES] & CAPITAL)


def add_novelty(features: Floats, probes: Probes, edges: Edges, probe: int) -> None:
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
