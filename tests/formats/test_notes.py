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
