import json
from datetime import UTC, datetime

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tagrec.errors import InputError, LimitError


def netscape(*entries, title="Bookmarks"):
    body = "\n".join(entries)
    return f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<TITLE>{title}</TITLE>\n<DL><p>\n{body}\n</DL><p>"


def link(name, attributes="", note=None):
    dd = "" if note is None else f"\n<DD>{note}"
    return f'<DT><A HREF="https://example.org/{name}" {attributes}>{name}</A>{dd}'


def folder(name, *entries, attributes=""):
    return "\n".join([f"<DT><H3 {attributes}>{name}</H3>", "<DL><p>", *entries, "</DL><p>"])


def test_the_separator_is_chosen_once_for_the_file(tags):
    page = netscape(link("a", 'TAGS="rye bread,baking"'), link("b", 'TAGS="rye bread"'))
    assert tags(page) == [["rye bread", "baking"], ["rye bread"]]


def test_phrases_stay_whole_in_a_file_without_commas(tags):
    page = netscape(link("a", 'TAGS="rye bread"'), link("b", 'TAGS="machine learning"'))
    assert tags(page) == [["rye bread"], ["machine learning"]]


def test_tags_between_spaces_are_split_with_a_warning(read, tags):
    page = netscape(link("a", 'TAGS="rye bread baking"'), link("b", 'TAGS="bread rye"'))
    assert tags(page) == [["rye", "bread", "baking"], ["bread", "rye"]]
    assert "--tag-separator" in read(page).warnings[0]
    assert tags(page, tag_separator=",") == [["rye bread baking"], ["bread rye"]]


@pytest.mark.parametrize(
    "note", ["a < b --> <code>", "<!-- open", "<script>", "<textarea> <title>"]
)
def test_markup_in_a_note_swallows_nothing(read, note):
    first, second = read(netscape(link("a", note=note), link("b", 'TAGS="x"'))).posts
    assert (first.text, second.title, second.tags) == (note, "b", ("x",))


@given(st.lists(st.sampled_from([*"<>\"'=&/ \n", "<a ", "<!--", "<dd>", "<h3>", "<table>", "x"])))
@example([*'="a=\'">'])
def test_no_text_hides_the_next_bookmark(read, pieces):
    junk = "".join(pieces)
    page = netscape(link("a", junk, junk), link("b", 'TAGS="x"', "Mine"))
    last = read(page).posts[-1]
    assert (last.title, last.tags, last.text) == ("b", ("x",), "Mine")


def test_entities_are_decoded_in_tags_but_not_in_a_query(read):
    (post,) = read(netscape(link("?a=1&copy=2", 'TAGS="12&quot;,r&amp;b,c#"'))).posts
    assert (post.tags, post.url) == (('12"', "r&b", "c#"), "https://example.org/?a=1&copy=2")


def test_a_link_in_a_note_and_a_folders_note_are_no_bookmarks(read):
    page = netscape(link("a", note='See <a href="b">this</a>'), "<DT><H3>F</H3>\n<DD>About F")
    assert [post.text.split() for post in read(page).posts] == [["See", "this"]]


def test_folders_are_tags_on_request_but_never_the_browsers_own(tags):
    bar = folder("Leiste", folder("Dev", link("a")), attributes='PERSONAL_TOOLBAR_FOLDER="true"')
    page = netscape(bar, folder("Other Bookmarks", link("b", 'TAGS="x"')), link("c"))
    assert tags(page) == [[], ["x"], []]
    assert tags(page, folders_as_tags=True) == [["Dev"], ["x"], []]


def test_a_bookmark_under_two_labels_is_one_post(read):
    same = link("a", 'ADD_DATE="1708853400000000"')
    (post,) = read(netscape(folder("x", same), folder("y", same)), folders_as_tags=True).posts
    assert (post.tags, post.time) == (("x", "y"), datetime(2024, 2, 25, 9, 30, tzinfo=UTC))


def test_a_url_saved_twice_is_two_posts(tags):
    assert tags(netscape(link("a", 'TAGS="x"'), link("a", 'TAGS="y"'))) == [["x"], ["y"]]


def test_toread_is_dropped_only_where_pinboard_added_it(tags):
    links = link("a", 'TOREAD="1" TAGS="x,toread"'), link("b", 'TOREAD="0" TAGS="x,toread"')
    assert tags(netscape(*links, title="Pinboard Bookmarks")) == [["x"], ["x", "toread"]]
    assert tags(netscape(*links)) == [["x", "toread"]] * 2


@pytest.mark.parametrize("marker", ["linkding:archived", "linkding:bookmarks.archived"])
def test_linkdings_markers_are_dropped(read, marker):
    note = "About[linkding-notes]Mine[/linkding-notes]"
    (post,) = read(netscape(link("a", f'TAGS="x,{marker}"', note)).replace("\n", "\n\r")).posts
    assert (post.tags, post.text) == (("x",), "About Mine")


def test_what_is_skipped_has_its_line_and_reason(read):
    long_tag = link("c", f'TAGS="{"x" * 300}"')
    reading = read(netscape(link("a"), '<DT><A HREF="place:sort=8">Recent</A>', long_tag))
    assert [skipped.line for skipped in reading.skipped] == [5, 6]
    assert "place:" in reading.skipped[0].reason
    assert "the limit is 255" in reading.skipped[1].reason


def test_an_unreadable_date_costs_only_the_date(read):
    reading = read(netscape(link("a", 'ADD_DATE="soon" TAGS="x"')))
    assert (reading.posts[0].tags, reading.posts[0].time) == (("x",), None)
    assert "line 4: 'soon'" in reading.warnings[0]


