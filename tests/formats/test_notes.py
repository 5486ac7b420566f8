import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import formats
from tagrec.errors import InputError, LimitError
from tagrec.formats._front_matter import front_matter


@pytest.mark.parametrize(
    ("matter", "expected"),
    [
        ("---\ntags: [404, no, 3.10]\n---", ["404", "no", "3.10"]),
        ("---\nTags:\n  - rye bread\n  - '#b'\n  -\n...", ["rye bread", "b"]),
        ("---\ntags: rye bread, b\n---", ["rye bread", "b"]),
        ("---\ntags: a b\n---", ["a", "b"]),
        ("---\ntag: a b\n---", ["a b"]),
        ("---\ntags: null\n---", []),
        ("---\n---", []),
        ('+++\ntags = ["a b", 7]\n+++', ["a b", "7"]),
        ('{\n"tags": ["a"]\n}', ["a"]),
        ('+++\n[taxonomies]\ntags = ["a b", "c"]\n+++', ["a b", "c"]),
        ("---\ntaxonomy:\n  tag: [a]\n---", ["a"]),
        ("---\ntags: ['[[a b]]']\n---", ["a b"]),
        ("tags:: a, [[b, c]] #d #[[e f]], g h\nalias:: i\n", ["a", "b, c", "d", "e f", "g h"]),
        ("- alias:: i\n  tags:: a", ["a"]),
        ("---\ntags: [a]\n---\ntags:: b", ["a", "b"]),
        ("Title: T\nTags: a b, c#\nDate: 2024-02-25\n", ["a b", "c#"]),
        ("Title: T\ntags: a, b; c\n", ["a, b", "c"]),
    ],
)
def test_front_matter_tags(read, matter, expected):
    (post,) = read(f"{matter}\nBody", "n.md").posts
    assert (list(post.tags), post.text) == (expected, "Body")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("#crème #寿司 #हिन्दी", ["crème", "寿司", "हिन्दी"]),
        ("#a/b-c_d, #c++ #c# #y2024. #寿司。", ["a/b-c_d", "c++", "c#", "y2024", "寿司"]),
        ("# Heading\n## More\n#1 a#b http://x/#y [x](#y) [[a #b]]", []),
        ("`a #b`\n```\n#include\n```\n\n    #define\n", []),
        ('<span style="color: #fff">x</span>', []),
        ("- a\n\t- b #nested", ["nested"]),
        ("- a #[[slow baking]]", ["slow baking"]),
        ('[top]: #start\n[end]: #end "The end"', []),
        ("#fff #F00 #1e90ff #ffffff80 and color: #bad", []),
        ("#cafe #b2b #2fa #decade #add", ["cafe", "b2b", "2fa", "decade", "add"]),
    ],
)
def test_inline_tags(tags, body, expected):
    assert tags(body, "n.md") == [expected]


@given(st.lists(st.from_regex(r"[qé寿][q0-9è司ि_-]{0,5}", fullmatch=True), unique=True, min_size=1))
def test_tags_never_leak_into_the_title_or_text(read, words):
    inline = " ".join(f"#{word}" for word in words)
    (post,) = read(f"# Rye {inline}\nBake it {inline}", "n.md").posts
    assert (post.title, post.text, list(post.tags)) == ("Rye", "Bake it", words)


@pytest.mark.parametrize("body", ["Bake it\n", "\ufeff# Rye\r\nBake it", "---\nProse.\n---\nMore"])
def test_adding_tags_changes_nothing_else(read, body):
    before = read(body, "n.md").posts[0].to_json()
    after = read("---\ntags: [a]\n---\n" + body.lstrip("\ufeff"), "n.md").posts[0].to_json()
    assert after == before | {"tags": ["a"]}


def test_front_matter_is_located_in_the_text_as_given():
    note = "\ufeff---\r\ntags: [a]\r\n---\r\nBody"
    matter = front_matter(note)
    assert (note[matter.start : matter.end], note[matter.body :]) == ("tags: [a]\r\n", "Body")


def test_a_note_has_one_id_however_it_is_reached(tmp_path):
    vault = tmp_path / "vault"
    for path in (".obsidian/x.md", "food/2024-02-25-rye.md", "food/rye.png"):
        (vault / path).parent.mkdir(parents=True, exist_ok=True)
        (vault / path).write_text("Bake it")
    for path in (vault, vault / "food", vault / "food/2024-02-25-rye.md"):
        (post,) = formats.read(path).posts
        assert post.id == "notes:vault/food/2024-02-25-rye.md"
        assert (post.title, post.time.day) == ("rye", 25)
    assert formats.read(vault, formats.ReadOptions(folders_as_tags=True)).posts[0].tags == ("food",)


