"""What does not depend on the store: looks, failures, signing in, and other sites."""

from urllib.parse import unquote

import pytest
from playwright.sync_api import expect
from werkzeug import Response

from tagrec.errors import StoreError

TOKEN = "0123456789abcdef"
ARTICLE = Response("<title>C# & sourdough</title><p>Feed the starter.", mimetype="text/html")
VIEWS = {
    "suggest": ".examples button",
    "suggest?title=Sourdough+with+rye&method=harenslak": ".network .node",
    "browse": ".topic a",
    "browse?open=tag:bread": ".neighbours .node",
    "collection": ".cloud a",
    "collection/posts": ".posts li",
    "collection/tags": ".tag-box",
    "collection/vocabulary": ".state-title",
    "collections": ".rows",
    "collection/sources": ".state",
    "collection/settings": ".settings",
    "review": ".offers li",
}


def test_every_view_fits_a_phone_in_the_dark(visit, embedded):
    window = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
    tab = visit(embedded, window=window)
    for view, content in VIEWS.items():
        expect(tab.go(view).locator(content).first).to_be_visible()
        tab.check()


def test_the_chosen_theme_is_kept(visit, embedded):
    tab = visit(embedded)
    tab.go()
    tab.button("Switch between light and dark").click()
    expect(tab.go("review").locator("html")).to_have_css("color-scheme", "dark")


def test_signing_in_and_out(visit, embedded):
    tab = visit(embedded, token=TOKEN)
    page = tab.go("collection")
    tab.box("Token").fill("not-the-token")
    tab.button("Sign in").click()
    expect(page.get_by_role("alert")).to_have_text("That token is wrong, or it has changed.")
    tab.check()
    tab.box("Token").fill(TOKEN)
    tab.button("Sign in").click()
    page.set_input_files(
        "[type=file]", {"name": "a.csv", "mimeType": "", "buffer": b"title,tags\na,b"}
    )
    expect(page.locator(".report")).to_contain_text("Learnt 1 post")
    with page.expect_download() as download:
        tab.button("Export as JSON Lines").click()
    assert len(download.value.path().read_text().splitlines()) == embedded.status()["posts"]
    tab.button("Sign out").click()
    expect(tab.box("Token")).to_be_visible()
    tab.forgive(401)


def test_another_site_can_neither_read_nor_change_the_collection(visit, embedded, host):
    tab = visit(embedded)
    before = embedded.state.version
    other = tab.page.context.new_page()
    other.goto(host(ARTICLE))
    outcomes = other.evaluate(
        """async url => {
            const body = JSON.stringify({ title: "planted", tags: ["spam"] });
            const calls = [
                fetch(`${url}api/posts`),
                fetch(`${url}api/posts/demo-1`, { method: "DELETE" }),
                fetch(`${url}api/posts`, { method: "POST", mode: "no-cors", body }),
            ];
            return (await Promise.allSettled(calls)).map(call => call.value?.type ?? "refused");
        }""",
        tab.url,
    )
    assert outcomes == ["refused", "refused", "opaque"]
    assert embedded.state.version == before


def test_the_bookmarklet_opens_suggest_and_a_saved_link_is_not_doubled(visit, embedded, host):
    tab = visit(embedded)
    code = tab.go("collection").get_by_role("link", name="Tag with tagrec").get_attribute("href")
    url = f"{host(ARTICLE)}?a=1&b=%20#c"
    saved = {"id": "old", "url": url, "title": "My sourdough", "text": "My note", "tags": ["kept"]}
    embedded.learn([saved], fit=False)
    tab.page.goto(url)
    with tab.page.context.expect_page() as opened:
        tab.page.evaluate(unquote(code.removeprefix("javascript:")))
    page = opened.value
    expect(page.locator(".note")).to_contain_text("already in your collection")
    page.get_by_role("button", name="Accept bread", exact=True).click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".toast")).to_contain_text("Saved")
    post = embedded.get("old")
    assert (post.title, post.text, post.tags) == ("My sourdough", "My note", ("kept", "bread"))


def test_a_page_is_fetched_only_on_the_button_and_a_file_is_read(visit, embedded, host):
    visits = []
    url = host(lambda environ, start: visits.append(1) or ARTICLE(environ, start))
    tab = visit(embedded, fetch_private=True)
    page = tab.go(f"suggest?url={url}")
    expect(page.get_by_text("No tag fits yet.")).to_be_visible()
    assert not visits
    tab.button("Fetch").click()
    expect(tab.box("Title")).to_have_value("C# & sourdough")
    page.set_input_files(
        "[type=file]", {"name": "a.txt", "mimeType": "", "buffer": b"A\n\nGit rebase"}
    )
    expect(page.locator(".suggestions")).to_contain_text("git")


def test_a_tag_is_banned_from_its_reasons_and_allowed_again(visit, embedded):
    tab = visit(embedded)
    page = tab.go("suggest?title=Sourdough+bread&why=bread")
    tab.button("Never suggest").click()
    expect(page.locator(".toast")).to_be_visible()
    expect(tab.button("Accept bread")).to_have_count(0)
    assert embedded.never_suggest() == ["bread"]
    tab.go("collection/tags")
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        tab.button("Remove bread").click()
    assert embedded.never_suggest() == []


def test_the_check_up_is_shown(visit, embedded):
    tab = visit(embedded)
    page = tab.go("collection")
    with page.expect_response("**/api/check-up") as response:
        tab.button("Measure it").click()
    summary = [text for text in response.value.json()["summary"] if " --" not in text]
    expect(page.locator(".finding")).to_have_text([text.replace("`", "") for text in summary])
    expect(page.locator(".accuracy")).to_contain_text("tagrec")
    tab.check()


def test_a_failure_is_shown_and_loses_nothing_typed(visit, embedded):
    def fail(work):
        raise StoreError("The store is away.")

    tab = visit(embedded)
    page = tab.go()
    expect(page.locator(".examples button").first).to_be_visible()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(embedded.store, "read", fail)
        patch.setattr(embedded.store, "write", fail)
        tab.box("Title").fill("Sourdough")
        expect(page.get_by_role("alert")).to_contain_text("The store is away.")
        tab.button("Save").click()
        expect(page.locator(".toast")).to_have_text("The store is away.")
    tab.button("Try again").click()
    expect(page.locator(".suggestions")).to_contain_text("bread")
    tab.forgive(503)


def test_the_apis_docs_work_offline(visit, embedded):
    tab = visit(embedded)
    tab.page.goto(f"{tab.url}docs")
    tab.page.get_by_text("Count the collection's posts").click()
    tab.page.get_by_role("button", name="Try it out").click()
    tab.button("Execute").click()
    expect(tab.page.locator(".live-responses-table")).to_contain_text('"posts": 114')
