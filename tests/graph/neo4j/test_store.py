"""What only the Neo4j store can get wrong: its costs, its neighbours and its server's faults."""

import gc
import re
import socket
import threading
from contextlib import closing, suppress
from functools import partial

import neo4j
import numpy as np
import pytest

import tagrec
from benchmarks import scratch_neo4j
from tagrec import transfer
from tagrec.analysis.kinds import EVERY_POST, Kind, as_kind, node_id
from tagrec.demo import demo_posts
from tagrec.errors import StoreError
from tagrec.graph import named
from tagrec.graph.batches import write_in_batches
from tagrec.graph.neo4j import cypher as cypher_files
from tagrec.graph.neo4j import database, moments, traversal
from tagrec.graph.neo4j.cypher import query
from tagrec.graph.neo4j.local_server import HOST
from tagrec.graph.neo4j.queries import Writes
from tagrec.maintenance import check
from tagrec.shipped import shipped

BREAD = {"id": "bread", "title": "Rye bread", "tags": ["bread", "baking"]}
SOUP = {"id": "soup", "title": "Bread soup", "tags": ["bread", "soup"]}
WORD_HUB = node_id(Kind.WORD, "hub")
DEFAULT = moments.Place("").given
COMMIT = b"\x00\x02\xb0\x12\x00\x00"  # the whole Bolt message


class Wire:
    """Passes Bolt through to the test server, counting round trips, and can break at a message."""

    def __init__(self, port):
        self.round_trips = 0
        self.break_at, self.delivers = None, False
        self._was_answered = True
        self._port = port
        self._listener = socket.create_server((HOST, 0))
        self.address = f"bolt://{HOST}:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection((HOST, self._port))
                threading.Thread(target=self._requests, args=ends, daemon=True).start()
                threading.Thread(target=self._replies, args=ends, daemon=True).start()

    def _requests(self, client, server):
        with suppress(OSError):
            while data := client.recv(1 << 16):
                self.round_trips += self._was_answered
                self._was_answered = False
                if self.break_at and self.break_at in data:
                    self.break_at = None
                    client.shutdown(socket.SHUT_RDWR)
                    if not self.delivers:
                        break
                    server.sendall(data)
                    return
                server.sendall(data)
            server.shutdown(socket.SHUT_RDWR)

    def _replies(self, client, server):
        with suppress(OSError), client, server:
            while data := server.recv(1 << 16):
                self._was_answered = True
                client.sendall(data)


@pytest.fixture
def wire(neo4j_server, cypher):
    with closing(Wire(neo4j_server.bolt_port)) as opened:
        yield opened


@pytest.fixture
def collection(neo4j_address):
    with tagrec.open(neo4j_address) as opened:
        yield opened


def tag_counts(recommender):
    return {node.name: node.posts for node in recommender.store.read(lambda v: v.nodes(Kind.TAG))}


def hub_posts(first, last):
    """Posts that share one word and one tag, and bring three more of each."""
    own = [[f"w{number}x{part}" for part in range(3)] for number in range(first, last)]
    return [{"title": " ".join(["hub", *names]), "tags": ["hub", *names]} for names in own]


def test_a_suggestion_takes_two_round_trips_even_after_a_write(wire, as_if_large):
    with tagrec.open(wire.address) as recommender:
        recommender.learn(demo_posts()[:40], fit=False)
        recommender.warm_up()
        for title in ("The how and why of bread", "A guide to the web"):
            recommender.learn([{"title": title, "tags": ["guide"]}], fit=False)
            before = wire.round_trips
            assert recommender.suggest(title, url="https://example.org/a", text=title, k=5)
            assert wire.round_trips - before == 2


def test_a_question_asked_again_only_checks_for_commits(wire, neo4j_address):
    with tagrec.open(wire.address) as recommender, tagrec.open(neo4j_address) as other:
        recommender.learn([BREAD], fit=False)
        first, before = recommender.suggest("Bread soup", k=5), wire.round_trips
        assert recommender.suggest("Bread soup", k=5) == first
        assert wire.round_trips - before == 1
        for writer in (other, recommender):
            writer.learn([SOUP], fit=False)
            assert "soup" in [s.tag for s in recommender.suggest("Bread soup", k=5) if not s.new]
            writer.forget("soup")
            assert recommender.suggest("Bread soup", k=5) == first


