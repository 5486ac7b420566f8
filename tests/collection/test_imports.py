"""What `learn` does with a file: which stored post each row is, and what it may change."""

import io
import json

import pytest
from click.testing import CliRunner

from tagrec import formats
from tagrec.cli import tagrec as cli
from tagrec.collection.imports.log import KEPT
from tagrec.collection.sources import Source
from tagrec.errors import ConflictError, NotFoundError

RYE, SOUP = "https://bakery.example/rye", "https://kitchen.example/soup"
BIB = """@misc{rye, title={Rye starters}, keywords={bread, yeast}}
@misc{soup, title={On soup}, doi={10.1000/soup}, keywords={soup}}
"""


def run(*arguments):
    return CliRunner().invoke(cli, [*map(str, arguments)], catch_exceptions=False)


def upload(recommender, name, text):
    reading = formats.read_stream(io.BytesIO(text.encode()), name)
    return recommender.imports.learn_readings([(Source.at("stream", name), reading)])


def test_a_post_stored_with_its_html_is_the_row_that_is_read_as_plain_text(embedded, write):
    body = "<p>Close each &lt;p&gt; &amp; wait</p>"
    embedded.learn([{"title": "Markup", "text": body, "tags": ["html"]}])
    embedded.imports.learn(write("questions.csv", f"title,body,tags\nMarkup,{body},web\n"))
    assert [{*post.tags} for post in embedded.posts()] == [{"html", "web"}]


@pytest.mark.parametrize("way", ["one by one", "together", "as a folder", "uploaded"])
def test_two_files_with_one_name_and_the_same_ids_stay_apart(embedded, write, way, tags_by_title):
    texts = {side: f"id,title,tags\n1,{side} one,x\n2,{side} two,y\n" for side in "ab"}
    files = [write(f"both/{side}/export.csv", text) for side, text in texts.items()]
    calls = {"one by one": zip(files), "together": [files], "as a folder": [[files[0].parents[1]]]}
    for call in [*calls.get(way, ())] * 2:
        embedded.imports.learn(*call)
    for text in [*texts.values()] * 2 if way == "uploaded" else ():
        upload(embedded, "export.csv", text)
    assert sorted(tags_by_title(embedded)) == ["a one", "a two", "b one", "b two"]


def test_two_folders_with_one_name_stay_apart(embedded, write):
    for side in "abab":
        for name in ("todo", "ideas"):
            note = write(f"{side}/notes/{name}.md", f"---\nsource: {RYE}\n---\nFrom {side} #{side}")
        embedded.imports.learn(note.parent)
    assert sorted(post.tags for post in embedded.posts()) == [("a",), ("a",), ("b",), ("b",)]


def test_a_copy_under_another_name_changes_nothing_even_after_edits(recommender, write, edit):
    recommender.imports.learn(write("lib.bib", BIB))
    edit(recommender, "Rye starters", title="Starters", tags=["bread"])
    edit(recommender, "On soup", url=SOUP)
    before = [*recommender.posts()]
    assert recommender.imports.learn(write("lib (1).bib", BIB)).unchanged == 2
    assert [*recommender.posts()] == before


def test_a_later_export_under_another_name_corrects_a_title(embedded, bookmarks, tags_by_title):
    embedded.imports.learn(bookmarks("may.html", (RYE, "Rey", "bread")))
    embedded.imports.learn(bookmarks("june.html", (RYE, "Rye", "bread,rye")))
    assert tags_by_title(embedded) == {"Rye": {"bread", "rye"}}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lib.bib", "@misc{rye, title={TITLE}, keywords={bread, TAG}}"),
        ("posts.jsonl", '{"id": "rye", "title": "TITLE", "tags": ["bread", "TAG"]}'),
        ("table.csv", 'id,title,tags\n7,TITLE,"bread,TAG"'),
        ("links.csv", f'url,title,tags\n{RYE},TITLE,"bread,TAG"'),
        ("note.md", "---\ntitle: TITLE\ntags: [bread, TAG]\n---\n"),
    ],
)
def test_the_sources_changes_and_the_users_both_stand(embedded, write, edit, name, text):
    embedded.imports.learn(write(name, text.replace("TITLE", "Old").replace("TAG", "stale")))
    post_id = edit(embedded, "Old", tags=["stale", "mine"], text="My note")
    learnt = embedded.imports.learn(write(name, text.replace("TITLE", "New").replace("TAG", "rye")))
    (post,) = embedded.posts()
    assert (post.id, post.title, post.tags, post.text) == (
        post_id,
        "New",
        ("mine", "rye"),
        "My note",
    )
    assert [(c.id, c.fields) for c in learnt.changed] == [(post_id, ["title", "tags"])]


