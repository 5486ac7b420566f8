import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tagrec.cli import tagrec
from tests.test_docs import blocks, commands_in


@pytest.fixture(autouse=True)
def _files(skos, uri, monkeypatch):
    monkeypatch.chdir(skos.parent)
    Path("tags.txt").write_text("bread\ncoffee\nsoup\n")
    Path("documents").mkdir()
    for path in ("document.txt", "documents/a.txt"):
        Path(path).write_text("Crusty buns for the table")
    lines = {"bread": "Crusty buns with the number", "yeast": "What makes the dough rise at"}
    for name, numbers in (("corpus.tsv", range(4)), ("test.tsv", range(4, 6))):
        rows = [f"{text} {n}\t<{uri(key)}>\n" for key, text in lines.items() for n in numbers]
        Path(name).write_text("".join(rows))


def outputs_of(page):
    results = [CliRunner().invoke(tagrec, words) for words in commands_in(page)]
    assert [result.stderr for result in results if result.exit_code] == []
    return [result.stdout for result in results]


def test_the_page_on_vocabularies(uri, capsys):
    _, first, _, _, subject, answer = outputs_of("docs/vocabularies.md")
    assert first.startswith("bread")
    assert uri("bread") in subject
    assert json.loads(answer)["suggestions"][0]["label"] == "leipä"
    exec(*blocks("docs/vocabularies.md", "python"), {})
    assert capsys.readouterr().out == "bread\n"


def test_moving_from_annif(uri):
    _, learnt, one, batch, measured = outputs_of("docs/annif.md")
    assert "8 added" in learnt
    assert one.split()[0:3:2] == ["leipä", uri("bread")]
    assert json.loads(batch)["suggestions"][0]["uri"] == uri("bread")
    assert any("ranker" in line and "1.000" in line for line in measured.splitlines()), measured