def test_traversed_sources_are_dropped_past_their_bound(wire, monkeypatch):
    monkeypatch.setattr(traversal, "_REMEMBERED_BYTES", 100)
    with tagrec.open(wire.address) as recommender:
        recommender.learn([BREAD], fit=False)
        first, before = recommender.suggest("Bread", k=5), wire.round_trips
        assert recommender.suggest("Bread", k=5) == first
        assert wire.round_trips - before == 2


def test_what_a_stale_read_fetched_is_not_remembered(collection, cypher):
    """The first run glimpses a count that belongs to no moment."""
    collection.learn([BREAD], fit=False)
    tag, runs = np.array([node_id(Kind.TAG, "bread")]), []

    def work(view):
        runs.append(view)
        cypher("MATCH (tag:Tagrec:Tag) SET tag.count = $count", count=9 if len(runs) == 1 else 1)
        if len(runs) == 1:
            cypher(query("begin_commit"), given=DEFAULT)
        return view.traverse(tag, 0).counts.tolist()

    assert collection.store.read(work) == [1]
    assert len(runs) == 2


def test_learning_takes_six_round_trips_and_forgetting_seven(wire):
    with tagrec.open(wire.address) as recommender:
        recommender.learn([BREAD, SOUP, *hub_posts(0, 40)], fit=False)
        recommender.forget("bread")  # The first also makes the key for its hashes.
        before = wire.round_trips
        recommender.learn([SOUP | {"title": "Rye soup"}], fit=False)
        assert wire.round_trips - before == 6
        recommender.forget("soup")
        assert wire.round_trips - before == 6 + 7


def test_the_home_database_is_looked_up_once_unless_one_is_named(neo4j_address, monkeypatch):
    named, session = [], neo4j.Driver.session

    def noted(driver, **options):
        named.append(options["database"])
        return session(driver, **options)

    monkeypatch.setattr(neo4j.Driver, "session", noted)
    with tagrec.open(neo4j_address.replace("bolt", "neo4j")) as recommender:
        recommender.learn([BREAD], fit=False)
    assert (named[0], {*named[1:]}) == (None, {"neo4j"})
    monkeypatch.setenv("NEO4J_DATABASE", "elsewhere")
    with pytest.raises(StoreError, match="elsewhere"):
        tagrec.open(neo4j_address)


@pytest.mark.parametrize(
    "shown", ["SHOW SETTINGS YIELD name, value WHERE false RETURN value", "SHOW PRIVILEGES"]
)
def test_settings_that_are_hidden_or_refused_only_cost_the_links(collection, monkeypatch, shown):
    """Community has no ordinary accounts, but it refuses the second query."""
    monkeypatch.setattr(cypher_files, "_text", lambda files: shown)
    assert collection.store.browser_url is None


def test_a_write_never_acts_on_a_state_that_another_has_changed(collection, neo4j_address):
    def refuse_if_empty(transaction):
        if not transaction.state.posts:
            raise StoreError("empty")
        return transaction.state.posts

    with tagrec.open(neo4j_address) as other:
        other.learn([BREAD], fit=False)
        assert collection.store.write(refuse_if_empty) == 1
        other.learn([SOUP], fit=False)
        assert collection.store.write(lambda transaction: transaction.state.posts) == 2
        other.never_suggest(["rye"])
        assert collection.never_suggest(["soup"]) == ["rye", "soup"]


@pytest.mark.usefixtures("as_if_large")
def test_the_work_of_a_read_or_a_write_does_not_grow_with_a_words_degree(collection, monkeypatch):
    def cost(action):
        """The database's hits, and the bytes of the rows that went to it or came from it."""
        spent = [0, 0]

        def profiled(runner, files, seconds=0, /, **given):
            result = runner.run(f"PROFILE {cypher_files._text(files)}", given=given)
            reply = list(result)
            spent[0] += scratch_neo4j.total_hits(result.consume().profile)
            spent[1] += bytes_in([*given.values(), *reply])
            return reply

        with monkeypatch.context() as patch:
            patch.setattr(moments, "run", profiled)
            action()
        return spent

    def bytes_in(value):
        if isinstance(value, list | tuple):
            return sum(map(bytes_in, value))
        return len(value) if isinstance(value, bytes) else 0

    post = {"id": "both", "title": "hub centre", "tags": ["hub", "centre"]}
    collection.use_text_settings(language="english")
    costs = []
    for posts in (hub_posts(0, 40), hub_posts(40, 400)):
        collection.learn([*posts, post | {"id": "first"}], fit=False)
        learning = cost(lambda: collection.learn([post], fit=False))
        costs.append([*learning, *cost(lambda: collection.suggest("hub centre", k=5))])
        collection.forget("both")
    degrees = collection.store.read(lambda view: view.traverse(np.array([WORD_HUB]), 0)).degrees
    assert degrees.tolist() == [2 + 3 * 400]
    assert all(0 < large < 1.3 * small for small, large in zip(*costs, strict=True)), costs