def test_a_field_that_both_sides_changed_keeps_the_edit_and_is_named(embedded, bookmarks, edit):
    embedded.imports.learn(bookmarks("links.html", (RYE, "Rye", "bread")))
    post_id = edit(embedded, "Rye", title="Mine")
    learnt = embedded.imports.learn(bookmarks("links.html", (RYE, "Theirs", "bread")))
    assert embedded.get(post_id).title == "Mine"
    assert [(c.id, c.fields) for c in learnt.conflicts] == [(post_id, ["title"])]


def test_two_sources_of_one_link_add_up(recommender, bookmarks, write):
    pin = {
        "href": f"{RYE}/?utm_source=x",
        "description": "Pin",
        "extended": "A note",
        "tags": "rye",
    }
    files = bookmarks("a.html", (RYE, "Rye", "bread")), write("b.json", json.dumps([pin]))
    for file in files * 2:
        recommender.imports.learn(file)
    (post,) = recommender.posts()
    assert (post.title, post.tags, post.text, post.url) == ("Rye", ("bread", "rye"), "A note", RYE)


def test_rows_of_one_file_are_one_post_only_if_nothing_is_lost(embedded, bookmarks, write):
    links = (RYE, "Rye", "bread"), (f"{RYE}/", "Rye", "rye"), (f"{RYE}#2", "Its crumb", "crumb")
    minutes = "title,tags,date\nMinutes,budget,2024-01-01\nMinutes,hiring,2024-02-01\n"
    files = bookmarks("a.html", *links), write("a.csv", minutes)
    for file in (*files, write("b.csv", "title,tags,date\nMinutes,move,2024-03-01\n"), *files):
        embedded.imports.learn(file)
    expected = [("bread", "rye"), ("crumb",), ("budget",), ("hiring",), ("move",)]
    assert [post.tags for post in embedded.posts()] == expected


def test_a_file_with_no_tags_at_all_removes_none(embedded, bookmarks, tags_by_title):
    for rye, soup, expected in (
        ("bread", "soup", {"bread"}),
        ("", "", {"bread"}),
        ("", "soup", set()),
    ):
        embedded.imports.learn(bookmarks("links.html", (RYE, "Rye", rye), (SOUP, "Soup", soup)))
        assert tags_by_title(embedded) == {"Rye": expected, "Soup": {"soup"}}


def test_a_note_that_loses_its_tags_line_is_untagged(embedded, write, tags_by_title):
    for front in ("tags: [bread]\n", ""):
        embedded.imports.learn(write("notes/rye.md", f"---\n{front}title: Rye\n---\n").parent)
    assert tags_by_title(embedded) == {"Rye": set()}


def test_learn_keeps_what_a_file_no_longer_has(embedded, bookmarks):
    embedded.imports.learn(bookmarks("recent.html", (RYE, "Home", "bread")))
    learnt = embedded.imports.learn(bookmarks("recent.html", (SOUP, "Home", "soup")))
    assert (learnt.added, learnt.missing, embedded.state.posts) == (1, 1, 2)


def test_an_id_in_tagrecs_own_json_replaces(embedded, write):
    embedded.learn([{"id": "rye", "title": "Rye", "text": "Sour", "tags": ["bread"]}])
    rows = {"id": "rye", "title": "New", "tags": ["rye"]}, {"id": "twin", "title": "New"}
    embedded.imports.learn(write("posts.jsonl", "\n".join(map(json.dumps, rows))))
    assert [post.to_json() for post in embedded.posts()] == [rows[0], rows[1] | {"tags": []}]


def test_a_merge_outlives_an_export_and_the_original(
    recommender, bookmarks, tmp_path, tags_by_title
):
    original = bookmarks("links.html", (RYE, "Rye", "breads,rye"))
    recommender.imports.learn(original)
    done = recommender.merges.merge(["breads"], "bread")
    with (export := tmp_path / "export.jsonl").open("w") as file:
        formats.write(recommender.posts(), file)
    for file in (export, original):
        assert recommender.imports.learn(file).unchanged == 1
    recommender.imports.learn(
        bookmarks("links.html", (RYE, "Rye", "breads"), (SOUP, "Soup", "Breads"))
    )
    assert tags_by_title(recommender) == {"Rye": {"bread"}, "Soup": {"bread"}}
    assert recommender.merges.undo(done.id) == 2
    assert tags_by_title(recommender) == {"Rye": {"breads"}, "Soup": {"Breads"}}


