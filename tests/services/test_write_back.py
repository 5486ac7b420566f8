from copy import deepcopy

import pytest
from click.testing import CliRunner

from tagrec import apply
from tagrec.apply.history import Applied, History
from tagrec.cli import tagrec as cli
from tagrec.errors import ServiceError
from tagrec.services.service import digest
from tagrec.services.sync import sync

RYE, GENERATORS = 9, 10


def test_preview_write_sync_and_undo(server, prepare, embedded, plan, counts):
    target = prepare(server)
    items, version, before = deepcopy(server.items), embedded.state.version, counts()
    planned = plan(target)
    assert {method for method, *_ in server.requests} == {"GET"}
    assert embedded.state.version == version

    apply.write(embedded, planned)
    assert [server.tags_of(RYE), server.tags_of(GENERATORS)] == [["bread"], ["python"]]
    sync(embedded, server.connect())
    assert counts() == before

    assert len(apply.undo(embedded, target()).done) == 2
    assert server.items == items
    sync(embedded, server.connect())
    assert counts() == before
    assert embedded.annotated("undo") == embedded.annotated("applied") == {}


@pytest.mark.parametrize("edit", ["title", "tags", "deletion"])
@pytest.mark.parametrize("moment", ["write", "undo"])
def test_an_item_edited_in_between_is_left_alone(server, prepare, embedded, plan, edit, moment):
    target = prepare(server)
    planned = plan(target)
    if moment == "undo":
        apply.write(embedded, planned)
    if edit == "title":
        server.items[RYE]["title"] = "Renamed"
    elif edit == "tags":
        server.set_tags(RYE, [*server.tags_of(RYE), "mine"])
    else:
        del server.items[RYE]
    edited = deepcopy(server.items.get(RYE))
    outcome = apply.undo(embedded, target()) if moment == "undo" else apply.write(embedded, planned)
    assert server.items.get(RYE) == edited
    assert (list(outcome.edited), list(outcome.done)) == ([server.id(RYE)], [server.id(GENERATORS)])
    sync(embedded, server.connect())
    assert sum("bread" in post.tags for post in embedded.posts()) == 4


def test_confirmed_tags_are_learnt_and_stay_learnt(server, prepare, embedded, plan):
    target = prepare(server)
    apply.write(embedded, plan(target))
    sync(embedded, server.connect())
    assert apply.confirm(embedded, target(), only=[server.id(RYE)]).done == {
        server.id(RYE): ("bread",)
    }
    sync(embedded, server.connect())
    assert [embedded.get(server.id(n)).tags for n in (RYE, GENERATORS)] == [("bread",), ()]


def test_a_tag_that_the_server_lacks_is_made_only_on_request(server, prepare, embedded, plan):
    target = prepare(server)
    number = server.add("Knitting socks")
    embedded.learn([{"title": f"Knitting socks {n}", "tags": ["wool"]} for n in range(5)])
    only = [server.id(number)]
    cautious = plan(target, only=only)
    assert (cautious.proposals, cautious.withheld) == ([], {"wool"})
    apply.write(embedded, plan(target, only=only, new_tags=True))
    assert server.tags_of(number) == ["wool"]


def test_a_refused_item_does_not_stop_the_others(server, prepare, embedded, plan):
    target, refusals = prepare(server), [(403, b"Insufficient permissions")]
    server.interfere = lambda method, *_: method != "GET" and refusals and refusals.pop()
    outcome = apply.write(embedded, plan(target))
    assert (list(outcome.failed), list(outcome.done)) == ([server.id(RYE)], [server.id(GENERATORS)])
    assert list(embedded.annotated("applied")) == [server.id(GENERATORS)]


def test_a_write_whose_reply_was_lost_is_not_learnt_and_can_be_undone(
    server, prepare, embedded, plan, counts
):
    target = prepare(server)
    items, before, answer = deepcopy(server.items), counts(), server.answer

    def lose_reply(method, *request):
        reply = answer(method, *request)
        return reply if method == "GET" else (504, b"")

    server.answer = lose_reply
    with pytest.raises(ServiceError):
        apply.write(embedded, plan(target))
    server.answer = answer
    assert server.tags_of(RYE) == ["bread"]
    sync(embedded, server.connect())
    assert counts() == before
    apply.write(embedded, plan(target))
    assert len(apply.undo(embedded, target()).done) == 2
    assert server.items == items