def test_split_rows_give_the_embedded_stores_answers(collection, embedded):
    """The hub's row is split, split anew, drained of its strongest edges, and joined again."""
    strong = [{"id": f"s{n}", "title": "hub", "tags": [f"t{n}", f"t{n + 1}"]} for n in range(80)]
    posts = [post | {"id": f"p{n}"} for n, post in enumerate(hub_posts(0, 120))]
    steps = [
        lambda each: each.learn(posts[:40], fit=False),
        lambda each: each.learn([*posts[40:], *strong], fit=False),
        lambda each: each.learn([BREAD | {"title": "hub"}], fit=False),
        lambda each: each.forget([post["id"] for post in strong]),
        lambda each: each.forget([post["id"] for post in posts[1:]]),
    ]
    sources = [WORD_HUB, as_kind(node_id(Kind.TAG, "hub"), Kind.TAG_TAGS), EVERY_POST]

    def traversed(view, limit):
        edges = view.traverse(np.array(sources), limit)
        return edges.degrees.tolist(), [[*edges.of(i).items()] for i in range(len(sources))]

    for step in steps:
        for each in (collection, embedded):
            step(each)
        for work in (partial(traversed, limit=limit) for limit in (50, 200)):
            assert collection.store.read(work) == embedded.store.read(work)
        assert collection.status()["edges"] == embedded.status()["edges"]
        assert check.faults(collection.store) == {}


def test_the_papers_methods_follow_the_relationships_themselves(collection, neo4j_address, cypher):
    collection.learn([BREAD, SOUP], fit=False)
    cypher("MATCH (:Word {name: 'rye'})-[edge:TITLE_TO_TAG]->(:Tag {name: 'bread'}) DELETE edge")
    with tagrec.open(neo4j_address) as other:
        assert [s.tag for s in other.suggest("Rye", method="title-to-tag", k=5)] == ["baking"]
        assert check.faults(other.store) == {"edge": 1}


def test_a_removal_cut_short_is_finished_on_opening(collection, neo4j_address, cypher, monkeypatch):
    def nodes():
        return cypher("MATCH (node:!TagrecStore) RETURN count(node)")[0][0]

    collection.learn([BREAD], fit=False)
    before = nodes()
    transfer.copy(collection.store, named.open_beside(collection.store, "a"))
    monkeypatch.setattr(moments, "NODES_AT_ONCE", 7)
    with monkeypatch.context() as patch:
        patch.setattr(database, "_sweep", lambda *_: None)
        named.remove(collection.store, "a")
    assert (collection.store.collections(), nodes()) == ({"default": 1}, 2 * before)
    tagrec.open(neo4j_address).close()
    assert nodes() == before


def test_a_heavy_batch_is_split_but_a_post_never_is(collection):
    def remove(transaction, batch):
        transaction.replace([*transaction.records(batch).values()], [])

    heavy = {"id": "heavy", "title": "bread", "tags": [f"tag{n}" for n in range(30)]}
    collection.learn([BREAD, SOUP, heavy], fit=False)
    collection.store.batch_edges = 200
    done = [
        size for size, _ in write_in_batches(collection.store, ["heavy", "bread", "soup"], remove)
    ]
    assert done == [1, 2]
    assert collection.status()["edges"] == 0


def test_what_was_sent_is_freed_while_the_collector_is_paused(collection):
    def objects_after_learning(posts):
        collection.learn(posts, fit=False)
        return gc.collect()

    gc.disable()
    try:
        objects_after_learning([BREAD])
        assert objects_after_learning([*demo_posts()]) < 5_000
    finally:
        gc.enable()


def test_closing_the_store_under_a_read_is_named(collection):
    def read(view):
        view.records(["bread"])
        collection.close()
        raise ValueError("as the driver may")

    with pytest.raises(StoreError, match="closed"):
        collection.store.read(read)


