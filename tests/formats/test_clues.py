"""The evidence that readers keep beside a post's words."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import formats, limits
from tagrec.analysis.found_clues import clues_of
from tagrec.errors import InputError
from tagrec.post import Post

PAPER = {"author": ["Ada Rye", "Bö Oat"], "journal": ["Bread, Cake & Pie"]}
PAPERS = {
    "bibtex": '@article{a, title={T}, author={Rye, Ada and\n B{\\"o} Oat and others},\n'
    " journal={Bread, Cake \\& Pie}, keywords={x}}",
    "ris": "TY  - JOUR\nTI  - T\nAU  - Rye, Ada\nAU  - Oat, Bö\nJO  - Br.\n"
    "T2  - Bread, Cake & Pie\nER  - \n",
    "nbib": "PMID- 1\nTI  - T\nFAU - Rye, Ada\nAU  - Rye A\nFAU - Oat, Bö\n"
    "JT  - Bread, Cake & Pie\n",
    "wos": "PT J\nAU Rye, A\nAF Rye, Ada\n   Oat, Bö\nTI T\nSO Bread, Cake\n   & Pie\nER\n",
    "endnote": "<xml><records><record><contributors><authors><author>Rye, Ada</author><author>"
    "<style>Oat, Bö</style></author></authors></contributors><titles><title>T</title>"
    "<secondary-title>Bread, Cake &amp; Pie</secondary-title></titles></record></records></xml>",
    "zotero": 'Key,Title,Author,Publication Title,Manual Tags\nK,T,"Rye, Ada; Oat, Bö",'
    '"Bread, Cake & Pie",x\n',
    "csv": 'Title,Authors,Source title,tags,uris\nT,"Ada Rye, Bö Oat","Bread, Cake & Pie",x,u:x\n',
    "jsonl": '{"title": "T", "authors": ["Ada Rye", "Oat, Bö"], "journal": "Bread, Cake & Pie"}\n',
    "json": '[{"title": "T", "author": [{"given": "Ada", "family": "Rye"}, {"name": "Bö Oat"}],'
    ' "container-title": "Bread, Cake & Pie"}]',
}
BOOKMARKS = (
    "<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><H3>Food</H3><DL><DT><H3>Bread</H3><DL>"
    '<DT><A HREF="https://example.org/rye">Rye</A></DL></DL></DL>'
)


@pytest.fixture
def clues(read):
    return lambda *args, **options: read(*args, **options).posts[0].clues_by_name()


@pytest.mark.parametrize("name", PAPERS)
def test_a_paper_has_the_same_clues_in_every_format(name, clues):
    assert clues(PAPERS[name], format=name) == PAPER


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (BOOKMARKS, "a.html"),
        ("title,folder\nRye,Food/Bread\n", "a.csv"),
        ("@misc{a, title={Rye}, groups={Food, Bread}}", "a.bib"),
    ],
)
def test_a_folder_is_a_tag_or_a_clue_but_never_both(text, name, read, clues):
    assert clues(text, name) == {"folder": ["Food", "Bread"]}
    (post,) = read(text, name, folders_as_tags=True).posts
    assert (post.tags, post.clues) == (("Food", "Bread"), ())


@pytest.mark.parametrize(
    ("text", "name", "column"),
    [
        ("title,category\nRye,food\n", "a.csv", None),
        ("title,journal,tags\nRye,food,x\n", "a.csv", "Journal"),
        ("@misc{a, title={Rye}, groups={food}}", "a.bib", "Groups"),
        ("@misc{a, title={Rye}, series={food}}", "a.bib", "series"),
        ("---\ncategories: [food]\n---\n", "a.md", "categories"),
        ("#+category: food\n", "a.org", "category"),
        ("PMID- 1\nTI  - Rye\nJT  - food\n", "a.nbib", "jt"),
        ("PT J\nTI Rye\nID food\nER\n", "a.txt", "id"),
    ],
)
def test_what_is_read_as_tags_is_no_clue(text, name, column, read):
    (post,) = read(text, name, columns={"tags": column} if column else {}).posts
    assert (post.tags, post.clues) == (("food",), ())


def test_a_folder_stops_being_a_clue_once_it_is_learnt_as_a_tag(embedded, tmp_path):
    (path := tmp_path / "a.html").write_text(BOOKMARKS)
    embedded.imports.learn(path)
    embedded.imports.learn(path, options=formats.ReadOptions(folders_as_tags=True))
    assert [(post.tags, post.clues) for post in embedded.posts()] == [(("Food", "Bread"), ())]


def test_other_columns_are_clues_when_they_are_named(read):
    table = "title,tags,Client,Desk,category\nRye,x,Mill; Bakery,3,food\n"
    reading = read(table, columns=formats.columns_from(["clues=client", "clues=Desk"]))
    expected = {"client": ["Mill", "Bakery"], "desk": ["3"], "section": ["food"]}
    assert reading.posts[0].clues_by_name() == expected
    assert reading.columns["clues"] == ["Client", "Desk", "category"]
    with pytest.raises(InputError, match="No column is named 'Mood'"):
        read(table, columns={"clues": "Client,Mood"})


def test_a_line_with_other_keys_keeps_its_own_clues(clues):
    line = {"title": "Rye", "clues": {"mood": "calm"}, "author": "Ada Rye", "stars": 3}
    assert clues(json.dumps(line), "a.jsonl") == {"author": ["Ada Rye"], "mood": ["calm"]}


def test_an_issue_has_its_author(clues):
    issue = {"html_url": "https://example.org/a/issues/1", "labels": [], "user": {"login": "u1"}}
    assert clues(json.dumps([issue])) == {"author": ["u1"]}


def test_a_note_has_its_folders_its_links_and_its_front_matter(tmp_path):
    (tmp_path / ".obsidian").mkdir()
    (folder := tmp_path / "food" / "bread").mkdir(parents=True)
    (folder / "Rye.md").write_text(
        '---\nauthor: "[[Ada Rye]]"\ncategories: [Baking]\ntags: ["[[grain]]"]\n---\n'
        "[[Starter#Feeding|it]], [oats](../Rolled%20oats.md#top), [[food/Salt.md]], #[[loaf]]\n"
        "![[crumb.png]] `[[code]]` [site](https://example.org/a.md)\n```\n[[fenced]]\n```\n"
    )
    for path in (tmp_path, folder, folder / "Rye.md"):
        assert formats.read(path).posts[0].clues_by_name() == {
            "author": ["Ada Rye"],
            "folder": ["food", "bread"],
            "link": ["Rye", "Starter", "Rolled oats", "Salt"],
            "section": ["Baking"],
        }
    (post,) = formats.read(tmp_path, formats.ReadOptions(folders_as_tags=True)).posts
    assert "folder" not in post.clues_by_name()


def test_org_notes_link_by_id_or_file(clues):
    note = ":PROPERTIES:\n:ID: a-1\n:END:\n[[id:b-2][Oats]] [[file:x/salt.org]] [[https://a.org]]"
    assert clues(note, "rye.org") == {"link": ["rye", "id:a-1", "id:b-2", "salt"]}


VALUES = st.recursive(
    st.text() | st.integers() | st.floats() | st.none() | st.just("ß" * 200),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["name", "given"]), inner),
    max_leaves=5,
)


@given(st.lists(st.tuples(st.sampled_from(["author", "link", "ß" * 200]), VALUES), max_size=3))
def test_nothing_that_a_file_says_gets_its_post_refused(found):
    assert Post.from_json({"clues": clues_of(found)}).clues == clues_of(found)


def test_too_many_values_are_cut_and_leave_room_for_other_names():
    clues = clues_of([("author", [*range(5_000)]), ("journal", "Bread")])
    assert len(clues) < limits.CLUES_PER_POST
    assert clues[-1] == ("journal", "Bread")
