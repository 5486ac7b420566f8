import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from tagrec import formats
from tagrec.cli import tagrec
from tagrec.demo import demo_posts

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


def commands_in(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("tagrec ")]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture
def _bookmarks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Path("bookmarks.html").open("w", encoding="utf-8") as file:
        formats.write(demo_posts(), file, "netscape")


def test_the_readmes_commands_run(_bookmarks):
    commands = commands_in("README.md")
    results = {words[0]: CliRunner().invoke(tagrec, words) for words in commands}
    assert [result.exit_code for result in results.values()] == [0] * 4
    assert results["suggest"].stdout.startswith("jquery")


def test_the_tutorial_can_be_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = [CliRunner().invoke(tagrec, words) for words in commands_in("docs/tutorial.md")]
    assert [result.exit_code for result in results] == [0] * 8
    _, _, suggested, _, _, written, _, synced = (result.stdout for result in results)
    assert "with “sourdough” in the title" in suggested
    assert re.search("Tagged [1-9]", written)
    assert "320 unchanged" in synced


@pytest.mark.parametrize(
    ("page", "start"),
    [
        ("README.md", "bread"),
        ("docs/python.md", "bread"),
        ("docs/sources.md", "320 []"),
        ("docs/formats.md", "netscape 320"),
        ("docs/evaluation.md", "ranker Estimate"),
    ],
)
def test_the_python_example_runs(page, start, _bookmarks, capsys):
    exec("".join(blocks(page, "python")), {})
    assert capsys.readouterr().out.startswith(start)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_name_real_verbs_and_options(page):
    for words in commands_in(page):
        result = CliRunner().invoke(tagrec, [*words, "--help"])
        assert result.exit_code == 0, (words, result.output)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_every_verb_is_in_the_manual():
    manual = (ROOT / "docs/usage.md").read_text()
    assert [verb for verb in tagrec.list_commands(None) if f"`{verb}" not in manual] == []
