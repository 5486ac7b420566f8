"""Collection, with slow and failing replies and hasty clicks."""

from playwright.sync_api import expect

from tagrec.demo import demo_posts


def test_a_ban_is_shown_only_once_it_is_saved(visit, embedded):
    tab = visit(embedded)
    page = tab.go("collection/tags")
    tab.box("A tag never to suggest").fill("toread")
    with tab.failing("never"):
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("“toread” was not saved")
    expect(page.locator(".chosen")).to_have_count(0)
    slow = tab.delay("never")
    tab.button("Try again").click()
    tab.box("A tag never to suggest").fill("half typ")
    slow.wait()
    expect(page.locator(".chosen")).to_have_count(0)
    slow.release()
    expect(page.locator(".chosen")).to_have_text("toread")
    expect(tab.box("A tag never to suggest")).to_have_value("half typ")


def test_merge_and_undo_act_once_and_move_no_row_under_the_pointer(visit, embedded):
    tab = visit(embedded)
    embedded.learn([{"title": "More", "tags": ["breads", "pythons", "recipe"]}], fit=False)
    page = tab.go("collection/tags")

    def click_twice(button, told):
        row = button.locator("..").element_handle()
        place = row.bounding_box()
        button.click()
        tab.told(told)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        assert row.bounding_box() == place
        page.mouse.move(0, 0)
        row.wait_for_element_state("hidden")

    merge, undo = (page.locator(f".rows button:text-is('{name}')") for name in ("Merge", "Undo"))
    click_twice(merge.first, "changed to")
    assert len(tab.api("merges")["merges"]) == 1
    merge.first.click()
    expect(undo).to_have_count(2)
    click_twice(undo.first, "restored")
    assert len(tab.api("merges")["merges"]) == 1


def test_the_check_up_can_be_run_again_and_an_old_answer_goes(visit, embedded):
    embedded.learn(demo_posts()[:3], fit=False)
    tab = visit(embedded, learn=False)
    page = tab.go("collection")
    tab.button("Measure it").click()
    expect(page.locator(".finding").first).to_be_visible()
    expect(page.locator(".accuracy")).to_have_count(0)
    slow = tab.delay("check-up")
    tab.button("Measure it").click()
    slow.wait()
    tab.upload("more.jsonl", "\n".join(post.dumps().decode() for post in demo_posts()[3:110]))
    expect(page.locator(".sizes dd").first).to_have_text("110")
    slow.release()
    expect(page.locator(".finding")).to_have_count(0)
    tab.button("Measure it").click()
    expect(page.locator(".accuracy")).to_be_visible()


def test_no_message_names_a_flag_a_route_or_a_pattern(visit, embedded):
    tab = visit(embedded)
    page = tab.go("collection")
    tab.upload("a.csv", "title,tags\nRye,rye bread")
    expect(page.locator(".report")).to_contain_text("See “Tag separator” under Reading options.")
    tab.upload("b.csv", "title,colour\nRye,brown")
    expect(page.locator(".report").last).to_contain_text("See “Columns” under Reading options.")
    assert " --" not in page.locator("main").inner_text()
    expect(tab.go("suggest?id=gone").get_by_role("alert")).to_contain_text("no post")
    assert "/api" not in page.locator("main").inner_text()
    tab.forgive(400)
    tab.forgive(404)


def test_a_search_finds_every_word_and_a_slow_one_does_not_overtake_the_next(visit, embedded):
    tab = visit(embedded)
    titles = ["jQuery templates", "Templates, with jQuery", "Templates for letters"]
    embedded.learn([{"title": title, "tags": ["web"]} for title in titles], fit=False)
    page = tab.go("collection/posts")
    expect(page.locator(".total")).to_have_text("117 posts")
    slow = tab.delay("posts?q=bread*")
    page.get_by_role("searchbox").fill("bread")
    slow.wait()
    page.get_by_role("searchbox").fill("templates jquery")
    slow.release()
    expect(page.locator(".post-title")).to_have_text(titles[1::-1])
    expect(page.locator(".total")).to_have_text("2 posts")


def test_a_post_that_changed_elsewhere_is_not_forgotten_unseen(visit, embedded):
    tab = visit(embedded)
    embedded.learn([{"id": "a", "title": "Quokka"}], fit=False)
    page = tab.go("collection/posts?q=quokka")
    tab.button("Forget Quokka").click()
    embedded.learn([{"id": "a", "title": "Quokka, a life's work"}], fit=False)
    tab.button("Forget").click()
    tab.told("Not forgotten")
    expect(page.locator(".post-title")).to_have_text(embedded.get("a").title)
    tab.forgive(412)
