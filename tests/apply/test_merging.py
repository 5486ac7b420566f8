"""Merges are written back where each tag stands, and undone to the byte."""

import re

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tagrec import apply, formats
from tagrec.cli import tagrec as cli
from tagrec.post import Post

# What stands in «» is there only before js is merged into c#, and what stands in ⟦⟧ only after.
NEW = "«js»⟦c#⟧"
FILES = [
    ("a.md", f"---\ntitle: js\ntags: [{NEW}, js tips, node.js]\n---\nOn js #{NEW} `a #js` #json"),
    (
        "a.md",
        f"---\ntags:\n  - {NEW}\n«  - c#\n»  - web\naliases:\n  - js\n---\n",
    ),
    ("a.md", f"---\ntags:\n  - 'c#' # mine\n  - {NEW}\n---\n"),
    ("a.md", f'+++\n[taxonomies]\ntags = [\n  "web",\n  "{NEW}",\n]\n+++\n'),
    ("a.md", f"tags:: [[{NEW}]], web\n\n- js #[[{NEW}]] #«JS»⟦c#⟧"),
    ("a.md", "Title: js\nTags: c#«, js», web\n\njs"),
    ("a.org", f"#+filetags: :web:{NEW}:\n* js :{NEW}:\n"),
    (
        "a.bib",
        "@misc{js, title={js}, keywords={js tips, «js»⟦c\\#⟧}, note={js}}\n@misc{b, title={B}}",
    ),
    ("a.ris", f"TY  - JOUR\nTI  - js\nKW  - {NEW}\n«KW  - c#\n»KW  - web\nER  - \n"),
    ("a.html", f'<DL><DT><A HREF="https://js.test" TAGS="r&amp;b,{NEW}">js</A>\n</DL>'),
    ("a.xml", f'<posts><post href="https://js.test" tag="web {NEW} jsx"/></posts>'),
    (
        "a.jsonl",
        f'{{"title": "js", "tags": ["c#"«, "js"»]}}\n{{"title": "B", "tags": ["{NEW}"]}}\n',
    ),
    (
        "a.json",
        '{"items": [{"name": "js", "tags": [{"tag": "«js»⟦c#⟧"}]},'
        '{"name": "B", "tags": [{"tag": "c#"}]}]}',
    ),
    ("a.csv", f'title,tags\njs,"web, {NEW}"\nB,{NEW}\nC,web\n'),
    ("a.csv", f"title,tags\nA,web {NEW}\nB,{NEW} web css\nC,css web\n"),
]


def merge_back(recommender, path):
    return apply.write(recommender, apply.Merging(recommender, path).propose(recommender))


def undo(recommender, path):
    return apply.undo(recommender, apply.Files(recommender, path))


def tags_in(recommender):
    return {post.id: {*post.tags} for post in recommender.posts()}


@pytest.mark.parametrize(("name", "marked"), FILES, ids=range(len(FILES)))
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_the_tag_changes_and_undo_restores_every_byte(
    embedded, tmp_path, name, marked, mark, newline
):
    before, after = (
        (mark + re.sub(pattern, "", marked)).replace("\n", newline).encode()
        for pattern in ("⟦[^⟧]*⟧|[«»]", "«[^»]*»|[⟦⟧]")
    )
    (file := tmp_path / name).write_bytes(before)
    embedded.imports.learn(file)
    embedded.merges.merge(["js"], "c#")
    merged = tags_in(embedded)
    assert not merge_back(embedded, file).failed
    assert file.read_bytes() == after
    embedded.imports.learn(file)
    assert tags_in(embedded) == merged
    assert not undo(embedded, file).edited
    assert file.read_bytes() == before
    embedded.imports.learn(file)
    assert tags_in(embedded) == merged


TAGS = st.sampled_from(["a", "a b", "b", "A", "tags", "r&b", "é", "x,y", '"', "c++", "1", "x/y"])