def test_a_batch_that_the_server_has_no_memory_for_is_halved(collection, monkeypatch):
    class Refusal(neo4j.exceptions.ClientError):
        code, message = "Neo.ClientError.General.TransactionOutOfMemoryError", "No memory"

    def replace_few(writes, old, new):
        if len(new) > room:
            raise Refusal
        replace(writes, old, new)

    replace, room = Writes.replace, 2
    monkeypatch.setattr(Writes, "replace", replace_few)
    assert collection.learn(hub_posts(0, 5), fit=False).added == collection.state.posts == 5
    room = 0
    with pytest.raises(StoreError, match="No memory"):
        collection.learn([BREAD, SOUP], fit=False)


def test_other_peoples_nodes_are_neither_touched_nor_counted(cypher, collection, embedded):
    cypher(
        "CREATE (t:Tag:Theirs {id: $tag, name: 'bread', count: 9}), (w:Word:Theirs {id: $word}),"
        " (p:Post:Theirs {id: 'bread', position: 1}), (:User:Theirs {name: 'tagrec'}),"
        " (w)-[:TITLE_TO_TAG {weight: 5}]->(t), (w)-[:TITLE_TO_TITLE {weight: 5}]->(w),"
        " (t)-[:TAG_TO_TAG {weight: 5}]->(t), (w)-[:CLUE_TO_TAG]->(t), (p)-[:TAGGED]->(t)",
        tag=node_id(Kind.TAG, "bread"),
        word=node_id(Kind.WORD, "bread"),
    )
    theirs = (
        "MATCH (n:Theirs) RETURN labels(n), properties(n),"
        " [(n)-[edge]-() | [type(edge), properties(edge)]] ORDER BY elementId(n)"
    )
    before = cypher(theirs)
    for each in (collection, embedded):
        each.learn([BREAD, SOUP])
    assert collection.status() | {"store": ""} == embedded.status() | {"store": ""}
    assert collection.suggest("bread", explain=True) == embedded.suggest("bread", explain=True)
    collection.forget(["bread", "soup"])
    assert cypher(theirs) == before
    left = cypher("MATCH (n:!Theirs&!TagrecStore&!TagrecConfig&!TagrecEntry) RETURN n")
    assert (len(before), left) == (4, [])


def test_a_read_starts_again_if_a_commit_begins_before_any_of_it_shows(collection, cypher):
    """Neo4j applies a commit record by record, so the version can lag behind the counts."""
    collection.learn([BREAD])
    runs = []

    def work(view):
        runs.append(view.traverse(np.array([node_id(Kind.TAG, "bread")]), 0))
        if len(runs) == 1:
            cypher(query("begin_commit"), given=DEFAULT)
        return view.sizes()

    collection.store.read(work)
    assert len(runs) == 2


def test_a_reader_waits_for_a_commit_that_has_begun(collection, neo4j_address, monkeypatch):
    counts, real_run = [], moments.run
    with tagrec.open(neo4j_address) as other:
        reader = threading.Thread(target=lambda: counts.append(tag_counts(other)))

        def run_and_read(runner, file, /, *limit, **given):
            reply = real_run(runner, file, *limit, **given)
            if file == "begin_commit":
                reader.start()
                reader.join(1)
            return reply

        collection.use_text_settings(language="english")
        monkeypatch.setattr(moments, "run", run_and_read)
        collection.learn([BREAD], fit=False)
        reader.join()
    assert counts == [{"bread": 1, "baking": 1}]


def test_a_read_that_keeps_losing_to_writers_holds_them_back(collection, neo4j_address):
    writers = []

    def work(view):
        post = BREAD | {"id": str(len(writers))}
        writers.append(threading.Thread(target=other.learn, args=[[post]], kwargs={"fit": False}))
        writers[-1].start()
        writers[-1].join(1 if len(writers) > 3 else None)
        return view.state.posts, len(view.records(["0", "1", "2", "3"]))

    with tagrec.open(neo4j_address) as other:
        assert collection.store.read(work) == (3, 3)
        writers[-1].join()
    assert collection.state.posts == 4


def test_a_half_made_schema_is_completed(cypher, neo4j_address):
    tagrec.open(neo4j_address).close()
    indexes = "SHOW INDEXES YIELD name, state, owningConstraint RETURN * ORDER BY name"
    whole = cypher(indexes)
    cypher("DROP INDEX tagrec_tag_to_tag")
    cypher("DROP CONSTRAINT tagrec_store")
    tagrec.open(neo4j_address).close()
    assert cypher(indexes) == whole


