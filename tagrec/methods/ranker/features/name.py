"""Whether and how the post mentions a candidate's name: whole, in part, or by runs of letters."""

from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import Ids, Kind
from tagrec.analysis.words import CAPITAL, LETTERS_SHIFT
from tagrec.graph.store import Edges
from tagrec.kernels import Kernel
from tagrec.methods.ranker.arrays import Floats, by_kind, kind_set
from tagrec.methods.ranker.features.clues import UNSEEN_SHARE
from tagrec.methods.ranker.findings import Findings, Links, Tags, most_unseen
from tagrec.methods.ranker.sources import (
    NAME,
    NAME_GRAM,
    NAME_PART,
    NAMES,
    WORDS,
    Sources,
    prominence,
)

_FIELDS = ["title", "text", "url"]
_IN_EACH_FIELD = {"times": 0.5, "meant": 0.02, "seen": 2}
FLOORS = {
    **{f"name.{f}.{name}": floor for f in _FIELDS for name, floor in _IN_EACH_FIELD.items()},
    "name.as_phrase": 1,
    "name.early": 0.05,
    "name.spread": 0.1,
    "name.share": 0.1,
    "name.preferred": 1,
    "name.capital": 1,
    "name.exact": 1,
    "name.parts_in_title": 0.3,
    "name.parts": 0.3,
    "name.parts_prominence": 0.1,
    "name.parts_times": 0.3,
    "name.parts_rarity": 0.1,
    "name.parts_meant": 0.01,
    "name.grams": 0.2,
    "name.grams_rarity": 0.2,
}

_FIELD_OF_KIND = by_kind(
    {Kind.TEXT_WORD: 1, Kind.TEXT_PHRASE: 1, Kind.URL_WORD: 2, Kind.URL_PHRASE: 2}, 0, int
)
_WORDS_OF_EARLIER_FIELDS = np.array([0, kind_set(Kind.WORD), kind_set(Kind.WORD, Kind.TEXT_WORD)])


class _InFields(NamedTuple):
    """Each is indexed by field, post and candidate."""

    times: np.ndarray
    meant: np.ndarray
    seen: np.ndarray


class _Anywhere(NamedTuple):
    """Each is indexed by post and candidate."""

    as_phrase: np.ndarray
    early: np.ndarray
    spread: np.ndarray
    share: np.ndarray
    preferred: np.ndarray
    capital: np.ndarray
    exact: np.ndarray
    parts_in_title: np.ndarray
    parts: np.ndarray
    parts_prominence: np.ndarray
    parts_times: np.ndarray
    parts_rarity: np.ndarray
    parts_meant: np.ndarray
    grams: np.ndarray
    grams_rarity: np.ndarray


def features(found: Findings) -> dict[str, Floats]:
    tags, shape = found.tags, found.candidates.tags.shape
    in_fields = _InFields(*np.zeros((len(_InFields._fields), len(_FIELDS), *shape)))
    anywhere = _Anywhere(*np.zeros((len(_Anywhere._fields), *shape)))
    names = np.flatnonzero((1 << found.kinds & NAMES > 0) & (found.edges.counts > 0))
    _add_up(
        names, found.kinds, found.posts, found.sources, found.edges, found.links, tags,
        found.collection.posts, in_fields, anywhere,
    )  # fmt: skip
    anywhere = anywhere._replace(
        parts_in_title=anywhere.parts_in_title / np.maximum(tags.parts, 1),
        parts=anywhere.parts / np.maximum(tags.parts, 1),
        parts_prominence=anywhere.parts_prominence / np.maximum(tags.parts, 1),
        parts_times=anywhere.parts_times / np.maximum(tags.parts, 1),
        grams=anywhere.grams / np.maximum(tags.grams, 1),
    )
    return {f"name.{name}": values for name, values in anywhere._asdict().items()} | {
        f"name.{field}.{name}": values[number]
        for name, values in in_fields._asdict().items()
        for number, field in enumerate(_FIELDS)
    }


@Kernel
def _add_up(
    names: Ids, kinds: Ids, posts: Ids, sources: Sources, edges: Edges, links: Links, tags: Tags,
    tagged: int, in_fields: _InFields, anywhere: _Anywhere,
) -> None:  # fmt: skip
    """`names` are the sources that are a tag's name, or a part or run of letters of one."""
    terms = sources.terms
    for source in names:
        post, term, rarity = posts[source], sources.term_of[source], 1 / int(edges.degrees[source])
        term_kind, clue = int(terms.kinds[term]), terms.as_itself[term]
        field, seen = int(_FIELD_OF_KIND[term_kind]), int(edges.counts[clue])
        length = int(sources.text_lengths[post])
        for link in range(links.offsets[source], links.offsets[source + 1]):
            column = links.columns[link]
            at = post, column
            if kinds[source] == NAME_GRAM:
                anywhere.grams[at] += 1
                anywhere.grams_rarity[at] += rarity
                continue

            # In how many of the posts that have this word, it meant the tag.
            unseen = most_unseen(edges, clue)
            meaning = _weight_to(links, clue, column) if seen else 0.0
            meaning = meaning or min(seen * float(tags.posts[at]) / tagged, UNSEEN_SHARE * unseen)
            if kinds[source] == NAME and meaning < unseen:
                meaning = min(0.8 * float(tags.named[at]), unseen)
            meant = (meaning + 0.4) / (seen + 1)

            if kinds[source] == NAME_PART:
                anywhere.parts_meant[at] = max(anywhere.parts_meant[at], meant)
                if not terms.kinds_of_key[term] & _WORDS_OF_EARLIER_FIELDS[field]:
                    anywhere.parts_in_title[at] += field == 0
                    anywhere.parts[at] += 1
                    anywhere.parts_prominence[at] += prominence(terms, term, length)
                    anywhere.parts_times[at] += np.log(int(terms.repeats_of_key[term]))
                    anywhere.parts_rarity[at] += rarity
                continue

            in_fields.times[field, post, column] += terms.repeats[term]
            if meant > in_fields.meant[field, post, column]:
                in_fields.meant[field, post, column] = meant
                in_fields.seen[field, post, column] = seen
            anywhere.as_phrase[at] = max(anywhere.as_phrase[at], not 1 << term_kind & WORDS)
            early = 1 / (1 + int(terms.places[term]) / 4 + field)
            anywhere.early[at] = max(anywhere.early[at], early)
            spread = int(terms.last_places[term] - terms.places[term]) / (length + 1)
            anywhere.spread[at] = max(anywhere.spread[at], spread)
            anywhere.preferred[at] = max(anywhere.preferred[at], kinds[source] == NAME)
            anywhere.share[at] = float(links.weights[link]) / int(edges.counts[source])
            anywhere.capital[at] = max(anywhere.capital[at], terms.first_shapes[term] & CAPITAL)
            # With the same stem and length, it is very likely spelt as the tag is.
            letters = terms.last_shapes[term] >> LETTERS_SHIFT
            if terms.first_words[term] != terms.last_words[term]:
                letters += terms.first_shapes[term] >> LETTERS_SHIFT
            if letters == tags.letters[at]:
                anywhere.exact[at] = 1


def _weight_to(links: Links, source: int, column: int) -> float:
    for link in range(links.offsets[source], links.offsets[source + 1]):
        if links.columns[link] == column:
            return float(links.weights[link])
    return 0.0
