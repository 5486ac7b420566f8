import json

import numpy as np
import pytest

import tagrec
from tagrec.analysis.kinds import Kind, node_id
from tagrec.collection import ledger, releases
from tagrec.collection.near_duplicates import near_duplicates
from tagrec.errors import ConflictError, EmptyStoreError, InputError
from tagrec.graph.store import scan_entries
from tagrec.maintenance import check
from tagrec.subject import Subject


def counts(recommender, *nodes):
    ids = np.array([node_id(*node) for node in nodes])
    return recommender.store.read(lambda view: view.traverse(ids, 1).counts.tolist())


def tags_of(recommender):
    return {post.id: post.tags for post in recommender.posts()}


def revised(skos, old, new):
    skos.write_text(skos.read_text("utf-8").replace(old, new), "utf-8")
    return skos


def test_a_list_of_tags_answers_with_no_posts(recommender):
    recommender.vocabulary.load(["Bread", "bread", "coffee", ""])
    assert recommender.vocabulary.show().subjects == 2
    best = recommender.suggest("How to bake bread", k=1, new_tags=False)[0]
    assert (best.tag, best.label, best.uri, best.new) == ("Bread", "Bread", "", False)
    assert recommender.vocabulary.remove()
    assert not recommender.vocabulary.remove()
    assert not [*scan_entries(recommender.store, "vocabulary")]
    with pytest.raises(EmptyStoreError):
        recommender.suggest("How to bake bread")


@pytest.mark.parametrize("is_loaded_first", [True, False])
def test_a_subject_is_one_tag_however_posts_name_it(recommender, skos, uri, is_loaded_first):
    said = [uri("bread"), f"<{uri('bread')}>", "Bread", "loaves", "leipä", "braed"]
    posts = [
        {"id": str(n), "title": "Good bread" if n < 2 else "A crust", "tags": [tag, "mine"]}
        for n, tag in enumerate(said)
    ]
    if is_loaded_first:
        recommender.vocabulary.load(skos)
    recommender.learn(posts)
    if not is_loaded_first:
        recommender.vocabulary.load(skos)
    assert {*tags_of(recommender).values()} == {("bread", "mine")}
    assert counts(recommender, (Kind.TAG, "bread"), (Kind.NAMED, "bread")) == [6, 2]
    assert recommender.learn(posts).unchanged == 6
    assert check.faults(recommender.store) == {}
    (best,) = recommender.suggest("A crust", k=1, language="fi")
    assert (best.tag, best.label, best.uri) == ("bread", "leipä", uri("bread"))

    recommender.vocabulary.remove()
    assert tags_of(recommender) == {post["id"]: (*post["tags"],) for post in posts}
    assert recommender.notes("0") == {}


def test_a_post_keeps_its_subject_when_two_swap_their_labels(embedded, skos, uri):
    embedded.vocabulary.load(skos)
    embedded.learn([{"id": "a", "title": "Fresh yeast", "tags": ["baking"]}])
    revised(revised(revised(skos, '"baking"', "?"), '"yeast"', '"baking"'), "?", '"yeast"')
    embedded.vocabulary.load(skos)
    assert tags_of(embedded) == {"a": ("yeast",)}
    assert embedded.suggest("Fresh", k=1)[0].uri == uri("baking")
    assert counts(embedded, (Kind.NAMED, "yeast"), (Kind.TAG, "baking")) == [1, 0]


def test_a_label_of_an_earlier_release_still_names_its_subject(embedded, skos):
    embedded.vocabulary.load(skos)
    embedded.vocabulary.load(revised(skos, '"yeast"', '"leaven"'))
    embedded.vocabulary.load(revised(skos, '"leaven"', '"barm"'))
    embedded.learn([{"id": "a", "title": "Froth", "tags": ["yeast", "leaven"]}])
    assert tags_of(embedded) == {"a": ("barm",)}


def test_a_file_of_uris_is_followed_after_an_edit_by_label(embedded, skos, uri, tmp_path):
    def sync(*names):
        path = tmp_path / "posts.jsonl"
        path.write_text(json.dumps({"id": "a", "title": "Buns", "tags": [*map(uri, names)]}))
        return embedded.imports.learn(path)

    sync("bread", "yeast")
    embedded.vocabulary.load(skos)
    assert sync("bread", "yeast").unchanged == 1
    embedded.learn([{"id": "a", "title": "Buns", "tags": ["bread", "yeast", "baking"]}])
    sync("bread", "rye")
    assert tags_of(embedded) == {"a": ("bread", "baking", "rye bread")}


