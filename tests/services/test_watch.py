import json

import pytest
from click.testing import CliRunner

from tagrec import apply
from tagrec.cli import _sync_watch
from tagrec.cli import tagrec as cli
from tagrec.services.polling import Poller


@pytest.fixture
def watch(monkeypatch):
    """Runs `sync --watch`, with a poll at the start and after each of these events."""

    def watch(server, options, *events):
        def turns(mirrors):
            yield mirrors
            for event in events:
                event()
                yield []
            raise KeyboardInterrupt

        monkeypatch.setattr(_sync_watch, "turns", turns)
        monkeypatch.setattr(_sync_watch, "monotonic", iter(range(0, 10**6, 100)).__next__)
        arguments = ["sync", server.name, server.address, "--watch", *options.split()]
        result = CliRunner().invoke(cli, arguments)
        assert result.exit_code == 0, result.output
        return result

    return watch


def answering(server, reply, methods=("GET",)):
    return lambda: setattr(server, "interfere", lambda method, *_: method in methods and reply)


def test_a_quiet_poll_is_one_call_and_every_tenth_lists_all(server, embedded):
    poller = Poller(embedded, server.connect())
    assert poller.poll().added == 8
    server.requests.clear()
    assert [poller.poll() for _ in range(9)] == [None] * 9
    assert len(server.requests) == 9
    assert poller.poll().unchanged == 8
    server.add("Rye")
    assert poller.poll().arrived == [server.id(9)]


def test_an_outage_is_told_once_and_survived(server, watch):
    down, up = answering(server, "hang up"), answering(server, None)
    down()
    result = watch(server, "--json", down, up, down, lambda: server.add("Rye"), up, up)
    assert [json.loads(line)["added"] for line in result.stdout.splitlines()] == [8, 1]
    assert result.stderr.count("cannot be reached") == 2


def test_a_service_is_not_asked_before_its_time(server, watch):
    result = watch(server, "--json --every 250", lambda: server.add("Rye"))
    assert [json.loads(line)["added"] for line in result.stdout.splitlines()] == [8]


def test_force_holds_for_the_first_sync_alone(server, watch):
    assert "lists none of the 8" in watch(server, "--force", server.items.clear).stderr


def test_only_new_untagged_items_are_tagged_and_undo_takes_that_back(server, watch):
    old = server.add("Sourdough loaf of old")
    result = watch(
        server,
        "--tag-new --confidence 0.5",
        lambda: (server.add("Sourdough loaf with rye"), server.add("Sourdough loaf", ["mine"])),
        lambda: server.add("Python decorators and generators"),
    )
    numbers = range(old, old + 4)
    assert [*map(server.tags_of, numbers)] == [[], ["bread"], ["mine"], ["python"]]
    assert f"Sourdough loaf with rye  [{server.id(old + 1)}]  + bread" in result.stdout
    for left in (["bread"], []):
        CliRunner().invoke(cli, ["apply", server.name, server.address, "--undo"])
        assert [*map(server.tags_of, numbers)] == [[], left, ["mine"], []]


def test_what_arrived_since_the_last_sync_is_new_too(start, watch):
    watch(server := start("linkding"), "")
    number = server.add("Sourdough loaf with rye")
    watch(server, "--tag-new --confidence 0.5")
    assert server.tags_of(number) == ["bread"]


def test_an_arrival_whose_write_failed_is_tagged_later(server, watch):
    events = [
        answering(server, (503, b""), ("PATCH", "POST")),
        lambda: server.add("Sourdough loaf with rye"),
        answering(server, None),
    ]
    assert "status 503" in watch(server, "--tag-new --confidence 0.5", *events).stderr
    assert server.tags_of(9) == ["bread"]


def test_a_bookmark_waits_until_karakeep_has_fetched_its_page(start, embedded):
    server = start("karakeep")
    service = server.connect()
    poller, arrivals = Poller(embedded, service), apply.Arrivals(embedded, service, confidence=0.5)
    assert arrivals.tag(poller.poll()) is None
    page = server.items[server.add(None)]["content"]
    page["crawlStatus"] = "pending"
    assert arrivals.tag(poller.poll()) is None
    page.update(crawlStatus="success", title="Sourdough loaf with rye")
    _, outcome = arrivals.tag(poller.poll())
    assert outcome.done == {server.id(9): ("bread",)}
    assert embedded.get(server.id(9)).tags == ()


@pytest.mark.parametrize(
    "arguments", ["linkding --tag-new", "notes --watch --tag-new", "linkding --confidence 0.5"]
)
def test_options_that_would_do_nothing_are_refused(arguments):
    result = CliRunner().invoke(cli, ["sync", *arguments.split()])
    assert (result.exit_code, "need" in result.stderr) == (2, True)
