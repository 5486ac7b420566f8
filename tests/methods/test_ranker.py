from dataclasses import replace
from datetime import UTC, datetime

import pytest

import tagrec
from tagrec.demo import demo_posts

TAGGED = [post for post in demo_posts() if post.tags]


@pytest.fixture
def demo(embedded):
    embedded.learn(TAGGED)
    return embedded


def tags(suggestions):
    return [each.tag for each in suggestions]


def scores(suggestions):
    return {each.tag: each.score for each in suggestions}


@pytest.mark.parametrize("size", [20, 100, 250])
def test_it_beats_the_popular_tags_from_the_start(embedded, size):
    embedded.learn(TAGGED[:size])
    later = TAGGED[size:]

    def hits(method):
        answers = embedded.suggest_many(later, k=5, method=method)
        return sum(len({*post.tags} & {*tags(a)}) for post, a in zip(later, answers, strict=True))

    assert hits("ranker") > 1.5 * hits("popular")
    assert ("ranker" in embedded.status()["fitted"]) == (size >= 60)


def test_a_post_counts_at_once_and_stops_counting_at_once(demo):
    before = demo.suggest("Tuning a theremin", k=5)
    demo.learn([{"id": "new", "title": "Building a theremin", "tags": ["electronics"]}])
    assert "electronics" in tags(demo.suggest("Tuning a theremin", k=3))
    assert demo.suggest("Building a theremin")[0].tag == "electronics"
    demo.forget("new")
    assert demo.suggest("Tuning a theremin", k=5) == before


@pytest.mark.parametrize("title", ["", "   ", "?!", "zxqv wqzx"])
def test_nothing_is_shown_for_empty_or_unknown_text(demo, title):
    assert demo.suggest(title) == []
    assert len(demo.suggest(title, k=5)) == 5


@pytest.mark.parametrize("title", ["zzqqxx", "!!!"])
def test_the_latest_saves_alone_show_nothing(demo, title):
    now = datetime.now(UTC)
    for number in range(3):
        demo.learn([{"title": f"Kernel notes {number}", "tags": ["linux"], "time": now}])
    assert tags(demo.suggest(title, k=1, new_tags=False)) == ["linux"]
    assert demo.suggest(title) == []


def test_a_score_does_not_depend_on_k(demo):
    shown = demo.suggest("A rye sourdough starter")
    assert 1 <= len(shown) <= 6
    assert shown == demo.suggest("A rye sourdough starter", k=20)[: len(shown)]


def test_a_chosen_tag_raises_its_companions(demo):
    plain, hinted = (demo.suggest("Notes", tags=chosen, k=30) for chosen in ([], ["Sourdough"]))
    assert "sourdough" not in tags(hinted)
    assert scores(hinted)["bread"] > 2 * scores(plain).get("bread", 0.05)


@pytest.mark.parametrize(
    ("tag", "title"),
    [
        ("webdesign", "Notes on web design"),
        ("web-design", "Notes on webdesign"),
        ("machine learning", "Learning by machine"),
        ("kalliomaalaukset", "Uusia kalliomaalauksia"),
        ("寿司", "美味しい寿司の作り方"),
        ("c#", "Generics in C#"),
    ],
)
def test_a_name_is_found_however_it_is_written(embedded, tag, title):
    others = [tag, "c", "c++", "bread", "travel", "music"]
    embedded.learn({"title": f"Item {n}", "tags": [other]} for n, other in enumerate(others * 3))
    assert embedded.suggest(title, k=1, new_tags=False)[0].tag == tag


def test_words_outweigh_a_shared_site_and_time(embedded):
    context = {"url": "https://example.org/", "time": "2025-01-01"}
    embedded.learn({"title": f"Knitting socks {n}", "tags": ["wool"]} for n in range(5))
    embedded.learn(
        {"id": n, "title": f"{tag} notes {n}", "tags": [tag], **context}
        for n, tag in enumerate(["bread", "python"] * 4)
    )
    assert embedded.suggest("Knitting socks", **context)[0].tag == "wool"


def test_new_tags_are_marked_and_can_be_turned_off(embedded):
    names = [f"{a}{b}{c}" for a in ("Zor", "Qua", "Vex") for b in "aeiou" for c in "bdfgklmnprstvz"]
    embedded.learn({"title": f"A tour of {name}", "tags": [name.lower(), "tour"]} for name in names)
    assert [(each.tag, each.new) for each in sorted(embedded.suggest("A tour of Plimoth"))] == [
        ("plimoth", True),
        ("tour", False),
    ]
    embedded.never_suggest(add=["Plimoth"])
    assert tags(embedded.suggest("A tour of Plimoth")) == ["tour"]
    embedded.configure("new_tags", False)
    assert tags(embedded.suggest("A tour of Wrexley")) == ["tour"]


def test_a_reasons_strength_is_what_the_score_loses_without_its_word(demo):
    best = demo.suggest("Notes about sourdough", k=1, explain=True)[0]
    reason = best.reasons[0]
    (step,) = reason.path
    having = [post for post in TAGGED if "sourdough" in post.title.lower()]
    assert (step.edge, step.source, step.count) == ("TITLE_TO_TAG", "sourdough", len(having))
    assert step.weight == sum(best.tag in post.tags for post in having)
    assert all(post in having and best.tag in post.tags for post in best.examples)
    lost = best.score - scores(demo.suggest("Notes about", k=32)).get(best.tag, 0)
    assert reason.strength == pytest.approx(lost, abs=0.05)


def test_a_fit_from_another_release_lapses_until_the_next_learn(demo):
    fitted = demo.setting("fitted:ranker")
    demo.configure("fitted:ranker", {**fitted, "model": {"prior": "other", "network": [[0]]}})
    assert "sourdough" in tags(demo.suggest("A sourdough loaf"))
    demo.learn([replace(TAGGED[0], id="again")])
    assert demo.setting("fitted:ranker")["model"]["prior"] == fitted["model"]["prior"]


def test_semantic_finds_a_tag_by_meaning_and_keeps_its_vectors(demo, monkeypatch):
    question = "Baguettes, brioche, ciabatta"
    plain = scores(demo.suggest(question, k=30)).get("bread", 0)
    found = demo.suggest(question, k=3, method="semantic")
    assert scores(found)["bread"] > 2 * plain

    from tagrec.methods.semantic.encoder import Encoder, model_name

    encoder, encoded = Encoder(model_name()), []
    encode = encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda texts: encoded.extend(texts) or encode(texts))
    with tagrec.open(demo.store.address) as reopened:
        assert reopened.suggest(question, k=3, method="semantic") == found
    assert {*encoded} <= {"", "baguettes brioche ciabatta"}


@pytest.mark.parametrize("method", ["ranker", "quick"])
def test_threads_change_no_answer(demo, method):
    singly = [demo.suggest_many([post], k=5, method=method)[0] for post in TAGGED]
    assert demo.suggest_many(TAGGED * 4, k=5, method=method) == singly * 4
