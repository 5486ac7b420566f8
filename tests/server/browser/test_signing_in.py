"""The token: from a link, changed, or taken away in another tab."""

from playwright.sync_api import expect

TOKEN = "0123456789+abcdef_-"


def test_a_link_signs_in_and_leaves_no_token_in_the_history(visit, embedded):
    tab = visit(embedded, token=TOKEN)
    page = tab.page
    page.goto(f"{tab.url}#token={TOKEN}")
    expect(tab.box("Title")).to_be_visible()
    page.goto(f"{tab.url}#token=an-old-token-from-a-bookmark")
    tab.box("Title").fill("Sourdough")
    page.wait_for_url("**title=Sourdough")
    expect(page.locator(".suggestions")).to_contain_text("bread")
    history = page.context.new_cdp_session(page).send("Page.getNavigationHistory")["entries"]
    assert len(history) > 2
    assert not [entry["url"] for entry in history if "token" in entry["url"]]
    tab.forgive(401)


def test_signing_out_in_one_tab_or_a_changed_token_shows_the_form(visit, embedded):
    tab = visit(embedded, token=TOKEN)
    page, other = tab.page, tab.another()
    page.goto(f"{tab.url}#token={TOKEN}")
    expect(tab.box("Title")).to_be_visible()
    expect(tab.go("collection/posts").locator(".posts")).to_be_visible()
    other.go()
    other.button("Sign out").click()
    expect(tab.box("Token")).to_be_visible()
    expect(page.locator(".posts")).to_have_count(0)

    other.box("Token").fill(TOKEN)
    other.button("Sign in").click()
    expect(page.locator(".posts")).to_be_visible()
    page.evaluate("localStorage.setItem('tagrec-token', 'what-the-token-was-before')")
    page.get_by_role("searchbox").fill("bread")
    expect(page.get_by_role("alert")).to_have_text("That token is wrong, or it has changed.")
    expect(page.locator(".posts, .toast")).to_have_count(0)
    tab.forgive(401)
