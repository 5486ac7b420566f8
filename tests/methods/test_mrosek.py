"""The formulas of Mrosek et al., with values worked by hand."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from pytest import approx

from tagrec.analysis.terms import analyser_for
from tagrec.documents.document import Document
from tagrec.errors import InputError, ServiceError
from tagrec.methods.mrosek.graph import Neighbours
from tagrec.methods.mrosek.words import category_scores, page_scores, pages_of
from tagrec.post import Post

# The precisions in the paper's table 1, which serve until a collection's own are measured.
FIELDS, PAGE, DELICIOUS, CITEULIKE, TAGTHE = 0.127, 0.123, 0.353, 0.134, 0.053
ANALYSER = analyser_for("{}")


@pytest.fixture
def _one_post(learn):
    learn(("Unrelated", "misc"))


def test_the_fields_of_a_paper(raw_scores, _one_post):
    found = raw_scores(
        "mrosek-content",
        "The nature of graphs, cells and proofs",
        text="Graphs in nature, with examples.",
        url="https://nature.example/10.1000/1",
    )
    expected = {"nature": 1, "graphs": 0.75, "cells": 0.55, "proofs": 0.55}
    assert found == approx({tag: FIELDS * score for tag, score in expected.items()})


def test_the_location_weights_and_category_factor_of_a_page():
    document = Document.from_parts(
        title="Rye bread",
        keywords="rye, bread, flour",
        description="Rye and flour",
        paragraphs=["Rye bread needs the oven.", "Oven!"],
    )
    found = page_scores(*pages_of(ANALYSER, [document.to_post()]))
    expected = {"rye": 9 * 5, "bread": 7 * 3, "flour": 5 * 1.5, "oven": 2, "needs": 1}
    assert {word.spelling: score * 45 for word, score in found.items()} == approx(expected)


def test_a_source_offers_twenty_candidates(raw_scores, _one_post):
    assert len(raw_scores("mrosek-content", " ".join(f"word{n}" for n in range(30)))) == 20


def test_category_weights():
    labels = ["c: the language", "author:Knuth", "Publisher: ACM", "location:Bled", "person:Ada"]
    expected = {"c: the language": 1, "Knuth": 0.3, "ACM": 0.2, "Bled": 0.2, "Ada": 0.1}
    assert category_scores(labels) == approx(expected)


def test_the_meta_recommender_and_its_filter(raw_scores, learn):
    same = {"url": "https://example.org/a"}
    learn(("", "rye bread", same), ("", "rye", same))
    expected = {"rye": 2 * (PAGE + DELICIOUS), "bread": DELICIOUS / 2, "loaf": PAGE}
    assert raw_scores("mrosek-content", "Rye loaf", **same) == approx(expected)
    assert raw_scores("mrosek-content:filter=0.15", "Rye loaf", **same).keys() == {"rye", "bread"}


def test_source_weights_are_precisions_apart_for_papers_and_bookmarks(embedded, learn):
    for number in range(100):
        paper = (f"Proof p{number}", f"proof p{number}", {"resource": f"10.1000/{number}"})
        learn(paper, (f"Rye b{number}", "rye"))
    for method in ("mrosek-content", "mrosek-group2"):
        embedded.fit(method)
    # Twenty of each are held out, and one imagined hit is added.
    papers, bookmarks = 21 / 21, 11 / 21
    weights = embedded.setting("fitted:mrosek-content")["model"]
    assert weights == approx({"fields": papers, "page": bookmarks})
    weights = embedded.setting("fitted:mrosek-group2")["model"]
    assert (weights["page for papers"], weights["page for bookmarks"]) == approx(
        (papers, bookmarks)
    )


def test_group_2_boosts_and_reads_the_three_most_similar_documents(raw_scores, learn):
    learn(*[("Rye loaf", "bread")] * 3, ("Rye", "whisky"))
    found = raw_scores("mrosek-group2", "Rye loaf")
    assert found["rye"] == approx((0.55 * FIELDS + PAGE + PAGE) * 1.6**3)
    assert found["bread"] == approx(PAGE)
    assert found["whisky"] == approx(PAGE / 2 * 1 / 4)  # only as padding


def test_a_reference_collection(raw_scores, embedded, _one_post, tmp_path, monkeypatch):
    reference = tmp_path / "others.jsonl"
    monkeypatch.setenv("TAGREC_REFERENCE", str(reference))
    with pytest.raises(InputError, match="TAGREC_REFERENCE: No such file"):
        raw_scores("mrosek-content", "Anything")
    posts = [
        {"user": "ann", "url": "http://www.example.org/a/", "tags": ["rye", "bread"]},
        {"user": "bob", "url": "https://example.org/a", "tags": ["rye"]},
        {"title": "Sorting", "url": "https://doi.org/10.1000/X", "tags": ["sort", "author:Knuth"]},
    ]
    reference.write_text("\n".join(map(json.dumps, posts)))
    by_address = raw_scores("mrosek-content", url="https://example.org/a")
    assert by_address == approx({"rye": DELICIOUS, "bread": DELICIOUS / 2})
    by_doi = raw_scores("mrosek-content", resource="doi:10.1000/x")
    assert by_doi == approx({"sort": CITEULIKE, "Knuth": CITEULIKE * 0.3})
    assert "author:Knuth" in raw_scores("mrosek-group2", "On sorting")
    assert embedded.suggest(url="example.org/a", method="mrosek-content", new_tags=False) == []


@pytest.fixture
def service(monkeypatch):
    """An Annif project on loopback. It records its requests, and `reply` replaces its answer."""

    class Project(BaseHTTPRequestHandler):
        def do_POST(self):
            documents = json.loads(self.rfile.read(int(self.headers["Content-Length"])))[
                "documents"
            ]
            server.requests.append((self.path, documents))
            hits = [{"uri": "u", "label": label, "score": 0.5} for label in ("Oats", "person:Ada")]
            status, body = server.reply or (200, json.dumps([{"results": hits}] * len(documents)))
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *parts):
            pass

    with HTTPServer(("127.0.0.1", 0), Project) as server:
        server.requests, server.reply = [], None
        Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv(
            "TAGREC_SERVICE", f"http://127.0.0.1:{server.server_port}/v1/projects/p/"
        )
        yield server
        server.shutdown()


def test_a_service(raw_scores, embedded, _one_post, service):
    assert raw_scores("mrosek-content", "It") == approx({"Oats": TAGTHE, "Ada": TAGTHE * 0.1})
    assert service.requests == [("/v1/projects/p/suggest-batch?limit=20", [{"text": "It"}])]
    answers = embedded.suggest_many([{}] + [{"title": "It"}] * 33, method="mrosek-content")
    assert [len(answer) for answer in answers] == [0] + [2] * 33
    assert [len(documents) for _, documents in service.requests[1:]] == [32, 1]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((307, ""), "status 307"),
        ((404, "{}"), "status 404"),
        *[
            ((200, body), "does not answer as Annif does")
            for body in ("<html>", "[]", "7", '[{"results": [{"label": 1}]}]')
        ],
    ],
)
def test_a_service_that_fails(raw_scores, _one_post, service, reply, message):
    service.reply = reply
    with pytest.raises(ServiceError, match=message):
        raw_scores("mrosek-content", "Anything")
    assert len(service.requests) == 1


def test_tanimoto():
    posted = {"ann": "abc", "bob": "bcde", "cy": "a", "di": "z"}
    neighbours = Neighbours(ANALYSER)
    neighbours.add(
        [Post(user=user, resource=r, tags=("t",)) for user in posted for r in posted[user]]
    )
    assert neighbours.tanimoto("ann") == approx({"bob": 2 / 5, "cy": 1 / 3})


def test_the_graph_recommender_asks_the_five_most_similar_users(raw_scores, learn):
    def post(user, resource, tags):
        return "", tags, {"user": user, "resource": resource}

    learn(post("ann", "a", "own near"), post("ann", "b", "own"))
    for number in range(5):
        user = f"like ann {number}"
        learn(post(user, "a", "x"), post(user, "b", "x"))
        learn(post(user, "film", "near" if number else "near rare"))
    learn(post("less like ann", "a", "x"), post("less like ann", "film", "far"))
    expected = {
        "near": 3 * (0.35 * 5 / 6 + 0.2 * 1 / 2 + 0.3 * 5 / 5),
        "rare": 2 * (0.35 * 1 / 6 + 0.3 * 1 / 5),
        "far": 0.35 * 1 / 6,
        "own": 0.2,
    }
    assert raw_scores("mrosek-graph", user="ann", resource="film") == approx(expected)
