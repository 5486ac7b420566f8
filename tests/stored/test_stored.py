"""Every format that was ever released still opens. The files here are never made again.

Each holds posts.jsonl, a note and a setting. The embedded one also has a snapshot, with one post
removed and two learnt since. The Neo4j one lists every node and edge.
"""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import orjson
import pytest

import tagrec
from tagrec.graph.store import FORMAT_VERSION
from tagrec.maintenance import check
from tagrec.post import Post

HERE = Path(__file__).parent
POSTS = [*map(Post.loads, (HERE / "posts.jsonl").read_bytes().splitlines())]
every_format = pytest.mark.parametrize("version", range(1, FORMAT_VERSION))


def unpacked(name):
    return gzip.decompress((HERE / f"{name}.gz").read_bytes())


def stored_file(folder, version):
    (path := folder / "stored.db").write_bytes(unpacked(f"format-{version}.db"))
    return path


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
    assert_whole_and_usable(stored_file(tmp_path, version))


@every_format
def test_a_stored_neo4j_graph_opens(neo4j_address, cypher, version):
    cypher(
        """
        UNWIND $nodes AS row CREATE (node:$(row.labels)) SET node = row.properties
        WITH collect(node) AS nodes
        UNWIND $edges AS row WITH row, nodes[row.start] AS start, nodes[row.end] AS end
        CREATE (start)-[edge:$(row.type)]->(end) SET edge = row.properties
        """,
        **orjson.loads(unpacked(f"format-{version}.neo4j.json")),
    )
    assert_whole_and_usable(neo4j_address)


def test_the_layout_changes_only_with_the_version(tmp_path, embedded):
    def layout(path):
        with closing(sqlite3.connect(path)) as sql:
            return sql.execute(
                "SELECT part.name, field.name, field.type FROM sqlite_schema AS part"
                " LEFT JOIN pragma_table_info(part.name) AS field ORDER BY part.name, field.cid"
            ).fetchall()

    assert layout(embedded.store.address) == layout(stored_file(tmp_path, FORMAT_VERSION))
