"""In each format, an item that has tags gains more in the same form, and nothing else changes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import apply, formats
from tagrec.post import Post, fold
from tests.apply.test_formats import AWKWARD, versions

# What stands in «» is there only before the tags are written, and what stands in ⟦⟧ only after.
NOTES = [
    "---\ntitle: 🍞\ntags: [seed, 'b'⟦, rye, c#⟧ ] # why\n---\nText",
    "---\ntags:\n  - seed\n  - b # why\n⟦  - rye\n  - c#\n⟧# kept\ndraft: no\n---\nText",
    "---\nTags:\n- seed\n⟦- rye\n- c#\n⟧-\n---\nText",
    "---\ntags: «seed»⟦[seed, rye, c#]⟧ # why\n---\nText",
    "---\ntags: «\"#seed #b\"»⟦['#seed', '#b', rye, c#]⟧\n---\nText",
    "---\ntags: []\ntag: «sour dough»⟦[sour dough, rye, c#]⟧\n---\nText",
    "---\ntaxonomy:\n  category: blog\n  tag: [seed⟦, rye, c#⟧]\n---\nText",
    "⟦---\ntags: [rye, c#]\n---\n⟧# Loaf\nText #seed",
    "---\ntags: [a⟦, rye, c#⟧]\n---\nText #seed",
    '+++\ntags = [\n  "a]", # "no"\n  \'b\'⟦, "rye", "c#"⟧,\n]\n+++\nText',
    '+++\ntags = «"seed"»⟦["seed", "rye", "c#"]⟧\n+++\nText',
    '+++\ntitle = "Loaf"\n[taxonomies]\ntags = ["seed"⟦, "rye", "c#"⟧]\n+++\nText',
    '{"title": "Loaf", "tags": ["seed"⟦, "rye", "c#"⟧]}\nText',
    '{"title": "Loaf", "tags": «"seed"»⟦["seed", "rye", "c#"]⟧}\nText',
    "tags:: [[sour dough]], b⟦, rye, c#⟧\n\n- Text",
    "---\ntitle: Loaf\n---\ntags:: seed⟦, rye, c#⟧\n\n- Text",
    "Title: Loaf\nTags: a, b; c⟦; rye; c#⟧\n\nText",
]
FILES = {
    "library.bib": "@misc{a, title={One}, keywords={2,4-D; soil⟦; rye; c\\#⟧;}}\n"
    '@misc{b,\n  keywords = "a,b⟦,rye,c\\#⟧",\n  title = {Two}\n}\n'
    "@misc{c, title={Three}, keywords={sand⟦; rye; c\\#⟧}\n}\n"
    "@misc{d, title={{Four}}, keywords={{soil; clay⟦; rye; c\\#⟧}}}\n"
    "@misc{e, title={Five}, keywords={soil\nclay⟦\nrye\nc\\#⟧}}\n"
    "@misc{f, title={Six}, keywords={}, author_keywords={a; b⟦; rye; c\\#⟧}}\n"
    "@misc{g, title={Seven}, keywords={a; b⟦; rye; c\\#⟧}}\n@misc{h, title={Eight}}\n",
    "note.org": "#+title: Crème\n#+filetags: :seed:⟦rye:c#:⟧\nText\n",
    "spaced.org": "#+FILETAGS: seed⟦ rye c#⟧\nText\n",
    "headlines.org": "⟦#+filetags: :rye:c#:\n⟧* Text :seed:\n",
    "papers.ris": "TY  - JOUR\nTI  - One\nKW  - old\n⟦KW  - rye\nKW  - c#\n⟧ER  - \n",
    "bookmarks.html": "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n"
    '<DT><A HREF="https://a.test/" TAGS="a,r&amp;⟦,rye,c#⟧">One</A>\n'
    '<DT><A HREF="https://b.test/" TAGS=«b»⟦"b,rye,c#"⟧>Two</A>\n'
    '<DT><A HREF="https://d.test/" TOREAD="1" TAGS="a⟦,rye,c#⟧,toread">Unread</A>\n'
    '<DT><A HREF="https://c.test/">Three</A>\n</DL>\n',
    "pinboard.json": '[{"href":"https:\\/\\/a.test","description":"One","extended":"",'
    '"tags":"a\\/b⟦ rye c#⟧"}]',
    "pinboard.xml": '<posts>\n<post href="https://a.test" tag="a b⟦ rye c#⟧" />\n</posts>',
    "posts.jsonl": '{"title": "One"}\n{"title": "Two", "tags": ["a"⟦, "rye", "c#"⟧]}\n',
    "objects.json": '[{"title": "One", "tags": [{"tag": "a"}⟦, {"tag": "rye"}, {"tag": "c#"}⟧]}]',
    "posts.json": '[{"title": "One", "tags": [\n  "a"⟦,\n  "rye",\n  "c#"⟧\n]}]',
    "bars.csv": "title;tags\nOne;\nTwo;a|b c⟦|rye|c#⟧\nThree;b⟦|rye|c#⟧\n",
    "commas.csv": 'title,tags\nOne,"a,b⟦,rye,c#⟧"\nTwo,«a»⟦"a, rye, c#"⟧\n',
    "lists.csv": "title,tags\nOne,\"['a', 'b'⟦, 'rye', 'c#'⟧]\"\nTwo,<a><b>⟦<rye><c#>⟧\n",
}
CASES = [*(("note.md", note) for note in NOTES), *FILES.items()]


@pytest.mark.parametrize(("name", "marked"), CASES, ids=range(len(CASES)))
def test_only_the_tags_are_added_and_undo_restores_every_byte(
    embedded, tag_all, tmp_path, name, marked
):
    for mark, newline in [("", "\n"), ("\ufeff", "\r\n")]:
        before, after = ((mark + text).replace("\n", newline) for text in versions(marked))
        (file := tmp_path / name).write_bytes(before.encode())
        embedded.imports.learn(file, fit=False)
        learnt = [*embedded.posts()]
        outcome = tag_all(file, ["rye", "c#"], tagged=True)
        assert (outcome.failed, file.read_bytes().decode()) == ({}, after)
        embedded.imports.learn(file, fit=False)
        assert {*embedded.posts()} == {*learnt}
        assert apply.undo(embedded, apply.Files(embedded, file)).done == outcome.done
        assert file.read_bytes().decode() == before


@given(
    st.sampled_from(CASES),
    st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), min_size=1, max_size=3),
)
def test_any_tags_read_back_beside_the_old_or_the_item_is_left_alone(tmp_path, case, tags):
    (file := tmp_path / case[0]).write_bytes(before := versions(case[1])[0].encode())
    editable = formats.EditableFile(tmp_path, file.name, formats.ReadOptions())
    posts, tags = editable.reading.posts, Post.from_json({"tags": tags}).tags
    added = {i: [t for t in tags if fold(t) not in post.tags] for i, post in enumerate(posts)}
    data, made = editable.with_tags({i: more for i, more in added.items() if more})
    file.write_bytes(data)
    edited = editable.as_it_is_now()
    expected = [{*post.tags, *(added[i] if i in made else ())} for i, post in enumerate(posts)]
    assert [{*post.tags} for post in edited.reading.posts] == expected
    assert edited.without(splice for each in made.values() for splice in each)[0] == before


@pytest.mark.parametrize(
    "note",
    [
        "---\ntags: &same [seed]\naliases: *same\n---\nText",
        "---\ntags: |\n  seed\nb: c\n---\nText",
        "---\nparams:\n  tags: [a]\n---\nText #seed",
    ],
)
def test_a_note_that_an_edit_could_harm_is_left_alone(tag_all, tmp_path, note):
    (file := tmp_path / "note.md").write_text(note)
    assert tag_all(file, ["rye"], tagged=True).failed
    assert file.read_text() == note


def test_one_odd_list_keeps_no_other_item_from_its_tags(tag_all, tmp_path):
    (file := tmp_path / "table.csv").write_text('title,tags\nOne,[a]\nTwo,"a, b"\n')
    outcome = tag_all(file, ["rye"], tagged=True)
    assert (len(outcome.failed), len(outcome.done)) == (1, 1)
    assert file.read_text() == 'title,tags\nOne,[a]\nTwo,"a, b, rye"\n'


def test_a_bookmark_that_is_tagged_by_its_folder_gains_tags_of_its_own(tag_all, tmp_path):
    folders = "".join(
        f'<DT><H3>{name}</H3><DL><DT><A HREF="https://{name}.test/">A</A></DL>' for name in "ab"
    )
    (file := tmp_path / "bookmarks.html").write_text(f"<DL>{folders}</DL>")
    tag_all(file, ["rye"], formats.ReadOptions(folders_as_tags=True), tagged=True)
    assert file.read_text().count('TAGS="rye"') == 2
