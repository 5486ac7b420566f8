"""Review, with quick fingers, slow replies and a second tab."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tagrec.post import Post
from tests.explore.test_lacking import THIN, WHOLE

FIRST, SECOND = Post("first", "Sourdough with rye"), Post("second", "Rebasing in git")


@pytest.fixture
def tab(visit, embedded):
    tab = visit(embedded)
    embedded.learn([SECOND, FIRST], fit=False)
    tab.go("review")
    shows(tab, FIRST)
    return tab


def shows(tab, post):
    expect(tab.page.locator(".about h2")).to_have_text(post.title)


def test_an_edit_in_another_tab_stands_through_saving_and_undoing(tab, embedded):
    other = tab.another()
    other.go("suggest?id=first")
    other.box("Title").fill("A better title")
    other.box("Add a tag").fill("theirs")
    other.button("Save").click()
    other.told("Saved")
    edited = replace(FIRST, title="A better title", tags=("theirs",))  # and still undated
    tab.page.keyboard.type("tmine,theirs\n\n")
    shows(tab, SECOND)
    assert embedded.get("first") == replace(edited, tags=("theirs", "mine"))
    tab.page.keyboard.press("u")
    shows(tab, edited)
    assert embedded.get("first") == edited
    tab.forgive(412)


def test_a_post_forgotten_in_another_tab_stays_gone(tab, embedded):
    other = tab.another()
    other.go("collection/posts")
    other.button(f"Forget {FIRST.title}").click()
    other.button("Forget").click()
    other.told("Forgotten")
    posts = embedded.state.posts
    tab.page.keyboard.type("a\n")
    tab.told("stays forgotten")
    shows(tab, SECOND)
    assert (embedded.get("first"), embedded.state.posts) == (None, posts)
    tab.forgive(404)


def test_a_tag_typed_ahead_goes_to_the_next_post(tab, embedded):
    slow = tab.delay("posts/first")
    tab.page.keyboard.type("tbread\n\nttutorialz")
    tab.page.keyboard.press("Backspace")
    tab.page.keyboard.type("s,us")
    slow.release()
    expect(tab.box("Add a tag")).to_have_value("us")
    tab.page.keyboard.type("age\n\n")
    expect(tab.page.locator("#backlog")).to_have_text("4")
    assert [embedded.get(id).tags for id in ("first", "second")] == [
        ("bread",),
        ("tutorials", "usage"),
    ]


def test_a_failed_save_keeps_the_post_and_its_tags(tab, embedded):
    with tab.failing("posts/first"):
        tab.page.keyboard.type("tbread\n\n")
        tab.told("does not answer")
    shows(tab, FIRST)
    tab.page.keyboard.press("Enter")
    shows(tab, SECOND)
    assert embedded.get("first").tags == ("bread",)


def test_clicks_act_once_and_a_skip_is_taken_back_whole(tab, embedded):
    page = tab.page
    tab.button("Accept bread").dblclick()
    tab.button("Skip").click()
    shows(tab, SECOND)
    page.keyboard.press("u")
    shows(tab, FIRST)
    expect(page.locator(".chosen")).to_have_text("bread")
    tab.button("Accept baking").click()
    page.keyboard.press("Enter")
    shows(tab, SECOND)
    assert embedded.get("first") == replace(FIRST, tags=("bread", "baking"))

    tab.button("Accept git").click()
    tab.button("Save and next").click()
    expect(page.locator(".about h2")).not_to_have_text(SECOND.title)
    tab.button("Save and next").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.keyboard.press("u")
    shows(tab, SECOND)


@pytest.fixture
def lacking(visit, embedded):
    embedded.learn([THIN, *WHOLE])
    tab = visit(embedded, learn=False)
    tab.go("review")
    return tab


def test_a_missing_tag_is_accepted_or_declined_and_either_is_taken_back(lacking, embedded):
    tab, page = lacking, lacking.page
    page.get_by_role("link", name="Look for missing tags").click()
    shows(tab, THIN)
    expect(page.locator(".had .chip")).to_have_text("baking")
    tab.check()
    for keys, tags, notes in [
        ("\n", ("baking",), {"declined": ["bread"]}),
        ("a\n", ("baking", "bread"), {}),
    ]:
        page.keyboard.type(keys)
        expect(page.get_by_text("That was the last one.")).to_be_visible()
        assert (embedded.get("thin").tags, embedded.notes("thin")) == (tags, notes)
        page.keyboard.press("u")
        expect(page.locator(".sheet")).to_be_visible()
        assert (embedded.get("thin"), embedded.notes("thin")) == (THIN, {})


def test_the_search_for_missing_tags_can_fail_or_be_left(lacking, embedded):
    tab, page = lacking, lacking.page
    with tab.failing("lacking"):
        page.get_by_role("link", name="Missing tags", exact=True).click()
        expect(page.get_by_role("alert")).to_contain_text("does not answer")
    slow = tab.delay("lacking")
    tab.button("Try again").click()
    slow.wait()
    page.get_by_role("link", name="Untagged").click()
    slow.release()
    expect(page.get_by_text("Every post has tags.")).to_be_visible()

    page.get_by_role("link", name="Missing tags", exact=True).click()
    shows(tab, THIN)
    with tab.failing("declined/thin"):
        page.keyboard.press("Enter")
        tab.told("does not answer")
    embedded.forget("thin")
    page.keyboard.press("Enter")
    tab.told("stays forgotten")
    expect(page.get_by_text("No post seems to lack a tag.")).to_be_visible()
    tab.forgive(404)
