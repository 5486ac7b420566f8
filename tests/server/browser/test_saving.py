"""Suggest's form loses nothing, and changes only what the user means to."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect
from werkzeug import Request, Response

from tagrec import methods
from tagrec.post import Post

URL = "https://example.org/quokka"
SAVED = Post("saved", "Quokka\nfacts", ("animals",), "Line one\r\nLine two\n", URL, resource="r")


@Request.application
def site(request):
    name = request.path.strip("/")
    return Response(f"<title>On {name}</title><p>Much about {name}.", mimetype="text/html")


@pytest.fixture
def tab(visit, embedded):
    tab = visit(embedded, fetch_private=True)
    embedded.learn([SAVED], fit=False)
    return tab


def fill(tab, **values):
    labels = {"title": "Title", "url": "URL", "text": "Description or text", "tag": "Add a tag"}
    for name, value in values.items():
        tab.box(labels[name]).fill(value)


def save(tab, told="Saved"):
    tab.page.evaluate("document.querySelector('#toasts').replaceChildren()")
    tab.button("Save").click()
    tab.told(told)


def found(tab, words):
    posts = tab.api(f"posts?q={words}")["posts"]
    return [(post.get("title"), post.get("url"), post["tags"]) for post in posts]


@pytest.mark.parametrize(
    ("field", "old", "new"), [("url", URL + "s", URL + "z"), ("title", "Quokkas", "Quokkaz")]
)
def test_a_new_post_under_an_edited_ones_old_name_is_a_second_post(tab, field, old, new):
    tab.go()
    fill(tab, **{field: old}, tag="first")
    save(tab)
    tab.button("Edit").click()
    expect(tab.page.locator(".note")).to_be_visible()
    fill(tab, **{field: new})
    save(tab)
    fill(tab, **{field: old}, tag="second")
    save(tab)
    assert [found(tab, name)[0][2] for name in (new, old)] == [["first"], ["second"]]


def test_a_title_or_file_saved_twice_keeps_its_tags(tab):
    page = tab.go()
    fill(tab, title="Wombats", tag="animals")
    save(tab)
    fill(tab, title="Wombats")
    save(tab, "you have this post already")
    expect(page.locator(".chosen")).to_have_text("animals")
    save(tab)
    assert found(tab, "wombats") == [("Wombats", None, ["animals"])]

    tab.upload("a.html", "<title>Numbats</title><p>They eat termites.")
    fill(tab, tag="animals")
    save(tab)
    tab.upload("a.html", "<title>Numbats</title><p>They eat termites.")
    expect(page.get_by_text("already in your collection")).to_be_visible()
    expect(page.locator(".chosen")).to_have_text("animals")
    tab.upload("b.html", "<title>Bilbies</title><p>They dig.")
    save(tab)
    assert found(tab, "numbats") == [("Numbats", None, ["animals"])]
    assert found(tab, "bilbies") == [("Bilbies", None, [])]
    tab.forgive(412)


def test_a_failed_look_up_wipes_nothing(tab, embedded):
    tab.go()
    with tab.failing("lookup"):
        fill(tab, url=URL)
        save(tab, "does not answer")
    assert embedded.get("saved") == SAVED
    expect(tab.box("URL")).to_have_value(URL)
    tab.forgive(412)


def test_a_saved_link_that_is_replaced_leaves_nothing_behind(tab, embedded):
    page = tab.go()
    fill(tab, url=f"{URL}/?utm_source=feed", tag="mine")
    page.keyboard.press("Enter")
    expect(tab.box("Title")).to_have_value("Quokka facts")
    fill(tab, url="https://example.org/wombat")
    expect(tab.box("Description or text")).to_be_empty()
    save(tab)
    assert found(tab, "wombat") == [(None, "https://example.org/wombat", ["mine"])]

    slow = tab.delay("lookup")
    fill(tab, url=URL, tag="")
    slow.wait()
    fill(tab, url="https://example.org/numbat")
    slow.release()
    save(tab)
    assert found(tab, "numbat") == [(None, "https://example.org/numbat", [])]
    assert embedded.get("saved") == SAVED


def test_an_edit_changes_one_field_and_goes_back_to_the_search(tab, embedded):
    page = tab.go("collection/posts?q=quokka&tag=animals")
    page.get_by_role("link", name="Edit Quokka").click()
    fill(tab, tag="cute")
    save(tab)
    expect(page.locator(".posts .chip")).to_have_text(["animals", "cute"])
    expect(page.get_by_role("searchbox")).to_have_value("quokka")
    assert embedded.get("saved") == replace(SAVED, tags=("animals", "cute"))  # and so undated


def test_two_tabs_keep_each_others_edits_and_are_told_of_a_clash(tab, embedded):
    other, third, last = tabs = [tab.another() for _ in range(3)]
    for each in (tab, *tabs):
        expect(each.go("suggest?id=saved").locator(".note")).to_be_visible()
    fill(other, title="Theirs", tag="theirs")
    save(other)
    fill(tab, text="Mine", tag="mine")
    save(tab)
    both = replace(SAVED, title="Theirs", text="Mine", tags=("animals", "theirs", "mine"))
    assert embedded.get("saved") == both

    fill(third, title="A third")
    save(third, "It is now “Theirs”")
    assert embedded.get("saved") == both
    save(third)
    assert embedded.get("saved") == replace(both, title="A third")

    embedded.forget("saved")
    save(last, "was forgotten elsewhere")
    assert not found(tab, "quokka")
    tab.forgive(412)
    tab.forgive(404)


def test_a_second_document_takes_the_first_ones_place(tab, host):
    url, text = host(site), tab.box("Description or text")
    tab.go()
    fill(tab, text="My note")
    for name in ("git", "rye"):
        fill(tab, url=url + name)
        tab.button("Fetch").click()
        expect(tab.box("Title")).to_have_value(f"On {name}")
        expect(text).to_have_value(f"My note\n\nMuch about {name}.")
    fill(tab, text="My note\n\nMuch about barley.")
    tab.upload("a.html", "<title>On CSS</title><p>Grids.")
    expect(tab.box("Title")).to_have_value("On CSS")
    expect(text).to_have_value("My note\n\nGrids.")
    tab.button("Undo").click()
    expect(text).to_have_value("My note\n\nMuch about barley.")


def test_save_waits_for_a_slow_fetch_and_another_link_drops_it(tab, host):
    url = host(site)
    tab.go()
    slow = tab.delay("fetch")
    fill(tab, url=url + "wombats")
    tab.button("Fetch").click()
    tab.button("Save").click()
    slow.release()
    tab.told("Saved")
    assert found(tab, "wombats") == [("On wombats", url + "wombats", [])]

    slow = tab.delay("fetch")
    fill(tab, url=url + "numbats")
    tab.button("Fetch").click()
    fill(tab, url=url + "bilbies")
    slow.release()
    expect(tab.box("Title")).to_be_empty()
    expect(tab.box("Description or text")).to_be_empty()


def test_a_draft_outlasts_a_reload_and_a_step_away(tab, embedded):
    paper = "A long paper on rye. " * 500
    for view in ("suggest", "suggest?id=saved"):
        page = tab.go(view)
        fill(tab, title="Edited", text=paper)
        page.reload()
        page.get_by_role("link", name="Browse", exact=True).click()
        expect(page.locator(".map")).to_be_visible()
        page.go_back()
        expect(tab.box("Title")).to_have_value("Edited")
        expect(tab.box("Description or text")).to_have_value(paper)
    save(tab)
    assert embedded.get("saved") == replace(SAVED, title="Edited", text=paper)


def test_a_tag_is_accepted_once_moves_no_row_and_ctrl_enter_saves(tab):
    page = tab.go("suggest?title=Sourdough+for+wombats")
    names = page.locator(".suggestions .name .clip")
    expect(names.first).to_be_visible()
    offered = names.all_inner_texts()
    tab.button(f"Accept {offered[0]}").dblclick()
    expect(page.locator(".results")).to_have_attribute("aria-busy", "false")
    expect(names).to_have_text(offered)
    page.mouse.move(0, 0)
    expect(names.first).not_to_have_text(offered[0])
    page.keyboard.press("Control+Enter")
    tab.told("Saved")
    assert found(tab, "wombats")[0][2] == offered[:1]


def test_a_method_that_is_not_installed_is_marked_and_the_menu_stays(tab, monkeypatch):
    listed = [each | {"installed": each["name"] != "lda"} for each in methods.describe()]
    monkeypatch.setattr(methods, "describe", lambda: listed)
    page = tab.go("suggest?title=Sourdough&method=lda")
    expect(page.get_by_role("alert")).to_contain_text("“lda” is not installed")
    expect(page.locator("option:disabled")).to_have_text("lda (not installed)")
    tab.box("Method").select_option("ranker")
    expect(page.locator(".suggestions")).to_contain_text("bread")
