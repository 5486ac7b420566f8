"""Each format gains its tags and nothing else."""

import gzip
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xattr import xattr

from tagrec import apply, formats
from tagrec.post import Post

# What stands in «» is there only before the tags are written, and what stands in ⟦⟧ only after.
NOTES = [
    "⟦---\ntags: [rye, c#]\n---\n⟧# Crème\nText  \n\n---\nMore",
    "---\ntitle:   'Loaf' # why\n⟦tags: [rye, c#]\n⟧---\nText",
    "---\n⟦tags: [rye, c#]\n⟧---\nText\n",
    "---\ntitle: Loaf\nnested:\n  tags: []\n⟦tags: [rye, c#]\n⟧...\nText",
    "---\ntitle: 🍞\nTags:⟦ [rye, c#]⟧\ndraft: no\n---\n",
    "---\ntags:« []»⟦ [rye, c#]⟧ # later\n---\nText",
    '---\ntags:« ""»⟦ [rye, c#]⟧\n---\nText',
    "---\ntitle:\tLoaf\nsteps: |\n  knead\n⟦tags: [rye, c#]\n⟧---\nText",
    "---\ntags:« null»⟦ [rye, c#]⟧\n---\nText",
    "---\ntags:«\n  -»⟦ [rye, c#]⟧\n# kept\ndraft: no\n---\nText",
    '+++\n⟦tags = ["rye", "c#"]\n⟧title = "Loaf"\n[params]\na = 1\n+++\nText',
    '+++\ntitle = "Loaf"\ntags = «[]»⟦["rye", "c#"]⟧\n+++\nText',
    '+++\n⟦tags = ["rye", "c#"]\n⟧title = "Loaf"\n[params]\ntags = []\n+++\nText',
    '{\n  "title": "Loaf", "params": {"a": "}"}⟦, "tags": ["rye", "c#"]⟧\n}\nText',
    '+++\ntitle = "Loaf"\n[taxonomies]\ntags = «[]»⟦["rye", "c#"]⟧\n+++\nText',
    "alias:: loaf\n⟦tags:: rye, c#\n⟧\n- Text",
    "- alias:: loaf\n  tags::⟦ rye, c#⟧\n- Text",
    "Title: Loaf\nSummary: Dense\n    and sour\n⟦Tags: rye, c#\n⟧\nText",
]
FILES = {
    "library.bib": "% mine\n@string{j = {Bread}}\n"
    "@article{a,\n  ⟦keywords = {rye; c\\#},\n  ⟧title   = {Cr{\\`e}me},\n  journal = j\n}\n\n"
    "@book{b, title={Two}, KEYWORDS={⟦rye; c\\#⟧}}\n"
    "@misc{c,⟦keywords={rye; c\\#},⟧title={Three},}\n"
    "@misc{d, title={Four}, keywords={2,4-D; weed control; soil}}\n"
    "@misc{e, title={Five}, keywords={soil; clay}}\n"
    "@misc{f, title={Six}, keywords={sand}}\n@misc{g, title={Seven}, keyword={soil}}\n",
    "roam.org": ":PROPERTIES:\n:ID: 1\n:END:\n⟦#+filetags: :rye:c#:\n⟧* Text\n",
    "note.org": "#+title: Crème\n⟦#+filetags: :rye:c#:\n⟧\nText\n",
    "keywords.csv": 'title,tags,keywords\nOne,,⟦"rye, c#"⟧\nTwo,,"a, b"\n',
    "papers.ris": "TY  - JOUR\nTI  - Crème\n⟦KW  - rye\nKW  - c#\n⟧ER  - \n\n"
    "TY  - JOUR\nTI  - Two\nKW  - old\nER  - \n",
    "bookmarks.html": "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n"
    '<DT><A HREF="place:sort=8">Most visited</A>\n'
    '<DT><A HREF="https://a.test/?a>b" ADD_DATE="1700000000"⟦ TAGS="rye,c#"⟧>Crème</A>\n'
    '<DD>See <a href="https://b.test/">this</a>\n'
    '<DT><A HREF="https://a.test/" TAGS="⟦rye,c#⟧">Two</A>\n'
    '<DT><A HREF="https://a.test/" TAGS="⟦rye,c#⟧">Two</A>\n'
    '<DT><A HREF="https://c.test/" TAGS="⟦rye,c#,⟧linkding:bookmarks.archived">Three</A>\n'
    '<DT><A HREF="https://d.test/" TAGS="a,b">Four</A>\n</DL>\n',
    "pinboard.json": '[{"href":"https:\\/\\/a.test","description":"\\"tags\\":\\"\\" {",'
    '"extended":"","tags":"⟦rye c#⟧"},\n'
    '{"href":"https://b.test","description":"Two","extended":"","tags":"a b"}]',
    "pinboard.xml": '<posts>\n<post href="https://a.test" tag="⟦rye c#⟧" />\n</posts>',
    "posts.jsonl": '{"title": "Crème"⟦, "tags": ["rye", "c#"]⟧}\n'
    '{"title": "Two", "tags": «[]»⟦["rye", "c#"]⟧}\n{"title": "Three", "tags": ["a"]}\n',
    "table.csv": 'My links\ntitle;tags;url\n"A; ""b""";⟦"rye|c#"⟧;https://a.test\n\n'
    "Two;a|b;https://b.test\nThree;b|c;https://c.test\n",
}
CASES = [*(("note.md", note) for note in NOTES), *FILES.items()]


