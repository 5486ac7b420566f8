"""Imports, their reports and their undoing, and the list of sources."""

from playwright.sync_api import expect

FOLDERS_ONLY = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<DL><p><DT><H3>Baking</H3>
<DL><p><DT><A HREF="https://example.org/rye">Rye bread</A></DL><p>
<DT><H3>Code</H3>
<DL><p><DT><A HREF="https://example.org/git">Rebasing in git</A></DL><p>
</DL>"""
HOW_IT_WAS_READ = "Took title from title, tags from tags, url from url."


def table(first_title):
    return (
        f"url,title,tags\nhttps://example.org/a,{first_title},bread\nhttps://example.org/b,Git,code"
    )


def titles(recommender):
    return sorted(post.title for post in recommender.posts())


def test_a_newcomer_is_led_to_use_the_folders(visit, embedded):
    tab = visit(embedded, learn=False)
    page = tab.go()
    tab.upload("bookmarks.html", FOLDERS_ONLY)
    expect(page.locator(".report")).to_contain_text(
        "Read 2 posts from bookmarks.html, but found no"
    )
    expect(page.locator(".done")).to_have_count(0)
    tab.check()
    tab.button("Use the folders as tags").click()
    page.get_by_role("link", name="Suggest tags").click()
    tab.box("Title").fill("Rye rolls")
    expect(page.locator(".suggestions li").first).to_contain_text("Baking")
    assert embedded.state.posts == embedded.state.tagged == 2


def test_a_report_names_what_changed_and_undoes_it(visit, embedded):
    tab = visit(embedded, learn=False)
    page = tab.go()
    report = page.locator(".report").last
    tab.upload("a.csv", table("Rye"))
    tab.upload("a.csv", table("Spelt"))
    expect(report.locator("li")).to_have_text(["Spelt (title)", HOW_IT_WAS_READ])
    report.get_by_role("button", name="Undo").dblclick()
    expect(report).to_contain_text("1 restored")
    assert titles(embedded) == ["Git", "Rye"]

    embedded.forget(next(post.id for post in embedded.posts() if post.title == "Git"))
    tab.upload("a.csv", table("Rye"))
    expect(report).to_contain_text("Left out: 1 post that you had forgotten.")
    tab.button("Bring back").click()
    expect(report).to_contain_text("1 added")
    assert titles(embedded) == ["Git", "Rye"]


def test_a_source_is_synced_undone_and_forgotten(visit, embedded, tmp_path):
    (file := tmp_path / "links.csv").write_text(table("Rye"))
    embedded.imports.sync(file)
    tab = visit(embedded, learn=False)
    page = tab.go("collection/sources")
    expect(page.locator(".rows").first).to_contain_text("Mirrored · 2 posts")
    file.write_text(table("Spelt").rpartition("\n")[0])
    tab.button(f"Sync {file}").click()
    expect(page.locator(".report li")).to_have_text(["Spelt (title)", "Git", HOW_IT_WAS_READ])
    expect(page.get_by_label("Latest imports").locator("li")).to_have_count(2)
    tab.check()
    tab.button("Undo the latest import").click()
    tab.told("2 restored")
    assert titles(embedded) == ["Git", "Rye"]

    tab.button(f"Forget {file}").click()
    tab.button("Forget").click()
    tab.told("Forgot 2 posts")
    assert not titles(embedded)
