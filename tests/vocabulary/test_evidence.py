"""What the default method makes of a vocabulary's other labels and its hierarchy."""

from tagrec.subject import Subject


def subject(label, **more):
    return Subject(f"http://example.org/{label}", {"en": label}, **more)


def test_another_label_is_evidence_and_a_reason(embedded):
    labelled = subject("bread", alternative={"en": ["zorblax"]})
    embedded.vocabulary.load([labelled, *map(subject, ["tea", "trains", "tax"])])
    best = embedded.suggest("Notes on zorblax", explain=True)[0]
    assert best.tag == "bread"
    assert best.reasons[0].text == "the title has another of its labels: “zorblax”"


def test_a_collection_learns_that_its_posts_also_take_the_broader_subject(embedded):
    names = [f"{a}{b}{c}" for a in ("zor", "qua", "vex") for b in "aeiou" for c in "bdfgklmnprstvz"]
    parents = {name: f"group {name[::-1]}" for name in names}
    narrow = [subject(name, broader=[subject(parents[name]).uri]) for name in names]
    embedded.vocabulary.load([*narrow, *map(subject, parents.values())])
    *known, last = names
    embedded.learn({"title": f"On {name}", "tags": [name, parents[name]]} for name in known)
    first, second = embedded.suggest(f"On {last}", k=2, explain=True)
    assert (first.tag, second.tag) == (last, parents[last])
    assert f"in the vocabulary it is broader than “{last}”" in [r.text for r in second.reasons]
