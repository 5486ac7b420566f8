"""A format 1 store that has been lived in goes on as it was. Its files are never made again.

tagrec 0.2.0 learnt sources/ and two linkding items, and saved one post by hand. Then it edited the
soup, renamed breads to bread and that to baking, banned sweet, and wrote a tag to notes/rye.md.
"""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from xxhash import xxh3_64_intdigest

import tagrec
from benchmarks import stored
from tagrec import apply
from tagrec.collection import ledger
from tagrec.errors import ConflictError, StoreError
from tagrec.maintenance import check
from tagrec.maintenance.salvage import salvage
from tagrec.post import Post
from tagrec.services.linkding import Linkding
from tagrec.services.service import Entry
from tagrec.services.sync import sync

USED = "format-1-used"
POSTS = [*map(Post.loads, (stored.FOLDER / "used-posts.jsonl").read_bytes().splitlines())]
SOURCES = "notes", "links.html", "export.csv"


@pytest.fixture
def old_address(address, request):
    if "://" in address:
        stored.into_neo4j(USED, request.getfixturevalue("cypher"))
        return address
    return request.getfixturevalue("old_file")


@pytest.fixture
def old_file(tmp_path):
    return stored.as_file(USED, tmp_path / "old.db")


@pytest.fixture
def sources(tmp_path):
    return shutil.copytree(stored.FOLDER / "sources", tmp_path / "sources")


def titled(recommender, title):
    (post,) = (post for post in recommender.posts() if post.title == title)
    return post


def test_ids_edits_merges_and_written_tags_are_as_they_were(old_address, sources):
    with tagrec.open(old_address) as tags:
        assert ([*tags.posts()], tags.never_suggest()) == (POSTS, ["sweet"])
        assert tags.imports.learn(*(sources / name for name in SOURCES)).unchanged == 8
        assert [*tags.posts()] == POSTS

        assert len(apply.undo(tags, apply.Files(tags, sources / "notes")).done) == 1
        assert (sources / "notes/rye.md").read_text() == "A sourdough loaf with rye in it\n"

        (sources / "notes/rolls.md").write_text("#breads")
        tags.imports.sync(sources / "notes")
        assert titled(tags, "rolls").tags == ("baking",)
        later, earlier = tags.merges.history()
        assert [(m.tags, m.into, m.posts) for m in (earlier, later)] == [
            (["breads"], "bread", 5),
            (["bread"], "baking", 5),
        ]
        with pytest.raises(ConflictError):
            tags.merges.undo(earlier.id)
        assert [tags.merges.undo(merge.id) for merge in (later, earlier)] == [5, 5]
        assert titled(tags, "Buns").tags == ("breads", "sweet")
        assert check.faults(tags.store) == {}


def test_sources_that_changed_before_the_upgrade_lose_and_double_nothing(old_file, sources):
    for name, old, new in (("links.html", "winter", "winter,leek"), ("export.csv", ",sour", "")):
        (sources / name).write_text((sources / name).read_text().replace(old, new))
    (sources / "notes/rye.md").rename(sources / "notes/renamed.md")
    (other := sources.parent / "export.csv").write_text("id,title,tags\n1,Another,x\n")
    with tagrec.open(old_file) as tags:
        assert tags.imports.learn(other, *(sources / name for name in SOURCES)).added == 1
        soup = titled(tags, "Leek soup")
        assert ({*soup.tags} >= {"soup", "mine", "leek"}, soup.text) == (True, "My note")
        assert tags.get("export:1").tags == ("jars",)
        assert titled(tags, "renamed").tags == ()
        assert tags.learn([{"title": "Saved by hand"}]).unchanged == 1


@pytest.mark.parametrize(
    ("table", "old_id", "old_text"),
    [
        ("text,subject_uris\nRye,<urn:x:bread>", "", "Rye"),
        ("document_id,text,subject_uris\n7,Rye,<urn:x:bread>", "table:7", "Rye"),
        ("Article Title,Abstract,Keywords\nRye,Dense.,urn:x:bread", "", "Dense."),
    ],
)
def test_a_post_that_was_stored_without_its_title_gains_it(
    embedded, tmp_path, table, old_id, old_text
):
    old = Post(old_id, text=old_text, tags=("urn:x:bread",))
    embedded.learn([old := old.with_id(old_id or old.natural_id())])
    as_in_format_1 = {"origins": (), "legacy": xxh3_64_intdigest(old.dumps()) >> 1}
    ledger.revise_each(embedded.store, [old.id], lambda kept: kept._replace(**as_in_format_1))
    (file := tmp_path / "table.csv").write_text(table)
    for _ in range(2):
        embedded.imports.learn(file)
        assert [(p.id, p.title, p.tags) for p in embedded.posts()] == [(old.id, "Rye", old.tags)]


def test_a_service_is_still_followed(old_file):
    class Listing(Linkding):
        def entries(self):
            return [Entry(f"{self.prefix}1", "v1", True)]

        def read(self, id):
            return None

    with tagrec.open(old_file) as tags, Listing("https://links.example", "token") as service:
        synced = sync(tags, service)
        assert (synced.unchanged, [each.title for each in synced.removed]) == (1, ["Pans"])


def test_an_upgrade_that_was_cut_short_is_finished_on_opening(old_address, monkeypatch):
    def stop_half_way(store, ids, change):
        revise_each(store, ids[:5], change)
        raise KeyboardInterrupt

    revise_each = ledger.revise_each
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ledger, "revise_each", stop_half_way)
        tagrec.open(old_address)
    with tagrec.open(old_address) as tags:
        assert [tags.find(post.with_id("")) for post in POSTS] == POSTS == [*tags.posts()]
        assert len(tags.merges.history()) == 2


def test_a_read_only_store_answers_and_is_left_as_it_is(old_file, monkeypatch):
    access, before = os.access, old_file.read_bytes()
    # Root may write to anything, so the file's mode would not do.
    monkeypatch.setattr(os, "access", lambda path, mode: path != old_file and access(path, mode))
    with tagrec.open(old_file) as tags:
        assert ([*tags.posts()], tags.suggest("Sourdough", k=1)[0].tag) == (POSTS, "baking")
        with pytest.raises(StoreError, match=r"old\.db: it or its folder is read-only"):
            tags.learn([{"title": "Lost if it went to the copy"}])
    assert old_file.read_bytes() == before


def test_a_damaged_store_is_salvaged_with_its_history(old_file):
    with closing(sqlite3.connect(old_file)) as sql, sql:
        sql.execute("UPDATE posts SET post = x'00' WHERE id = 'export:2'")
    with pytest.raises(StoreError, match="damaged"):
        tagrec.open(old_file)
    assert salvage(str(old_file)).posts == len(POSTS) - 1
    with tagrec.open(old_file) as tags:
        assert len(tags.merges.history()) == 2
        assert tags.imports.learn(stored.FOLDER / "sources/links.html").unchanged == 2