def test_a_post_with_no_id_loses_a_uri_that_it_no_longer_has(embedded, skos, uri):
    embedded.vocabulary.load(skos)
    for name in ("bread", "yeast"):
        embedded.learn([{"url": "https://example.org/buns", "tags": [uri(name)]}])
    assert [*tags_of(embedded).values()] == [("yeast",)]


def test_a_merge_reaches_posts_that_gave_a_uri_and_can_be_undone(embedded, skos, uri):
    embedded.vocabulary.load(skos)
    embedded.learn([{"id": "a", "title": "Dark", "tags": [uri("rye"), "turkey"]}])
    merge = embedded.merges.merge(["rye bread"], "loaves")
    embedded.merges.merge(["turkey"], uri("bird"))
    assert tags_of(embedded) == {"a": ("bread", "turkey ⟨bird⟩")}
    with pytest.raises(ConflictError):
        embedded.merges.merge(["bread"], "loaves")
    embedded.merges.undo(merge.id)
    assert tags_of(embedded) == {"a": ("rye bread", "turkey ⟨bird⟩")}


def test_only_subjects_in_use_are_suggested_from_a_closed_vocabulary(embedded, skos, uri):
    others = [f"mine{n}" for n in range(5)]
    embedded.learn([{"id": str(n), "title": "Pie", "tags": ["lard", *others]} for n in range(5)])
    embedded.learn([{"title": "Pie Zanzibar", "tags": ["baking"]}])
    embedded.vocabulary.load(skos)
    assert [each.uri for each in embedded.suggest("Pie Quokka", k=1)] == [uri("baking")]
    embedded.vocabulary.load(skos, closed=False)
    assert {each.tag for each in embedded.suggest("Pie", k=6)} == {*others, "baking"}


def test_chosen_and_banned_tags_may_be_uris(embedded, skos, uri):
    embedded.learn([{"title": "Buns", "tags": ["bread", "yeast", "baking"]}])
    embedded.vocabulary.load(skos)
    embedded.never_suggest([uri("yeast")])
    tags = [each.tag for each in embedded.suggest("Buns", tags=[uri("bread")], k=5)]
    assert tags[0] == "baking" and not {"bread", "yeast"} & {*tags}


def test_tags_follow_the_language_of_the_posts_unless_one_is_chosen(embedded, skos, uri):
    embedded.vocabulary.load(skos)
    titles = [f"Miten leipä {n} ja pulla tehdään" for n in range(4)]
    embedded.learn([{"title": title, "tags": [uri("bread")]} for title in titles])
    assert {*tags_of(embedded).values()} == {("leipä",)}
    assert embedded.suggest("Tuore hiiva", k=2, new_tags=False)[0].tag in ("hiiva", "leipä")
    assert counts(embedded, (Kind.NAMED, "leipä")) == [4]
    assert embedded.vocabulary.load(skos, language="en").language == "en"
    assert {*tags_of(embedded).values()} == {("bread",)}
    with pytest.raises(InputError, match="only in en, fi"):
        embedded.suggest("Buns", language="sv")
    with pytest.raises(InputError, match="no labels in 'sv'"):
        embedded.vocabulary.load(skos, language="sv")


def test_a_load_that_is_cut_short_before_the_switch_changes_nothing(embedded, skos, monkeypatch):
    embedded.learn([{"title": "Tea", "tags": ["coffee"]}])
    embedded.vocabulary.load(["coffee"])
    before = [*scan_entries(embedded.store, "vocabulary")]
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(releases, "switch", lambda *arguments: 1 / 0)
        embedded.vocabulary.load(skos)
    assert [each.tag for each in embedded.suggest("Coffee bread", k=5, new_tags=False)] == [
        "coffee"
    ]
    embedded.vocabulary.load(["coffee"])
    assert len([*scan_entries(embedded.store, "vocabulary")]) == len(before)


def test_a_load_that_is_cut_short_after_the_switch_is_finished(embedded, skos, uri, monkeypatch):
    embedded.learn([{"id": "a", "title": "Buns", "tags": [uri("bread")]}])
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(ledger, "revise_each", lambda *arguments: 1 / 0)
        embedded.vocabulary.load(skos)
    with tagrec.open(embedded.store.address) as again:
        assert tags_of(again) == {"a": ("bread",)}


