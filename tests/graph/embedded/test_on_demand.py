"""One command reads only what it needs of the graph, and gets what the whole graph would give."""

import subprocess
import sys
import tempfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagrec
from benchmarks import generate
from tagrec.analysis.kinds import EVERY_POST, Kind, node_id
from tagrec.graph.embedded import on_demand, reader, snapshot
from tagrec.graph.embedded.on_demand import OnDemand

NAMES = st.sampled_from(["rye", "oat", "spelt", "sour dough", "malt", "c#"])
POSTS = st.fixed_dictionaries(
    {
        "id": st.sampled_from("abcdefgh"),
        "title": st.lists(NAMES, max_size=4).map(" ".join),
        "tags": st.lists(NAMES, max_size=3),
    }
)


def rows(graph, sources, limit):
    edges = graph.traverse(sources, limit)
    return [
        (edges.counts[i], edges.degrees[i], [*edges.of(i).items()]) for i in range(len(sources))
    ]


def nodes(graph, kind):
    return sorted(zip(*graph.nodes_of(kind), strict=True))


@given(st.lists(POSTS), st.lists(POSTS, max_size=5), st.sets(st.sampled_from("abc")))
def test_it_equals_the_whole_graph(monkeypatch, saved, later, forgotten):
    monkeypatch.setattr(snapshot, "_PIECE", 7)
    monkeypatch.setattr(on_demand, "_SOURCES_AT_ONCE", 60)
    monkeypatch.setattr(on_demand, "_EDGES_AT_ONCE", 50)
    with tempfile.TemporaryDirectory() as folder, tagrec.open(f"{folder}/db") as recommender:
        store = recommender.store
        recommender.learn(saved, fit=False)
        store._database.save_snapshot(store._collection)
        earlier = store.read(lambda view: view.dump().nodes[:, 0])
        recommender.learn(later, fit=False)
        store.write(lambda change: change.replace([*change.records([*forgotten]).values()], []))

        def compare(view):
            whole, partial = view.counts, OnDemand(view.sql, view.collection)
            unknown = [node_id(Kind.TAG, "none"), 0, 2**63 - 1]
            sources = np.concatenate([earlier, whole.dump().nodes[:, 0], unknown])
            for some, limit in ((sources, 0), (sources, 2), (sources[::5], 1), (sources[:0], 99)):
                assert rows(partial, some, limit) == rows(whole, some, limit)
            assert partial.edge_count() == whole.edge_count()
            for kind in (Kind.TAG, Kind.WORD):
                assert nodes(partial, kind) == nodes(whole, kind)

        store.read(compare)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A store whose graph would take Numba to load, and that has a backlog."""
    path, posts = tmp_path_factory.mktemp("large") / "store.db", [*generate.posts(2_900)]
    with tagrec.open(path) as recommender:
        recommender.learn(posts[:2_000], fit=False)
        recommender.learn(posts[2_000:], fit=False)
    return path


@pytest.mark.parametrize("command", [["suggest", "ba bi bo", "-k3", "--explain"], ["status"]])
def test_one_command_needs_no_compiler(large, command):
    started = [sys.executable, "-X", "importtime", "-m", "tagrec", *command, "--store", large]
    result = subprocess.run(started, capture_output=True, text=True, check=True)
    assert result.stdout
    assert "numpy" in result.stderr
    assert "numba" not in result.stderr


def test_a_process_that_keeps_asking_loads_the_graph_and_answers_the_same(large):
    with tagrec.open(large) as recommender:
        first = recommender.suggest("ba bi bo", k=5)
        assert not recommender.store._database._readers.shared(
            recommender.store._collection
        ).replica.newest
        for _ in range(reader._ASKS_ON_DEMAND):
            assert recommender.suggest("ba bi bo", k=5) == first
        assert recommender.store._database._readers.shared(
            recommender.store._collection
        ).replica.newest


def test_a_server_can_load_the_graph_before_its_first_question(large):
    with tagrec.open(large) as recommender:
        recommender.warm_up()
        assert recommender.store._database._readers.shared(recommender.store._collection).asks == 0
        assert recommender.suggest("ba bi bo", k=5)


@pytest.mark.parametrize("limit", ["_MOST_TERMS", "_MOST_EDGES"])
def test_past_its_limits_the_graph_is_loaded(large, monkeypatch, limit):
    monkeypatch.setattr(on_demand, limit, 100)
    with tagrec.open(large) as recommender:
        edges = recommender.store.read(lambda view: view.traverse(np.array([EVERY_POST]), 5))
        assert edges.counts[0] == 2_900
        assert recommender.store._database._readers.shared(
            recommender.store._collection
        ).replica.newest


def test_a_busy_process_loads_a_small_collection_at_its_first_question(embedded, monkeypatch):
    monkeypatch.setattr(reader, "_READS_OF_A_BUSY_PROCESS", 0)
    embedded.collections.open("a").learn([{"title": "Rye", "tags": ["rye"]}], fit=False)
    store = embedded.collections.open("a").store
    assert store.read(lambda view: view.nodes(Kind.TAG) and not view._replica)
    assert store.read(lambda view: view.traverse(np.array([EVERY_POST]), 1) and view._replica)