def test_a_file_cut_short_says_so(read):
    assert "cut short" in read(netscape(link("a")).removesuffix("</DL><p>")).warnings[0]


def test_a_declared_charset_is_used(read):
    meta = '<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=%s">'
    page = netscape(meta, link("хлеб"))
    assert read((page % "windows-1251").encode("cp1251")).posts[0].title == "хлеб"
    with pytest.raises(InputError, match="--encoding"):
        read((page % "UTF-8").encode("cp1251"))
    cut = (page % "UTF-8").encode().replace("б".encode(), b"\xd0")
    assert read(cut).posts[0].title == "хле\ufffd"


def test_folders_past_the_limit_are_refused(read):
    with pytest.raises(LimitError, match="100 deep"):
        read(netscape("<DT><H3>f</H3><DL>" * 101))


def test_pinboard_may_give_false_for_a_title(read):
    bookmark = {"href": "u", "description": False, "extended": "", "tags": "system:unfiled"}
    (post,) = read(json.dumps({"user": "me", "posts": [bookmark]})).posts
    assert (post.title, post.url, post.tags) == ("", "u", ())


def test_a_reply_of_suggestions_is_no_export(read):
    with pytest.raises(InputError, match="holds no bookmarks"):
        read("<suggested><popular>x</popular></suggested>")


def test_karakeep_gives_lists_on_request_and_no_tags_known_to_be_its_ais(tags, samples):
    export = json.loads(samples["karakeep"].read_bytes())
    export["bookmarks"][0]["tags"] = [{"name": "rye"}, {"name": "Food", "attachedBy": "ai"}]
    assert tags(json.dumps(export), folders_as_tags=True) == [["rye", "Kitchen"], ["crème"]]


def test_raindrop_gives_its_ids_and_on_request_its_folders(read, samples):
    posts = read(samples["raindrop"].read_bytes(), folders_as_tags=True).posts
    assert [(post.id, post.tags[-1]) for post in posts] == [
        ("raindrop:11", "Kitchen"),
        ("raindrop:12", "crème"),
    ]


def test_a_browsers_own_folders_are_no_tags_in_any_language(tags):
    page = netscape(
        folder("Weitere Lesezeichen", folder("Favoriten", link("a")), folder("Brot", link("b"))),
        folder("其他书签", link("c")),
        folder("Bookmarklets", folder("Favorites", link("d"))),
    )
    assert tags(page, folders_as_tags=True) == [[], ["Brot"], [], ["Bookmarklets", "Favorites"]]
    safari = "<!DOCTYPE NETSCAPE-Bookmark-file-1>" + "".join(
        folder(name, link(name), attributes=f"FOLDED {more}")
        for name, more in [
            ("Suosikit", ""),
            ("Leipä", ""),
            ("Lukulista", 'id="com.apple.ReadingList"'),
        ]
    )
    assert tags(safari, folders_as_tags=True) == [[], ["Leipä"], []]


def test_a_folder_that_holds_everything_is_no_tag(tags):
    page = netscape(folder("From my old laptop", folder("Bread", link("a")), link("b", 'TAGS="x"')))
    assert tags(page, folders_as_tags=True) == [["Bread"], ["x"]]


def test_instapapers_own_folders_are_no_tags(tags):
    rows = "".join(f"u,T,,{name}\n" for name in ("Unread", "Archive", "Starred", "Cycling"))
    assert tags(f"URL,Title,Selection,Folder\n{rows}", folders_as_tags=True) == [
        [],
        [],
        [],
        ["Cycling"],
    ]
    assert tags(f"URL,Title,Note,Folder\n{rows}", folders_as_tags=True)[1] == ["Archive"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("chrome", [["baking"], []]),
        ("firefox", [["rye", "baking", "Kitchen"], ["crème"]]),
        ("linkwarden", [["rye", "baking", "Kitchen", "Bread"], ["crème"]]),
    ],
)
def test_nested_json_gives_its_folders_on_request(tags, samples, name, expected):
    assert tags(samples[name].read_bytes(), folders_as_tags=True) == expected


def test_chrome_counts_time_from_1601_and_has_only_folders(read, samples):
    reading = read(samples["chrome"].read_bytes())
    assert [(post.title, post.url, post.time) for post in reading.posts] == [
        ("A dense rye loaf", "https://example.org/rye", datetime(2024, 2, 25, 9, 30, tzinfo=UTC)),
        ("Crème brûlée", "https://example.org/creme", None),
    ]
    assert "--folders-as-tags" in reading.warnings[0]


def test_an_old_backup_of_firefox_keeps_tags_as_folders(tags):
    rye = {"title": "Rye", "uri": "https://a.test"}
    tag_root = {"root": "tagsFolder", "children": [{"title": "bread", "children": [rye]}]}
    backup = {"type": "text/x-moz-place-container", "children": [{"children": [rye]}, tag_root]}
    assert tags(json.dumps(backup)) == [["bread"]]


def test_an_export_that_mixes_in_the_tags_of_an_ai_says_so(read, samples):
    assert "its AI" in read(samples["karakeep"].read_bytes()).warnings[0]
    backup = samples["linkwarden"].read_text("utf-8").replace('"id": 7', '"aiTagged": true')
    assert "does not tell apart: 1." in read(backup).warnings[0]


def test_pages_of_issues_may_follow_each_other(read, samples):
    assert len(read(samples["github"].read_bytes() * 3).posts) == 6


def test_a_long_list_of_pockets_loses_no_link_where_it_is_cut(read):
    links = "".join(f'<li><a href="{n}" time_added="1">Link {n}</a></li>' for n in range(1_200))
    assert [post.title for post in read(f"<ul>{links}").posts] == [
        f"Link {n}" for n in range(1_200)
    ]
