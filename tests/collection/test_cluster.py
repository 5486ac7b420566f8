"""A real Dask cluster on loopback must give what one process gives."""

import signal
import time
from pathlib import Path

import numpy as np
import orjson
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster, WorkerPlugin
from hypothesis import given
from hypothesis import strategies as st

import tagrec
from benchmarks import generate
from tagrec import cli
from tagrec.analysis.term_arrays import Terms
from tagrec.analysis.terms import Analyser, analyser_for
from tagrec.collection import cluster, refit
from tagrec.errors import ServiceError
from tagrec.graph import partitions
from tagrec.graph.counts import Counts
from tagrec.graph.neo4j.queries import Writes
from tagrec.maintenance import check

POSTS = [*generate.posts(400), {"title": "Untagged"}, {"title": "No id", "tags": ["Größe"]}]
QUESTIONS = [*generate.questions(40)]
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None}
LOOPBACK["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def workers():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def scheduler(workers):
    return workers.scheduler.address


@pytest.fixture
def alone(tmp_path):
    with tagrec.open(tmp_path / "alone.db") as opened:
        opened.learn(POSTS, fit=False)
        yield opened


def ranked(graph, ids):
    """Each node's count and its edges, in their order."""
    edges = graph.traverse(ids, 10**6)
    return [(count, [*edges.of(i).items()]) for i, count in enumerate(edges.counts.tolist())]


def contents(recommender):
    graph = recommender.store.read(lambda view: ranked(view, np.sort(view.dump().nodes[:, 0])))
    return graph, [*recommender.posts()]


@given(st.lists(st.sampled_from(POSTS), min_size=1), st.integers(1, 5), st.integers(1, 64))
def test_partitions_add_up_to_the_whole(posts, shards, number):
    analyser = analyser_for("{}")
    terms = analyser.counted([*map(tagrec.Post.from_json, posts)])
    counted = [partitions.count(terms[shard::shards], number) for shard in range(shards)]
    pieces = [*zip(*counted, strict=True)]
    nodes = [*map(partitions.merge_nodes, pieces)]
    targets = partitions.number_targets([*map(partitions.targets_among, nodes)])
    merged = [partitions.merge_edges(*both, targets) for both in zip(pieces, nodes, strict=True)]
    whole, joined = Counts(), partitions.join(merged)
    whole.add(Terms.unpack(terms))
    assert joined.ids.tolist() == sorted({*Terms.unpack(terms).ids.tolist()})
    assert ranked(Counts(joined), joined.ids) == ranked(whole, joined.ids)


def test_the_workers_do_all_the_counting(embedded, alone, scheduler, monkeypatch):
    with monkeypatch.context() as here:
        here.setattr(Analyser, "counted", None)
        here.setattr(Counts, "add", None)
        assert embedded.learn(POSTS, fit=False, cluster=scheduler).added == len(POSTS)
        counted = contents(embedded)
    assert counted == contents(alone)


def test_replacing_follows_the_usual_rules(embedded, alone, scheduler):
    changed = [post | {"title": "Changed", "tags": []} for post in POSTS[:300]]
    embedded.learn(POSTS, fit=False)
    for posts in ([*changed, changed[0] | {"tags": ["twice"]}], POSTS[:3], []):
        learnt = embedded.learn(posts, imported=True, fit=False, cluster=scheduler)
        assert learnt == alone.learn(posts, imported=True, fit=False)
    assert contents(embedded) == contents(alone)
    assert not check.faults(embedded.store)


def set_variable(workers, name, value):
    workers.run(lambda: __import__("os").environ.update({name: value}))


@pytest.fixture
def shared(neo4j_address, neo4j_server, workers):
    set_variable(workers, "NEO4J_PASSWORD", neo4j_server.password)
    with tagrec.open(neo4j_address, collection="shared") as opened:
        yield opened


def test_on_neo4j_the_workers_write_and_fit(shared, embedded, scheduler, monkeypatch):
    for posts, imported in ((POSTS[:20], False), ([*POSTS[10:70], *POSTS[-2:]], True)):
        with monkeypatch.context() as here:
            here.setattr(Writes, "replace", None)
            here.setattr(refit, "fit", None)
            learnt = shared.learn(posts, imported=imported, cluster=scheduler)
        assert learnt == embedded.learn(posts, imported=imported)
    assert contents(shared) == contents(embedded)
    assert shared.status()["fitted"] == embedded.status()["fitted"] != {}
    assert shared.store.read(lambda view: view.entries_under("cluster")) == {}
    answers = shared.suggest_many(QUESTIONS[:8], k=5, cluster=scheduler)
    assert answers == embedded.suggest_many(QUESTIONS[:8], k=5)


def test_the_command_writes_what_workers_cannot(shared, workers, scheduler, caplog, monkeypatch):
    """First the address leads them to another collection, and then they lack the password."""
    invitation = cluster._Invitation
    with monkeypatch.context() as here:
        here.setattr(cluster, "_Invitation", lambda at, _, entry: invitation(at, "default", entry))
        assert shared.learn(POSTS[:4], fit=False, cluster=scheduler).added == 4
    assert "finds another database" in caplog.text
    set_variable(workers, "NEO4J_PASSWORD", "")
    assert shared.learn(POSTS[:8], fit=False, cluster=scheduler).added == 4
    assert "refused the password" in caplog.text
    assert shared.store.collections() == {"default": 0, "shared": 8}


def test_a_worker_killed_after_its_commit_doubles_nothing(
    shared, embedded, workers, scheduler, tmp_path, neo4j_server
):
    password = neo4j_server.password

    class Killer(WorkerPlugin):
        def setup(self, worker):
            __import__("os").environ["NEO4J_PASSWORD"] = password

        def transition(self, key, start, finish, **details):
            if finish == "memory" and key.startswith("write") and not mark.exists():
                mark.touch()
                signal.raise_signal(signal.SIGKILL)

    mark = tmp_path / "killed"
    workers.register_plugin(Killer(), name="killer")
    for each, cluster_address in ((shared, scheduler), (embedded, None)):
        assert each.learn(POSTS[:20], imported=True, fit=False, cluster=cluster_address).posts == 20
    workers.unregister_worker_plugin("killer")
    workers.wait_for_workers(2)
    assert mark.exists()
    assert contents(shared) == contents(embedded)


def test_answers_are_the_same_and_no_copy_stays(alone, workers, scheduler):
    for options in ({"k": 5, "explain": True}, {"method": "harenslak", "chosen": True}):
        answers = alone.suggest_many(POSTS[:40], cluster=scheduler, **options)
        assert any(answers)
        assert answers == alone.suggest_many(POSTS[:40], **options)
    folders = workers.run(lambda dask_worker: dask_worker.local_directory).values()
    deadline = time.monotonic() + 30
    while any(any(Path(folder).glob("*/db")) for folder in folders):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_command_line(tmp_path, scheduler):
    file = str(generate.write(tmp_path / "posts.jsonl", 30))

    def run(*arguments):
        result = CliRunner().invoke(cli.tagrec, arguments, catch_exceptions=False)
        return result.exit_code, result.output

    assert "30 added" in run("learn", file, "--cluster", scheduler)[1]
    batch = "suggest", "--batch", file, "-k", "3", "--json"
    code, lines = run(*batch, "--cluster", scheduler)
    assert (code, lines) == run(*batch)
    assert [len(orjson.loads(line)["suggestions"]) for line in lines.splitlines()] == [3] * 30
    assert "--cluster needs --batch" in run("suggest", "bread", "--cluster", scheduler)[1]


def test_a_cluster_that_cannot_be_used_changes_nothing(embedded, scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "COUNTING_VERSION", 0)
    with pytest.raises(ServiceError, match="Install the same tagrec"):
        embedded.learn(POSTS, cluster=scheduler)
    monkeypatch.setattr(cluster, "_WAIT_SECONDS", 1)
    with LocalCluster(n_workers=0, **LOOPBACK) as empty:
        address = empty.scheduler_address
        with pytest.raises(ServiceError, match="has no workers"):
            embedded.learn(POSTS, cluster=address)
    with pytest.raises(ServiceError, match="Cannot reach"):
        embedded.learn(POSTS, cluster=address)
    assert not embedded.state.posts


@pytest.mark.parametrize("task", ["merge_edges", "answers_to"])
def test_a_killed_worker_loses_nothing(task, embedded, alone, workers, scheduler, tmp_path):
    class Killer(WorkerPlugin):
        """The first worker to start the task dies, and with it all the results that it held."""

        def transition(self, key, start, finish, **details):
            import os

            if finish == "executing" and key.startswith(task):
                try:
                    (tmp_path / "killed").touch(exist_ok=False)
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

    workers.wait_for_workers(2)
    workers.register_plugin(Killer(), name="killer")
    embedded.learn(POSTS, fit=False, cluster=scheduler)
    answers = embedded.suggest_many(QUESTIONS, k=5, cluster=scheduler)
    assert (tmp_path / "killed").exists()
    assert contents(embedded) == contents(alone)
    assert answers == alone.suggest_many(QUESTIONS, k=5)
