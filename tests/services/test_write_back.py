from copy import deepcopy

import pytest
from click.testing import CliRunner

from tagrec import apply
from tagrec.cli import tagrec as cli
from tagrec.errors import ServiceError
from tagrec.services.sync import sync

RYE, GENERATORS = 9, 10


@pytest.fixture
def prepare(embedded):
    """Gives a server two untagged items and syncs it. The result makes a fresh target."""

    def prepare(server):
        server.add("Sourdough loaf with rye")
        server.add("Python decorators and generators")
        sync(embedded, server.connect())
        return lambda: apply.Remote(embedded, server.connect())

    return prepare


def plan(recommender, target, **choices):
    return apply.propose(
        recommender, target(), **{"k": 1, "confidence": 0, "method": "quick", **choices}
    )


def counts(recommender):
    return recommender.status(), {post.id: post.tags for post in recommender.posts()}


def test_preview_write_sync_and_undo(server, prepare, embedded):
    target = prepare(server)
    items, version, before = deepcopy(server.items), embedded.state.version, counts(embedded)
    planned = plan(embedded, target)
    assert {method for method, *_ in server.requests} == {"GET"}
    assert embedded.state.version == version

    apply.write(embedded, planned)
    assert [server.tags_of(RYE), server.tags_of(GENERATORS)] == [["bread"], ["python"]]
    sync(embedded, server.connect())
    assert counts(embedded) == before

    assert len(apply.undo(embedded, target()).done) == 2
    assert server.items == items
    sync(embedded, server.connect())
    assert counts(embedded) == before
    assert embedded.annotated("undo") == embedded.annotated("applied") == {}


@pytest.mark.parametrize("edit", ["title", "tags", "deletion"])
@pytest.mark.parametrize("moment", ["write", "undo"])
def test_an_item_edited_in_between_is_left_alone(server, prepare, embedded, edit, moment):
    target = prepare(server)
    planned = plan(embedded, target)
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


def test_confirmed_tags_are_learnt_and_stay_learnt(server, prepare, embedded):
    target = prepare(server)
    apply.write(embedded, plan(embedded, target))
    sync(embedded, server.connect())
    assert apply.confirm(embedded, target(), only=[server.id(RYE)]).done == {
        server.id(RYE): ("bread",)
    }
    sync(embedded, server.connect())
    assert [embedded.get(server.id(n)).tags for n in (RYE, GENERATORS)] == [("bread",), ()]


def test_a_tag_that_the_server_lacks_is_made_only_on_request(server, prepare, embedded):
    target = prepare(server)
    number = server.add("Knitting socks")
    embedded.learn([{"title": f"Knitting socks {n}", "tags": ["wool"]} for n in range(5)])
    only = [server.id(number)]
    cautious = plan(embedded, target, only=only)
    assert (cautious.proposals, cautious.withheld) == ([], {"wool"})
    apply.write(embedded, plan(embedded, target, only=only, new_tags=True))
    assert server.tags_of(number) == ["wool"]


def test_a_refused_item_does_not_stop_the_others(server, prepare, embedded):
    target, refusals = prepare(server), [(403, b"Insufficient permissions")]
    server.interfere = lambda method, *_: method != "GET" and refusals and refusals.pop()
    outcome = apply.write(embedded, plan(embedded, target))
    assert (list(outcome.failed), list(outcome.done)) == ([server.id(RYE)], [server.id(GENERATORS)])
    assert list(embedded.annotated("applied")) == [server.id(GENERATORS)]


def test_a_write_whose_reply_was_lost_is_not_learnt_and_can_be_undone(server, prepare, embedded):
    target = prepare(server)
    items, before, answer = deepcopy(server.items), counts(embedded), server.answer

    def lose_reply(method, *request):
        reply = answer(method, *request)
        return reply if method == "GET" else (504, b"")

    server.answer = lose_reply
    with pytest.raises(ServiceError):
        apply.write(embedded, plan(embedded, target))
    server.answer = answer
    assert server.tags_of(RYE) == ["bread"]
    sync(embedded, server.connect())
    assert counts(embedded) == before
    apply.write(embedded, plan(embedded, target))
    assert len(apply.undo(embedded, target()).done) == 2
    assert server.items == items


def test_linkding_spelling_and_rules_change_no_count(start, prepare, embedded):
    target = prepare(server := start("linkding"))
    assert target().accepts(None, "BREAD", create=False) == ("bread",)
    assert target().accepts(None, "rye bread", create=True) == ("rye-bread",)
    assert target().accepts(None, "2,4-D", create=True) == ()
    before, server.auto_tags = counts(embedded), ["rule"]
    apply.write(embedded, plan(embedded, target))
    sync(embedded, server.connect())
    assert (server.tags_of(RYE), counts(embedded)) == (["bread", "rule"], before)
    assert apply.undo(embedded, target()).done[server.id(RYE)] == ("bread",)
    sync(embedded, server.connect())
    assert (server.tags_of(RYE), counts(embedded)) == (["rule"], before)


def test_paperless_parents_inbox_and_manual_tags(start, prepare, embedded):
    target = prepare(server := start("paperless"))
    server.tag("bread", parent=server.tag("food"))
    server.tag("python", matching_algorithm=0)
    server.tag("Inbox", is_inbox_tag=True)
    server.set_tags(RYE, ["Inbox"])
    apply.write(embedded, plan(embedded, target))
    assert [server.tags_of(RYE), server.tags_of(GENERATORS)] == [["Inbox", "bread", "food"], []]
    assert embedded.annotated("applied") == {server.id(RYE): ["bread", "food"]}
    apply.undo(embedded, target())
    assert server.tags_of(RYE) == ["Inbox"]


def test_a_paperless_document_with_a_hidden_tag_is_no_backlog(start, prepare):
    target = prepare(server := start("paperless"))
    server.items[RYE]["tags"] = [999]
    assert [post.id for post in target().backlog()] == [server.id(GENERATORS)]


def test_the_command_line(server):
    server.add("Sourdough loaf with rye")
    where = [server.name, server.address]
    CliRunner().invoke(cli, ["sync", *where])
    for action, tags in [([], []), (["--write"], ["bread"]), (["--undo"], [])]:
        result = CliRunner().invoke(cli, ["apply", *where, "-k1", "--confidence=0", *action])
        assert (result.exit_code, server.tags_of(RYE)) == (0, tags)


def test_missing_tags_join_an_items_own_and_undo_takes_only_them(server, prepare, embedded):
    target = prepare(server)
    server.set_tags(RYE, ["seed"])
    sync(embedded, server.connect())
    items, before = deepcopy(server.items), counts(embedded)
    only = [post.id for post in embedded.posts() if post.tags == ("seed",)]
    outcome = apply.write(embedded, plan(embedded, target, missing=True, only=only))
    assert ([*outcome.done.values()], {*server.tags_of(RYE)}) == ([("bread",)], {"seed", "bread"})
    sync(embedded, server.connect())
    assert counts(embedded) == before
    assert apply.undo(embedded, target()).done == outcome.done
    assert server.items == items