def test_a_ban_follows_its_tag_through_a_rename(embedded):
    embedded.learn([{"title": f"Later {n}", "tags": ["toread", "later"]} for n in range(3)])
    embedded.never_suggest(["toread"])
    done = embedded.merges.merge(["toread"], "unread")
    assert embedded.never_suggest() == ["unread"]
    suggested = {each.tag for each in embedded.suggest("Later toread", k=9, new_tags=True)}
    assert ("later" in suggested, suggested & {"toread", "unread"}) == (True, set())
    embedded.merges.undo(done.id)
    assert embedded.never_suggest() == ["toread"]
    embedded.merges.merge(["toread"], "unread")
    assert embedded.never_suggest(remove=["unread"]) == []


@pytest.mark.parametrize(
    ("name", "text", "later_name", "later"),
    [
        ("a.csv", f"url,title,tags\n{RYE},Rye,x", "b.csv", f"url,title,tags\n{RYE}/,Loaf,y"),
        ("a.bib", "@misc{k, title={Rye}}", "a.bib", "@misc{k, title={Loaf}}"),
        ("a.bib", "@misc{k, title={Rye}}", "a (1).bib", "@misc{k, title={Rye}}"),
        ("a.jsonl", '{"id": "k", "title": "Rye"}', "b.jsonl", '{"id": "k", "title": "Loaf"}'),
        ("rye.md", "A sour loaf", "renamed.md", "A sour loaf"),
        ("rye.md", "A sour loaf", "rye.md", "Rewritten"),
    ],
)
def test_a_forgotten_post_stays_forgotten(embedded, write, name, text, later_name, later):
    embedded.imports.learn(write(name, text))
    assert embedded.forget(embedded.ids()) == 1
    file = write(later_name, later)
    assert (embedded.imports.learn(file).kept_out, embedded.ids()) == (1, [])
    assert embedded.imports.learn(file, bring_back=True).added == 1
    assert embedded.imports.learn(file).unchanged == 1


def test_forgetting_one_row_bars_no_other_files_row(embedded, write, tags_by_title):
    embedded.imports.learn(write("a/export.csv", "id,title,tags\n1,Rye,bread"))
    embedded.forget("export:1")
    embedded.imports.learn(write("b/export.csv", "id,title,tags\n1,Soup,soup"))
    assert tags_by_title(embedded) == {"Soup": {"soup"}}


def test_saving_a_forgotten_post_brings_it_back(recommender, bookmarks, tags_by_title):
    file = bookmarks("links.html", (RYE, "Rye", "bread"))
    recommender.imports.learn(file)
    recommender.forget(recommender.ids())
    assert recommender.imports.learn(file).kept_out == 1
    recommender.learn([{"url": RYE, "title": "Mine", "tags": ["mine"]}])
    assert recommender.imports.learn(file).kept_out == 0
    assert tags_by_title(recommender) == {"Mine": {"mine", "bread"}}


def test_nothing_readable_is_left_of_a_forgotten_post(tmp_path, write, edit):
    folder = write(
        "notes/zyzzyva.md", "---\nsource: https://quokka.example\n---\nwombat #numbat"
    ).parent
    write("notes/other.md", "Stays")
    assert run("sync", folder).exit_code == 0
    write("notes/zyzzyva.md", "echidna #numbat")
    assert "Changed the text, url of zyzzyva" in run("sync").stderr
    assert run("forget", "notes:notes/zyzzyva.md").exit_code == 0
    assert "Left out 1 post that you have forgotten" in run("sync").stderr
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("default.db*"))
    assert b"other.md" in stored
    assert not [w for w in (b"zyzzyva", b"quokka", b"wombat", b"numbat", b"echidna") if w in stored]


