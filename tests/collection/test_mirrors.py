import os
import shutil
import sys
from threading import Event

import pytest
from click.testing import CliRunner

from tagrec.cli import tagrec as cli
from tagrec.collection import stamps
from tagrec.collection.imports.log import KEPT
from tagrec.errors import InputError
from tagrec.formats import ReadOptions

LINES = "Rye needs a sour starter to rise.\nIt keeps for a week or more.\n"


@pytest.fixture(autouse=True)
def _files_settle_at_once(monkeypatch):
    monkeypatch.setattr(stamps, "_FINE_TICK_NS", -1)


@pytest.fixture
def vault(write):
    write("vault/food/rye.md", f"{LINES}#bread")
    write("vault/food/soup.md", "Hot #soup")
    return write("vault/todo.md", "Bake").parent


def run(*arguments):
    return CliRunner().invoke(cli, [*map(str, arguments)], catch_exceptions=False)


def test_renames_and_deletions_are_followed_and_can_be_undone(
    recommender, vault, edit, tags_by_title
):
    recommender.imports.sync(vault)
    rye, before = edit(recommender, "rye", tags=["bread", "mine"]), tags_by_title(recommender)
    (vault / "food").rename(vault / "kitchen")
    (vault / "kitchen/soup.md").unlink()
    synced = recommender.imports.sync(vault)
    assert (synced.added, synced.unchanged, [c.title for c in synced.removed]) == (0, 1, ["soup"])
    assert ("folder", "kitchen") in recommender.get(rye).clues
    assert (recommender.state.posts, recommender.get(rye).tags) == (2, ("bread", "mine"))
    assert recommender.imports.undo().restored == 2
    assert tags_by_title(recommender) == before
    assert recommender.imports.sync(vault).forgotten == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("loaf.md", f"{LINES}#bread"),
        ("loaf.md", f"{LINES}And more.\n#bread"),
        ("old/rye.md", "New #bread"),
    ],
)
@pytest.mark.parametrize("way", ["sync", "learn", "alone"])
def test_a_note_keeps_its_id_through_a_rename_and_an_edit(embedded, vault, write, name, text, way):
    embedded.imports.learn(vault)
    ids = {*embedded.ids()}
    (vault / "food/rye.md").unlink()
    note = write(f"vault/{name}", text)
    getattr(embedded.imports, way.replace("alone", "learn"))(note if way == "alone" else vault)
    assert {*embedded.ids()} == ids
    assert embedded.get("notes:vault/food/rye.md").title == note.stem
    assert [source.posts for source in embedded.imports.sources()] == [3]


def test_a_vault_that_has_moved_is_the_same_vault(embedded, vault, tmp_path):
    embedded.imports.learn(vault)
    moved = vault.rename(tmp_path / "elsewhere")
    assert embedded.imports.sync(moved).unchanged == 3
    (moved / "todo.md").unlink()
    assert embedded.imports.sync(moved).forgotten == 1


def test_two_notes_that_are_alike_stay_two(embedded, vault, write):
    for name in ("a", "b"):
        write(f"vault/{name}.md", "# Same\n")
        embedded.imports.sync(vault)
    assert embedded.state.posts == 5


def test_a_note_that_comes_back_has_its_edits(embedded, vault, tmp_path, edit):
    embedded.imports.sync(vault)
    soup = edit(embedded, "soup", tags=["soup", "mine"])
    away = (vault / "food/soup.md").rename(tmp_path / "soup.md")
    assert (embedded.imports.sync(vault).forgotten, embedded.get(soup)) == (1, None)
    away.rename(vault / "soup.md")
    embedded.imports.sync(vault)
    assert embedded.get(soup).tags == ("soup", "mine")


@pytest.mark.parametrize("ending", ["later imports", "forget", "forget the source"])
def test_a_deleted_note_leaves_the_store_for_good(embedded, vault, write, tmp_path, ending):
    write("vault/zyzzyva.md", "quokka")
    embedded.imports.sync(vault)
    (vault / "zyzzyva.md").unlink()
    embedded.imports.sync(vault)
    if ending == "forget":
        assert embedded.forget("notes:vault/zyzzyva.md", strictly=True) == 1
    elif ending == "forget the source":
        embedded.imports.forget_source(vault)
    for number in range(KEPT * (ending == "later imports")):
        embedded.imports.sync(write("vault/todo.md", "Bake" * (number + 2)).parent)
    embedded.close()
    assert not any(b"quokka" in file.read_bytes() for file in tmp_path.glob("embedded.db*"))


def test_a_forgotten_note_is_named_at_each_sync_until_it_is_brought_back(embedded, vault):
    embedded.imports.sync(vault)
    embedded.forget("notes:vault/todo.md")
    assert [embedded.imports.sync(vault).kept_out for _ in range(2)] == [1, 1]
    assert embedded.imports.sync(vault, bring_back=True).added == 1


