"""Choosing, adding, sharing and removing collections."""

from playwright.sync_api import expect

TOKEN = "0123456789abcdef"


def test_a_late_reply_stays_in_its_own_collection(visit, embedded):
    tab = visit(embedded)
    other = tab.another()
    page, posts = other.go("collections"), embedded.state.posts
    other.box("Name").fill("Papers")
    with other.failing("collections/papers"):
        other.button("Add").click()
        other.told("does not answer")
    other.button("Add").click()
    expect(page.get_by_text("Teach tagrec your tags")).to_be_visible()
    expect(page.locator("#collections")).to_have_text("Collection: papers")

    tab.go("suggest?title=Sourdough&tag=bread")
    slow = tab.delay("posts", "POST")
    tab.button("Save").click()
    slow.wait()
    tab.page.locator("#collections").click()
    tab.page.get_by_role("link", name="papers").click()
    expect(tab.page.get_by_text("Teach tagrec your tags")).to_be_visible()
    tab.page.get_by_role("link", name="tag a first post").click()
    expect(tab.box("Title")).to_have_value("")
    assert embedded.collections.sizes() == {"default": posts + 1, "papers": 0}

    page.locator("#collections").click()
    other.button("Remove papers").click()
    other.button("Remove").click()
    expect(page.locator("#collections")).to_have_text("Collection: default")
    tab.page.get_by_role("link", name="Browse").click()
    expect(tab.page.get_by_text("There is no collection “papers”.")).to_be_visible()
    tab.forgive(404)


def test_a_shared_link_opens_one_collection_until_it_is_replaced(visit, embedded):
    embedded.collections.add("papers")
    owner, guest = visit(embedded, token=TOKEN), visit(embedded, learn=False, token=TOKEN)
    owner.page.goto(f"{owner.url}collections/papers/#token={TOKEN}")
    owner.page.locator("#collections").click()
    secrets = []
    for way in ("A link to this page", "A token for a program"):
        owner.button(f"Show: {way}").click()
        secrets.append(owner.box(way).input_value().rpartition("=")[2])
    owner.check()
    whole, suggesting = secrets

    page = guest.go()
    guest.box("Token").fill(suggesting)
    guest.button("Sign in").click()
    expect(page.get_by_role("alert")).to_contain_text("does not open this page")
    guest.box("Token").fill(whole)
    guest.button("Sign in").click()
    page.locator("#collections").click()
    expect(page.locator(".rows .post-title")).to_have_text(["papers"])
    expect(page.locator("main button")).to_have_count(0)

    owner.page.goto(f"{owner.url}collections/papers/#token={whole}")
    expect(owner.page.get_by_text("Teach tagrec your tags")).to_be_visible()
    owner.go("collections")
    expect(owner.page.locator(".rows .post-title")).to_have_text(["default", "papers"])
    replaced = owner.page.request.post(
        f"{owner.url}api/collections/papers/token",
        data={"new": True},
        headers={"Authorization": f"Bearer {TOKEN}"},
    )
    assert replaced.ok
    page.get_by_role("link", name="Browse").click()
    expect(page.get_by_role("alert")).to_contain_text("wrong, or it has changed")
    guest.forgive(401)
    guest.forgive(403)
