"""A post's clues are shown and edited, and no edit drops one."""

import pytest
from playwright.sync_api import expect

PAPER = {
    "id": "paper",
    "title": "Notes on the engine",
    "tags": ["history"],
    "time": "1843-09-01T00:00:00Z",
    "clues": {"author": ["Ada"], "journal": ["Memoirs"]},
}


@pytest.fixture
def tab(visit, embedded):
    tab = visit(embedded)
    embedded.learn([PAPER], fit=False)
    tab.go("suggest?id=paper")
    expect(tab.page.locator(".clues .chip")).to_have_text(["author: Ada", "journal: Memoirs"])
    return tab


def test_two_tabs_keep_each_others_clues_and_are_told_of_a_clash(tab, embedded):
    embedded.learn(
        [PAPER | {"clues": {"author": ["Ada", "Luigi"], "journal": ["Memoirs"], "in": "x"}}]
    )
    tab.button("Remove journal: Memoirs").click()
    tab.box("Add a clue").fill("Charles")
    tab.button("Save").click()
    tab.told("Write a clue as a name and a value")
    tab.box("Add a clue").fill("Author = Charles")
    tab.button("Save").click()
    tab.told("author was changed elsewhere. It is now “Ada, Luigi”")
    tab.button("Save").click()
    tab.told("Saved and learnt")
    assert embedded.get("paper").clues_by_name() == {"author": ["Ada", "Charles"], "in": ["x"]}
    tab.forgive(412)


def test_a_post_that_is_edited_or_added_anew_keeps_all_that_it_had(tab, embedded):
    before = embedded.get("paper")
    tab.box("Add a tag").fill("maths")
    embedded.forget("paper")
    for told in ("forgotten elsewhere", "Saved and learnt"):
        tab.button("Save").click()
        tab.told(told)
    *_, added = embedded.posts()
    assert added.with_id("paper") == before.with_tags(("history", "maths"))
    tab.forgive(404)

    tab.go("suggest?title=Something+else&clue=author=Ada")
    expect(tab.page.locator(".clues .chip")).to_have_text(["author: Ada"])


def test_a_second_documents_clues_take_the_place_of_the_first_ones(tab):
    for author in ("Luigi", "Charles"):
        tab.upload("a.html", f'<meta name="author" content="{author}"><p>By {author}.')
        chips = ["author: Ada", "journal: Memoirs", f"author: {author}"]
        expect(tab.page.locator(".clues .chip")).to_have_text(chips)
