"""Stores that are damaged, cut short, foreign or too new."""

import random
import sqlite3
from contextlib import closing

import numpy as np
import pytest

import tagrec
from tagrec.analysis.kinds import Kind, node_id
from tagrec.analysis.term_arrays import Terms
from tagrec.errors import DamagedStoreError, StoreError
from tagrec.graph.counts import Counts
from tagrec.graph.embedded import snapshot


def answer(path):
    with tagrec.open(path) as recommender:
        return recommender.suggest("A sourdough loaf in Python", k=5)


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM snapshot",
        "DELETE FROM snapshot WHERE array = 'weights'",
        "UPDATE snapshot SET bytes = substr(bytes, 4) WHERE array = 'keys'",
        "UPDATE snapshot SET bytes = randomblob(length(bytes)) WHERE array = 'targets'",
        "UPDATE snapshot SET bytes = zeroblob(length(bytes)) WHERE array = 'counts'",
        "UPDATE snapshot SET bytes = 7",
        "UPDATE snapshot SET bytes = (SELECT bytes FROM snapshot WHERE array = 'targets')"
        " WHERE array = 'weights'",
        "UPDATE snapshot SET array = 'other' || array",
        "UPDATE collection SET snapshot_position = 5",
        "UPDATE collection SET snapshot_version = 1000",
    ],
)
def test_a_damaged_snapshot_is_made_anew_from_the_posts(path, sql, posts, sound_posts, damage):
    right = answer(path)
    sql(damage)
    assert answer(path) == right
    assert sql("SELECT snapshot_version = version, snapshot_position FROM collection") == [(1, 120)]
    assert sound_posts(path) == posts


@pytest.mark.parametrize("array", ["targets", "degrees", "starts"])
@pytest.mark.parametrize("value", [10**9, -2])
def test_a_snapshot_out_of_bounds_is_refused_despite_its_checksum(path, monkeypatch, array, value):
    right, pieces = answer(path), snapshot._pieces

    def spoilt(graph):
        for name, number, piece in pieces(graph):
            yield name, number, np.full_like(piece, value) if name == array else piece

    with monkeypatch.context() as patched, tagrec.open(path) as recommender:
        patched.setattr(snapshot, "_pieces", spoilt)
        recommender.store._database.save_snapshot(recommender.store._collection)
    assert answer(path) == right


def test_a_name_with_no_tag_before_it_makes_no_edge():
    counts = Counts()
    counts.add(Terms(np.array([node_id(Kind.NAME, "rye")]), np.array([0, 1])))
    assert counts.edge_count() == 0


@pytest.mark.parametrize("share", [0.999, 0.9, 0.6, 0.3])
def test_a_store_cut_short_gives_back_the_posts_that_are_left(path, posts, cli, sound_posts, share):
    whole = path.read_bytes()
    path.write_bytes(cut := whole[: int(len(whole) * share)])
    refusal = cli("check", "--store", path)
    assert (refusal.exit_code, "tagrec check --repair" in refusal.output) == (1, True)

    repair = cli("check", "--repair", "--store", path)
    assert repair.exit_code == 0, repair.output
    saved = sound_posts(path)
    assert saved == [post for post in posts if post in saved]
    assert len(saved) >= 0.9 * sum(post.dumps() in cut for post in posts) > 0
    lost = len(posts) - len(saved)
    assert (f"Lost {lost} post" if lost else "None was lost") in repair.output
    (original,) = path.parent.glob("*.damaged-*")
    assert original.read_bytes() == cut
    assert path.stat().st_mode & 0o777 == 0o600


def test_salvage_keeps_settings_and_notes(path, posts, sql, cli):
    with tagrec.open(path) as recommender:
        recommender.never_suggest(["toread"])
        recommender.annotate({posts[1].id: {"topic": [1]}})
    sql("UPDATE posts SET post = x'7b22' WHERE id = ?", posts[0].id)
    with tagrec.open(path) as recommender, pytest.raises(DamagedStoreError):
        recommender.get(posts[0].id)
    assert "Lost 1 post." in cli("check", "--repair", "--store", path).output
    with tagrec.open(path) as recommender:
        assert [*recommender.posts()] == posts[1:]
        assert recommender.never_suggest() == ["toread"]
        assert recommender.annotated("topic") == {posts[1].id: [1]}


