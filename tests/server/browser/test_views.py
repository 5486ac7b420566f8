"""Each view as a user walks it, on both stores."""

import json
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode
from xml.etree import ElementTree

from playwright.sync_api import expect

TITLE = "A sourdough starter for rye bread"
DRAWN_EDGES = """edges => edges.map(edge => [
    edge.dataset.source.split(":").slice(2).join(":"),
    edge.classList[1],
    edge.dataset.target.split(":").slice(2).join(":"),
])"""


def each(page, selector, attribute):
    return page.locator(selector).evaluate_all(
        f"all => all.map(e => e.getAttribute('{attribute}'))"
    )


def steps_of(suggestions):
    reasons = [reason for found in suggestions for reason in found.get("reasons", [])]
    return {(s["source"], s["edge"], s["target"]) for reason in reasons for s in reason["path"]}


def assert_draws_the_apis_paths(tab, query):
    suggestions = tab.api(f"suggest?k=8&explain=true&{query}")["suggestions"]
    tags, steps = [found["tag"] for found in suggestions], steps_of(suggestions)
    expect(tab.page.locator(".results")).to_have_attribute("aria-busy", "false")
    expect(tab.page.locator(".suggestions .name .clip")).to_have_text(tags)
    edges = tab.page.locator(".network .edge").evaluate_all(DRAWN_EDGES)
    labels = {key.split(":", 2)[2] for key in each(tab.page, ".network .node", "data-id")}
    assert len(edges) > 5
    assert {*map(tuple, edges)} <= steps
    assert labels == {*tags, *(end for source, _, target in edges for end in (source, target))}
    return suggestions


def saved_picture(tab, kind):
    with tab.page.expect_download() as download:
        tab.button(f"Save the picture as {kind}").click()
    return Path(download.value.path()).read_bytes()


def assert_links_to_browser_only_on_neo4j(tab, recommender):
    links = each(tab.page, "a:text('Neo4j Browser')", "href")
    assert len(links) == ("://" in recommender.store.address)
    assert all("?cmd=edit" in link for link in links)


def test_suggest_draws_the_paths_and_lights_a_tags_own(visit, recommender):
    tab = visit(recommender)
    page = tab.go()
    tab.box("Title").press_sequentially(TITLE)
    first, *_ = assert_draws_the_apis_paths(tab, f"title={TITLE}")
    assert_links_to_browser_only_on_neo4j(tab, recommender)

    page.locator(".pick").first.click()
    lit = {*map(tuple, page.locator(".network .lit .edge").evaluate_all(DRAWN_EDGES))}
    assert steps_of([first]) <= lit
    assert each(page, ".recommended.lit", "data-id") == [f"recommended:tag:{first['tag']}"]
    expect(page.locator(".why")).to_contain_text(first["reasons"][0]["text"])
    expect(page.locator(".why")).to_contain_text(first["examples"][0]["title"])
    tab.check()
    assert saved_picture(tab, "PNG").startswith(b"\x89PNG")

    tab.button(f"Accept {first['tag']}").press("Enter")
    assert_draws_the_apis_paths(tab, f"title={TITLE}&tag={first['tag']}")
    tab.box("Method").select_option("harenslak")
    page.wait_for_url("**method=harenslak*")
    page.reload()
    assert_draws_the_apis_paths(tab, f"title={TITLE}&tag={first['tag']}&method=harenslak")


def test_saving_changes_the_next_answer(visit, recommender):
    tab = visit(recommender)
    page = tab.go("suggest?title=Quokka+selfies")
    expect(page.get_by_text("No tag fits yet.")).to_be_visible()
    tab.box("Add a tag").press_sequentially("marsupials,wildl")
    tab.box("Add a tag").press("Control+Enter")
    expect(page.locator(".toast")).to_contain_text("with 2 tags")
    tab.box("Title").fill("Quokka selfies again")
    expect(page.locator(".suggestions")).to_contain_text("marsupials")
    assert tab.api("posts?tag=marsupials")["posts"][0]["tags"] == ["marsupials", "wildl"]


def test_browse_searches_opens_and_filters(visit, recommender):
    tab = visit(recommender)
    page = tab.go("browse")
    tab.box("Search words and tags").fill("sourd")
    page.get_by_role("option", name=re.compile(r"^sourdough\s*word")).click()
    expect(page.locator(".node-name")).to_have_text("sourdough")
    neighbours = tab.api("neighbours?kind=word&name=sourdough&limit=12")["neighbours"]
    drawn = {*each(page, ".neighbours .node", "data-id")}
    assert drawn == {"word:sourdough", *(neighbour["id"] for neighbour in neighbours)}
    assert_links_to_browser_only_on_neo4j(tab, recommender)

    page.locator(".neighbours [data-id='tag:bread']").click()
    expect(page.locator(".neighbours .opened")).to_have_count(2)
    assert drawn < {*each(page, ".neighbours .node", "data-id")}
    latest = tab.api("posts?tag=bread")["posts"][0]
    expect(page.locator(".details-panel .posts")).to_contain_text(latest["title"])
    tab.check()
    texts = {*ElementTree.fromstring(saved_picture(tab, "SVG")).itertext()}
    assert {"sourdough", "title word", "tag to tag"} < texts

    tab.box("word to word").uncheck()
    expect(page.locator(".neighbours .TITLE_TO_TITLE")).to_have_count(0)
    tab.box("Min. weight").fill("999")
    page.wait_for_url("**min_weight=999")
    page.reload()
    expect(page.locator(".neighbours .node")).to_have_count(2)
    page.go_back()
    expect(page.locator(".neighbours .node")).to_have_count(len(drawn))


