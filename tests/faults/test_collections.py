"""Damage, repair and wiping in a file that has several collections."""

import gc

import pytest

import tagrec
from tagrec.errors import StoreError
from tagrec.graph.embedded import database
from tagrec.graph.embedded.replica import Replica


@pytest.fixture
def named(path, posts):
    """Two more collections beside the default one, the first with a snapshot."""
    contents = {"a": posts[:30], "b": posts[25:35]}
    for name, some in contents.items():
        with tagrec.open(path, collection=name) as opened:
            opened.learn(some, fit=False)
            opened.never_suggest([name])
    return contents | {"default": posts}


def contents(path):
    with tagrec.open(path) as store:
        return {name: [*store.collections.open(name).posts()] for name in store.collections}


def test_check_names_the_collection_that_is_wrong_and_mends_it(path, named, sql, cli):
    sql("DELETE FROM spellings WHERE collection = 2")
    found = cli("check", "--store", path)
    assert (found.exit_code, found.stderr.count("differs")) == (1, 1)
    assert "The graph of b differs" in found.stderr
    assert cli("check", "--collection", "a", "--store", path).exit_code == 0
    assert "is sound" in cli("check", "--repair", "--store", path).stdout
    assert contents(path) == named


def test_salvage_keeps_every_collection_and_brings_none_back(path, named, sql, cli):
    cli("collections", "remove", "a", "--store", path)
    sql("UPDATE posts SET post = x'00' WHERE collection = 2 AND id = ?", named["b"][0].id)
    assert "Lost 1 post." in cli("check", "--repair", "--store", path).stdout
    assert contents(path) == {"b": named["b"][1:], "default": named["default"]}
    with tagrec.open(path, collection="b") as opened:
        assert opened.never_suggest() == ["b"]


def test_salvage_keeps_the_posts_of_collections_whose_list_is_lost(path, named, sql, cli):
    sql("DELETE FROM collection")
    assert "now: recovered-1, recovered-2." in cli("check", "--repair", "--store", path).stdout
    assert [*contents(path).values()] == [named[name] for name in ("default", "a", "b")]


def test_one_wipe_serves_every_collection(path, named, secret_posts, sql, monkeypatch):
    monkeypatch.setattr(database, "_SHORTEST_WIPE_DELAY", 3600)
    with tagrec.open(path) as store:
        for name in ("a", "zqgone"):
            with store.collections.open(name) as opened:
                opened.learn(secrets := secret_posts(40), fit=False)
                if name == "a":
                    opened.forget(post.id for post in secrets)
        store.collections.remove("zqgone")
    assert b"zqgone" not in (stored := path.read_bytes())
    assert not [post for post in secrets if post.id.encode() in stored]
    assert sql("SELECT count(*) FROM removed") == [(0,)]
    assert sql("SELECT DISTINCT collection FROM snapshot") == [(0,), (1,)]
    assert sql("SELECT max(unwiped) FROM collection") == [(0,)]
    assert contents(path) == named


def test_a_copy_for_a_cluster_holds_no_other_collection(path, named, tmp_path):
    with tagrec.open(path, collection="b") as opened:
        (copy := tmp_path / "copy.db").write_bytes(opened.store.portable_copy())
    assert contents(copy) == {"b": named["b"], "default": []}
    assert named["a"][0].title.encode() not in copy.read_bytes()


def test_a_closed_collection_leaves_no_graph_in_memory(path, named):
    def graphs():
        return sum(type(each) is Replica for each in gc.get_objects())

    gc.collect()
    before = graphs()
    with tagrec.open(path) as store:
        with store.collections.open("a") as opened:
            opened.warm_up()
            assert graphs() == before + 1
        del opened
        gc.collect()
        assert graphs() == before


def test_a_write_inside_another_collections_write_is_refused(path, named):
    with tagrec.open(path) as store, pytest.raises(StoreError, match="two collections"):
        store.store.write(lambda _: store.collections.open("a").configure("x", 1))
