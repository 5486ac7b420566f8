from copy import deepcopy

import pytest
from click.testing import CliRunner

from tagrec import apply
from tagrec.cli import tagrec as cli
from tagrec.services.sync import Synced, sync

RYE, GENERATORS = 9, 10
ME, OTHER = 1, 2


@pytest.fixture
def server(start):
    return start("paperless")


def test_a_renamed_tag_is_followed(server, embedded):
    sync(embedded, server.connect())
    server.tags[server.tag("bread")]["name"] = "loaves"
    assert sync(embedded, server.connect()) == Synced(replaced=4, unchanged=4)
    assert embedded.get(server.id(1)).tags == ("loaves",)


def test_reprocessed_text_is_learnt_though_modified_stands_still(server, embedded):
    server.items[1]["content"] = "Letterhead " * 100 + "cru5t"
    sync(embedded, server.connect())
    server.items[1]["content"] = text = "Letterhead " * 100 + "crust"
    assert sync(embedded, server.connect()) == Synced(replaced=1, unchanged=7)
    assert embedded.get(server.id(1)).text == text


def test_correspondent_and_type_are_clues_as_far_as_they_may_be_seen(server, embedded):
    server.names["correspondents/"].append({"id": 1, "name": "Mill"})
    server.names["document_types/"].append({"id": 1, "name": "Invoice"})
    server.items[1].update(correspondent=1, document_type=1)
    sync(embedded, server.connect())
    assert dict(embedded.get(server.id(1)).clues) == {
        "correspondent": "Mill",
        "document type": "Invoice",
    }
    server.interfere = lambda _, path, query: path == "document_types/" and (403, {})
    sync(embedded, server.connect())
    assert dict(embedded.get(server.id(1)).clues) == {"correspondent": "Mill"}


def test_tags_are_not_learnt_until_the_document_leaves_the_inbox(server, embedded, merges):
    server.tag("Inbox", is_inbox_tag=True)
    number = server.add("Invoice", ["Inbox", "bread"])
    sync(embedded, server.connect())
    embedded.merges.merge(["bread"], "baking")
    apply.write(embedded, merges(server))
    assert (server.tags_of(number), embedded.get(server.id(number)).tags) == (
        ["Inbox", "baking"],
        (),
    )
    server.set_tags(number, ["baking"])
    sync(embedded, server.connect())
    assert embedded.get(server.id(number)).tags == ("baking",)


def test_parents_come_too_and_manual_tags_are_not_guessed(server, prepare, embedded, plan):
    target = prepare(server)
    server.tag("bread", parent=server.tag("food"))
    server.tag("python", matching_algorithm=0)
    server.tag("Inbox", is_inbox_tag=True)
    server.set_tags(RYE, ["Inbox"])
    apply.write(embedded, plan(target))
    assert [server.tags_of(RYE), server.tags_of(GENERATORS)] == [["Inbox", "bread", "food"], []]
    assert embedded.annotated("applied") == {server.id(RYE): ["bread", "food"]}
    apply.undo(embedded, target())
    assert server.tags_of(RYE) == ["Inbox"]


@pytest.mark.parametrize("kind", ["inbox", "hidden"])
def test_a_tag_below_an_inbox_tag_or_a_hidden_one_is_withheld(server, prepare, plan, kind):
    target, top = prepare(server), server.tag("Top", is_inbox_tag=kind == "inbox")
    server.hidden = {top} if kind == "hidden" else set()
    server.tag("bread", parent=server.tag("food", parent=top))
    planned = plan(target)
    assert ([each.tags for each in planned.proposals], planned.withheld) == (
        [["python"]],
        {"bread"},
    )


def test_a_tag_below_the_documents_own_inbox_tag_is_written(server, prepare, embedded, plan):
    target = prepare(server)
    server.tag("bread", parent=server.tag("Inbox", is_inbox_tag=True))
    server.set_tags(RYE, ["Inbox"])
    assert apply.write(embedded, plan(target)).done[server.id(RYE)] == ("bread",)
    assert apply.undo(embedded, target()).done[server.id(RYE)] == ("bread",)
    assert server.tags_of(RYE) == ["Inbox"]


def test_a_document_with_a_hidden_tag_is_no_backlog(server, prepare):
    target = prepare(server)
    server.items[RYE]["tags"] = [999]
    assert [post.id for post in target().backlog()] == [server.id(GENERATORS)]