def test_an_empty_store_takes_a_dropped_export(visit, recommender):
    tab = visit(recommender, learn=False)
    page = tab.go()
    expect(page.get_by_role("heading", name="Teach tagrec your tags")).to_be_visible()
    tab.check()
    doubtful = {"name": "a.csv", "mimeType": "", "buffer": b"title,tags\nRye,rye bread"}
    page.set_input_files("[type=file]", doubtful)
    expect(page.locator(".report")).to_contain_text("could be one tag or several")
    expect(page.get_by_label("Tag separator")).to_be_visible()
    tab.forgive(400)
    export = "\n".join(json.dumps({"title": f"Rye {n}", "tags": ["bread"]}) for n in range(30))
    files = page.evaluate_handle(
        """text => {
            const files = new DataTransfer();
            files.items.add(new File([text], "a.jsonl"));
            return files;
        }""",
        export,
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": files})
    expect(page.locator(".report").last).to_contain_text("Learnt 30 posts from a.jsonl")
    expect(page.get_by_text("No export?")).to_be_hidden()
    page.get_by_role("link", name="See the collection").click()
    expect(page.locator(".cloud")).to_have_text("bread")
    expect(page.locator(".sizes dd").first).to_have_text("30")
    tab.check()


def test_a_post_is_edited_and_forgotten(visit, recommender):
    tab = visit(recommender)
    post = recommender.get("demo-1")
    page = tab.go("collection/posts")
    tab.box("Search titles and URLs").fill(post.title)
    expect(page.locator(".posts > li")).to_have_count(1)
    tab.check()
    page.get_by_role("link", name=f"Edit {post.title}").click()
    tab.button(f"Remove {post.tags[0]}").click()
    tab.button("Save").click()
    expect(page.locator(".toast")).to_contain_text("Saved")
    assert recommender.get(post.id) == replace(post, tags=post.tags[1:])

    expect(tab.box("Search titles and URLs")).to_have_value(post.title)
    tab.button(f"Forget {post.title}").click()
    tab.button("Cancel").click()
    tab.button(f"Forget {post.title}").click()
    assert recommender.get(post.id)
    tab.button("Forget").click()
    expect(page.locator(".posts > li")).to_have_class("retired")
    assert not recommender.get(post.id)


def test_a_merge_and_its_undo_restore_the_counts(visit, recommender):
    tab = visit(recommender)
    recommender.learn([{"title": "Flatbread", "tags": ["breads"]}], fit=False)

    def counts():
        return tab.api("status"), {t["name"]: t["posts"] for t in tab.api("tags?limit=500")["tags"]}

    before = counts()
    page = tab.go("collection/tags")
    tab.button("Merge breads into bread").click()
    expect(page.locator(".toast")).to_contain_text("1 post changed")
    merged = counts()[1]
    assert ("breads" in merged, merged["bread"]) == (False, before[1]["bread"] + 1)
    tab.check()

    tab.box("Tags to replace").fill("git")
    tab.box("New name").fill("version control")
    tab.button("Apply").click()
    expect(page.locator(".toast")).to_contain_text("version control")
    assert counts()[1]["version control"] == before[1]["git"]
    tab.button("Undo").click()
    expect(page.locator(".toast")).to_contain_text("restored")
    page.reload()
    tab.button("Undo breads → bread").click()
    expect(tab.button("Merge breads into bread")).to_be_visible()
    assert counts() == before


def test_review_by_keyboard(visit, recommender):
    tab = visit(recommender)
    first, second, *_ = tab.api("posts?tagged=false")["posts"]
    page = tab.go("review")
    expect(page.locator(".about h2")).to_have_text(first["title"])
    offered = each(page, ".offers li", "data-tag")
    tab.check()
    for key in ("a", "r", "ArrowDown", "a", "3"):
        page.keyboard.press(key)
    expect(page.locator(".chosen")).to_have_count(3)
    expect(page.locator(".offers .name .clip").nth(1)).not_to_have_text(offered[1])
    page.keyboard.type("tsaturday\n\n")
    expect(page.locator(".about h2")).to_have_text(second["title"])
    assert recommender.get(first["id"]).tags == (offered[0], offered[3], offered[2], "saturday")
    expect(page.locator("#backlog")).to_have_text("3")

    page.keyboard.press("u")
    expect(page.locator(".about h2")).to_have_text(first["title"])
    assert recommender.get(first["id"]).tags == ()
    page.keyboard.type("\nsss")
    expect(page.get_by_text("You tagged 1 post and skipped 3.")).to_be_visible()


def test_markup_in_a_post_is_text_everywhere(visit, recommender):
    tag, title = "<script>alert(1)</script>", "<img src=x onerror=alert(2)> quokka"
    post = {"title": title, "text": tag, "user": tag, "url": "javascript:alert(3)"}
    tagged = [post | {"id": f"{tag}/{n}", "tags": [tag, f"{tag}s"[: 26 - n]]} for n in range(3)]
    recommender.learn([*tagged, post], fit=False)
    tab = visit(recommender, learn=False)
    views = {
        f"suggest?{urlencode({'title': title})}": (".suggestions", ".why", ".network"),
        f"browse?{urlencode({'open': f'tag:{tag}'})}": (".node-name", ".neighbours", ".posts"),
        "collection": (".cloud",),
        "collection/posts": (".posts",),
        "collection/tags": (".rows",),
        "review": (".about", ".offers"),
    }
    for view, places in views.items():
        page = tab.go(view)
        for place in places:
            expect(page.locator(place).first).to_contain_text("<script>alert(1)</script")
        assert not page.locator("main :is(script, [onerror], [href^='javascript:alert'])").count()
    tab.box("Add a tag").fill("<scr")
    page.get_by_role("option").first.click()
    expect(page.locator(".chosen")).to_have_text(tag)
    expect(page.locator(".about h2")).to_have_text(title)