def versions(marked):
    return re.sub("⟦[^⟧]*⟧|[«»]", "", marked), re.sub("«[^»]*»|[⟦⟧]", "", marked)


@pytest.mark.parametrize(("name", "marked"), CASES, ids=range(len(CASES)))
@pytest.mark.parametrize(
    ("mark", "newline", "encoding"),
    [("", "\n", "utf-8"), ("\ufeff", "\r\n", "utf-8"), ("\ufeff", "\r\n", "utf-16-be")],
)
def test_only_the_tags_are_added_and_undo_restores_every_byte(
    embedded, tag_all, learn, tmp_path, name, marked, mark, newline, encoding
):
    before, after = ((mark + t).replace("\n", newline).encode(encoding) for t in versions(marked))
    (file := tmp_path / name).write_bytes(before)
    counts = learn(embedded, file)
    outcome = tag_all(file, ["rye", "c#"])
    assert not outcome.failed
    assert file.read_bytes().decode(encoding) == after.decode(encoding)
    assert learn(embedded, file) == counts
    assert apply.undo(embedded, apply.Files(embedded, file)).done == outcome.done
    assert file.read_bytes() == before


AWKWARD = [
    "2,4-D",
    '12"',
    "r&b",
    "a;b",
    "404",
    "no",
    "寿司",
    "rye bread",
    "50%",
    "a: b",
    "[x]",
    "{",
]


@pytest.mark.parametrize("name", ["note.md", *FILES])
@given(st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), min_size=1, max_size=3))
def test_any_tags_read_back_as_written_or_the_item_is_left_alone(
    embedded, tag_all, tmp_path, name, tags
):
    before = versions(FILES.get(name, NOTES[1]))[0].encode()
    (file := tmp_path / name).write_bytes(before)
    old = apply.Files(embedded, file).backlog()
    done = tag_all(file, Post.from_json({"tags": tags}).tags).done
    now = apply.Files(embedded, file).current({post.id for post in old})
    assert {id: post.tags for id, post in now.items()} == {p.id: done.get(p.id, ()) for p in old}
    apply.undo(embedded, apply.Files(embedded, file))
    assert file.read_bytes() == before


@pytest.mark.parametrize("name", ["note.md", "library.bib"])
def test_notes_and_bibtex_hold_awkward_tags(tag_all, tmp_path, name):
    (file := tmp_path / name).write_bytes(versions(FILES.get(name, NOTES[0]))[0].encode())
    tag_all(file, AWKWARD[:-1])
    assert formats.read(file).posts[0].tags == tuple(AWKWARD[:-1])


def test_an_old_encoding_is_kept_and_holds_only_what_it_can(tag_all, tmp_path):
    (file := tmp_path / "old.bib").write_bytes("@misc{a, title={Crème}}".encode("cp1252"))
    tag_all(file, ["pâte", "寿司"], formats.ReadOptions(encoding="cp1252"))
    assert file.read_bytes() == "@misc{a, keywords={pâte}, title={Crème}}".encode("cp1252")


@pytest.mark.parametrize(
    "matter", ["tags:\n  # soon\n  -", "{title: Loaf}", "tags: &no []\nb: *no"]
)
def test_front_matter_that_an_edit_would_harm_is_left_alone(tag_all, tmp_path, matter):
    (file := tmp_path / "note.md").write_text(note := f"---\n{matter}\n---\nText")
    assert tag_all(file, ["rye"]).failed
    assert file.read_text() == note


def test_no_cell_becomes_a_formula(tag_all, tmp_path):
    (file := tmp_path / "table.csv").write_text("title,tags\nOne,\n")
    tag_all(file, ["=1+1", "rye"])
    assert file.read_text() == 'title,tags\nOne,"rye"\n'


def test_an_item_never_becomes_the_twin_of_another(tag_all, tmp_path):
    lines = '{"title": "One", "tags": []}\n{"title": "One", "tags": ["rye"]}\n'
    (file := tmp_path / "posts.jsonl").write_text(lines)
    assert tag_all(file, ["rye"]).failed
    assert file.read_text() == lines


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("posts.jsonl.gz", gzip.compress(b'{"title": "One"}\n', mtime=0), "archive"),
        ("table.csv", b"title,url\nOne,https://a.test\n", "add a column"),
    ],
)
def test_a_file_with_no_place_for_tags_says_so(tag_all, tmp_path, name, data, cause):
    (file := tmp_path / name).write_bytes(data)
    [reason] = tag_all(file, ["rye"]).failed.values()
    assert cause in reason
    assert file.read_bytes() == data


