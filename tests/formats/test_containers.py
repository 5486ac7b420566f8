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
        "a.png: It is in no format that tagrec recognises."
    ]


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
        (b"%PDF-1.7\n\xff\xfe", "--format"),
        (gzip.compress(b'{"title": "a"}\n' * 99)[:-9], "cut short"),
        (zipped({"a.csv": PART})[:-9], "cut short"),
        (zipped({"[Content_Types].xml": ""}), "as CSV"),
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
    ("limit", "name"), [("LINE_LENGTH", "jsonl"), ("WHOLE_FILE_BYTES", "json")]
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
        ("fasttext", "", "__label__a Rye"),
        ("annif", "", "Rye\t<http://e/1>"),
        ("ris", "", "TY  - JOUR\nTI  - Rye\nER  - "),
    ],
)
def test_a_dump_is_streamed(name, opening, item):
    file = io.BytesIO((opening + f"{item}\n" * 100_000).encode())
    rows = _registry.reader(name).read(Source(file, "dump", formats.ReadOptions()))
    assert next(iter(rows)).fields["title"] == "Rye"
    assert file.tell() < len(file.getvalue()) / 10


def test_reading_json_lines_imports_no_other_parser(samples):
    script = "import sys, tagrec.formats as f; f.read(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, samples["jsonl"]], text=True)
    assert not {"bs4", "lxml", "yaml", "bibtexparser", "dateutil", "numpy"} & set(loaded.split())