@pytest.mark.parametrize("name", ["jsonl", "csv", "netscape"])
@given(lists=st.lists(st.lists(TAGS, min_size=1, max_size=3), min_size=1, max_size=3), new=TAGS)
def test_any_rename_reads_back_or_leaves_its_item_alone(tmp_path_factory, name, lists, new):
    posts = [Post.from_json({"url": f"https://a.test/{n}", "tags": t}) for n, t in enumerate(lists)]
    folder = tmp_path_factory.mktemp("renamed")
    with (folder / "export").open("w", encoding="utf-8", newline="") as file:
        formats.write(posts, file, name)
    file = formats.EditableFile(folder, "export", formats.ReadOptions())
    posts, old = file.reading.posts, lists[0][0]
    names = {i: {old: new} for i, post in enumerate(posts) if old in post.tags and old != new}
    data, made = formats.with_renamed_tags(file, names)
    (folder / "export").write_bytes(data)
    now = file.as_it_is_now()
    for i, post in enumerate(posts):
        expected = {(new if tag == old and i in made else tag).lower() for tag in post.tags}
        assert {tag.lower() for tag in now.reading.posts[i].tags} == expected
    assert now.without(splice for each in made.values() for splice in each)[0] == file.data


@pytest.fixture
def note(embedded, tmp_path):
    (folder := tmp_path / "vault" / ".obsidian").mkdir(parents=True)
    (file := folder.parent / "a.md").write_text("# Closures\n#js")
    embedded.imports.learn(folder.parent)
    return file


def test_runs_on_one_item_are_undone_last_first(embedded, note):
    for old, new in [("js", "ecmascript"), ("ecmascript", "javascript")]:
        embedded.merges.merge([old], new)
        merge_back(embedded, note.parent)
    for tag in ("javascript", "ecmascript", "js"):
        assert note.read_text() == f"# Closures\n#{tag}"
        undo(embedded, note.parent)
    assert embedded.annotated("undo") == {}


def test_an_item_edited_since_is_left_alone(embedded, note):
    embedded.merges.merge(["js"], "javascript")
    merge_back(embedded, note.parent)
    note.write_text(edited := note.read_text() + " and more")
    assert (len(undo(embedded, note.parent).edited), note.read_text()) == (1, edited)


def test_a_name_that_the_vault_cannot_hold_is_withheld(embedded, note):
    embedded.merges.merge(["js"], "node.js")
    plan = apply.Merging(embedded, note.parent).propose(embedded)
    assert (plan.proposals, plan.withheld) == ([], {"node.js"})


def test_a_guess_that_is_not_confirmed_is_not_renamed(embedded, tag_all, note):
    (other := note.with_name("b.md")).write_text("Text")
    tag_all(note.parent, ["js"])
    embedded.merges.merge(["js"], "javascript")
    assert len(merge_back(embedded, note.parent).done) == 1
    assert "[js]" in other.read_text()


def test_the_command_line(embedded, note):
    def run(*words):
        return CliRunner().invoke(cli, ["apply", *words, "--store", embedded.store.address])

    embedded.merges.merge(["js"], "javascript")
    assert "    js -> javascript\n" in run(str(note.parent), "--merges").stdout
    assert note.read_text().endswith("#js")
    assert "Renamed the tags of 1 item." in run(str(note.parent), "--merges", "--write").stdout
    assert run(str(note.parent), "--undo").exit_code == 0
    assert note.read_text().endswith("#js")


def test_every_row_of_one_post_is_renamed(embedded, tmp_path):
    rows = 'title,url,tags\nA,https://a.test,"web, {0}"\nA,https://a.test/,{0}\n'
    (file := tmp_path / "a.csv").write_text(rows.format("js"))
    embedded.imports.learn(file)
    embedded.merges.merge(["js"], "javascript")
    assert len(merge_back(embedded, file).done) == 1
    assert file.read_text() == rows.format("javascript")
    undo(embedded, file)
    assert file.read_text() == rows.format("js")
