"""What every store must do. The Neo4j runs use a real server."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tagrec
from tagrec.analysis.kinds import EVERY_POST, Kind, as_kind, kind_of, node_id
from tagrec.analysis.term_arrays import Terms, packed_ids
from tagrec.batching import batches
from tagrec.collection import forgetting, saving
from tagrec.collection.imports.delivery import Delivery
from tagrec.collection.imports.run import ImportRun
from tagrec.demo import demo_posts
from tagrec.graph.counts import Counts
from tagrec.graph.store import Node, Record, Selection, scan, scan_entries
from tagrec.post import Post


def day(number):
    return datetime(2024, 1, number, tzinfo=UTC)


KITCHEN = [
    Post("a:1", "Rye bread", ("Bread", "rye"), url="https://example.org/Loaf", time=day(3)),
    Post("a:2", "Baking bread", ("bread", "baking"), time=day(1)),
    Post("b:1", "Baked bread rolls", ("bread", "baking"), text="Soft inside", time=day(2)),
    Post("b:2", "Unread", time=day(9)),
]
BREAD, BAKING, RYE = (node_id(Kind.TAG, tag) for tag in ("bread", "baking", "rye"))
WORD_BREAD, WORD_BAKE = (node_id(Kind.WORD, stem) for stem in ("bread", "bake"))

words = st.lists(st.sampled_from(["rye", "Bread", "bake", "baking", "c#", "日本"]), max_size=4)
tags = st.lists(st.sampled_from(["bread", "Bread", "rye bread", "c#", "c++", "é"]), max_size=3)
post_fields = st.fixed_dictionaries(
    {
        "title": words.map(" ".join),
        "text": words.map(" ".join),
        "tags": tags,
        "url": st.sampled_from(["", "https://example.org/rye", "https://example.net/"]),
        "user": st.sampled_from(["", "one"]),
        "time": st.sampled_from([None, day(1), day(20)]),
    }
)
collections = st.lists(post_fields, min_size=1, max_size=5).map(
    lambda rows: [Post.from_json(row | {"id": f"p{number}"}) for number, row in enumerate(rows)]
)
few_examples = settings(max_examples=12)


@pytest.fixture
def store(recommender):
    return recommender.store


@pytest.fixture
def kitchen(store):
    learn(store, KITCHEN)
    return store


def learn(store, posts, imported=False):
    if not imported:
        return saving.save_all(store, posts, lambda done: None)[0]
    run = ImportRun(store, bring_back=True)
    run.add(Delivery.of_posts(posts))
    return run.finish()


def empty(store):
    forgetting.forget(store, [record.post.id for record in scan(store)])


def in_order(dump):
    return [sorted(rows.tolist()) for rows in dump]


def graph(store):
    """Every count and every name."""

    def work(view):
        names = sorted(view.nodes(Kind.TAG) + view.nodes(Kind.WORD))
        return in_order(view.dump()), names, view.sizes(), view.state.tagged, view.state.latest

    return store.read(work)


def recount(store):
    counts = Counts()
    counts.add(Terms.unpack([record.terms for record in scan(store)]))
    return in_order(counts.dump())


def traverse(store, sources, limit):
    def work(view):
        edges = view.traverse(np.array(sources, np.int64), limit)
        return [
            (edges.counts[i], edges.degrees[i], [*edges.of(i).items()]) for i in range(len(sources))
        ]

    return store.read(work)


def test_a_new_store_is_empty(store):
    state = store.read(lambda view: view.state)
    assert (state.posts, state.tagged, state.latest) == (0, 0, None)
    assert state.settings.keys() <= {"counting_version"}
    assert graph(store) == ([[], []], [], {"tags": 0, "words": 0, "edges": 0}, 0, None)
    assert traverse(store, [], 5) == []
    assert traverse(store, [EVERY_POST], 5) == [(0, 0, [])]


def test_the_state_counts_posts_and_knows_the_latest_tagged_one(kitchen):
    before = kitchen.read(lambda view: view.state)
    assert (before.posts, before.tagged, before.latest) == (4, 3, day(3))
    forgetting.forget(kitchen, ["a:1"])
    after = kitchen.read(lambda view: view.state)
    assert (after.posts, after.tagged, after.latest) == (3, 2, day(2))
    assert after.version > before.version


def test_a_traversal_follows_each_type_of_edge_strongest_first(kitchen):
    site, unknown = node_id(Kind.SITE, "example.org"), node_id(Kind.WORD, "jquery")
    to_tags = (3, 3, [(BREAD, 3), (BAKING, 2)])
    sources = [WORD_BREAD, unknown, as_kind(BREAD, Kind.TAG_TAGS), BREAD, WORD_BREAD]
    assert traverse(kitchen, sources, 2) == [
        to_tags,
        (0, 0, []),
        (3, 2, [(BAKING, 2), (RYE, 1)]),
        (3, 0, []),
        to_tags,
    ]
    assert traverse(kitchen, [as_kind(WORD_BREAD, Kind.WORD_WORDS), site], 1) == [
        (3, 3, [(WORD_BAKE, 2)]),
        (1, 2, [(max(BREAD, RYE), 1)]),
    ]
    assert traverse(kitchen, [WORD_BREAD], 0) == [(3, 3, [])]


def test_ties_go_to_the_larger_id(store):
    names = [f"tag{number}" for number in range(80)]
    learn(store, [Post("1", "bread", tuple(names))])
    largest = sorted((node_id(Kind.TAG, name) for name in names), reverse=True)[:7]
    assert traverse(store, [WORD_BREAD], 7) == [(1, 80, [(tag, 1) for tag in largest])]


def test_a_name_is_the_commonest_spelling_and_then_the_first(kitchen):
    nodes = [BREAD, WORD_BAKE, node_id(Kind.TAG, "unknown"), EVERY_POST]
    assert kitchen.read(lambda view: view.names(nodes)) == ["bread", "baked", "", ""]
    forgetting.forget(kitchen, ["b:1"])
    assert kitchen.read(lambda view: view.names(nodes)) == ["Bread", "baking", "", ""]


def test_nodes_sizes_and_the_words_of_a_tag(kitchen):
    assert {*kitchen.read(lambda view: view.nodes(Kind.TAG))} == {
        Node(BREAD, "bread", 3),
        Node(BAKING, "baking", 2),
        Node(RYE, "rye", 1),
    }
    found = kitchen.read(lambda view: view.nodes(Kind.WORD))
    assert {node.name: node.posts for node in found} == {
        "rye": 1,
        "bread": 3,
        "baked": 2,
        "rolls": 1,
    }
    strongest = kitchen.read(lambda view: view.words_of(BREAD, 2))
    assert [*strongest.items()] == [(WORD_BREAD, 3), (WORD_BAKE, 2)]
    assert [*kitchen.read(lambda view: view.words_of(BAKING, 1))] == [max(WORD_BREAD, WORD_BAKE)]
    assert kitchen.read(lambda view: view.words_of(node_id(Kind.TAG, "unknown"), 2)) == {}
    edges = len(recount(kitchen)[1])
    assert kitchen.read(lambda view: view.sizes()) == {"tags": 3, "words": 4, "edges": edges}


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        (Selection(), "a:1 a:2 b:1 b:2"),
        (Selection(newest_first=True), "b:2 b:1 a:2 a:1"),
        (Selection(tag=BREAD), "a:1 a:2 b:1"),
        (Selection(tag=BAKING, newest_first=True), "b:1 a:2"),
        (Selection(tag=BREAD, terms=(WORD_BAKE,)), "a:2 b:1"),
        (Selection(tag=node_id(Kind.TAG, "unknown")), ""),
        (Selection(tag=BREAD, terms=(BAKING, WORD_BREAD)), "a:2 b:1"),
        (Selection(terms=(RYE, BAKING)), ""),
        (Selection(containing=("rolls", "bak")), "b:1"),
        (Selection(tagged=False), "b:2"),
        (Selection(tagged=True, id_prefix="b:"), "b:1"),
        (Selection(containing=("BAK",)), "a:2 b:1"),
        (Selection(containing=("org/loaf",)), "a:1"),
        (Selection(containing=("%",)), ""),
    ],
)
def test_selections_whole_and_by_page(kitchen, selection, expected):
    for limit in (100, 2, 1):
        found = scan(kitchen, replace(selection, limit=limit))
        assert [record.post.id for record in found] == expected.split()
    assert kitchen.read(lambda view: view.count(selection)) == len(expected.split())


def test_records_come_back_as_they_were_stored(store):
    terms = packed_ids([(Kind.ALL, "all posts"), (Kind.TAG, "bread")])
    record = Record(KITCHEN[0], terms, "{}", {"topic": [1, {"é": None}]}, b"{}", (2**62 + 1, 5))
    store.write(lambda transaction: transaction.replace([], [record]))
    expected = {"a:1": record._replace(position=1)}
    assert store.read(lambda view: view.records(["a:1", "unknown"])) == expected
    assert store.write(lambda transaction: transaction.records(["a:1"])) == expected


def test_amending_changes_notes_and_nothing_else(kitchen):
    before, old = graph(kitchen), kitchen.read(lambda view: view.records(["a:2"]))["a:2"]
    new = old._replace(history=b'{"legacy":7}', notes={"seen": True})
    kitchen.write(lambda transaction: transaction.amend([new]))
    assert [*scan(kitchen, Selection(noted=True))] == [new]
    kitchen.write(lambda transaction: transaction.amend([old]))
    assert [*scan(kitchen, Selection(noted=True))] == []
    assert graph(kitchen) == before


def test_records_are_found_by_their_lookups_as_those_change(store):
    def found(*lookups):
        by_any = [record.post.id for record in store.read(lambda view: view.found_by(lookups))]
        assert by_any == [r.post.id for r in store.write(lambda tx: tx.found_by(lookups))]
        return by_any

    def stored(post_id):
        return store.read(lambda view: view.records([post_id]))[post_id]

    records = [Record(Post(f"p{n}"), lookups=(1, 10 + n)) for n in range(3)]
    store.write(lambda transaction: transaction.replace([], records))
    assert (found(12, 10, 99), found(1, 10)) == (["p0", "p2"], ["p0", "p1", "p2"])
    amended, removed = stored("p0")._replace(lookups=(1, 20)), stored("p1")
    store.write(lambda transaction: transaction.amend([amended]))
    store.write(lambda transaction: transaction.replace([removed], []))
    assert (found(10, 11), found(20)) == ([], ["p0"])
    for newest_first, expected in ((False, ["p0", "p2"]), (True, ["p2", "p0"])):
        selection = Selection(lookup=1, limit=1, newest_first=newest_first)
        assert [record.post.id for record in scan(store, selection)] == expected
    assert store.read(lambda view: view.count(Selection(lookup=1))) == 2


def test_entries_are_kept_by_name_and_listed_in_pages(store):
    values = {"a/1": [1, "é"], "a/2": False, "a/😀": {"x": None}, "b/1": 0}
    store.write(lambda transaction: transaction.set_entries(values))
    assert dict(scan_entries(store, "")) == values
    assert store.read(lambda view: view.entries_under("a/", "a/1", 1)) == {"a/2": False}
    store.write(lambda transaction: transaction.set_entries({"a/1": None, "b/1": 1, "c": None}))
    assert [name for name, _ in scan_entries(store, "a/")] == ["a/2", "a/😀"]
    assert store.write(lambda transaction: transaction.entries(["a/1", "b/1"])) == {"b/1": 1}


@pytest.mark.parametrize("years", [[2099], [2099, 2099, 2100], [2025]])
def test_no_stray_date_moves_the_collections_now(kitchen, years):
    strays = [
        Post(f"x{n}", "Later", ("x",), time=day(1).replace(year)) for n, year in enumerate(years)
    ]
    learn(kitchen, strays)
    assert kitchen.read(lambda view: view.state.latest) == day(3)


def test_another_process_sees_settings_and_posts_in_its_next_read(store, address):
    with tagrec.open(address) as other:
        for value in ({"a": [1.5, "é"]}, False, None):
            store.write(lambda transaction: transaction.configure("x", value))  # noqa: B023
            assert other.state.settings.get("x", "unset") == ("unset" if value is None else value)
        learn(store, KITCHEN)
        assert traverse(other.store, [BREAD], 0) == [(3, 0, [])]


def test_a_write_that_fails_or_changes_nothing_leaves_no_trace(kitchen):
    def fail(transaction):
        transaction.replace([*transaction.records(["a:1"]).values()], [])
        transaction.configure("x", 1)
        raise ZeroDivisionError

    before = graph(kitchen), kitchen.read(lambda view: view.state)
    with pytest.raises(ZeroDivisionError):
        kitchen.write(fail)
    learn(kitchen, KITCHEN)
    assert (graph(kitchen), kitchen.read(lambda view: view.state)) == before


def test_query_syntax_in_a_post_stays_text(store):
    text = "\"'}) DETACH DELETE n // `$given` {x: \\u0027} ; DROP TABLE posts; -- \0 😀"
    post = Post(text, text, (text,), text, text, text, text)
    learn(store, [*KITCHEN, post])
    store.write(lambda transaction: transaction.configure(text, text))
    view_of = store.read
    assert view_of(lambda view: view.records([text]))[text].post == post
    assert [record.post for record in scan(store, Selection(containing=(text,)))] == [post]
    assert view_of(lambda view: view.names([view.state.analyser.tag_id(text)])) == [text]
    assert view_of(lambda view: (view.state.posts, view.state.settings[text])) == (5, text)


@few_examples
@given(posts=collections)
def test_weights_are_the_numbers_of_posts_with_both_ends(store, posts):
    empty(store)
    learn(store, posts)
    expected = Counter()
    for record in scan(store):
        ids = {*Terms.unpack([record.terms]).ids.tolist()}
        its_words, its_tags = ([i for i in ids if kind_of(i) == k] for k in (Kind.WORD, Kind.TAG))
        expected.update(product(its_words, its_tags))
        expected.update((as_kind(a, Kind.TAG_TAGS), b) for a, b in permutations(its_tags, 2))
        expected.update((as_kind(a, Kind.WORD_WORDS), b) for a, b in permutations(its_words, 2))
    named = (Kind.WORD, Kind.TAG_TAGS, Kind.WORD_WORDS)
    edges = store.read(lambda view: view.dump()).edges.tolist()
    assert {(a, b): weight for a, b, weight in edges if kind_of(a) in named} == expected


@few_examples
@given(kept=collections, passing=collections)
def test_learning_then_forgetting_restores_every_count(store, kept, passing):
    empty(store)
    assert graph(store)[:2] == ([[], []], [])
    learn(store, kept)
    before = graph(store)
    learn(store, [replace(post, id=f"passing {post.id}") for post in passing])
    forgetting.forget(store, [f"passing {post.id}" for post in passing])
    assert graph(store) == before


@few_examples
@given(posts=collections, data=st.data())
def test_order_batching_and_repeating_never_change_the_graph(store, posts, data):
    empty(store)
    learn(store, posts, imported=True)
    once = graph(store)
    assert learn(store, posts, imported=True).unchanged == len(posts)
    assert graph(store) == once
    empty(store)
    for batch in batches(data.draw(st.permutations(posts)), data.draw(st.integers(1, 3))):
        learn(store, batch)
    assert graph(store) == once


@few_examples
@given(posts=collections, new_tags=tags)
def test_learning_again_with_other_tags_drops_the_old_ones(store, posts, new_tags):
    retagged = [Post.from_json(post.to_json() | {"tags": new_tags}) for post in posts[:2]]
    empty(store)
    learn(store, retagged + posts[2:])
    expected = graph(store)
    learn(store, posts)
    learn(store, retagged)
    assert graph(store) == expected


@few_examples
@given(first=collections, second=collections, limit=st.integers(0, 3))
def test_both_stores_hold_the_same_graph(embedded, neo4j_address, first, second, limit):
    with tagrec.open(neo4j_address) as neo4j:
        stores = embedded.store, neo4j.store
        for store in stores:
            empty(store)
            learn(store, first)
            learn(store, second)
        assert graph(stores[0]) == graph(stores[1])
        sources = [node for node, _ in recount(stores[0])[0]]
        assert traverse(stores[0], sources, limit) == traverse(stores[1], sources, limit)


def test_both_stores_give_the_same_suggestions(embedded, neo4j_address):
    posts = demo_posts()
    with tagrec.open(neo4j_address) as neo4j:
        for each in (embedded, neo4j):
            each.learn(posts[:280])
        for method in (None, "harenslak"):
            for some, options in ((posts[280:], {"k": 5}), (posts[-3:], {"explain": True})):
                expected = embedded.suggest_many(some, method=method, **options)
                assert any(expected)
                assert neo4j.suggest_many(some, method=method, **options) == expected


WRITER = """
import sys, tagrec
address, name = sys.argv[1:]
with tagrec.open(address) as recommender:
    print(flush=True)
    input()
    for turn in range(15):
        own = {"id": f"{name}{turn}", "title": "rye bread", "tags": ["bread", name]}
        shared = {"id": "shared", "title": f"rye bread {turn}", "tags": ["bread", name]}
        recommender.learn([own, shared], fit=False)
        if turn % 3 == 0:
            recommender.forget(own["id"])
"""


def test_two_processes_write_at_once_and_a_reader_sees_only_whole_posts(recommender, address):
    def work(view):
        edges = view.traverse(np.array([EVERY_POST, WORD_BREAD, BREAD]), 3)
        posts = len(view.select(Selection(tag=BREAD)))
        return {view.state.tagged, posts, *edges.counts.tolist(), edges.of(1).get(BREAD, 0)}

    recommender.use_text_settings(language="english")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", WRITER, address, "one"], **pipes) as one,
        subprocess.Popen([sys.executable, "-c", WRITER, address, "two"], **pipes) as two,
    ):
        for writer in (one, two):
            writer.stdout.readline()
        for writer in (one, two):
            writer.stdin.write(b"\n")
            writer.stdin.flush()
        while one.poll() is None or two.poll() is None:
            assert len(recommender.store.read(work)) == 1
    assert (one.returncode, two.returncode) == (0, 0)
    assert recommender.store.read(work) == {21}
    assert graph(recommender.store)[0] == recount(recommender.store)