@pytest.mark.parametrize(("owner", "whose"), [(ME, ME), (None, ME), (OTHER, OTHER)])
def test_of_tags_with_one_name_the_owners_is_written(server, prepare, embedded, plan, owner, whose):
    target = prepare(server)
    tags = {each: server.tag("bread", each) for each in (ME, OTHER, 3, None)}
    server.items[RYE]["owner"] = owner
    apply.write(embedded, plan(target))
    assert server.items[RYE]["tags"] == [tags[whose]]


def test_another_users_tag_is_written_only_where_it_is_in_use(server, prepare, embedded, plan):
    target, theirs = prepare(server), server.tag("wool", OTHER)
    for number in range(5):
        server.add(f"Knitting socks {number}", ["wool"], owner=OTHER)
    only = [server.id(socks := server.add("Knitting socks"))]
    sync(embedded, server.connect())
    assert plan(target, only=only).withheld == {"wool"}

    apply.write(embedded, plan(target, only=only, new_tags=True))
    (mine,) = server.items[socks]["tags"]
    assert (server.tags[mine]["name"], server.tags[mine]["owner"]) == ("wool", ME)
    apply.undo(embedded, target())
    del server.tags[mine]

    server.items[1]["tags"].append(theirs)
    apply.write(embedded, plan(target, only=only))
    assert server.items[socks]["tags"] == [theirs]


def test_no_tag_is_made_for_another_users_document(server, prepare, plan):
    target = prepare(server)
    server.items[RYE]["owner"] = OTHER
    assert plan(target, new_tags=True, only=[server.id(RYE)]).withheld == {"bread"}


def test_a_user_who_may_not_ask_who_they_are_gets_shared_tags(server, prepare, embedded, plan):
    target = prepare(server)
    server.items[RYE]["owner"] = OTHER
    server.interfere = lambda _, path, query: path == "ui_settings/" and (403, {})
    apply.write(embedded, plan(target))
    assert server.items[RYE]["tags"] == [server.tag("bread")]


@pytest.mark.parametrize("is_hidden", [False, True])
def test_a_merge_that_would_take_a_child_tag_along_is_not_made(server, embedded, merges, is_hidden):
    child = server.tag("rye", parent=server.tag("bread"))
    server.hidden = {child} if is_hidden else set()
    server.set_tags(1, ["bread", "rye"])
    sync(embedded, server.connect())
    embedded.merges.merge(["bread"], "baking")
    apply.write(embedded, planned := merges(server))
    assert [server.tags_of(1), server.tags_of(3)] == [["bread", "rye"], ["baking"]]
    assert f"{server.id(1)}: Its tags are nested" in planned.target.problems[-1]


def test_a_merge_is_undone_with_the_very_tags_or_with_new_ones(server, embedded, merges):
    server.items[1]["tags"] = [server.tag("bread", OTHER)]
    server.tag("baking", parent=server.tag("food"), matching_algorithm=0)
    sync(embedded, server.connect())
    embedded.merges.merge(["bread", "python"], "baking")
    first, planned = deepcopy(server.items[1]), merges(server)
    apply.write(embedded, planned)
    assert server.tags_of(1) == server.tags_of(2) == ["baking", "food"]
    del server.tags[server.tag("python")]
    assert len(apply.undo(embedded, apply.Remote(embedded, server.connect())).done) == 8
    assert (server.items[1], server.tags_of(2)) == (first, ["python"])


def test_the_preview_tells_of_workflows_and_moved_files(server):
    server.add("Sourdough loaf with rye")
    CliRunner().invoke(cli, ["sync", "paperless", server.address])
    told = CliRunner().invoke(cli, ["apply", "paperless", server.address, "--confidence=0"]).stderr
    assert "workflows" in told
    assert "moves the file" in told


def test_undo_takes_no_hidden_tag_that_came_since(server, prepare, embedded, plan):
    target = prepare(server)
    apply.write(embedded, plan(target))
    server.hidden = {server.tag("private")}
    server.set_tags(RYE, ["bread", "private"])
    assert [*apply.undo(embedded, target()).edited] == [server.id(RYE)]
    assert server.tags_of(RYE) == ["bread", "private"]