@pytest.mark.parametrize("is_missing", [False, True])
def test_an_empty_or_missing_folder_forgets_nothing_without_force(embedded, vault, is_missing):
    embedded.imports.sync(vault)
    shutil.rmtree(vault)
    if not is_missing:
        vault.mkdir()
    with pytest.raises(InputError, match="--force"):
        embedded.imports.sync(vault)
    assert embedded.state.posts == 3
    assert embedded.imports.sync(vault, force=True).forgotten == 3


def test_what_cannot_be_read_is_not_taken_for_deleted(embedded, vault, write):
    table = write("a.csv", "title,tags\nRye,x\nSoup,y\n")
    for path in (vault, table):
        embedded.imports.sync(path)
    write("vault/food/soup.md", "---\ntags: [[nested]]\n---\n")
    write("a.csv", "title,tags\nRye,x\nSoup,y,stray\n")
    for path in (vault, table) * 2:
        synced = embedded.imports.sync(path)
        assert (synced.forgotten, synced.to_json()["skipped"]) == (0, 1)
    assert embedded.imports.sync(table, force=True).forgotten == 1


def test_a_mirror_forgets_only_what_it_alone_has(embedded, vault, write, bookmarks, tags_by_title):
    rows = [(f"https://a.example/{name}", name, "x") for name in ("shared", "own", "stays")]
    embedded.imports.learn(
        bookmarks("other.html", rows[0]), write("vault/a.bib", "@misc{k, title={Paper}}")
    )
    for kept in (rows, rows[2:]):
        embedded.imports.sync(bookmarks("links.html", *kept))
        embedded.imports.sync(vault)
    assert tags_by_title(embedded).keys() == {"shared", "stays", "Paper", "rye", "soup", "todo"}


def test_a_sync_opens_only_the_notes_that_changed(embedded, vault, monkeypatch, tags_by_title):
    embedded.imports.sync(vault)
    opened, real_open, version = [], type(vault).open, embedded.state.version

    def noted_open(path, *arguments, **options):
        opened.extend([path.name] * (path.suffix == ".md"))
        return real_open(path, *arguments, **options)

    monkeypatch.setattr(type(vault), "open", noted_open)
    assert (embedded.imports.sync(vault).unchanged, opened) == (3, [])
    assert embedded.state.version == version
    # The same size and modification time, as some tools leave them.
    status = (note := vault / "food/soup.md").stat()
    with open(note, "w") as file:  # noqa: PTH123
        file.write("Hot #stew")
    os.utime(note, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert (embedded.imports.sync(vault).unchanged, opened) == (2, ["soup.md"])
    assert tags_by_title(embedded)["soup"] == {"stew"}


@pytest.mark.parametrize("pattern", ["food", "food/", "food/*", "./food/**", "**/[rs]*.md"])
def test_what_is_excluded_goes(embedded, vault, pattern, tags_by_title):
    embedded.imports.sync(vault)
    embedded.imports.sync(embedded.imports.mirror(vault, exclude=[pattern]))
    assert tags_by_title(embedded).keys() == {"todo"}


def test_a_bare_sync_repeats_every_mirror_with_its_options(vault, write, tmp_path):
    assert "Name a file" in run("sync").stderr
    run("sync", write("gone.csv", "title,tags\nGone,x\n"))
    run("sync", vault, "--folders-as-tags", "--exclude", "s*.md")
    write("vault/more/stew.md", "Left out"), write("vault/more/buns.md", "New")
    (tmp_path / "gone.csv").unlink()
    result = run("sync")
    assert (result.exit_code, "gone.csv. Nothing was forgotten" in result.stderr) == (1, True)
    assert result.stdout.endswith("vault: 1 added, 0 replaced, 2 unchanged, 0 forgotten.\n")
    assert '"title":"buns","tags":["more"]' in run("export").stdout
    assert "2 added, 0 replaced" in run("sync", vault, "--exclude", "").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, file names are always text.")
def test_names_that_are_not_text_are_followed(embedded, write):
    folder = write(os.fsdecode(b"v\xe4ult/r\xfde.md"), "Sour #bread").parent
    assert [embedded.imports.sync(folder).added for _ in range(2)] == [1, 0]
    assert embedded.imports.sync(*embedded.imports.mirrors()).unchanged == 1
    assert embedded.imports.sources()[0].address.endswith("v\ufffdult")


def test_watching_follows_a_folder_and_a_file_that_is_replaced(embedded, vault, write):
    table = write("tables/a.csv", "title,tags\nRye,x\n")
    mirrors = [embedded.imports.mirror(vault, ReadOptions()), embedded.imports.mirror(table)]
    changes = embedded.imports.watch(mirrors, stop := Event())
    assert [embedded.imports.sync(next(changes)).added for _ in mirrors] == [3, 1]
    write("vault/.hidden/state", "Of no concern")
    write("tables/draft", "title,tags\nRye,y\n").replace(table)
    assert embedded.imports.sync(next(changes)).replaced == 1
    (vault / "food/soup.md").unlink()
    assert embedded.imports.sync(next(changes)).forgotten == 1
    stop.set()
    assert [*changes] == []
