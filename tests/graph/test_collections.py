"""What every store must do with named collections. The Neo4j runs use a real server."""

from contextlib import ExitStack, closing

import numpy as np
import pytest

from tagrec.analysis.kinds import Kind, node_id
from tagrec.collection import forgetting, recount, saving
from tagrec.errors import InputError, NotFoundError, StoreError
from tagrec.graph import named, open_store
from tagrec.graph.store import COUNTING_VERSION, Selection, scan
from tagrec.post import Post

RYE = Post("1", "Rye bread", ("Bread", "rye"), url="https://example.org/a")
ROLLS = Post("2", "Bread rolls", ("Bread",))
CRUMBS = Post("1", "Bread crumbs for ducks", ("bread", "ducks"), url="https://example.org/a")
BREAD, WORD_BREAD = node_id(Kind.TAG, "bread"), node_id(Kind.WORD, "bread")


@pytest.fixture
def opened(address):
    with ExitStack() as stack:
        yield lambda name="default": stack.enter_context(closing(open_store(address, name)))


def learn(store, *posts):
    saving.save_all(store, posts, lambda done: None)


def everything(store):
    def read(view):
        records = view.select(Selection())
        return {
            "posts": [record.post for record in records],
            "totals": (view.state.posts, view.state.tagged, view.count(Selection())),
            "by id": [record.post for record in view.records(["1", "2"]).values()],
            "by tag": [record.post for record in view.select(Selection(tag=BREAD))],
            "by lookup": [r.post for r in view.found_by([n for r in records for n in r.lookups])],
            "edges": view.traverse(np.array([WORD_BREAD]), 9).of(0),
            "names": view.names([BREAD]),
            "tags": sorted(view.nodes(Kind.TAG)),
            "words": view.words_of(BREAD, 9),
            "sizes": view.sizes(),
            "dump": [sorted(rows.tolist()) for rows in view.dump()],
            "entries": (view.entries_under("e:"), view.entries(["e:1"])),
            "setting": view.state.settings.get("mine"),
        }

    return store.read(read)


def fill(store, *posts):
    learn(store, *posts)
    store.write(lambda transaction: transaction.set_entries({"e:1": posts[0].title}))
    store.write(lambda transaction: transaction.configure("mine", posts[0].title))
    return store


@pytest.mark.parametrize(
    "name", ["", "Work", "a b", "-a", "a/b", "a.b", "é", "a\n", "a`", "a" * 65, None, 7]
)
def test_a_bad_name_is_refused_before_any_store_is_made(tmp_path, name):
    with pytest.raises(InputError, match="cannot name a collection"):
        open_store(tmp_path / "new.db", name)
    assert not (tmp_path / "new.db").exists()


def test_every_store_has_the_default_collection_for_good(opened):
    store = opened()
    assert (store.collection, store.collections()) == ("default", {"default": 0})
    with pytest.raises(InputError, match="cannot be removed"):
        named.remove(store, "default")


def test_named_collections_share_nothing(opened, tmp_path):
    contents = {"default": [ROLLS], "a": [RYE, ROLLS], "a-0_" + "z" * 60: [CRUMBS]}
    stores = {name: fill(opened(name), *posts) for name, posts in contents.items()}
    assert [*stores["a"].collections().items()] == sorted((n, len(p)) for n, p in contents.items())
    for name, posts in contents.items():
        with closing(open_store(tmp_path / f"{name}.db")) as alone:
            assert everything(stores[name]) == everything(fill(alone, *posts))
            assert everything(opened(name)) == everything(alone)
        assert stores[name].collection == name


@pytest.mark.parametrize("changed", ["default", "b"])
def test_named_collections_outlast_a_change_next_door(opened, changed):
    kept, other = fill(opened("a"), RYE, ROLLS), fill(opened(changed), CRUMBS, ROLLS)
    before, version = everything(kept), kept.read(lambda view: view.state.version)
    recount.afresh(other)
    forgetting.forget(other, ["1", "2"])
    other.write(lambda transaction: transaction.set_entries({"e:1": None}))
    other.settle(thoroughly=True)
    assert everything(kept) == everything(opened("a")) == before
    assert kept.read(lambda view: view.state.version) == version


def test_named_collections_are_made_by_a_write_and_by_no_read(opened):
    early, store = opened("a"), opened("a")
    recount.bring_up_to_date(store)
    assert everything(store) == everything(opened())
    assert forgetting.forget(store, ["1"]) == 0
    store.settle()
    store.warm_up()
    assert not store.read(lambda view: view.state.exists)
    assert store.collections() == {"default": 0}

    learn(store, RYE)
    state = early.read(lambda view: view.state)
    assert (state.exists, state.posts, state.counting_version) == (True, 1, COUNTING_VERSION)


def test_named_collections_are_removed_whole(opened):
    default, kept = fill(opened(), ROLLS), fill(opened("a"), RYE)
    doomed, before = fill(opened("b"), CRUMBS), [everything(default), everything(kept)]
    everything(doomed)
    named.remove(kept, "b")
    assert default.collections() == {"a": 1, "default": 1}
    assert [everything(default), everything(kept)] == before
    with pytest.raises(NotFoundError, match=r"no collection 'aa'.*Did you mean 'a'"):
        named.remove(kept, "aa")

    assert everything(fill(opened("b"), RYE)) == everything(kept)
    for use in (everything, lambda store: learn(store, ROLLS)):
        with pytest.raises(NotFoundError, match="'b' was removed"):
            use(doomed)


def test_named_collections_can_share_connections(opened):
    store = fill(opened(), ROLLS)
    with closing(named.open_beside(store, "a")) as beside:
        learn(beside, RYE)
        assert store.read(lambda _: [record.post for record in scan(beside)]) == [RYE]
        assert [r.post for r in scan(named.open_beside(beside, "default"))] == [ROLLS]
    assert store.collections() == {"a": 1, "default": 1}
    beside = named.open_beside(store, "a")
    store.close()
    with pytest.raises(StoreError, match="closed"):
        everything(beside)
