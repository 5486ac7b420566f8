"""What only a large graph meets, brought on early by lowering the thresholds."""

import numpy as np
import pytest

import tagrec
from benchmarks import generate
from tagrec.analysis.term_arrays import Terms
from tagrec.analysis.terms import analyser_for
from tagrec.batching import batches
from tagrec.errors import LimitError
from tagrec.graph import counts

POSTS = [*map(tagrec.Post.from_json, generate.posts(600))]


def counted_in_steps():
    graph = counts.Counts()
    for sign, posts in ((1, POSTS[:400]), (-1, POSTS[:200]), (1, POSTS[400:])):
        for some in batches(posts, 20):
            graph.add(Terms.unpack(analyser_for("{}").counted(some)), sign)
    return graph


def test_closing_gaps_saves_room_and_changes_nothing(monkeypatch):
    with_gaps = counted_in_steps()
    monkeypatch.setattr(counts, "_SMALLEST_TO_TIDY", 0)
    tidied = counted_in_steps()
    assert tidied._used < with_gaps._used
    assert all(map(np.array_equal, tidied.packed(), with_gaps.packed()))


def test_too_many_edges_are_refused_and_the_posts_are_kept(embedded, monkeypatch):
    packed = counted_in_steps().packed()
    monkeypatch.setattr(counts, "_MOST_EDGES", 1_000)
    with pytest.raises(LimitError, match="tagrec copy"):
        counts.Counts(packed)
    embedded.learn(POSTS[:50], fit=False)
    with pytest.raises(LimitError, match="1,000 edges"):
        embedded.store.read(lambda view: view.dump())
    assert [*embedded.posts()] == POSTS[:50]


def test_a_smaller_generated_collection_starts_a_larger_one():
    assert [*generate.posts(1_200)] == [*generate.posts(2_100)][:1_200]
    assert [*generate.posts(5)] != [*generate.posts(5, seed=1)]
