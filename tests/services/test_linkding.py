import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import apply
from tagrec.services import linkding
from tagrec.services.sync import Synced, sync

RYE = 9


@pytest.fixture
def server(start):
    return start("linkding")


def test_the_archive_is_learnt_and_archiving_forgets_nothing(server, embedded):
    server.items[1].update(description="Crust", notes="Steam it")
    sync(embedded, server.connect())
    server.items[1]["is_archived"] = True
    assert sync(embedded, server.connect()) == Synced(unchanged=8)
    post = embedded.get(server.id(1))
    assert (post.url, post.text) == ("https://example.org/1", "Crust\n\nSteam it")
    assert post.time.year == 2024


@given(st.lists(st.integers(0, 5), max_size=60))
def test_bookmarks_that_share_a_time_are_each_listed_once(server, seconds):
    server.items.clear()
    numbers = [server.add("Rye", date_added=f"2024-05-31T09:30:0{second}Z") for second in seconds]
    service = server.connect()
    listed = [int(entry.id.removeprefix(service.prefix)) for entry in service.entries()]
    assert sorted(listed) == numbers


def test_the_rows_sent_are_a_few_times_the_bookmarks_even_if_all_tie(server):
    for _ in range(500):
        server.add("Rye", date_added="2020-01-01T00:00:00Z")
    assert len(server.connect().entries()) == 508
    assert sum(int(query["limit"]) for *_, query in server.requests) < 5 * 508


def test_every_tag_is_known_though_their_list_has_no_order(server, prepare, monkeypatch):
    monkeypatch.setattr(linkding, "PAGE_SIZE", 2)
    server.add("Many", names := [f"tag{number}" for number in range(20)])
    target = prepare(server)()
    post = target.backlog()[0]
    assert all(target.accepts(post, name, create=False) for name in names)


def test_spelling_and_rules_change_no_count(server, prepare, embedded, plan, counts):
    target = prepare(server)
    post = (first := target()).backlog()[0]
    assert first.accepts(post, "BREAD", create=False) == ("bread",)
    assert first.accepts(post, "rye bread", create=True) == ("rye-bread",)
    assert first.accepts(post, "2,4-D", create=True) == ()
    before, server.auto_tags = counts(), ["rule"]
    apply.write(embedded, plan(target))
    sync(embedded, server.connect())
    assert (server.tags_of(RYE), counts()) == (["bread", "rule"], before)
    assert apply.undo(embedded, target()).done[server.id(RYE)] == ("bread",)
    sync(embedded, server.connect())
    assert (server.tags_of(RYE), counts()) == (["rule"], before)


def test_a_new_name_that_cannot_be_held_or_told_apart_is_not_written(server, embedded, merges):
    sync(embedded, server.connect())
    embedded.merges.merge(["bread"], "bread, rye")
    embedded.merges.merge(["python"], "Python")
    planned = merges(server)
    assert (planned.proposals, planned.withheld) == ([], {"bread, rye"})
