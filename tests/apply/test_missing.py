"""Adding tags to items that have some."""

import pytest

from tagrec import apply

RYE, THIN = "notes:notes/rye.md", "---\ntags: [seed]\n---\n# Sourdough loaf with rye\n"


@pytest.fixture
def note(embedded, notes):
    (note := notes / "rye.md").write_text(THIN)
    embedded.imports.learn(notes)
    return note


@pytest.fixture
def target(embedded, notes):
    return lambda: apply.Files(embedded, notes)


@pytest.fixture
def plan(embedded, target):
    choices = {"k": 1, "confidence": 0, "method": "quick", "missing": True, "only": [RYE]}
    return lambda: apply.propose(embedded, target(), **choices)


def test_added_tags_wait_for_a_confirmation_and_the_old_ones_stay_learnt(
    embedded, notes, note, target, plan
):
    assert apply.write(embedded, plan()).done == {RYE: ("bread",)}
    embedded.imports.learn(notes)
    assert embedded.get(RYE).tags == ("seed",)
    assert (plan().rejected, plan().proposals) == (1, [])
    assert [post.tags for post in apply.unconfirmed(embedded, target())] == [("bread",)]
    apply.confirm(embedded, target())
    assert embedded.get(RYE).tags == ("seed", "bread")


def test_a_tag_that_the_user_took_out_is_not_offered_again(embedded, note, target, plan):
    apply.write(embedded, plan())
    note.write_text(THIN)
    apply.confirm(embedded, target())
    assert (plan().rejected, plan().proposals) == (0, [])


def test_a_tag_that_was_taken_out_since_the_last_import_does_not_come_back(
    embedded, notes, note, plan
):
    note.write_text(THIN.replace("seed", "seed, bread"))
    embedded.imports.learn(notes)
    note.write_text(THIN)
    assert plan().proposals == []


def test_tags_given_in_tagrec_are_written_as_the_users_own_run_upon_run(
    embedded, note, target, plan
):
    for tags in [("seed", "a"), ("seed", "a", "b")]:
        embedded.learn([embedded.get(RYE).with_tags(tags)])
        assert apply.write(embedded, plan()).done == {RYE: tags[-1:]}
    assert "[seed, a, b]" in note.read_text()
    assert apply.unconfirmed(embedded, target()) == []
    assert [apply.undo(embedded, target()).done[RYE] for _ in range(2)] == [("b",), ("a",)]
    assert note.read_text() == THIN


def test_the_new_name_of_a_merged_tag_is_not_a_missing_one(embedded, note, plan):
    embedded.merges.merge(["seed"], "bread")
    assert not any("bread" in proposal.tags for proposal in plan().proposals)
