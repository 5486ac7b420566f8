"""What a word or pair of words is like, where it could become a new tag."""

import numpy as np

from tagrec.analysis.words import CAPITAL, HAS_DIGIT, INFLECTED, INNER_CAPITAL, LONG, SHORT
from tagrec.methods.ranker.findings import Findings
from tagrec.methods.ranker.sources import IN_TEXT, IN_TITLE, IN_URL, WORDS

_NAMES = (
    "word", "phrase", "in_title", "in_text", "in_url", "repeats", "place", "seen", "first_seen",
    "last_seen", "capital", "inner_capital", "digit", "short", "long", "inflected", "in_name",
    "first_repeats", "last_repeats",
)  # fmt: skip
FLOORS = {f"new.{name}": 1.0 for name in _NAMES} | {"new.spread": 0.1}


def features(found: Findings) -> dict[str, np.ndarray]:
    terms, counts, new = found.sources.terms, found.edges.counts, found.new_tags
    is_word, also_as = 1 << terms.kinds[new] & WORDS > 0, terms.kinds_of_key[new]
    first, last = terms.first_words[new], terms.last_words[new]
    first_shape, last_shape = terms.first_shapes[new], terms.last_shapes[new]
    either_shape = first_shape | last_shape
    names = counts[terms.as_name[first]] + counts[terms.as_name[last]] + counts[terms.as_part[last]]
    stretch = terms.last_places[new] - terms.places[new]
    return {
        "tag.rank": np.arange(new.shape[1]) + np.zeros_like(new),
        "new.word": is_word,
        "new.phrase": ~is_word,
        "new.in_title": also_as & IN_TITLE > 0,
        "new.in_text": also_as & IN_TEXT > 0,
        "new.in_url": also_as & IN_URL > 0,
        "new.repeats": terms.repeats_of_key[new],
        "new.first_repeats": terms.repeats_of_key[first],
        "new.last_repeats": terms.repeats_of_key[last],
        "new.spread": stretch / (found.sources.text_lengths[:, None] + 1),
        "new.place": terms.places[new],
        "new.seen": counts[terms.as_itself[new]],
        "new.first_seen": counts[terms.as_itself[first]],
        "new.last_seen": counts[terms.as_itself[last]],
        "new.capital": first_shape & last_shape & CAPITAL > 0,
        "new.inner_capital": either_shape & INNER_CAPITAL > 0,
        "new.digit": either_shape & HAS_DIGIT > 0,
        "new.short": either_shape & SHORT > 0,
        "new.long": either_shape & LONG > 0,
        "new.inflected": either_shape & INFLECTED > 0,
        "new.in_name": names > 0,
    }