def test_extended_attributes_are_kept_where_copystat_drops_them(tag_all, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "copystat", shutil.copymode)
    (file := tmp_path / "note.md").write_text("Text")
    xattr(str(file)).set("user.colour", b"red")
    assert tag_all(file, ["rye"]).done
    assert xattr(str(file)).get("user.colour") == b"red"


def vault(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(content)
    return folder


def test_templates_and_notes_with_tags_of_any_form_are_never_touched(tag_all, contents, tmp_path):
    files = {
        "zola.md": '+++\n[taxonomies]\ntags = ["a"]\n+++\nText',
        "logseq.md": "tags:: a\n\n- Text",
        "pelican.md": "Title: Loaf\nTags: a\n\nText",
        "Templates/recipe.md": "Text",
        "script.md": "<%* const x = 1 -%>\n---\nkind: recipe\n---\n",
        "nested.md": "---\nparams:\n  tags: [a]\n---\nText",
        "below.md": "# Loaf\n\n---\ntags:\n  - a\n---\n",
        "block.md": "- Text\n  tags:: a",
        "blog.org": "#+title: Loaf\n#+tags: a\n",
    }
    before = contents(vault(tmp_path / "notes", files))
    outcome = tag_all(tmp_path / "notes", ["rye"])
    assert contents(tmp_path / "notes") == before
    assert ["does not read" in reason for reason in outcome.failed.values()] == [True] * 4


@pytest.mark.parametrize(
    ("mark", "content", "after"),
    [
        (".obsidian/app.json", "{}", "---\ntags: [a/b_c, 寿司, y2024]\n---\nText"),
        (
            "logseq/config.edn",
            "{}",
            "tags:: rye bread, c++, 2024, node.js, a/b_c, 寿司, y2024\n\nText",
        ),
        ("config.toml", 'base_url = "/"', "Text"),
        ("pelicanconf.py", "", "Text"),
    ],
)
def test_a_note_gets_tags_as_its_owner_accepts_them(tag_all, tmp_path, mark, content, after):
    folder = vault(tmp_path / "site", {mark: content, "pages/loaf.md": "Text"})
    tag_all(folder / "pages", ["rye bread", "c++", "2024", "node.js", "a/b_c", "寿司", "y2024"])
    assert (folder / "pages/loaf.md").read_text() == after


def test_the_spellings_of_a_destination_come_first():
    spellings = formats.Spellings(["ryeBread", "rye-bread", "rye-bread", "nodejs", "c", "310"])
    assert spellings.of("Rye bread") == ["rye-bread", "ryeBread", "Rye bread"]
    assert spellings.of("ryebread")[0] == "ryeBread"
    assert [spellings.of(tag)[0] for tag in ("node.js", "c++", "3.10")] == ["nodejs", "c++", "3.10"]


BAR = '<DL><DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Bar</H3><DL><DT><A HREF="https://a.test" %s>A</A>'


@pytest.mark.parametrize(
    ("content", "caution"),
    [
        (BAR % "", "Chrome, Edge and Safari ignore tags"),
        (BAR % 'TAGS="a"', ""),
        ("Key,Title,Manual Tags\nK1,Rye,\n", "Zotero cannot import CSV"),
        ("title,tags\nRye,\n", ""),
    ],
)
def test_a_file_says_when_its_owner_will_not_take_the_tags(tmp_path, content, caution):
    (tmp_path / "export").write_text(content)
    said = formats.EditableFile(tmp_path, "export", formats.ReadOptions()).caution
    assert said.startswith(caution) if caution else not said


def test_chromes_own_file_is_never_written(tag_all, tmp_path):
    content = '{"roots": {"other": {"children": [{"name": "Rye", "url": "https://a.test"}]}}}'
    (file := tmp_path / "Bookmarks").write_text(content)
    assert [*tag_all(file, ["rye"]).failed.values()] == [
        "Chrome has no tags, and would drop any written here."
    ]
    assert file.read_text() == content


def test_a_vault_gets_tags_in_its_own_spelling(embedded, tmp_path):
    files = {".obsidian/app.json": "{}", "old.md": "#rye-bread #NodeJS", "new.md": "Text"}
    target = apply.Files(embedded, vault(tmp_path / "vault", files))
    (post,) = target.backlog()
    accepted = [target.accepts(post, tag, create=True) for tag in ("rye bread", "node.js", "c++")]
    assert accepted == [("rye-bread",), ("NodeJS",), ()]


def test_the_preview_says_that_the_owner_cannot_import_the_file(embedded, tmp_path):
    (file := tmp_path / "library.csv").write_text("Key,Title,Manual Tags\nK1,Rye,\n")
    target = apply.Files(embedded, file)
    assert len(target.backlog()) == 1
    assert target.problems[0].startswith("library.csv: Zotero cannot import CSV")
