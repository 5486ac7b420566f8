"""With no confidence given, the collection's latest posts decide what is written."""

import re

import pytest
from click.testing import CliRunner

from tagrec import apply
from tagrec.cli import tagrec as cli
from tests.evaluation.test_check_up import POSTS


@pytest.fixture
def note(tmp_path):
    (note := tmp_path / "loaf.md").write_text("# Sourdough\n")
    return note


def run(recommender, *words):
    return CliRunner().invoke(
        cli, ["apply", "--store", recommender.store.address, *map(str, words)]
    )


def test_steady_habits_are_followed_and_the_expected_share_is_said(embedded, note):
    embedded.learn(POSTS)
    result = run(embedded, note, "--write")
    assert re.search(r"your latest 40 posts, expect about 9\d% of them to be right", result.stderr)
    assert note.read_text() == "---\ntags: [bread]\n---\n# Sourdough\n"


def test_nothing_is_written_once_habits_have_changed(embedded, note):
    embedded.learn([*POSTS[:180], *(post.with_tags((post.id,)) for post in POSTS[180:])])
    result = run(embedded, note, "--write")
    assert "No tags are safe to write to untagged items" in result.stderr
    assert (result.exit_code, note.read_text()) == (0, "# Sourdough\n")
    assert "+ bread" in run(embedded, note, "--confidence=0").stdout


def test_the_users_own_tags_need_no_threshold(embedded, note):
    embedded.imports.learn(note)
    embedded.learn([next(embedded.posts()).with_tags(("mine",))])
    plan = apply.propose(embedded, apply.Files(embedded, note))
    assert ([proposal.tags for proposal in plan.proposals], plan.thresholds) == ([["mine"]], {})


def test_an_earlier_rehearsal_is_not_repeated(embedded, note):
    embedded.learn(POSTS)
    first = apply.propose(embedded, apply.Files(embedded, note))
    again = apply.propose(embedded, apply.Files(embedded, note), confidence=first.rehearsal)
    assert again.rehearsal is first.rehearsal
    assert again.proposals == first.proposals != []


def test_a_note_with_one_tag_gains_its_topic_and_whole_notes_gain_nothing(embedded, tmp_path):
    embedded.learn([post.with_tags(("seed", *post.tags)) for post in POSTS])
    (folder := tmp_path / "notes").mkdir()
    (folder / "thin.md").write_text("---\ntags: [seed]\n---\n# Sourdough")
    (folder / "whole.md").write_text(whole := "---\ntags: [seed, music]\n---\n# Violin")
    (folder / "untagged.md").write_text("Violin")
    embedded.imports.learn(folder)
    result = run(embedded, folder, "--missing", "--write")
    assert "    seed + bread (" in result.stdout
    assert "Tags are written to items with one tag" in result.stderr
    assert "No tags are safe to write to items with several tags" in result.stderr
    texts = [note.read_text() for note in sorted(folder.iterdir())]
    assert texts == ["---\ntags: [seed, bread]\n---\n# Sourdough", "Violin", whole]


def test_the_rehearsal_has_the_collections_vocabulary(embedded, note):
    embedded.vocabulary.load(["bread", "astronomy"], closed=True)
    embedded.learn(POSTS)
    plan = apply.propose(embedded, apply.Files(embedded, note))
    (marks,) = plan.rehearsal.marks.values()
    assert sum(hit for post in marks.posts for _, hit in post) == 20
