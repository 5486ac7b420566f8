"""Every format that was ever released still opens. The files here are never made again.

Each holds posts.jsonl, a note and a setting. The embedded one also has a snapshot, with one post
removed and two learnt since. The Neo4j one lists every node and edge.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import tagrec
from benchmarks import stored
from tagrec.graph.store import FORMAT_VERSION
from tagrec.maintenance import check
from tagrec.post import Post

HERE = Path(__file__).parent
POSTS = [*map(Post.loads, (HERE / "posts.jsonl").read_bytes().splitlines())]
every_format = pytest.mark.parametrize("version", range(1, FORMAT_VERSION))


def assert_whole_and_usable(address):
    with tagrec.open(address) as recommender:
        assert [*recommender.posts()] == POSTS
        assert recommender.notes("rye") == {"applied": ["rye"]}
        assert recommender.never_suggest() == ["toread"]
        assert check.faults(recommender.store) == {}, "If terms changed, raise COUNTING_VERSION."
        assert recommender.suggest("Bread", k=1)[0].tag == "Bread"
        recommender.learn([{"title": "Seeded bread", "tags": ["bread"]}])
        assert recommender.forget("rye") == 1
        assert check.faults(recommender.store) == {}


@every_format
def test_a_stored_file_opens(tmp_path, version):
    assert_whole_and_usable(stored.as_file(f"format-{version}", tmp_path / "stored.db"))


@every_format
def test_a_stored_neo4j_graph_opens(neo4j_address, cypher, version):
    stored.into_neo4j(f"format-{version}", cypher)
    assert_whole_and_usable(neo4j_address)


def test_the_layout_changes_only_with_the_version(tmp_path, embedded):
    def layout(path):
        with closing(sqlite3.connect(path)) as sql:
            return sql.execute(
                "SELECT part.name, field.name, field.type FROM sqlite_schema AS part"
                " LEFT JOIN pragma_table_info(part.name) AS field ORDER BY part.name, field.cid"
            ).fetchall()

    names = "format-1", f"format-{FORMAT_VERSION}"
    upgraded, present = (stored.as_file(name, tmp_path / name) for name in names)
    tagrec.open(upgraded).close()
    assert layout(embedded.store.address) == layout(upgraded) == layout(present)
