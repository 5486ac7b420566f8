import errno
import json
import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import tagrec
from tagrec import apply
from tagrec.cli import tagrec as cli
from tagrec.errors import NotFoundError

RYE, GENERATORS = "notes:notes/rye.md", "notes:notes/code/generators.md"
BIB = "@misc{a, title={Sourdough loaf with rye}}\n@misc{b, title={Python decorators again}}\n"


def plan(recommender, path, **choices):
    target = apply.Files(recommender, path)
    return apply.propose(
        recommender, target, **{"k": 1, "confidence": 0, "method": "quick", **choices}
    )


def undo(recommender, path, only=()):
    return apply.undo(recommender, apply.Files(recommender, path), only)


@pytest.fixture(params=["notes", "bibtex"])
def source(request, notes, embedded, learn):
    """A learnt path, the file in it with the item on rye, and that item's id."""
    learn(embedded, notes)
    if request.param == "notes":
        return notes, notes / "rye.md", RYE
    (file := notes.parent / "library.bib").write_text(BIB)
    learn(embedded, file)
    return file, file, "bibtex:library:a"


def test_preview_write_learn_and_undo(recommender, notes, learn, contents):
    counts, files = learn(recommender, notes), contents(notes)
    version = recommender.state.version
    planned = plan(recommender, notes)
    assert (contents(notes), recommender.state.version) == (files, version)
    assert apply.write(recommender, planned).done == {RYE: ("bread",), GENERATORS: ("python",)}
    assert learn(recommender, notes) == counts
    assert len(undo(recommender, notes).done) == 2
    assert contents(notes) == files
    assert recommender.annotated("undo") == recommender.annotated("applied") == {}


@pytest.mark.parametrize("moment", ["write", "undo"])
def test_an_item_edited_in_between_is_left_alone(embedded, source, learn, moment):
    path, file, id = source
    planned = plan(embedded, path)
    if moment == "undo":
        apply.write(embedded, planned)
    file.write_text(file.read_text().replace("with rye", "with  rye"))
    outcome = undo(embedded, path) if moment == "undo" else apply.write(embedded, planned)
    assert (list(outcome.edited), len(outcome.done)) == ([id], 1)
    assert "with  rye" in file.read_text()
    assert ("bread" in file.read_text()) == (moment == "undo")
    assert learn(embedded, path)[1][id] == ()


def test_tags_are_learnt_only_as_the_user_confirms_them(embedded, source, learn):
    path, file, id = source
    apply.write(embedded, plan(embedded, path))
    file.write_text(file.read_text().replace("bread", "bread, mine"))
    assert learn(embedded, path)[1][id] == ("mine",)
    target = apply.Files(embedded, path)
    assert {p.id: p.tags for p in apply.unconfirmed(embedded, target)}[id] == ("bread",)
    apply.confirm(embedded, target, only=[id])
    assert embedded.get(id).tags == learn(embedded, path)[1][id] == ("bread", "mine")
    assert [post.tags for post in apply.unconfirmed(embedded, target)] == [("python",)]
    assert id not in undo(embedded, path).done


def test_removed_tags_do_not_come_back_until_undo_clears_the_history(embedded, source):
    path, file, id = source
    original = file.read_bytes()
    apply.write(embedded, plan(embedded, path, only=[id]))
    file.write_bytes(original)
    assert plan(embedded, path, only=[id]).rejected == 1
    undo(embedded, path)
    assert plan(embedded, path, only=[id]).proposals[0].tags == ["bread"]


def test_runs_are_undone_last_first_or_by_item(embedded, notes, learn):
    learn(embedded, notes)
    for only, expected in [((), [GENERATORS, RYE]), ([RYE], [RYE, GENERATORS])]:
        for id in (RYE, GENERATORS):
            apply.write(embedded, plan(embedded, notes, only=[id]))
        assert [*undo(embedded, notes, only).done, *undo(embedded, notes).done] == expected
    with pytest.raises(NotFoundError):
        undo(embedded, notes, [RYE])


