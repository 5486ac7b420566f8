import json
import logging
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from tagrec import services
from tagrec.cli import tagrec as cli
from tagrec.errors import InputError, ServiceError, TagrecError
from tagrec.server.app import create_app
from tagrec.services.sync import Synced, sync


def tags(recommender):
    return {int(re.search(r"\d+$", post.id)[0]): list(post.tags) for post in recommender.posts()}


def is_later_page(path, query):
    """Zotero lists everything at once."""
    later = query.get("offset", "0") != "0" or query.get("page", "1") != "1" or "cursor" in query
    return (later and path != "tags/") or path == "items/top"


PAGED = pytest.mark.parametrize("server", ["linkding", "paperless"], indirect=True)


def test_sync_follows_additions_edits_and_deletions(server, recommender):
    assert sync(recommender, server.connect()) == Synced(added=8)
    assert sync(recommender, server.connect()) == Synced(unchanged=8)
    server.add("Rye", ["bread", "rye"])
    server.set_tags(1, ["baking"])
    server.set_tags(2, [])
    del server.items[3]
    synced = sync(recommender, server.connect())
    assert synced == Synced(added=1, replaced=2, unchanged=5, untagged=1, forgotten=1)
    assert tags(recommender) == {number: server.tags_of(number) for number in server.items}


def test_an_unchanged_item_keeps_the_edits_made_in_tagrec(server, embedded):
    number = server.add("Rye")
    sync(embedded, server.connect())
    for edited in (1, number):
        embedded.learn([{**embedded.get(server.id(edited)).to_json(), "tags": ["mine"]}])
    server.items[number]["title"] = "Rye, renamed"
    sync(embedded, server.connect())
    assert tags(embedded)[1] == tags(embedded)[number] == ["mine"]


@pytest.mark.parametrize("server", ["linkding", "paperless", "karakeep"], indirect=True)
def test_only_its_own_posts_are_forgotten(server, start, embedded):
    other = start(server.name)
    sync(embedded, other.connect())
    sync(embedded, server.connect("ann"))
    sync(embedded, server.connect())
    below = services.connect(server.name, f"{server.address}/below").prefix
    embedded.learn([{"id": id, "title": "Mine", "tags": ["bread"]} for id in ("1", f"{below}1")])
    before = set(embedded.ids())
    del server.items[1]
    sync(embedded, server.connect())
    assert before - set(embedded.ids()) == {server.id(1)}


@pytest.mark.parametrize(
    "reply",
    [
        (500, b"Server Error"),
        (401, {"detail": "Invalid token."}),
        (404, {"detail": "Invalid page."}),
        (200, b"<html>Please log in"),
        (200, {"count": 8, "next": None, "results": []}),
        (200, {"count": 0, "next": None, "results": []}),
        (200, {"count": 8, "next": None, "results": [{"id": 4}]}),
        (200, {"posts": []}),
        "hang up",
    ],
)
def test_nothing_changes_after_a_failed_or_partial_listing(server, embedded, reply):
    sync(embedded, server.connect())
    before = embedded.state.version
    del server.items[1]
    server.interfere = lambda _, path, query: is_later_page(path, query) and reply
    with pytest.raises(TagrecError, match=server.address):
        sync(embedded, server.connect(), force=True)
    assert embedded.state.version == before


def test_an_item_that_slips_between_pages_is_not_forgotten(start, embedded):
    server = start("paperless")
    sync(embedded, server.connect())

    def swap(_, path, query):
        if is_later_page(path, query) and server.items.pop(1, None):
            server.add("Keeps the count the same")

    server.interfere = swap
    assert sync(embedded, server.connect()) == Synced(added=1, unchanged=7, untagged=1)
    assert embedded.get(server.id(4))


@pytest.mark.parametrize("strangers", [0, 2])
def test_a_listing_with_none_of_the_old_items_needs_force(server, embedded, strangers):
    sync(embedded, server.connect())
    server.items.clear()
    for _ in range(strangers):
        server.add("From another account")
    with pytest.raises(ServiceError, match="lists none of the 8"):
        sync(embedded, server.connect())
    assert len(embedded.ids()) == 8
    assert sync(embedded, server.connect(), force=True) == Synced(
        added=strangers, untagged=strangers, forgotten=8
    )