def test_an_index_that_another_process_makes_at_the_same_moment_is_no_error(
    cypher, neo4j_address, monkeypatch
):
    def lose_the_race(transaction, text, *given, **more):
        if text.startswith("CREATE INDEX") and not lost:
            lost.append(text)
            cypher(text)
            text = text.replace(" IF NOT EXISTS", "")
        return run(transaction, text, *given, **more)

    tagrec.open(neo4j_address).close()
    cypher("DROP INDEX tagrec_tag_to_tag")
    run, lost = neo4j.ManagedTransaction.run, []
    with monkeypatch.context() as patch:
        patch.setattr(neo4j.ManagedTransaction, "run", lose_the_race)
        tagrec.open(neo4j_address).close()
    assert lost


def test_a_wiped_collection_is_reported_and_then_made_anew(collection, cypher, neo4j_address):
    collection.learn([BREAD])
    cypher("MATCH (node) DETACH DELETE node")
    with pytest.raises(StoreError, match="was deleted"):
        collection.suggest("bread")
    with tagrec.open(neo4j_address) as anew:
        anew.learn([SOUP])
    assert tag_counts(collection) == {"bread": 1, "soup": 1}


def test_a_newer_format_is_refused(collection, cypher, neo4j_address):
    cypher("MATCH (store:TagrecStore {name: 'tagrec'}) SET store.format = store.format + 1")
    with pytest.raises(StoreError, match="Upgrade tagrec"):
        tagrec.open(neo4j_address)


@pytest.mark.parametrize("password", ["not the password", ""])
def test_a_wrong_or_missing_password_is_named(neo4j_address, monkeypatch, password):
    monkeypatch.setenv("NEO4J_PASSWORD", password)
    with pytest.raises(StoreError, match=r"^Neo4j at \S+ refused the password\. Set NEO4J_.*$"):
        tagrec.open(neo4j_address)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_unreachable_server_is_named(scheme):
    with socket.socket() as not_listening:
        not_listening.bind((HOST, 0))
        with pytest.raises(StoreError, match=r"^Cannot reach Neo4j at .*`tagrec neo4j`\.$"):
            tagrec.open(f"{scheme}://{HOST}:{not_listening.getsockname()[1]}")


def test_browsers_port_or_a_malformed_address_gets_one_line(neo4j_server, cypher):
    for address in (f"bolt://{HOST}:{neo4j_server.http_port}", f"bolt://{HOST}:port"):
        with pytest.raises(StoreError, match=r"^.*address.*$"):
            tagrec.open(address)


def test_a_connection_lost_in_a_write_is_retried_unseen(wire):
    with tagrec.open(wire.address) as recommender:
        recommender.learn([BREAD])
        wire.break_at = b"CREATE (post:TagrecRecord"
        assert recommender.learn([SOUP]).added == 1
        assert wire.break_at is None
        assert tag_counts(recommender) == {"bread": 2, "baking": 1, "soup": 1}


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_connection_lost_at_the_commit_counts_nothing_twice(wire, is_committed):
    with tagrec.open(wire.address) as recommender:
        recommender.learn([BREAD])
        wire.break_at, wire.delivers = COMMIT, is_committed
        with pytest.raises(StoreError, match="while saving"):
            recommender.learn([SOUP])
        assert recommender.state.posts == 1 + is_committed
        assert recommender.learn([SOUP]).unchanged == is_committed
        assert tag_counts(recommender) == {"bread": 2, "baking": 1, "soup": 1}


def test_a_restart_in_the_middle_of_a_write_needs_no_hand_work(
    collection, neo4j_server, monkeypatch
):
    def crash():
        neo4j_server._process.kill()
        neo4j_server.wait()

    collection.learn([BREAD])
    write = Writes.replace
    with monkeypatch.context() as patch:
        patch.setattr(Writes, "replace", lambda *args: (write(*args), crash()))
        try:
            with pytest.raises(StoreError, match=r"^Cannot reach Neo4j.*$"):
                collection.learn([SOUP])
        finally:
            neo4j_server.stop()
            neo4j_server.start()
    assert collection.learn([BREAD, SOUP]).added == 1
    assert tag_counts(collection) == {"bread": 2, "baking": 1, "soup": 1}


def test_no_hint_lets_the_planner_scan_a_whole_index():
    """A plain hint allows a scan, which a plan made on a nearly empty graph would keep for good."""
    hints = [
        hint
        for file in (shipped("cypher") / "store").iterdir()
        for hint in re.findall(r"USING INDEX (?!SEEK).*", file.read_text())
    ]
    assert hints == []