def test_one_bad_note_is_skipped_by_name(tmp_path):
    (tmp_path / "bad.md").write_text("---\ntags: [a\n---\n")
    (tmp_path / "good.md").write_text("#a")
    (tmp_path / "latin.md").write_bytes(b"Cr\xe8me")
    reading = formats.read(tmp_path)
    assert [post.title for post in reading.posts] == ["good"]
    assert [skipped.reason.split(":")[0] for skipped in reading.skipped] == ["bad.md", "latin.md"]


def test_front_matter_that_never_ends_is_refused(read):
    with pytest.raises(InputError, match="never ends"):
        read("---\ntags: [a]\nBody", "n.md")


@pytest.mark.parametrize("matter", ["---\na: %s\n---", "+++\na = %s\n+++", '{"a": %s}'])
def test_deep_front_matter_is_refused(read, matter):
    with pytest.raises(InputError, match="nest"):
        read(matter % ("[" * 100_000), "n.md")


def test_yaml_past_the_limit_is_refused(read):
    with pytest.raises(LimitError, match="100 deep"):
        read("---\na: " + "[" * 101 + "]" * 101 + "\n---", "n.md")


def test_a_file_named_like_a_research_sets_hides_no_notes(tmp_path):
    (tmp_path / "posts.xml").write_text("<rss/>")
    (tmp_path / "rye.md").write_text("#a")
    assert formats.read(tmp_path).format == "markdown"


def written(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(content)
    return folder


def test_a_header_gives_title_and_time_but_prose_is_no_header(read):
    (post,) = read("Title: Rye\nDate: 2024-02-25 09:30\n\nBody", "n.md").posts
    assert (post.title, post.time.day, post.text) == ("Rye", 25, "Body")
    for prose in ("Note: knead it.\n\nBody", "Title: a word\nfor a name."):
        assert read(prose, "n.md").posts[0].text == prose


def test_html_in_a_note_is_made_plain_outside_code(read):
    note = '<div class="x"><b>Rye</b></div><!-- soon --> a<b and vector<int> `<p>`'
    assert read(note, "n.md").posts[0].text == "Rye  a<b and vector<int> `<p>`"


def test_org_gives_the_tags_of_the_file_and_its_headlines(read):
    note = (
        '#+date: <2024-02-25 Sun>\n#+roam_tags: a "b c"\n#+tags: menu\n* Rye  :d:noexport:\nat 1:2:'
    )
    (post,) = read(note, "loaf.org").posts
    assert (post.title, post.tags, post.time.day) == ("loaf", ("a", "b c", "d"), 25)
    assert post.text.split() == ["*", "Rye", "at", "1:2:"]


def test_templates_and_other_files_are_left_out_and_counted(tmp_path):
    files = {
        ".obsidian/templates.json": '{"folder": "meta/forms"}',
        "meta/forms/recipe.md": "#a",
        "90 Templates/day.md": "#a",
        "templater.md": "# <% tp.file.title %>\n#a",
        "daily.md": "---\ncreated: {{date}}\n---\n#a",
        "picture.png": "",
        "cpp/templates/sfinae.md": "#a",
        "howto.md": "Write `{{date}}` or\n```\n<% tp.file.title %>\n```\n#a",
    }
    reading = formats.read(written(tmp_path, files))
    assert ([post.title for post in reading.posts], reading.skipped) == (["sfinae", "howto"], [])
    assert reading.choices() == ["Other files and templates left out: 5."]
    assert formats.read(tmp_path / "meta").posts == []
    assert formats.read(tmp_path / "meta/forms/recipe.md").warnings == ["A template is not learnt."]


def test_tags_in_a_form_that_is_not_read_are_reported(tmp_path):
    files = {"a.md": "# A\n**Tags:** rye", "b.md": "---\nparams:\n  tags: [a]\n---", "c.md": "tags"}
    (warning,) = formats.read(written(tmp_path, files)).warnings
    assert warning.startswith("a.md and 1 more: The note seems to have tags")


def test_the_folder_that_holds_every_note_is_no_tag_however_few_are_read(tmp_path):
    paths = ["content/food/a.md", "content/food/b.md", "content/c.md"]
    options = formats.ReadOptions(folders_as_tags=True)
    written(tmp_path, dict.fromkeys(paths, "Text"))
    reading = formats.read_among(tmp_path, paths, options, known_notes=paths[2:])
    assert [post.tags for post in reading.posts] == [("food",), ("food",)]


def test_too_long_a_note_is_refused_before_it_is_parsed(read):
    with pytest.raises(LimitError, match="8,388,608 bytes"):
        read("#a `b` " * 2_000_000, "n.md")


def test_a_folder_of_org_files_is_one_of_notes(tmp_path):
    note = ":PROPERTIES:\n:ID: 1\n:END:\n#+title: Rye\n#+filetags: :a:b:\nBody"
    reading = formats.read(written(tmp_path, {"a.org": note}))
    assert [(post.title, post.tags, post.text) for post in reading.posts] == [
        ("Rye", ("a", "b"), "Body")
    ]
    assert (reading.format, reading.places[0].file) == ("markdown", "a.org")