def test_a_store_in_use_is_not_salvaged(path, sql, cli):
    sql("UPDATE posts SET post = x'00' WHERE place = 1")
    with tagrec.open(path):
        assert "another process is using it" in cli("check", "--repair", "--store", path).output
    assert [file.name for file in path.parent.iterdir()] == ["store.db"]


def test_a_store_with_no_post_left_stays_as_it_is(path, cli):
    path.write_bytes(cut := path.read_bytes()[:5000])
    assert "Restore a backup" in cli("check", "--repair", "--store", path).output
    assert path.read_bytes() == cut


@pytest.mark.parametrize("seed", range(12))
def test_any_overwritten_page_gives_an_answer_or_one_clear_line(path, cli, sound_posts, sql, seed):
    chance, data = random.Random(seed), bytearray(path.read_bytes())
    # Without the page that leads to them all, SQLite finds no post, and only a backup helps.
    ((root,),) = sql("SELECT rootpage - 1 FROM sqlite_schema WHERE name = 'posts'")
    pages = [page for page in range(1, len(data) // 4096) if page != root]
    start = chance.choice(pages) * 4096 + chance.choice([0, 3500])
    data[start : start + 500] = chance.randbytes(500)
    path.write_bytes(data)
    for arguments in (["suggest", "bread", "--explain"], ["export"], ["check"]):
        result = cli(*arguments, "--store", path)
        assert result.exit_code == 0 or "tagrec check --repair" in result.output, result.exc_info
    assert cli("check", "--repair", "--store", path).exit_code == 0
    assert len(sound_posts(path)) > 100


def test_other_files_are_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE posts (id)")
    (tmp_path / "notes.txt").write_text("Not a store, though long enough to be one. " * 200)
    before = {file: (file.read_bytes(), file.stat().st_mode) for file in tmp_path.iterdir()}
    for file in before:
        with pytest.raises(StoreError, match="not a tagrec store"):
            tagrec.open(file)
    assert {file: (file.read_bytes(), file.stat().st_mode) for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize("place", [".", "store.db/inside.db", "x" * 300])
def test_an_impossible_path_is_one_clear_line(path, place):
    with pytest.raises(StoreError, match="Cannot use the store"):
        tagrec.open(path.parent / place)


def test_a_newer_format_is_refused_even_by_a_running_process(path, sql, posts):
    with tagrec.open(path) as running:
        running.forget("none")
        sql("PRAGMA user_version = 99")
        sql("UPDATE collection SET version = version + 1, settings_version = settings_version + 1")
        for attempt in (lambda: tagrec.open(path), lambda: running.forget(posts[0].id)):
            with pytest.raises(StoreError, match=r"format 99.*Upgrade tagrec"):
                attempt()
    assert sql("SELECT count(*) FROM posts") == [(120,)]


def test_no_write_is_acknowledged_to_a_deleted_file(path, posts):
    with tagrec.open(path) as recommender:
        path.unlink()
        with pytest.raises(StoreError, match="moved or deleted"):
            recommender.forget(posts[0].id)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE posts SET terms = zeroblob(length(terms)) WHERE place = 120",
        "UPDATE posts SET terms = substr(terms, 17) WHERE place = 120",
        "UPDATE removed SET terms = substr(terms, 9)",
        "UPDATE spellings SET spelling = '' WHERE spelling = 'sourdough'",
        "UPDATE settings SET value = CAST('[\"sourdough\"]' AS BLOB) WHERE name = 'never'",
    ],
)
def test_damage_that_still_decodes_gives_no_answer(path, posts, sql, cli, damage):
    with tagrec.open(path) as recommender:
        recommender.never_suggest(["toread"])
        recommender.learn([posts[0].with_tags(("edited",))], fit=False)
    question = "suggest", "A sourdough starter", "-k", 3, "--store", path
    assert "sourdough" in cli(*question).stdout
    sql(damage)
    refused = cli(*question)
    assert (refused.exit_code, "tagrec check --repair" in refused.stderr) == (1, True)
    assert cli("check", "--repair", "--store", path).exit_code == 0
    assert "sourdough" in cli(*question).stdout
