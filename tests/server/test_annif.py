"""Annif's own client, against a real socket."""

import pytest
from annif_client import AnnifClient

from tagrec.demo import demo_posts
from tagrec.server.app import create_app
from tagrec.subject import Subject

TOKEN = "0123456789abcdef"
TEXT = "A sourdough starter for rye bread"


@pytest.fixture
def annif(embedded, host):
    embedded.learn(demo_posts(), fit=False)
    url = host(create_app(embedded, token=TOKEN))
    return AnnifClient(f"{url}v1/".replace("//", f"//me:{TOKEN}@"))


def test_projects(annif):
    assert "Annif REST API" in annif.api_info["title"]
    assert annif.projects[0] == annif.get_project("tagrec")
    assert (annif.projects[0]["language"], annif.projects[0]["is_trained"]) == ("en", True)
    assert "harenslak" in [project["project_id"] for project in annif.projects]
    with pytest.raises(ValueError, match="not found"):
        annif.suggest("yso-en", TEXT)


def test_suggest_gives_the_librarys_tags(annif, embedded):
    hits = annif.suggest("tagrec", TEXT, limit=4)
    wanted = embedded.suggest(TEXT, k=4, new_tags=False)
    assert [(hit["label"], hit["score"]) for hit in hits] == [found[:2] for found in wanted]
    assert annif.suggest("tagrec", TEXT, limit=4, threshold=hits[1]["score"]) == hits[:2]
    assert annif.suggest("tagrec", TEXT, limit=0) == []


def test_a_batch_keeps_its_order_and_ids(annif):
    documents = [{"text": "Git rebase", "document_id": "g"}, {"text": TEXT}]
    git, bread = annif.suggest_batch("tagrec", documents, limit=3)
    assert (git["document_id"], bread["document_id"]) == ("g", None)
    assert "git" in [hit["label"] for hit in git["results"]]
    assert "bread" in [hit["label"] for hit in bread["results"]]


def test_learnt_subjects_come_back_under_their_uris(annif, embedded):
    subjects = [
        {"uri": "urn:tagrec:tag:c%23%20%2F%20.net"},
        {"uri": "http://vocabulary.example/1", "label": "marsupials"},
        {"uri": "http://vocabulary.example/2", "label": "Bread"},
    ]
    lessons = [{"text": f"Quokka {n}", "subjects": subjects} for n in range(3)]
    assert annif.learn("tagrec", [*lessons, {"text": "No subjects"}]).status_code == 204
    uris = {hit["label"]: hit["uri"] for hit in annif.suggest("tagrec", "Quokka")}
    assert uris["c# / .net"] == subjects[0]["uri"]
    assert uris["http://vocabulary.example/1"] == subjects[1]["uri"]
    assert uris["bread"] == "urn:tagrec:tag:bread"
    assert embedded.status()["posts"] == 323


def test_metadata_is_read(client):
    form = {"text": "", "metadata_title": TEXT}
    hits = client.post("/v1/projects/tagrec/suggest", data=form).json["results"]
    assert "bread" in [hit["label"] for hit in hits[:3]]


def test_an_empty_store_is_unavailable_as_an_untrained_project_is(empty):
    assert empty.post("/v1/projects/tagrec/suggest", data={"text": TEXT}).status_code == 503


def test_a_lesson_with_only_metadata_is_learnt(empty, embedded):
    lesson = {"metadata": {"title": "Quokka", "author": "Lee"}, "subjects": [{"uri": "urn:x:1"}]}
    assert empty.post("/v1/projects/tagrec/learn", json=[lesson]).status_code == 204
    (post,) = embedded.posts()
    assert (post.title, post.tags, post.clues) == ("Quokka", ("urn:x:1",), (("author", "Lee"),))


def test_subjects_have_their_uris_and_labels_in_the_language_asked(empty, embedded):
    rye = Subject("urn:x:rye", {"en": "rye", "fi": "ruis"}, notation="64")
    embedded.vocabulary.load([rye, Subject("urn:x:oat", {"en": "oat"})], name="grain.ttl")
    lesson = {"text": "Quokka", "subjects": [{"uri": rye.uri, "label": "oat"}]}
    empty.post("/v1/projects/tagrec/learn", json=[lesson])
    project = empty.get("/v1/projects/tagrec").json
    assert project["vocab_language"] == "en"
    assert [project["vocab"]] == empty.get("/v1/vocabs").json["vocabs"]
    assert [*project["vocab"].values()] == ["grain", ["en", "fi"], 2, True]

    def suggest(**form):
        return empty.post(
            "/v1/projects/tagrec/suggest", data={"text": "Quokka", "limit": 1, **form}
        )

    (hit,) = suggest().json["results"]
    assert (hit["uri"], hit["label"], hit["notation"]) == (rye.uri, "rye", "64")
    assert suggest(language="fi").json["results"] == [hit | {"label": "ruis"}]
    assert suggest(language="xx").status_code == 400
    batch = {"documents": [{"text": "Quokka"}]}
    (answer,) = empty.post("/v1/projects/tagrec/suggest-batch?language=fi", json=batch).json
    assert answer["results"][0]["label"] == "ruis"


def test_without_a_vocabulary_any_language_gets_the_tags(client):
    english, finnish = (
        client.post("/v1/projects/tagrec/suggest", data={"text": TEXT, "language": code}).json
        for code in ("en", "fi")
    )
    assert english["results"]
    assert finnish == english


@pytest.mark.parametrize(("text", "language"), [("a good loaf", "en"), ("qzxv", None), ("", None)])
def test_the_language_of_a_text_is_detected(empty, text, language):
    answer = empty.post("/v1/detect-language", json={"text": text, "languages": ["ms", "en"]})
    assert answer.json["results"][0] == {"language": language, "score": 1}


@pytest.mark.parametrize("text", ["", "loaf"])
@pytest.mark.parametrize("languages", [[], ["unk"], ["en", "xx"], ["../en"]])
def test_unknown_languages_are_refused(empty, text, languages):
    sample = {"text": text, "languages": languages}
    assert empty.post("/v1/detect-language", json=sample).status_code == 400
