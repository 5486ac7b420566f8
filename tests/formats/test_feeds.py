import pytest

from tagrec.errors import InputError

WORDPRESS = (
    '<rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/" '
    'xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>%s</channel></rss>'
)


def item(title, kind="post", status="publish", **terms):
    categories = "".join(f'<category domain="{d}">{name}</category>' for d, name in terms.items())
    return (
        f"<item><title>{title}</title><content:encoded><![CDATA[<!-- wp:p --><p>Text</p>]]>"
        f"</content:encoded><wp:post_type>{kind}</wp:post_type><wp:status>{status}</wp:status>"
        f"{categories}</item>"
    )


def test_wordpress_gives_only_posts_and_its_categories_are_folders(read, tags):
    export = WORDPRESS % "".join(
        [
            item("Rye", post_tag="<![CDATA[r&amp;b]]>", category="Food", post_format="Aside"),
            item("Draft", status="draft", category="Uncategorized"),
            item("Binned", status="trash", post_tag="a"),
            item("Picture", kind="attachment"),
            item("Menu", kind="nav_menu_item", nav_menu="Main"),
        ]
    )
    assert [(post.title, post.text) for post in read(export).posts] == [
        ("Rye", "Text"),
        ("Draft", "Text"),
    ]
    assert tags(export) == [["r&b"], []]
    assert tags(export, folders_as_tags=True) == [["r&b", "Food"], []]


def test_a_blog_without_tags_gives_its_categories(tags):
    assert tags(WORDPRESS % item("Rye", category="Food")) == [["Food"]]


def test_atom_gives_labels_and_none_of_bloggers_comments(read):
    entry = (
        '<entry><title type="html">Rye &amp;amp; oats</title>'
        "<updated>2024-02-25T09:30:00Z</updated>"
        '<category scheme="http://schemas.google.com/g/2005#kind" term="kind#%s"/>'
        '<category term="rye-bread" label="rye bread"/><summary>a &lt;b</summary></entry>'
    )
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom">{entry % "post"}{entry % "comment"}</feed>'
    (post,) = read(feed).posts
    assert (post.title, post.tags, post.text) == ("Rye & oats", ("rye bread",), "a <b")
    assert post.time.day == 25


def test_a_feed_that_is_cut_short_says_so(read, samples):
    assert "only in part" in read(samples["feed"].read_bytes()[:-60]).warnings[0]


def test_a_feeds_own_entities_are_refused(read):
    with pytest.raises(InputError, match="entities"):
        read('<!DOCTYPE rss [<!ENTITY a "b">]><rss><channel><title>&a;</title>', format="feed")


def test_a_path_in_an_upload_is_never_opened(read, samples):
    with pytest.raises(InputError, match="no RSS or Atom"):
        read(str(samples["feed"]), format="feed")


def test_evernote_may_hold_a_large_attachment(read, samples):
    export = samples["evernote"].read_bytes().replace(b"AAAA", b"A" * 11_000_000)
    assert [post.tags for post in read(export).posts] == [("rye", "baking"), ("crème",)]


def test_an_entry_with_thousands_of_categories_is_refused(read):
    with pytest.raises(InputError, match="may have 500 tags"):
        read(WORDPRESS % f"<item>{'<category>a</category>' * 3_000}</item>")
