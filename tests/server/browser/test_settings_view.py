from playwright.sync_api import expect


def test_saving_changes_only_what_was_changed_here(visit, embedded):
    tab = visit(embedded)
    page = tab.go("collection/settings")
    page.get_by_label("Leave out words").check()
    embedded.configure("new_tags", False)
    with tab.failing("settings"):
        tab.button("Save").click()
        tab.told("does not answer")
    expect(page.get_by_text("Not saved yet.")).to_be_visible()
    tab.button("Save").click()
    tab.told("The settings are saved.")
    assert embedded.state.analyser.settings.drop_stop_words
    expect(page.get_by_label("Also suggest tags")).not_to_be_checked()


def test_the_collections_method_is_the_one_that_suggest_starts_with(visit, embedded):
    tab = visit(embedded)
    page = tab.go("collection/settings")
    page.get_by_label("Method").select_option("popular")
    expect(page.get_by_text("The most used tags.")).to_be_visible()
    tab.button("Save").click()
    tab.told("The settings are saved.")
    tab.go("suggest?title=Sourdough")
    expect(page.locator(".method option:checked")).to_have_text("popular (default)")
    first, *_ = embedded.suggest("Sourdough", method="popular")
    expect(page.locator(".suggestions .pick").first).to_have_text(f"{first.tag}{first.score:.2f}")
