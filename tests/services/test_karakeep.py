from copy import deepcopy

import pytest

from tagrec import apply
from tagrec.errors import ServiceError
from tagrec.services.sync import Synced, sync

RYE = 9


@pytest.fixture
def server(start):
    return start("karakeep")


def test_each_kind_of_bookmark_is_learnt_without_what_the_ai_made(server, embedded):
    page = {"title": "Rye", "description": "Dense", "author": "Ann", "url": "https://example.org/r"}
    link = server.add(None, ["bread"], content=page, note="Try it", summary="A summary")
    text = server.add(None, content={"type": "text", "text": "Feed the starter"})
    image = server.add(None, content={"type": "asset", "fileName": "crumb.png"})
    server.attach(link, "Baking Tips", "ai")
    sync(embedded, server.connect())
    posts = [embedded.get(server.id(number)) for number in (link, text, image)]
    assert [(post.title, post.text, post.url, post.tags, post.clues) for post in posts] == [
        ("Rye", "Dense\n\nTry it", "https://example.org/r", ("bread",), (("author", "Ann"),)),
        ("", "Feed the starter", "", (), ()),
        ("crumb.png", "", "", (), ()),
    ]
    server.attach(text, "Fermentation", "ai")
    assert sync(embedded, server.connect()) == Synced(unchanged=11)


def test_an_ai_tag_becomes_the_users_and_undo_gives_it_back(server, prepare, embedded, plan):
    target = prepare(server)
    server.attach(RYE, "bread", "ai")
    planned = plan(target)
    server.attach(RYE, "Grain", "ai")
    apply.write(embedded, planned)
    assert server.items[RYE]["tags"] == {"bread": "human", "Grain": "ai"}
    server.attach(RYE, "Oven", "ai")
    apply.undo(embedded, target())
    assert server.items[RYE]["tags"] == {"bread": "ai", "Grain": "ai", "Oven": "ai"}


def test_the_users_spelling_goes_before_the_ais(server, prepare):
    target = prepare(server)()
    server.attach(1, "BREAD", "ai")
    post = target.backlog()[0]
    assert target.accepts(post, "#Bread", create=False) == ("bread",)
    assert target.accepts(post, "#", create=True) == ()


@pytest.mark.parametrize("stopped", ["write", "undo"])
@pytest.mark.parametrize(("calls", "status"), [(1, 403), (2, 500), (3, 403)])
def test_a_merge_cut_short_loses_no_tag_and_is_undone(
    server, embedded, merges, calls, stopped, status
):
    number = server.add("Rye", ["loaves", "secale"])
    server.attach(number, "baking", "ai")
    sync(embedded, server.connect())
    embedded.merges.merge(["loaves"], "baking")
    embedded.merges.merge(["secale"], "rye")
    items, planned = deepcopy(server.items), merges(server)
    if stopped == "undo":
        apply.write(embedded, planned)
    allowed = iter([None] * calls)
    server.interfere = lambda method, *_: method != "GET" and next(allowed, (status, b""))
    with pytest.raises(ServiceError):
        apply.undo(embedded, planned.target) if stopped == "undo" else apply.write(
            embedded, planned
        )
    assert {"loaves", "secale"} <= {*server.tags_of(number)}
    server.interfere = lambda *_: None
    apply.undo(embedded, planned.target)
    assert server.items == items


def test_a_server_that_repeats_a_page_is_not_asked_for_ever(server, embedded):
    server.interfere = lambda *_: (200, {"bookmarks": [], "nextCursor": "k1_2024"})
    with pytest.raises(ServiceError, match="the same page twice"):
        sync(embedded, server.connect())
