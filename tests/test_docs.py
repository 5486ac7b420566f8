import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from tagrec import formats
from tagrec.cli import tagrec
from tagrec.demo import demo_posts

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


def test_the_readmes_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Path("bookmarks.html").open("w", encoding="utf-8") as file:
        formats.write(demo_posts(), file, "netscape")
    lines = [line for block in blocks("README.md", "sh") for line in block.splitlines()]
    commands = [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("tagrec ")
    ]
    results = {words[0]: CliRunner().invoke(tagrec, words) for words in commands}
    assert [result.exit_code for result in results.values()] == [0] * 4
    assert results["suggest"].stdout.startswith("jquery")


@pytest.mark.parametrize("page", ["README.md", "docs/usage.md"])
def test_the_python_example_runs(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (example,) = blocks(page, "python")
    exec(example, {})
    assert capsys.readouterr().out.startswith("bread")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_verb_is_in_the_manual():
    manual = (ROOT / "docs/usage.md").read_text()
    assert [verb for verb in tagrec.list_commands(None) if f"`{verb}" not in manual] == []
