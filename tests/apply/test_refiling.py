"""Loose bookmarks move into folders, and back to the byte."""

import re

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tagrec import apply, formats
from tagrec.cli import tagrec as cli
from tagrec.errors import InputError

FOLDERS = formats.ReadOptions(folders_as_tags=True)


def link(title):
    return f'  <DT><A HREF="https://{title.replace(" ", "-")}.test">{title}</A>\r\n'


def folder(name, *entries, mark=""):
    return f"<DT><H3{mark}>{name}</H3>\r\n<DL><p>\r\n{''.join(entries)}</DL><p>\r\n"


def export(loaf="", snake="", on_bar="", loose=""):
    bread = folder("Bread", *(link(f"sourdough loaf {n}") for n in "abcd"), loaf)
    python = folder("Python", *(link(f"python decorators {n}") for n in "abcd"), snake)
    mark = ' PERSONAL_TOOLBAR_FOLDER="true"'
    bar = folder("Leiste", on_bar, folder("Food", bread), python, mark=mark)
    return f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\r\n<DL><p>\r\n{bar}{loose}</DL><p>\r\n".encode()


LOAF, SNAKE = link("sourdough loaf rye") + "<DD>Dense\r\n", link("python decorators again")


@pytest.fixture
def file(embedded, tmp_path):
    (file := tmp_path / "bookmarks.html").write_bytes(export(on_bar=SNAKE, loose=LOAF))
    embedded.imports.learn(file, options=FOLDERS)
    return file


def refile(recommender, file):
    plan = apply.Refiling(recommender, file).propose(recommender, confidence=0.1, method="quick")
    return apply.write(recommender, plan)


def test_bookmarks_move_and_are_not_learnt_and_move_back(embedded, file):
    before, tags = file.read_bytes(), [post.tags for post in embedded.posts()]
    assert sorted(refile(embedded, file).done.values()) == [("Food", "Bread"), ("Python",)]
    assert file.read_bytes() == export(loaf=LOAF, snake=SNAKE)
    embedded.imports.learn(file, options=FOLDERS)
    assert [post.tags for post in embedded.posts()] == tags
    assert len(apply.undo(embedded, apply.Files(embedded, file)).done) == 2
    assert file.read_bytes() == before


def test_confirming_learns_the_folder(embedded, file):
    done = refile(embedded, file).done
    apply.confirm(embedded, apply.Refiling(embedded, file))
    assert {id: embedded.get(id).tags for id in done} == done


def test_a_bookmark_edited_since_stays_and_the_others_move_back(embedded, file):
    refile(embedded, file)
    file.write_bytes(file.read_bytes().replace(b"Dense", b"Light"))
    outcome = apply.undo(embedded, apply.Refiling(embedded, file))
    assert (len(outcome.done), len(outcome.edited)) == (1, 1)
    assert file.read_bytes() == export(loaf=LOAF.replace("Dense", "Light"), on_bar=SNAKE)


@given(
    st.lists(
        st.sampled_from([None, ("Food",), ("Food", "Bread"), ("Python",)]), min_size=6, max_size=6
    )
)
def test_any_moves_read_back_and_are_undone_exactly(tmp_path_factory, paths):
    links = [link(f"loose {n}") for n in range(6)]
    content = export(on_bar="".join(links[:3]), loose="<HR>\r\n".join(links[3:]))
    (path := tmp_path_factory.mktemp("moves") / "b.html").write_bytes(content)
    file = formats.EditableFile(path.parent, path.name, FOLDERS)
    loose = [i for i, post in enumerate(file.reading.posts) if not post.tags]
    wanted = {i: to for i, to in zip(loose, paths, strict=True) if to}
    data, made = formats.BookmarkFolders(file).with_moves(wanted)
    path.write_bytes(data)
    now = file.as_it_is_now()
    tags = {post.title: post.tags for post in now.reading.posts}
    assert [tags[f"loose {n}"] or None for n in range(6)] == paths
    assert formats.BookmarkFolders(now).without(m for ms in made.values() for m in ms)[0] == content


def test_a_folder_that_holds_everything_is_no_part_of_a_path(tmp_path):
    page = folder("Old laptop", folder("Bread", link("a")), link("b"))
    (tmp_path / "b.html").write_text(f"<DL><p>{page}</DL>")
    file = formats.EditableFile(tmp_path, "b.html", FOLDERS)
    assert [*formats.BookmarkFolders(file).ends] == [("Bread",)]


def test_only_bookmark_html_is_filed(embedded, tmp_path):
    (file := tmp_path / "a.csv").write_text("title,folder\nRye,\n")
    with pytest.raises(InputError, match="Only bookmark HTML"):
        refile(embedded, file)


def test_the_preview_names_the_folder(embedded, file):
    words = [
        "--into-folders",
        "--method=quick",
        "--confidence=0.1",
        "--store",
        embedded.store.address,
    ]
    preview = CliRunner().invoke(cli, ["apply", str(file), *words])
    assert "    -> Food / Bread (" in preview.stdout
    assert "ignore tags" not in preview.stderr


def test_the_advice_after_a_move_can_be_followed(embedded, file):
    def run(*words):
        store = ["--store", embedded.store.address]
        return CliRunner().invoke(cli, ["apply", str(file), *store, *words]).stdout

    moved = run("--into-folders", "--method=quick", "--confidence=0.1", "--write")
    count, advice = re.search(r"Moved (\d+ items?)\..*, and (.*) learns them", moved).groups()
    assert run(*advice.split()) == f"Learnt the tags of {count}.\n"