def test_a_subject_that_an_earlier_merge_leads_to_is_still_suggested(embedded, skos, uri):
    embedded.learn([{"id": "a", "title": "Buns", "tags": ["bread"]}])
    embedded.merges.merge(["bread"], "loaves")
    embedded.vocabulary.load(skos)
    assert embedded.suggest("Buns", k=1)[0].uri == uri("bread")


def test_a_shared_label_means_the_subject_in_the_branch_that_posts_use(embedded):
    def subject(uri, label, *broader):
        return Subject(f"u:{uri}", {"en": label}, broader=[f"u:{each}" for each in broader])

    topics = [subject("t", "Topic"), subject("t1", "Mapping", "t"), subject("t2", "Genes", "t")]
    operations = [subject("o", "Operation"), subject("o1", "Mapping", "o")]
    embedded.vocabulary.load(operations + topics)
    embedded.learn([{"id": "map", "title": "Loci", "tags": ["Mapping"]}])
    assert embedded.vocabulary.show().ambiguous == ["Mapping"]
    assert embedded.suggest("Loci", k=1)[0].uri == ""
    embedded.learn([{"title": f"Gene {n}", "tags": ["Genes"]} for n in range(20)])
    for _ in range(2):
        (best,) = embedded.suggest("Loci mapping", k=1)
        assert (best.tag, best.uri) == ("Mapping", "u:t1")
        assert embedded.vocabulary.show().ambiguous == []
        embedded.vocabulary.load(operations + topics)


def test_a_subject_keeps_its_plain_tag_when_a_new_one_shares_its_label(embedded):
    planet, metal = (Subject(f"u:{name}", {"en": "Mercury"}) for name in ("planet", "metal"))
    embedded.vocabulary.load([planet])
    embedded.vocabulary.load([metal, planet])
    assert [subject.uri for subject in embedded.vocabulary.find("mercury")] == ["u:planet"]
    assert embedded.vocabulary.find("u:metal")[0].tag == "Mercury ⟨metal⟩"


def test_a_new_release_keeps_the_choices_and_another_vocabulary_does_not(embedded, skos):
    embedded.vocabulary.load(skos, language="fi", closed=False)
    again = embedded.vocabulary.load(skos)
    assert (again.language, again.closed) == ("fi", False)
    other = embedded.vocabulary.load([Subject("u:1", {"EN": " oat  milk "})])
    assert (other.language, other.closed) == ("en", True)
    assert embedded.vocabulary.find("u:1")[0].tag == "oat milk"


def test_an_answer_can_be_limited_to_uris_and_gets_no_new_tags(embedded, skos, uri):
    embedded.learn([{"title": "Buns", "tags": ["bread", "yeast"]}])
    embedded.vocabulary.load(skos)
    assert [each.tag for each in embedded.suggest("Buns", k=5, only=[uri("yeast")])] == ["yeast"]
    with pytest.raises(InputError, match="closed"):
        embedded.suggest("Buns", new_tags=True)


def test_two_subjects_are_no_near_duplicates(embedded):
    tags = ["web-design", "web-design", "webdesign", "e-mail", "email"]
    embedded.learn([{"title": f"Post {n}", "tags": [tag]} for n, tag in enumerate(tags)])
    embedded.vocabulary.load(["webdesign", "e-mail", "email"])
    (pair,) = near_duplicates(embedded.store)
    assert (pair.tag.name, pair.into.name) == ("web-design", "webdesign")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("method", ["quick", "tfidf", "tfiwf"])
def test_other_methods_reach_a_subject_with_no_posts(embedded, skos, uri, method):
    embedded.vocabulary.load(skos)
    for posts in ([], [{"title": "Buns", "tags": ["bread"]}, {"title": "Pie", "tags": ["baking"]}]):
        embedded.learn(posts)
        found = [each.uri for each in embedded.suggest("Yeast", k=1, method=method)]
        assert found == ([uri("yeast")] if posts or method == "quick" else [])


def test_a_qualifier_is_no_part_of_the_name_that_posts_mention(embedded, skos, uri):
    embedded.vocabulary.load(skos)
    embedded.learn([{"title": "Roast turkey", "tags": [uri("bird")]}])
    assert counts(embedded, (Kind.NAMED, "turkey ⟨bird⟩"), (Kind.NAME, "turkey")) == [1, 1]
