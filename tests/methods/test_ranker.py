from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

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
    plain, hinted = (demo.suggest("zxqv", tags=chosen, k=30) for chosen in ([], ["Sourdough"]))
    assert "sourdough" not in tags(hinted)
    assert "baking" in tags(hinted)[:3]
    assert scores(hinted)["baking"] > 2 * scores(plain).get("baking", 0)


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


def test_a_stop_word_is_a_reason_only_where_it_helps_most(demo):
    found = demo.suggest_many([post.title for post in TAGGED[:40]], k=3, explain=True)
    later = [each.text for answer in found for tag in answer for each in tag.reasons[1:]]
    assert later
    assert [text for text in later if "“a”" in text or "“the”" in text or "“for”" in text] == []


def test_a_chosen_tag_alone_brings_its_usual_companion(demo):
    best = demo.suggest("", tags=["baking"])[0]
    baking = [post for post in TAGGED if "baking" in post.tags]
    share = sum(best.tag in post.tags for post in baking) / len(baking)
    assert share >= 0.5
    assert best.score > share / 2


def test_a_fit_from_another_release_lapses_until_the_next_learn(demo):
    fitted = demo.setting("fitted:ranker")
    demo.configure(
        "fitted:ranker", {**fitted, "model": {"net": "small", "prior": "other", "network": [[0]]}}
    )
    assert "sourdough" in tags(demo.suggest("A sourdough loaf"))
    demo.learn([replace(TAGGED[0], id="again")])
    assert demo.setting("fitted:ranker")["model"]["prior"] == fitted["model"]["prior"]


def test_a_clue_such_as_the_author_is_evidence_and_a_reason(embedded):
    habits = {"Lovelace": "engines", "Darwin": "finches", "Curie": "radium"}
    embedded.learn(
        {
            "title": f"Letter {number}",
            "tags": [tag],
            "clues": {"author": author},
            "id": tag + number,
        }
        for number in "123456"
        for author, tag in habits.items()
    )
    for author, tag in habits.items():
        best = embedded.suggest("Letter", clues={"author": author}, k=1, explain=True)[0]
        assert best.tag == tag
        said = [reason.text for reason in best.reasons]
        assert f"6 of 6 posts with the author “{author}” have this tag" in said


def note(number, tag="", **later):
    time = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(**later)
    return {"id": str(number), "title": "Note", "tags": [tag], "time": time}


def test_a_change_of_habit_is_followed(embedded):
    embedded.learn(note(n, "old" if n < 110 else "new", days=3 * n) for n in range(166))
    for first, second in embedded.suggest_many([note(-1, days=d) for d in (501, 600)], k=2):
        assert first.tag == "new"
        assert first.score > 3 * second.score


def test_a_last_burst_fades(embedded):
    notes = [note(n, "usual" if n % 4 else "rare", days=3 * n) for n in range(166)]
    embedded.learn([*notes, *(note(170 + n, "burst", days=500, minutes=n) for n in range(8))])
    soon, late = (note(-1, days=500, **later) for later in ({"minutes": 9}, {"weeks": 12}))
    assert [best.tag for (best,) in embedded.suggest_many([soon, late], k=1)] == ["burst", "usual"]


def test_posts_that_have_all_their_tags_seldom_seem_to_lack_one(demo):
    whole = demo.suggest_many(TAGGED, k=1, chosen=True, new_tags=False)
    cut = [replace(post, tags=post.tags[1:]) for post in TAGGED]
    lacking = demo.suggest_many(cut, k=1, chosen=True, new_tags=False)
    sure = [sum(best.score > 0.5 for (best,) in answers) for answers in (whole, lacking)]
    assert sure[0] < len(TAGGED) / 10 < sure[1] / 2


@pytest.mark.parametrize("method", ["ranker", "quick"])
def test_tags_that_are_asked_for_by_name_are_scored_however_unlikely(demo, method):
    rare = [tag for tag, _ in Counter(t for post in TAGGED for t in post.tags).most_common()[-2:]]
    found = demo.suggest("A rye sourdough", k=5, only=[*rare, "bread", "no such"], method=method)
    assert tags(found)[0] == "bread"
    assert sorted(tags(found)) == sorted([*rare, "bread"])


@pytest.mark.parametrize("method", ["ranker", "quick"])
def test_threads_change_no_answer(demo, method):
    singly = [demo.suggest_many([post], k=5, method=method)[0] for post in TAGGED]
    assert demo.suggest_many(TAGGED * 4, k=5, method=method) == singly * 4
