"""Rows and their parts, kept in a dictionary, must always equal a plain count."""

from collections import Counter
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tagrec.analysis.kinds import Kind, node_id
from tagrec.analysis.term_arrays import packed_ids
from tagrec.graph.neo4j import dumping, rewriting
from tagrec.graph.neo4j.change import Change
from tagrec.graph.neo4j.rows import Rows
from tagrec.graph.store import Record
from tagrec.post import Post

SMALL = {"LEAST_HELD": 2, "MOST_HELD": 3, "_LONGEST_ROW": 4, "_PART_EDGES": 2, "_FULLEST_PART": 3}
posts = st.tuples(st.sets(st.sampled_from("ab"), min_size=1), st.sets(st.integers(0, 19)))
steps = st.tuples(st.lists(posts, max_size=3), st.lists(st.integers(0, 99), max_size=3))


def record(sites, tags):
    keys = [*((Kind.SITE, site) for site in sites), *((Kind.TAG, str(tag)) for tag in tags)]
    return Record(Post(), packed_ids(keys))


def write(stored, old, new):
    def fetch(ids):
        return {node: stored[node] for node in ids if node in stored}

    change = Change.of([record(*post) for post in old], [record(*post) for post in new]).of_rows()
    given = rewriting.Rewriting(change, fetch(change.ids.tolist()), fetch).parameters()
    assert all(node in stored for node, *_ in given["changed_rows"])
    assert not any(node in stored for node, *_ in given["new_rows"])
    stored |= {node: data for node, data, _ in given["changed_rows"] + given["new_rows"]}
    for node in given["spent_rows"]:
        del stored[node]
    return given["more_clue_edges"]


@settings(max_examples=60)
@given(steps=st.lists(steps, min_size=4, max_size=12))
@patch.multiple(rewriting, **SMALL)
def test_rows_hold_the_strongest_edges_and_parts_hold_them_all(steps):
    stored, learnt, edges = {}, [], 0
    for new, places in steps:
        old = [learnt.pop(place % len(learnt)) for place in places if learnt]
        learnt += new
        edges += write(stored, old, new)
        weights = Counter(
            (node_id(Kind.SITE, site), node_id(Kind.TAG, str(tag)))
            for sites, tags in learnt
            for site in sites
            for tag in tags
        )
        dumped = dumping.dump(stored, []).edges.tolist()
        assert sorted(dumped) == sorted([*ends, weight] for ends, weight in weights.items())
        assert edges == len(weights)
        for source in (node for node in stored if node >= 0):
            own = sorted(((w, tag) for (s, tag), w in weights.items() if s == source), reverse=True)
            found = Rows([stored[source]]).as_traversed(SMALL["LEAST_HELD"])
            assert [(w, tag) for tag, w in found.of(0).items()] == own[: SMALL["LEAST_HELD"]]
            assert np.array_equal(found.degrees, [len(own)])
    write(stored, learnt, [])
    assert stored == {}