def test_the_command_line(server):
    server.add("Sourdough loaf with rye")
    where = [server.name, server.address]
    CliRunner().invoke(cli, ["sync", *where])
    choices = ["-k1", "--confidence=0"]
    for action, tags in [(choices, []), ([*choices, "--write"], ["bread"]), (["--undo"], [])]:
        result = CliRunner().invoke(cli, ["apply", *where, *action])
        assert (result.exit_code, server.tags_of(RYE)) == (0, tags)
    CliRunner().invoke(cli, ["tags", "merge", "bread", "--into", "baking"])
    for action, tag in [("--merges", "bread"), ("--merges --write", "baking"), ("--undo", "bread")]:
        result = CliRunner().invoke(cli, ["apply", *where, *action.split()])
        assert (result.exit_code, server.tags_of(1)) == (0, [tag])
    assert "not a service" in CliRunner().invoke(cli, ["apply", *where, "--into-folders"]).stderr


def test_missing_tags_join_an_items_own_and_undo_takes_only_them(
    server, prepare, embedded, plan, counts
):
    target = prepare(server)
    server.set_tags(RYE, ["seed"])
    sync(embedded, server.connect())
    items, before = deepcopy(server.items), counts()
    only = [post.id for post in embedded.posts() if post.tags == ("seed",)]
    outcome = apply.write(embedded, plan(target, missing=True, only=only))
    assert ([*outcome.done.values()], {*server.tags_of(RYE)}) == ([("bread",)], {"seed", "bread"})
    sync(embedded, server.connect())
    assert counts() == before
    assert apply.undo(embedded, target()).done == outcome.done
    assert server.items == items


def test_merges_are_written_and_undone_and_change_no_count(server, embedded, merges, counts):
    both, one = server.add("Rye", ["bread", "loaves", "rye"]), server.add("Spelt", ["loaves"])
    sync(embedded, server.connect())
    embedded.merges.merge(["loaves"], "bread")
    embedded.merges.merge(["rye"], "secale")
    items, before, planned = deepcopy(server.items), counts(), merges(server)
    assert server.items == items
    assert {each.post.title: each.tags for each in planned.proposals} == {
        "Rye": ["bread", "secale"],
        "Spelt": ["bread"],
    }
    assert len(apply.write(embedded, planned).done) == 2
    assert [server.tags_of(both), server.tags_of(one)] == [["bread", "secale"], ["bread"]]
    sync(embedded, server.connect())
    assert (counts(), merges(server).proposals) == (before, [])
    assert len(apply.undo(embedded, planned.target).done) == 2
    assert server.items == items
    sync(embedded, server.connect())
    assert counts() == before


def test_the_undo_of_a_merge_is_finished_after_an_outage(start, embedded, merges):
    server = start("linkding")
    sync(embedded, server.connect())
    embedded.merges.merge(["bread"], "baking")
    items, allowed = deepcopy(server.items), iter([None] * 4)
    apply.write(embedded, planned := merges(server))
    server.interfere = lambda *_: next(allowed, "hang up")
    with pytest.raises(ServiceError):
        apply.undo(embedded, planned.target)
    server.interfere = lambda *_: None
    assert (len(apply.undo(embedded, planned.target).done), server.items) == (4, items)


@pytest.mark.parametrize("moment", ["write", "undo"])
def test_a_merge_leaves_alone_an_item_retagged_in_between(server, embedded, merges, moment):
    sync(embedded, server.connect())
    embedded.merges.merge(["bread"], "baking")
    planned = merges(server)
    if moment == "undo":
        apply.write(embedded, planned)
    server.set_tags(1, tags := [*server.tags_of(1), "mine"])
    if moment == "undo":
        outcome = apply.undo(embedded, planned.target)
    else:
        outcome = apply.write(embedded, planned)
    assert (server.tags_of(1), [*outcome.edited], len(outcome.done)) == (tags, [server.id(1)], 3)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("linkding", {"text": "", "url": "https://example.org/9", "user": "", "time": None}),
        ("paperless", {"text": "", "user": "", "time": None}),
    ],
)
def test_what_0_2_0_wrote_can_be_undone(start, prepare, embedded, name, content):
    target = prepare(server := start(name))()
    row, id = server.items[RYE], server.id(RYE)
    content = {"id": id, "title": row["title"], "tags": None, **content}
    change = digest(content | {"time": row.get("added") or row["date_added"]})
    server.set_tags(RYE, ["bread"])
    History(embedded, target).save({id: Applied(["bread"], False, 1, change, False)})
    assert apply.undo(embedded, target).done == {id: ("bread",)}
    assert server.tags_of(RYE) == []