def test_a_plan_written_twice_keeps_its_history(embedded, source, contents):
    path, *_ = source
    files, planned = contents(path), plan(embedded, path)
    apply.write(embedded, planned)
    assert len(apply.write(embedded, planned).edited) == 2
    undo(embedded, path)
    assert contents(path) == files


@pytest.mark.parametrize("part", ["code", "code/generators.md"])
def test_a_part_of_a_learnt_folder_keeps_its_ids(embedded, notes, learn, part):
    counts = learn(embedded, notes)
    assert list(apply.write(embedded, plan(embedded, notes / part)).done) == [GENERATORS]
    assert learn(embedded, notes) == counts
    assert list(undo(embedded, notes / part).done) == [GENERATORS]


def test_tags_given_in_tagrec_are_written_as_the_users_own(embedded, notes, learn):
    learn(embedded, notes)
    embedded.learn([{**embedded.get(RYE).to_json(), "tags": ["rye", "loaves"]}])
    counts = learn(embedded, notes)
    assert apply.write(embedded, plan(embedded, notes)).done[RYE] == ("rye", "loaves")
    assert learn(embedded, notes) == counts
    assert list(embedded.annotated("applied")) == [GENERATORS]


def test_confidence_is_the_least_score_that_is_written(embedded, notes, learn):
    learn(embedded, notes)
    [proposal] = plan(embedded, notes, only=[RYE]).proposals
    score = proposal.suggestions[0].score
    assert plan(embedded, notes, only=[RYE], confidence=score).proposals
    assert not plan(embedded, notes, only=[RYE], confidence=score + 1e-6).proposals


def test_nothing_of_a_forgotten_post_stays_in_the_history(tmp_path, notes, learn):
    (notes / "zyzzyva.md").write_text("Sourdough loaf by quokkas")
    with tagrec.open(tmp_path / "own.db") as recommender:
        learn(recommender, notes)
        apply.write(recommender, plan(recommender, notes))
        assert recommender.forget("notes:notes/zyzzyva.md") == 1
    stored = b"".join(map(Path.read_bytes, tmp_path.glob("own.db*")))
    assert b"rye.md" in stored
    assert b"zyzzyva" not in stored
    assert b"quokkas" not in stored


def test_mode_and_symbolic_link_are_kept(tag_all, tmp_path):
    (file := tmp_path / "real.bib").write_text(BIB)
    file.chmod(0o640)
    (link := tmp_path / "link.bib").symlink_to(file)
    tag_all(link, ["rye"])
    assert "keywords={rye}" in file.read_text()
    assert (link.is_symlink(), file.stat().st_mode & 0o777) == (True, 0o640)


@pytest.mark.parametrize(
    ("hinder", "cause"),
    [
        (lambda note: note.chmod(0o444), "read-only"),
        (lambda note: os.link(note, note.parent.parent / "copy"), "hard links"),
        (lambda note: note.with_name("alias.md").symlink_to(note), "twice"),
    ],
)
def test_a_note_that_cannot_be_written_safely_is_left_alone(
    embedded, tag_all, notes, hinder, cause
):
    hinder(notes / "rye.md")
    outcome = tag_all(notes, ["new"])
    assert cause in outcome.failed[RYE]
    assert "new" not in (notes / "rye.md").read_text()
    assert list(outcome.done) == list(embedded.annotated("applied")) == [GENERATORS]


def test_a_full_disk_loses_nothing_and_undo_can_be_tried_again(embedded, source, contents):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path, file, id = source
    original = contents(path)
    for step in (lambda: apply.write(embedded, plan(embedded, path)), lambda: undo(embedded, path)):
        files = contents(path)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "fsync", no_space)
            assert "No space left" in step().failed[id]
        assert contents(path) == files
        assert not list(file.parent.glob(".tagrec*"))
        assert id in step().done
    assert contents(path) == original


