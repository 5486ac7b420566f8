from copy import deepcopy

import pytest

from tagrec import apply, limits, services
from tagrec.errors import InputError, ServiceError
from tagrec.services.sync import Synced, sync

RYE, GENERATORS = 9, 10


@pytest.fixture
def server(start):
    return start("zotero")


def fetched(server):
    keys = (query["itemKey"] for *_, query in server.requests if "itemKey" in query)
    return {int(key[1:]) for some in keys for key in some.split(",")}


def test_a_paper_is_learnt_with_its_clues_and_without_automatic_tags(server, embedded):
    server.collections["C1"] = "Thesis"
    server.items[1].update(
        abstractNote="On <i>Secale</i> flour",
        DOI="10.1000/rye",
        publicationTitle="Cereal Science",
        creators=[{"firstName": "Ann", "lastName": "Baker"}, {"name": "Grain Council"}],
        collections=["C1"],
        tags={"bread": 0, "Humans": 1},
    )
    sync(embedded, server.connect())
    post = embedded.get(server.id(1))
    assert (post.text, post.url) == ("On Secale flour", "https://doi.org/10.1000/rye")
    assert post.tags == ("bread",)
    assert post.clues_by_name() == {
        "author": ["Ann Baker", "Grain Council"],
        "folder": ["Thesis"],
        "journal": ["Cereal Science"],
        "keyword": ["Humans"],
    }
    server.collections["C1"] = "Book"
    assert sync(embedded, server.connect()) == Synced(replaced=1, unchanged=7)


def test_a_paper_with_too_many_authors_or_too_long_a_name_is_learnt(server, embedded):
    server.items[1].update(
        creators=[{"name": f"Author {number}"} for number in range(3 * limits.CLUES_PER_POST)],
        publicationTitle="Proceedings " * limits.CLUE_LENGTH,
    )
    assert sync(embedded, server.connect()) == Synced(added=8)


def test_notes_and_cases_have_their_own_fields(server, embedded):
    note = server.add(None, itemType="note", note="<div><p>Feed the</p><p>starter</p></div>")
    case = server.add(None, itemType="case", caseName="Mill v. Bakery")
    sync(embedded, server.connect())
    assert embedded.get(server.id(note)).text == "Feed the\nstarter"
    assert embedded.get(server.id(case)).title == "Mill v. Bakery"


def test_what_goes_to_the_bin_or_below_another_item_is_forgotten(server, embedded):
    sync(embedded, server.connect())
    server.items[1]["deleted"] = 1
    server.items[2]["parentItem"] = server.key(3)
    assert sync(embedded, server.connect()) == Synced(unchanged=6, forgotten=2)


def test_only_changed_or_untagged_items_are_fetched(server, prepare, embedded):
    target = prepare(server)
    server.set_tags(1, [])
    server.set_tags(RYE, ["rye"])
    server.requests.clear()
    assert [post.id for post in target().backlog()] == [server.id(1), server.id(GENERATORS)]
    assert fetched(server) == {1, RYE, GENERATORS}
    server.requests.clear()
    sync(embedded, server.connect())
    assert fetched(server) == {1, RYE}


def test_a_library_that_was_learnt_from_its_export_keeps_its_posts(server, embedded, tmp_path):
    export = tmp_path / "library.csv"
    export.write_text(f"Key,Title,Manual Tags\n{server.key(1)},Sourdough loaf 0,bread\n")
    embedded.imports.learn(export)
    assert sync(embedded, server.connect()).added == 7
    assert len(embedded.ids()) == 8


def test_automatic_tags_stay_or_come_back_with_undo(server, prepare, embedded, plan):
    target = prepare(server)
    server.items[RYE]["tags"] = {"Humans": 1, "bread": 1}
    items = deepcopy(server.items)
    apply.write(embedded, plan(target))
    assert server.items[RYE]["tags"] == {"Humans": 1, "bread": 0}
    apply.undo(embedded, target())
    assert server.items == items


def test_tags_on_every_page_of_their_list_are_known(server, prepare):
    server.add("Many", names := [f"tag{number}" for number in range(20)])
    target = prepare(server)()
    post = target.backlog()[0]
    assert all(target.accepts(post, name, create=False) for name in names)


def test_an_edit_between_the_last_reading_and_the_write_is_kept(server, prepare, embedded, plan):
    target = prepare(server)
    server.interfere = lambda method, *_: method == "PATCH" and server.set_tags(RYE, ["mine"])
    outcome = apply.write(embedded, plan(target))
    assert ([*outcome.edited], server.tags_of(RYE)) == ([server.id(RYE)], ["mine"])
    assert [*embedded.annotated("applied")] == [server.id(GENERATORS)]


def test_a_write_that_meets_its_own_result_counts_as_made(server, prepare, embedded, plan):
    target, answer = prepare(server), server.answer

    def lose_success(*request):
        reply = answer(*request)
        return (504, b"") if reply[0] == 204 else reply

    server.answer = lose_success
    assert len(apply.write(embedded, plan(target)).done) == 2
    assert embedded.annotated("applied")[server.id(RYE)] == ["bread"]


def test_a_write_that_is_told_to_wait_does_not_count_as_made(server, prepare, embedded, plan):
    target = prepare(server)
    server.interfere = lambda method, *_: method == "PATCH" and (429, b"", ("Retry-After", "0"))
    with pytest.raises(ServiceError, match="429"):
        apply.write(embedded, plan(target))


def test_the_address_must_name_a_library(server):
    with pytest.raises(InputError, match="/users/123"):
        services.connect("zotero", server.address.removesuffix("/users/123"))
