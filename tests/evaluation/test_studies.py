import json
from hashlib import md5

import pytest
from click.testing import CliRunner

from tagrec import Post, fetch
from tagrec.cli import tagrec as cli
from tagrec.documents import read_document
from tagrec.errors import InputError
from tagrec.evaluation.preprocessing import TitleStudy
from tagrec.evaluation.statistics import statistics

PAGE = b"""<html><title>The rye bread</title><body><h1>Baking</h1><h3>Bread</h3>
<p>Flour, water <a href="/">and salt</a></p></body></html>"""
URLS = ["https://example.org/rye", "https://example.org/gone"]


def by_name(rows):
    return {next(iter(row.values())): row for row in rows}


def test_statistics_against_a_worked_example():
    rows = [("ann", "r1", "ab"), ("ann", "r1", "Ab"), ("ann", "r2", "a"), ("bob", "r1", "bc")]
    sizes, relations = statistics([Post(user=u, resource=r, tags=(*t,)) for u, r, t in rows])
    assert [row["number"] for row in sizes.rows] == [4, 7, 2, 2, 3, 1]
    assert {row["name"]: [*row.values()][1:] for row in relations.rows} == {
        "Tags per post": [7 / 4, 7 / 4, 7 / 12],
        "Users per resource": [2, 3 / 2, 3 / 4],
        "Tags per resource": [7 / 2, 2, 4 / 6],
        "Resources per user": [2, 3 / 2, 3 / 4],
        "Tags per user": [7 / 2, 2, 4 / 6],
        "Users per tag": [7 / 3, 4 / 3, 4 / 6],
        "Resources per tag": [7 / 3, 4 / 3, 4 / 6],
        "Related tags per tag": [2, 4 / 3, 4 / 9],
    }


def test_preprocessing_steps_against_a_worked_example():
    study = TitleStudy([Post(title="The 2 best cats of the web", tags=("Cats", "web"))], "english")
    steps, lengths, parts = (by_name(table.rows) for table in study.tables)
    assert (steps["none"]["words"], steps["none"]["distinct"]) == (7, 6)
    assert {name: row["f1"] for name, row in steps.items()} == {
        "none": 4 / 8,
        "--characters alphabetic": 4 / 7,
        "--characters alphanumeric": 4 / 8,
        "--drop-stop-words": 4 / 6,
        "--min-length 3": 4 / 6,
        "--max-length 6": 4 / 8,
        "--min-length 3 --max-length 6": 4 / 6,
        "--parts-of-speech NN,NNS": 1,
        "--stemmer porter": 2 / 8,
        "--stemmer lancaster": 2 / 8,
        "--stem": 2 / 8,
    }
    assert [lengths[low]["20"] for low in (2, 3, 4, 5)] == [4 / 7, 4 / 6, 2 / 4, 0]
    assert parts["NN"] == {"class": "NN", "tags": 1 / 2, "titles": 1 / 7, "f1": 2 / 3}


def test_posts_without_titles_cannot_be_studied():
    with pytest.raises(InputError, match="titles"):
        TitleStudy([Post(text="words", tags=("a",))], "english")


@pytest.fixture
def study(embedded):
    embedded.learn({"title": "Bread", "url": url, "tags": ["bread", "baking"]} for url in URLS)
    store = ["--store", embedded.store.address]
    return lambda *options: CliRunner().invoke(cli, ["study", *options, *store, "--json"])


def check_density(result):
    found = json.loads(result.stdout)
    elements = by_name(found["density_by_element"])
    f1 = [elements[name]["f1"] for name in ("title", "h1", "h2", "h3", "a", "body")]
    assert f1 == [2 / 4, 2 / 3, 0, 2 / 3, 0, 0]
    assert [elements[name]["words"] for name in ("title", "a", "body")] == [2, 1, 3]
    assert by_name(found["density_by_field"])["title"]["recall"] == 1 / 2
    assert "Read 1 of the 2 pages tried." in found["summary"]


def test_density_of_saved_pages(study, tmp_path):
    (folder := tmp_path / "pages").mkdir()
    assert "Name each after" in study("density", "--pages", str(folder)).output
    for url, content in zip(URLS, [PAGE, b""], strict=True):
        (folder / f"{md5(url.encode()).hexdigest()}.html").write_bytes(content)
    check_density(study("density", "--pages", str(folder)))


def test_density_fetches_only_when_told_to(study, monkeypatch):
    fetched = []

    def fake_fetch(url):
        fetched.append(url)
        return read_document(PAGE if url == URLS[0] else b"")

    monkeypatch.setattr(fetch, "fetch", fake_fetch)
    assert "density_by_element" not in json.loads(study("density").stdout)
    assert not fetched
    check_density(study("density", "--fetch"))


def test_every_study_runs_on_the_demo_and_saves_its_plots(tmp_path):
    page = tmp_path / "study.html"
    result = CliRunner().invoke(cli, ["study", "all", "--demo", "-m", "quick", "-o", str(page)])
    assert result.exit_code == 0, result.output
    for words in ("Related tags per tag", "--drop-stop-words", "quick does best with"):
        assert words in result.output
    assert page.read_text().count("<img") == 6


def test_an_empty_store_has_nothing_to_study():
    assert "tagrec learn" in CliRunner().invoke(cli, ["study", "statistics"]).output
