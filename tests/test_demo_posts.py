from collections import Counter
from urllib.parse import urlsplit

from tagrec.demo import demo_posts


def test_demo_posts_are_distinct_and_in_order_of_time():
    posts = demo_posts()
    assert len(posts) >= 300
    for field in ("id", "title", "url"):
        assert len({getattr(post, field) for post in posts}) == len(posts)
    assert posts == sorted(posts, key=lambda post: post.time)


def test_demo_posts_link_to_no_real_site():
    assert all(urlsplit(post.url).hostname.endswith(".example") for post in demo_posts())


def test_the_demo_has_a_backlog_and_tags_to_merge():
    posts = demo_posts()
    assert sum(not post.tags for post in posts) == 20
    uses = Counter(tag for post in posts for tag in post.tags)
    assert uses["webdesign"] > uses["web-design"] > 0
    assert uses["recipe"] > uses["recipes"] > 0