def test_an_item_past_a_limit_is_skipped_and_not_forgotten(server, embedded):
    sync(embedded, server.connect())
    server.items[1]["title"] = "x" * 20_000
    synced = sync(embedded, server.connect())
    assert "the limit is" in synced.skipped[server.id(1)]
    assert tags(embedded)[1] == ["bread"]


@PAGED
def test_page_two_is_asked_of_the_configured_address(server, start, embedded):
    other = start(server.name)
    server.next = f"{other.address}/api/bookmarks/?offset=3"
    assert sync(embedded, server.connect()).added == 8
    assert any(is_later_page(path, query) for _, path, query in server.requests)
    assert other.requests == []


@PAGED
def test_a_server_that_repeats_its_first_page_is_not_asked_for_ever(server, embedded):
    server.page = lambda rows, *_: (200, {"count": 8, "next": "more", "results": rows[:3]})
    with pytest.raises(ServiceError, match="listed 3 of 8"):
        sync(embedded, server.connect())


def test_a_redirect_is_not_followed(server, start, embedded):
    other = start(server.name)
    server.interfere = lambda _, path, query: (
        307,
        b"",
        ("Location", f"{other.address}/api/{path}"),
    )
    with pytest.raises(ServiceError, match="redirects"):
        sync(embedded, server.connect())
    assert other.requests == []


def test_proxy_settings_are_not_followed(server, start, embedded, monkeypatch):
    proxy = start(server.name)
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.server_port}")
    monkeypatch.setenv("all_proxy", f"socks://127.0.0.1:{proxy.server_port}")
    monkeypatch.setenv("no_proxy", "")
    assert (sync(embedded, server.connect()).added, proxy.requests) == (8, [])


def test_passing_faults_are_retried(server, embedded):
    faults = [(502, b""), (429, b"", ("Retry-After", "0")), "hang up"]
    server.interfere = lambda _, path, query: is_later_page(path, query) and faults and faults.pop()
    assert sync(embedded, server.connect()).added == 8
    assert not faults


def test_the_token_is_in_no_log_message_or_store(server, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    arguments = ["sync", server.name, f"{server.address}/api/"]
    results = [CliRunner().invoke(cli, arguments)]
    assert "8 added" in results[0].output
    server.interfere = lambda *_: (401, {"detail": f"Bad token {server.token}"})
    results.append(CliRunner().invoke(cli, arguments))
    assert "refused the token" in results[1].output
    stored = b"".join(map(Path.read_bytes, tmp_path.glob("default.db*")))
    assert b"Sourdough" in stored
    assert server.token not in f"{[r.output for r in results]}{caplog.text}{stored}"


@pytest.mark.parametrize(
    ("address", "token"),
    [
        ("http://me:secret@127.0.0.1", "fine"),
        ("http://127.0.0.1/?token=secret", "fine"),
        ("secret", "fine"),
        ("http://127.0.0.1", "secret\nX-Other: 1"),
    ],
)
def test_a_misplaced_secret_is_refused_and_not_repeated(address, token):
    with pytest.raises(InputError) as refusal:
        services.Linkding(address, token)
    assert "secret" not in str(refusal.value)


def test_one_server_has_one_prefix_however_it_is_spelt():
    spellings = ["https://Links.test/", "https://links.test:443/api/", " http://links.test"]
    assert {services.Linkding(text, "token").prefix for text in spellings} == {
        "linkding:links.test#"
    }


def test_without_a_name_every_configured_service_is_synced(start, monkeypatch):
    assert CliRunner().invoke(cli, ["sync"]).exit_code == 2
    for name in services.SERVICES:
        monkeypatch.setenv(f"{name.upper()}_URL", start(name).address)
    lines = map(json.loads, CliRunner().invoke(cli, ["sync", "--json"]).stdout.splitlines())
    assert [(line["service"], line["added"]) for line in lines] == [
        (name, 8) for name in ("linkding", "paperless", "karakeep", "zotero")
    ]
    monkeypatch.delenv("LINKDING_TOKEN")
    assert "Set LINKDING_TOKEN" in CliRunner().invoke(cli, ["sync"]).output


def test_the_routes_list_and_forget_a_service(server, embedded):
    sync(embedded, server.connect())
    client = create_app(embedded, token=None).test_client()
    (source,) = client.get("/api/sources").json["sources"]
    assert (source["kind"], source["format"], source["posts"]) == ("service", server.name, 8)
    assert client.delete(f"/api/sources/{source['id']}").json == {"forgotten": 8, "kept": 0}