def test_the_command_line(notes, contents):
    def run(*options):
        if {"--review", "--confirm", "--undo"}.isdisjoint(options):
            options = ("-k1", "--confidence=0", *options)
        return CliRunner().invoke(cli, ["apply", str(notes), *options])

    assert "tagrec learn" in run().output
    CliRunner().invoke(cli, ["learn", str(notes)])
    (notes / "broken.md").write_text("---\ntags: [\n---\n")
    files, preview = contents(notes), run()
    assert f"Sourdough loaf with rye  [{RYE}]\n    + bread (" in preview.stdout
    assert "broken.md" in preview.stderr
    assert "Tags for 2 of 2 untagged items. Nothing was changed." in preview.stderr
    assert [json.loads(line)["id"] for line in run("--json").stdout.splitlines()] == [
        GENERATORS,
        RYE,
    ]
    assert contents(notes) == files
    assert "Tagged 2 items" in run("--write").stdout
    assert "2 items to confirm" in run("--review").stderr
    assert json.loads(run("--confirm", "--only", RYE, "--json").stdout)["done"] == {RYE: ["bread"]}
    assert "changes to 1 item." in run("--undo").stdout
    assert run("--write", "--undo").exit_code == 2
    (notes / "code/generators.md").chmod(0o444)
    assert run("--write").exit_code == 1


@pytest.mark.parametrize("is_read_first", [True, False])
@pytest.mark.parametrize("moved", ["the note", "its folder", "the vault"])
def test_written_tags_stay_unlearnt_and_can_be_undone_after_a_rename(
    embedded, notes, moved, is_read_first
):
    (note := notes / "code/untitled.md").write_text("Python decorators, once more\n")
    embedded.imports.learn(notes)
    apply.write(embedded, plan(embedded, notes))
    posts, tagged = embedded.state.posts, embedded.state.tagged
    if moved == "the note":
        note = note.rename(note.with_name("wrappers.md"))
    elif moved == "its folder":
        note = note.parent.rename(notes / "programs") / note.name
    else:
        notes = notes.rename(notes.with_name("vault"))
        note = notes / "code/untitled.md"
    if is_read_first:
        embedded.imports.sync(notes)
    assert "python" in note.read_text()
    assert len(undo(embedded, notes).done) == 3
    assert note.read_text() == "Python decorators, once more\n"
    assert (embedded.state.posts, embedded.state.tagged) == (posts, tagged)


def test_a_renamed_library_keeps_its_history(embedded, notes):
    (file := notes.parent / "library.bib").write_text(BIB)
    embedded.imports.learn(notes, file)
    apply.write(embedded, plan(embedded, file))
    file = file.rename(file.with_name("papers.bib"))
    assert (embedded.imports.learn(file).unchanged, embedded.state.tagged) == (2, 8)
    assert (len(undo(embedded, file).done), file.read_text()) == (2, BIB)


def test_undoing_the_users_own_tags_leaves_them_in_tagrec(embedded, notes):
    embedded.imports.sync(notes)
    embedded.learn([{**embedded.get(RYE).to_json(), "tags": ["rye"]}])
    apply.write(embedded, plan(embedded, notes, only=[RYE]))
    embedded.imports.sync(notes)
    undo(embedded, notes)
    embedded.imports.sync(notes)
    assert embedded.get(RYE).tags == ("rye",)


def test_a_forgotten_note_is_not_tagged_and_so_not_learnt_again(embedded, notes):
    embedded.imports.learn(notes)
    embedded.forget(RYE)
    assert [*apply.write(embedded, plan(embedded, notes)).done] == [GENERATORS]
    assert embedded.get(RYE) is None


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, file names are always text.")
def test_a_note_whose_name_is_not_text_is_tagged_and_restored(embedded, notes, contents):
    (notes / os.fsdecode(b"r\xfde.md")).write_text("Sourdough loaf again")
    embedded.imports.learn(notes)
    files = contents(notes)
    assert (
        len(apply.write(embedded, plan(embedded, notes)).done)
        == len(undo(embedded, notes).done)
        == 3
    )
    assert contents(notes) == files
