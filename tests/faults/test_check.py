"""`tagrec check`, repair, recounting after an upgrade, and backups."""

import pytest

import tagrec
from tagrec.analysis import terms
from tagrec.collection import recount
from tagrec.errors import StoreError
from tagrec.graph import store
from tagrec.graph.neo4j import moments
from tagrec.graph.store import scan
from tagrec.maintenance import check
from tagrec.maintenance.backup import back_up


def assert_found_and_repaired(cli, address, sort):
    found = cli("check", "--store", address)
    assert found.exit_code == 1
    assert sort in found.output
    assert "tagrec check --repair" in found.output
    repair = cli("check", "--repair", "--store", address)
    assert (repair.exit_code, "is sound" in repair.output) == (0, True), repair.output


@pytest.mark.parametrize(
    ("damage", "sort"),
    [
        ("UPDATE collection SET posts = 7", "1 total"),
        ("UPDATE collection SET tagged = 7", "1 total"),
        ("DELETE FROM posts WHERE place = 3", "edges"),
        ("UPDATE posts SET terms = substr(terms, 9) WHERE place = 120", "damaged"),
        (
            "INSERT INTO removed SELECT 0, 99, place, terms, terms_checksum FROM posts LIMIT 1",
            "nodes",
        ),
        ("DELETE FROM taggings WHERE place = 1", "tag list"),
        ("UPDATE spellings SET spelling = 'wrong' WHERE spelling = 'python'", "damaged"),
        ("DELETE FROM spellings WHERE spelling = 'python'", "name"),
    ],
)
def test_check_finds_and_repairs_the_embedded_store(path, sql, cli, sound_posts, damage, sort):
    assert "a recount of 120 posts" in cli("check", "--store", path).output
    sql(damage)
    ids = sql("SELECT id FROM posts ORDER BY place")
    assert_found_and_repaired(cli, path, sort)
    assert [(post.id,) for post in sound_posts(path)] == ids


def test_check_finds_and_repairs_neo4j(neo4j_address, cypher, cli, posts, sound_posts, monkeypatch):
    monkeypatch.setattr(moments, "NODES_AT_ONCE", 100)
    cypher("CREATE (:Tag {name: 'not ours'})-[:TAG_TO_TAG]->(:Tag)")
    with tagrec.open(neo4j_address) as recommender:
        recommender.learn(posts[:5])
        cypher("MATCH (:Tagrec)-[e:TITLE_TO_TAG]->() WITH e LIMIT 1 SET e.weight = 9")
        cypher("MATCH ()-[e:TAGGED]->() WITH e LIMIT 1 DELETE e")
        assert check.faults(recommender.store) == {"edge": 1, "tag list": 1}
    cypher("MATCH (tag:Tagrec:Tag) WITH tag LIMIT 1 DETACH DELETE tag")
    assert_found_and_repaired(cli, neo4j_address, "nodes")
    assert sound_posts(neo4j_address) == posts[:5]
    assert cypher("MATCH ({name: 'not ours'})-->(other) RETURN other")


def test_a_repair_cut_short_is_finished_on_opening(address, posts, sound_posts):
    def stop(done):
        raise KeyboardInterrupt

    with tagrec.open(address) as recommender:
        recommender.learn(posts[:6])
        recommender.store.batch_size = 2
        with pytest.raises(KeyboardInterrupt):
            recount.afresh(recommender.store, stop)
        assert recommender.state.tagged == 2
        recommender.forget(posts[5].id)
    assert sound_posts(address) == posts[:5]


def test_a_new_way_of_counting_recounts_and_shuts_out_the_old(address, posts, monkeypatch):
    with tagrec.open(address) as older:
        older.learn(posts[:4], imported=True)
        older.annotate({posts[0].id: {"topic": 1}})
        with monkeypatch.context() as upgrade:
            upgrade.setattr(terms.Field, "phrases", terms.Field.words)
            assert check.faults(older.store)["post"] == 4
            upgrade.setattr(store, "COUNTING_VERSION", store.COUNTING_VERSION + 1)
            upgrade.setattr(recount, "COUNTING_VERSION", store.COUNTING_VERSION)
            with tagrec.open(address) as newer:
                assert check.faults(newer.store) == {}
                assert [*newer.posts()] == posts[:4]
                assert newer.notes(posts[0].id) == {"topic": 1}
        for attempt in (lambda: older.learn(posts[4:5]), lambda: tagrec.open(address)):
            with pytest.raises(StoreError, match="Upgrade tagrec"):
                attempt()


def contents(address):
    with tagrec.open(address) as recommender:
        records = [record._replace(position=0) for record in scan(recommender.store)]
        return records, recommender.state.settings, recommender.suggest("python bread", k=3)


def test_a_backup_restores_everything(address, posts, cli, tmp_path):
    backup, restored = tmp_path / "backup.db", tmp_path / "restored.db"
    with tagrec.open(address) as recommender:
        recommender.learn(posts[:8], imported=True)
        recommender.never_suggest(["toread"])
        recommender.annotate({posts[0].id: {"topic": 1}})
        assert "Saved 8 posts" in cli("backup", backup, "--store", address).output
    assert cli("copy", backup, restored).exit_code == 0
    assert contents(address) == contents(backup) == contents(restored)
    assert "already exists" in cli("backup", backup, "--store", address).output


def test_a_backup_is_one_moment_of_a_store_in_use(address, posts, sound_posts, tmp_path):
    with tagrec.open(address) as recommender, tagrec.open(address) as other:
        recommender.learn(posts[:4])
        changes = [lambda: other.learn([posts[4], {"id": posts[0].id, "tags": ["changed"]}])]
        back_up(
            recommender.store, str(tmp_path / "backup.db"), lambda done: changes and changes.pop()()
        )
        assert sound_posts(tmp_path / "backup.db") in (posts[:4], [*recommender.posts()])


def test_a_backup_that_cannot_be_made_is_one_clear_line(path, cli, tmp_path):
    cli("status", "--store", empty := tmp_path / "empty.db")
    assert "no posts" in cli("backup", tmp_path / "b.db", "--store", empty).output
    assert "Check its folder" in cli("backup", tmp_path / "none" / "b.db", "--store", path).output
    assert "tagrec copy" in cli("backup", "neo4j://localhost", "--store", path).output
    assert not (tmp_path / "b.db").exists()
