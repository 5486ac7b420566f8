from tagrec.network import activated
from tagrec.suggestion import Reason, Step, Suggestion


def suggestion(tag, strengths):
    reasons = [
        Reason("", strength, (Step("TITLE_TO_TAG", "word", word, tag, 1, 2),))
        for word, strength in strengths.items()
    ]
    return Suggestion(tag, 0.5, reasons=tuple(reasons))


def main_edges(suggestions, **options):
    edges = activated(suggestions, **options)["edges"]
    return [(edge["source"].split(":")[2], *edge["tags"]) for edge in edges if edge["main"]]


def test_the_main_edges_are_strong_and_start_at_no_stop_word():
    bread = suggestion("bread", {"the": 0.5, "rye": 0.3, "und": 0.2, "oven": 0.01})
    assert main_edges([bread]) == [("rye", "bread"), ("und", "bread")]
    assert main_edges([bread], language="german") == [("rye", "bread")]


def test_every_tag_keeps_its_strongest_path_however_many_are_stronger():
    strong = [suggestion(f"t{n}", {"rye": 0.9, "oven": 0.8, "loaf": 0.7}) for n in range(7)]
    main = main_edges([*strong, suggestion("weak", {"crust": 0.01, "crumb": 0.01})])
    assert len(main) == 12
    assert {("crust", "weak"), *(("rye", f"t{n}") for n in range(7))} < {*main}


def following(tag, leader):
    step = Step("TAG_TO_TAG", "tag", leader, tag, 1, 2)
    return Suggestion(tag, 0.5, reasons=(Reason("", 0.5, (step,)),))


def ways_to(tag, suggestions, **options):
    edges = activated(suggestions, **options)["edges"]
    return [edge["source"] for edge in edges if edge["target"] == f"expanded:tag:{tag}"]


def test_a_tag_on_the_way_is_reached_from_a_telling_word():
    cooking = suggestion("cooking", {"and": 0.5, "stew": 0.3})
    assert ways_to("cooking", [cooking, following("recipe", "cooking")]) == ["activated:word:stew"]


def test_a_tag_on_the_way_is_reached_from_a_chosen_tag():
    answer = [following("taxes", "money"), following("reference", "taxes")]
    assert ways_to("taxes", answer, chosen=["money"]) == ["activated:tag:money"]
    assert ways_to("taxes", answer) == []
