"""Posts that are saved on purpose, without an id."""

RYE = {"title": "Rye loaf", "url": "https://bakery.example/rye", "tags": ["bread"]}


def tags(recommender):
    return [post.tags for post in recommender.posts()]


def test_a_new_post_under_an_edited_posts_old_address_or_title_is_another(recommender, edit):
    for post, change in ((RYE, {"url": "https://bakery.example/2"}), ({"title": "Soup"}, {})):
        recommender.learn([post])
        edit(recommender, post["title"], title="Edited " + post["title"], **change)
        assert recommender.learn([post]).added == 1
    assert len({*recommender.ids()}) == 4


def test_saving_again_wipes_nothing(embedded):
    embedded.learn(
        [RYE | {"text": "Sour", "time": "2024-01-01"}, {"title": "Soup", "tags": ["soup"]}]
    )
    before = [*embedded.posts()]
    assert embedded.learn([{"url": RYE["url"]}, {"title": "Soup"}]).unchanged == 2
    assert [*embedded.posts()] == before


def test_saving_again_replaces_its_own_tags_and_keeps_those_from_elsewhere(embedded):
    embedded.learn([RYE | {"tags": ["imported"]}], imported=True)
    for tag in ("first", "second"):
        embedded.learn([RYE | {"tags": [tag]}])
    assert tags(embedded) == [("second", "imported")]


def test_different_rows_of_one_call_are_all_kept_in_any_batches(embedded):
    embedded.store.batch_size = 2
    rows = [RYE | {"title": title} for title in ("a", "b", "c", "a", "d")]
    for order in (rows, rows[::-1]):
        embedded.learn(order)
        assert [post.title for post in embedded.posts()] == ["a", "b", "c", "d"]
