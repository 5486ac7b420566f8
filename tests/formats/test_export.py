import csv
import io
from dataclasses import replace
from datetime import UTC
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from tagrec import formats
from tagrec.cli import tagrec as cli
from tagrec.post import Post

AWKWARD = [*"=+-@'\"\t\r\n ,;|#[]<>&a", "é", "&amp;", "<DT><A ", "</DL>", "\0"]
TEXTS = st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join) | st.text(max_size=6)
POSTS = st.fixed_dictionaries(
    dict.fromkeys(("title", "text", "url", "user", "resource"), TEXTS)
    | {"id": TEXTS.map("{}1".format), "tags": st.lists(TEXTS, max_size=3)}
    | {"time": st.none() | st.datetimes(timezones=st.just(UTC))}
    | {"clues": st.dictionaries(TEXTS, st.lists(TEXTS, max_size=2), max_size=2)}
).map(Post.from_json)
RYE = Post(title="Rye & <b>", tags=('12"', "r&b", "c#"), text="a < b\n</DL>", url="http://e/?a&b")


def written(posts, name):
    file = io.StringIO(newline="")
    losses = formats.write(posts, file, name)
    return file.getvalue(), losses


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("name", ["jsonl", "csv"])
@settings(max_examples=100)
@given(posts=st.lists(POSTS, max_size=4))
def test_posts_read_back_the_same(read, name, posts):
    assert read(written(posts, name)[0]).posts == posts


@given(st.lists(POSTS, max_size=4))
def test_no_cell_is_a_formula(posts):
    rows = csv.reader(io.StringIO(written(posts, "csv")[0], newline=""))
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


def test_bookmark_html_keeps_awkward_text_and_phrases(read):
    phrases = [replace(RYE, tags=(tag,)) for tag in ("big rye bread", "rye bread")]
    for posts in ([RYE], phrases):
        page, losses = written(posts, "netscape")
        assert (read(page).posts, losses) == (posts, [])


def test_bookmark_html_reports_what_it_cannot_keep(tags):
    posts = [replace(RYE, id="x", user="me", tags=("2,4-D",)), Post(title="No URL")]
    page, losses = written(posts, "netscape")
    assert tags(page) == [["2 4-D"]]
    for loss, word in zip(losses, ["comma", "user", "id", "URL"], strict=True):
        assert word in loss


@pytest.mark.parametrize("ending", ["jsonl", "csv", "html"])
def test_an_export_is_learnt_as_the_same_collection(ending, tmp_path, embedded):
    embedded.learn([RYE])
    file, copy = tmp_path / f"out.{ending}", tmp_path / "copy.db"
    run("export", "--store", embedded.store.address, "-o", file)
    run("learn", "--store", copy, file)
    exported = run("export", "--store", copy).stdout
    assert exported == written(embedded.posts(), "jsonl")[0] != ""


def test_graphml_holds_the_three_kinds_of_edge(recommender):
    recommender.learn([Post("1", "Rye loaf", ("<b>\x01", "r&b")), Post("2", "Rye", ("r&b",))])
    output = run("export", "--store", recommender.store.address, "--format", "graphml").stdout_bytes
    graph = ElementTree.fromstring(output)
    nodes = {node.get("id"): [data.text for data in node] for node in graph.iterfind(".//{*}node")}
    edges = {
        (nodes[edge.get("source")][0].lower(), nodes[edge.get("target")][0].lower()): [
            data.text for data in edge
        ]
        for edge in graph.iterfind(".//{*}edge")
    }
    assert ["r&b", "Tag", "2"] in nodes.values()
    assert edges["rye", "r&b"] == ["TITLE_TO_TAG", "2"]
    assert edges["<b>", "r&b"] == ["TAG_TO_TAG", "1"]
    assert edges["loaf", "rye"] == ["TITLE_TO_TITLE", "1"]


def test_an_export_that_fails_keeps_the_earlier_one(tmp_path, monkeypatch):
    def fill_the_disk(posts, file, name):
        file.write("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(formats, "write", fill_the_disk)
    (tmp_path / "out").mkdir()
    (earlier := tmp_path / "out/posts.jsonl").write_text("earlier")
    assert "No space left" in run("export", "--demo", "-o", earlier).stderr
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier"]


def test_the_store_is_never_the_output(embedded):
    address = embedded.store.address
    assert "store itself" in run("export", "--store", address, "-o", address).stderr


def test_reading_options_reach_the_reader(tmp_path):
    (file := tmp_path / "t.csv").write_bytes(
        "Titel,Themen,date\nCrème,a b,1/2/24\n".encode("cp1252")
    )
    columns = ["--column", "title=Titel", "--column", "tags=Themen"]
    run("learn", file, *columns, "--tag-separator=space", "--date-order=dmy", "--encoding=cp1252")
    assert '"title":"Crème","tags":["a","b"],"time":"2024-02-01' in run("export").stdout
    assert "FIELD=NAME" in run("learn", file, "--column", "Themen").stderr
    assert "cp1252" in run("learn", file, "--encoding", "klingon").stderr


@pytest.mark.parametrize("name", ["out.bib", "out.json", "out.XLSX", "out.jsonl.gz"])
def test_another_formats_ending_is_refused_unless_a_format_is_named(tmp_path, name):
    refusal = run("export", "--demo", "-o", tmp_path / name).stderr
    assert ("give --format" in refusal, (tmp_path / name).exists()) == (True, False)
    run("export", "--demo", "-o", tmp_path / name, "--format", "jsonl")
    assert formats.read(tmp_path / name, formats.ReadOptions(format="jsonl")).posts


@pytest.mark.parametrize("name", ["posts", "posts.txt", "posts.jsonl.bak", "posts.2026-05-31"])
def test_any_other_ending_gets_json_lines(tmp_path, name):
    run("export", "--demo", "-o", tmp_path / name)
    assert (tmp_path / name).read_text() == run("export", "--demo").stdout


def test_learn_says_which_columns_it_took(tmp_path):
    (file := tmp_path / "t.csv").write_text("Name,tags,Keywords\nRye,,bread\n")
    assert "t.csv: Took title from Name, tags from Keywords.\n" in run("learn", file).stderr
    assert '"choices":["Took title' in run("learn", file, "--json").stdout.replace(": ", ":")