def test_undo_takes_back_an_import_and_keeps_later_edits(
    recommender, bookmarks, edit, tags_by_title
):
    first = recommender.imports.learn(bookmarks("links.html", (RYE, "Rye", "bread,old")))
    rows = (RYE, "Loaf", "bread,new"), (SOUP, "Soup", "soup"), (f"{SOUP}2", "Stew", "stew")
    file = bookmarks("links.html", *rows)
    recommender.imports.learn(file)
    edit(recommender, "Loaf", tags=["bread", "new", "mine"])
    edit(recommender, "Stew", text="Mine too")
    with pytest.raises(ConflictError, match="later import"):
        recommender.imports.undo(first.id)
    undone = recommender.imports.undo()
    assert (undone.removed, undone.restored, undone.kept) == (1, 1, 1)
    assert tags_by_title(recommender) == {"Rye": {"bread", "old", "mine"}, "Stew": {"stew"}}
    recommender.imports.learn(file)
    assert tags_by_title(recommender)["Loaf"] == {"bread", "new", "mine"}
    assert recommender.state.posts == 3


def test_the_latest_imports_can_be_undone_and_no_more(embedded, bookmarks, tags_by_title):
    for number in range(KEPT + 2):
        embedded.imports.learn(bookmarks("links.html", (RYE, "Rye", f"t{number}")))
    assert embedded.imports.learn(bookmarks("links.html", (RYE, "Rye", f"t{number}"))).id == ""
    for _ in range(KEPT):
        embedded.imports.undo()
    with pytest.raises(NotFoundError, match="no import to undo"):
        embedded.imports.undo()
    assert tags_by_title(embedded) == {"Rye": {"t1"}}


def test_an_import_that_was_cut_short_is_carried_on_and_undone_as_one(embedded, write):
    def stop(done):
        raise KeyboardInterrupt

    file = write("a.csv", "title,tags\n" + "".join(f"Post {n},x\n" for n in range(5)))
    embedded.store.batch_size = 2
    with pytest.raises(KeyboardInterrupt):
        embedded.imports.learn(file, progress=stop)
    assert embedded.imports.learn(file).added == 3
    assert (embedded.imports.undo().removed, embedded.imports.sources()) == (5, [])


def test_forgetting_a_source_keeps_what_came_from_elsewhere_too(
    recommender, bookmarks, tags_by_title
):
    recommender.learn([{"url": f"{RYE}2", "title": "Mine"}])
    old = bookmarks("old.html", (RYE, "Rye", "a"), (SOUP, "Soup", "a"), (f"{RYE}2", "Mine", "a"))
    recommender.imports.learn(old, bookmarks("new.html", (RYE, "Rye", "b")))
    assert [source.posts for source in recommender.imports.sources()] == [3, 1]
    assert recommender.imports.forget_source(old) == (1, 2)
    assert tags_by_title(recommender) == {"Rye": {"a", "b"}, "Mine": {"a"}}
    assert [source.address[-8:] for source in recommender.imports.sources()] == ["new.html"]
    assert recommender.imports.learn(old).added == 1


def test_the_command_line_names_changes_lists_sources_and_undoes(bookmarks):
    run("learn", bookmarks("links.html", (RYE, "Rye", "bread")))
    file = bookmarks("links.html", (RYE, "Rye", "rye"), (SOUP, "Soup", "soup"))
    assert "Changed the tags of Rye  [" in run("learn", file).stderr
    (source,) = json.loads(run("sources", "--json").stdout)
    assert (source["address"], source["posts"]) == (file.as_posix(), 2)
    assert f"{file.as_posix()} (2 posts)" in run("sources").stdout
    assert "removed 1 post, restored 1." in run("learn", "--undo").stdout
    assert run("sources", "forget", source["id"]).stdout == "Forgot 1 post.\n"
    assert "no import to undo" in run("learn", "--undo").stderr
    assert [run("learn").exit_code, run("learn", file, "--undo").exit_code] == [2, 2]


def test_among_many_rows_with_one_title_each_finds_its_own(embedded, write):
    rows = [f"Invoice,t{year},{year}-01-31\n" for year in range(1920, 2020)]
    embedded.imports.learn(write("a.csv", "title,tags,date\n" + "".join(rows)), fit=False)
    copy = write("b.csv", "title,tags,date\n" + "".join(rows[:49:-1]).replace(",t", ",u"))
    assert embedded.imports.learn(copy, fit=False).replaced == 50
    assert embedded.find({"title": "Invoice", "time": "2019-01-31"}).tags == ("t2019", "u2019")
