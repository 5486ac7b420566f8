import gzip
import io
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import formats
from tagrec.errors import InputError, LimitError
from tagrec.formats import _limits, _registry
from tagrec.formats._source import Source

PART = "title,url,time_added,tags,status\n%s,https://example.org,1,a|b c,unread\n"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def test_a_zip_is_read_part_by_part(read):
    parts = {"p1.csv": PART % "B", "p0.csv": PART % "A", "__MACOSX/p0.csv": "x", "a.png": b"\x89"}
    reading = read(zipped(parts | {"README.md": "Your export"}))
    assert (reading.format, [post.title for post in reading.posts]) == ("pocket", ["A", "B"])
    assert [str(s) for s in reading.skipped] == [
        "a.png: The format is not one that tagrec recognises. Name it with --format, or name a "
        "table's columns, as in --column title=Headline."
    ]
    assert reading.left_out == 1


def test_one_unreadable_part_refuses_the_whole(read):
    with pytest.raises(InputError, match=r"export: p1\.csv: line 2"):
        read(zipped({"p0.csv": PART % "A", "p1.csv": PART % '"B'}))


def test_standard_input(samples, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(samples["csv"].read_bytes())))
    assert formats.read("-").posts == formats.read(samples["csv"]).posts


def test_an_empty_file_has_no_posts_and_says_so(read):
    reading = read(b"")
    assert (reading.posts, reading.warnings) == ([], ["The file is empty."])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\n\xff\xfe", "--format"),
        (gzip.compress(b'{"title": "a"}\n' * 99)[:-9], "cut short"),
        (zipped({"a.csv": PART})[:-9], "cut short"),
        (zipped({"[Content_Types].xml": ""}), "one document"),
        (zipped({"a.gz": gzip.compress(b"a")}), "inside a ZIP"),
    ],
    ids=range(5),
)
def test_a_refusal_names_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@given(st.data())
def test_a_damaged_archive_is_read_or_refused(read, data):
    part = (PART % "A").encode()
    archive = bytearray(
        data.draw(st.sampled_from([zipped({"a.csv": part}), gzip.compress(part, mtime=0)]))
    )
    archive[data.draw(st.integers(4, len(archive) - 1))] = data.draw(st.integers(0, 255))
    try:
        posts = read(bytes(archive)).posts
    except InputError:
        posts = []
    assert [post.title for post in posts] in ([], ["A"])


def test_a_missing_file_and_an_unknown_format_are_named(tmp_path, read):
    with pytest.raises(InputError, match=r"Cannot read .*gone"):
        formats.read(tmp_path / "gone")
    with pytest.raises(InputError, match="Choose from annif"):
        read("a", format="os")


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a": data})])
def test_an_archive_that_unpacks_too_far_is_refused(read, pack):
    with pytest.raises(LimitError, match="200 times"):
        read(pack(b'{"title": "a"}\n' + b" " * 2 * _limits.UNPACK_ALLOWANCE))
    with pytest.raises(LimitError, match="1,000 bytes"):
        read(pack(b'{"title": "a"}\n' * 99), max_unpacked_bytes=1_000)


@pytest.mark.parametrize(
    ("limit", "name"), [("LINE_LENGTH", "jsonl"), ("WHOLE_FILE_BYTES", "bibtex")]
)
def test_too_long_a_line_or_file_is_refused(limit, name, samples, monkeypatch):
    monkeypatch.setattr(_limits, limit, 100)
    with pytest.raises(LimitError, match="100"):
        formats.read(samples[name])


@pytest.mark.parametrize(
    ("name", "opening", "item"),
    [
        ("stackexchange", "<posts>", '<row Title="Rye"/>'),
        ("social-tagging", "<articles>", "<article><title>Rye</title></article>"),
        ("pinboard-xml", "<posts>", '<post description="Rye"/>'),
        ("jsonl", "", '{"title": "Rye"}'),
        ("json", "[", '{"title": "Rye", "tags": []},'),
        ("pinboard-json", "[", '{"description": "Rye"},'),
        ("wallabag", '{"_embedded": {"items": [', '{"title": "Rye"},'),
        ("github", "[", '{"title": "Rye"},'),
        ("evernote", "<en-export>", "<note><title>Rye</title></note>"),
        ("endnote", "<xml><records>", "<record><titles><title>Rye</title></titles></record>"),
        ("nbib", "", "PMID- 1\nTI  - Rye"),
        ("fasttext", "", "__label__a Rye"),
        ("annif", "", "Rye\t<http://e/1>"),
        ("ris", "", "TY  - JOUR\nTI  - Rye\nER  - "),
    ],
)
def test_a_dump_is_streamed(name, opening, item):
    file = io.BytesIO((opening + f"{item}\n" * 300_000).encode())
    rows = _registry.reader(name).read(Source(file, "dump", formats.ReadOptions()))
    assert next(iter(rows)).fields["title"] == "Rye"
    assert file.tell() < len(file.getvalue()) / 10


