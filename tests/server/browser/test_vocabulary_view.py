"""A first list of tags, and a thesaurus."""

from playwright.sync_api import expect

THESAURUS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <https://tags.example/> .
:food a skos:Concept; skos:prefLabel "food"@en .
:bread a skos:Concept; skos:prefLabel "bread, dark"@en, "leipä"@fi; skos:altLabel "loaf"@en;
    skos:notation "68.2"; skos:broader :food .
"""


def test_a_list_of_tags_gives_suggestions_that_no_post_has(visit, embedded):
    tab = visit(embedded, learn=False)
    page = tab.go()
    page.get_by_role("link", name="Start from a list of tags").click()
    tab.box("Tags, one on each line").fill("bread\nastronomy")
    with tab.failing("vocabulary?*"):
        tab.button("Use these tags").click()
        expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.get_by_text("There is no vocabulary yet.")).to_be_visible()
    slow = tab.delay("vocabulary?*", "PUT")
    tab.button("Use these tags").click()
    slow.wait()
    expect(page.get_by_text("There is no vocabulary yet.")).to_be_visible()
    slow.release()
    expect(page.get_by_text("2 tags · 0 in use")).to_be_visible()
    tab.check()
    page.get_by_role("link", name="Suggest tags").click()
    expect(page.get_by_text("They come from your vocabulary")).to_be_visible()
    tab.box("Title").fill("Baking rye bread")
    expect(page.locator(".suggestions li").first).to_contain_text("bread")


def test_a_thesaurus_is_browsed_by_any_label_and_replaces_no_other_unasked(visit, embedded):
    tab = visit(embedded, learn=False)
    page = tab.go("collection/vocabulary")
    expect(page.get_by_text("There is no vocabulary yet.")).to_be_visible()
    embedded.vocabulary.load(["theirs"], name="other.txt")  # as from another tab
    tab.upload("food.ttl", THESAURUS)
    expect(page.locator("dialog")).to_contain_text("other.txt")
    tab.button("Replace").click()
    page.locator("main").get_by_role("link", name="Browse").click()
    tab.box("Search words and tags").fill("loaf")
    page.get_by_role("option", name="bread, dark").click()
    panel = page.locator(".details-panel")
    expect(panel.locator(".labels")).to_have_text("leipä · loaf")
    expect(panel.locator(".subject")).to_have_text("68.2 https://tags.example/bread")
    tab.button("food").click()
    expect(panel.locator("h2")).to_have_text("food")

    tab.go("suggest?title=Bread,+dark")
    expect(page.locator(".why .subject a")).to_have_attribute("href", "https://tags.example/bread")
    tab.box("Add a tag").fill("dark")
    page.get_by_role("option", name="bread, dark").click()
    expect(page.locator(".chosen")).to_have_text(["bread, dark"])

    tab.go("collection/vocabulary")
    tab.button("Remove the vocabulary").click()
    tab.button("Remove").click()
    expect(page.get_by_text("There is no vocabulary yet.")).to_be_visible()
    assert not embedded.vocabulary.show().loaded
