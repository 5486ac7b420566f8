"""What all of a post's candidates share: what the post and the collection are like."""

from collections.abc import Mapping

import numpy as np

from tagrec.analysis.kinds import Kind
from tagrec.analysis.words import CAPITAL
from tagrec.methods.ranker.findings import Findings

FLOORS = {
    "post.title_words": 1,
    "post.text_words": 3,
    "post.text_length": 30,
    "post.known_words": 0.2,
    "post.capitals": 0.3,
    "post.named_tags": 0.3,
    "post.best_score": 0.05,
    "collection.posts": 1,
    "collection.tags": 1,
    "collection.subjects": 3,
    "collection.tags_per_post": 0.1,
    "collection.named": 0.05,
    "collection.phrases": 0.02,
    "post.days_idle": 1,
    "post.chosen": 1,
}


def features(found: Findings, names: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """`names` has the features of that family."""
    terms, collection = found.sources.terms, found.collection

    def in_each_post(is_counted: np.ndarray) -> np.ndarray:
        return np.add.reduceat(is_counted, terms.offsets[:-1], dtype=np.int32)

    in_title = terms.kinds == Kind.WORD.value
    title_words = in_each_post(in_title)
    known_words = in_each_post(in_title & (found.edges.counts[terms.as_itself] > 0))
    capitals = in_each_post(in_title & (terms.first_shapes & CAPITAL > 0))
    ones = np.ones(len(title_words))
    values = {
        "post.title_words": title_words,
        "post.text_words": in_each_post(terms.kinds == Kind.TEXT_WORD.value),
        "post.text_length": found.sources.text_lengths,
        "post.known_words": known_words / (title_words + 1),
        "post.capitals": capitals / (title_words + 1),
        "post.named_tags": np.maximum(names["name.title.meant"], names["name.text.meant"]).sum(1),
        "post.best_score": found.candidates.scores[:, 0],
        "post.days_idle": found.days_idle,
        "post.chosen": found.chosen,
        "collection.posts": ones * collection.posts,
        "collection.tags": ones * collection.tags,
        "collection.subjects": ones * collection.subjects,
        "collection.tags_per_post": ones * ((collection.uses + 3) / (collection.posts + 1)),
        "collection.named": ones * ((collection.named_uses + 1) / (collection.uses + 2)),
        "collection.phrases": ones * (collection.phrase_uses / (collection.uses + 1)),
    }
    return {name: each_post[:, None] for name, each_post in values.items()}