def test_reading_json_lines_imports_no_other_parser(samples):
    script = "import sys, tagrec.formats as f; f.read(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, samples["jsonl"]], text=True)
    assert not {"bs4", "lxml", "yaml", "bibtexparser", "dateutil", "numpy"} & set(loaded.split())


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.bib", "a.json", "a.md", "a"])
@pytest.mark.parametrize("line", [b"\n", b" ,,\r\n"])
def test_a_file_of_empty_lines_is_refused_after_a_part_of_it(name, line, monkeypatch):
    monkeypatch.setattr(_limits, "EMPTY_LINES", 20_000)
    monkeypatch.setattr(_limits, "SKIPPED_ROWS", 100)
    opening = {"a.csv": b"title,tags\n", "a.json": b"[", "a": b"TY  - JOUR\n"}.get(name, b"{}\n")
    file = io.BytesIO(opening + line * 2 * 10**6)
    with pytest.raises(InputError, match=r"empty lines|broken on|100 rows"):
        formats.read_stream(file, name)
    assert file.tell() < 10**6


@pytest.mark.parametrize(
    ("opening", "row"),
    [("[", "{},"), ('{"posts": [', "{},"), ('{"title": "a"}\n', "junk\n"), ("url\n", "a,b\n")],
)
def test_a_file_of_unreadable_rows_is_given_up(opening, row, monkeypatch):
    monkeypatch.setattr(_limits, "SKIPPED_ROWS", 100)
    file = io.BytesIO((opening + row * 10**6).encode())
    with pytest.raises(LimitError, match="100 rows cannot be read"):
        formats.read_stream(file, "export")
    assert file.tell() < 10**6


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"SQLite format 3\0", "Export bookmark HTML"),
        (b"mozLz40\0{}", "choose Backup"),
        (b"bplist00", "Safari"),
        (b"\xd0\xcf\x11\xe0", "as .xlsx"),
        (b"%PDF-1.7", "suggest --file"),
        (b"7z\xbc\xaf", "Unpack"),
        ("RT Journal Article\nA1 Rye\n", "Export RIS"),
        ("%0 Book\n%T Title\n", "Export XML or RIS"),
        ("RT Journal Article\nSR Electronic\n", "RefWorks"),
        ('"TITLE","Rye"\n"AUTHOR NAMES","A","B"\n"ABSTRACT","Dense"\n', "by column"),
        ("- <https://a.test>\n- [Rye](https://b.test) <!-- TAGS: a,b -->\n", "buku"),
        ('<rdf:RDF xmlns:z="http://www.zotero.org/namespaces/export#"/>', "export CSV"),
        ("<PubmedArticleSet><PubmedArticle/>", "format named PubMed"),
        ('<opml version="2.0"><head/>', "each feed"),
    ],
)
def test_a_known_file_that_is_not_read_gets_advice(read, content, advice):
    with pytest.raises(InputError, match=advice):
        read(content)


def test_a_listing_has_files_and_links_to_files_but_nothing_hidden_or_copied(tmp_path):
    for path in ("b/c/d.md", "a.md", "b/.e", ".git/f", "node_modules/g", "logseq/bak/pages/h.md"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).touch()
    for name, target in {"alias.md": "a.md", "loop": ".", "gone.md": "nothing", "i": "i"}.items():
        (tmp_path / name).symlink_to(target)
    assert formats.list_folder(tmp_path) == ["a.md", "alias.md", "b/c/d.md"]


def test_the_package_has_its_public_names_and_imports_no_reader_until_one_is_used():
    script = "import sys, tagrec.formats as f; f.names(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"tagrec.formats._source", "tagrec.formats.markdown", "w3lib"} & {*loaded}
    assert all(hasattr(formats, name) for name in formats.__all__)
