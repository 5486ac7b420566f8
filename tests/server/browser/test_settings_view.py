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
