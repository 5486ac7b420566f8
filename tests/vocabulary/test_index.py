import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec.analysis.kinds import Kind, as_kind, node_id
from tagrec.analysis.terms import analyser_for
from tagrec.formats import vocabularies
from tagrec.graph.memory import MemoryGraph
from tagrec.graph.store import Record
from tagrec.graph.subjects import Subjects, subjects_of, with_subjects
from tagrec.graph.subjects.building import build
from tagrec.post import Post, fold
from tagrec.subject import Subject

ANALYSER = analyser_for("{}")
WORDS = st.sampled_from(
    ["rye", "bread", "breads", "baking", "sourdough", "dough", "c++", "?", "面包"]
)
TAGS = st.lists(WORDS, min_size=1, max_size=2).map(" ".join)


def graph_of(*each_post):
    graph, posts = MemoryGraph({}), [Post(title="a loaf", tags=tuple(tags)) for tags in each_post]
    if posts:
        graph.add([*map(Record, posts, ANALYSER.counted(posts))])
    return graph


def named_edges(graph, source):
    weights = graph.traverse(np.array([source]), 32).of(0)
    return dict(zip(graph.names([*weights]), weights.values(), strict=True))


@pytest.fixture
def food(skos):
    return Subjects.of(vocabularies.read(skos), ANALYSER)


@given(st.sets(TAGS, min_size=1), st.lists(st.sets(TAGS, min_size=1, max_size=3), max_size=6))
def test_names_count_as_if_one_more_post_had_each_subject(vocabulary, each_post):
    subjects = Subjects.of(vocabularies.of(vocabulary), ANALYSER)
    counted = graph_of(*each_post)
    laid_over = with_subjects(counted, subjects)
    with_more = graph_of(*each_post, *([tag] for tag in vocabulary))
    names = ANALYSER.tag_names.many([*vocabulary.union(*each_post), "unknown"])
    keys = [key for name in names for key in name.keys()]  # noqa: SIM118
    keys += [(Kind.WORD, "loaf")]
    sources = np.array([node_id(*key) for key in keys])
    found = laid_over.traverse(sources, 100)
    for place, (kind, _) in enumerate(keys):
        right = (with_more if kind >= Kind.NAME else counted).traverse(sources, 100)
        assert [*found.of(place).items()] == [*right.of(place).items()]
        assert found.counts[place] == right.counts[place]
        assert found.degrees[place] == right.degrees[place]


def test_a_name_that_was_counted_with_another_stemmer_keeps_its_edge():
    subjects = Subjects.of(vocabularies.of(["baking"]), analyser_for('{"stem":false}'))
    edges = with_subjects(graph_of(["baking"]), subjects).traverse(
        np.array([node_id(Kind.NAME, "bake")]), 32
    )
    assert (edges.counts[0], edges.degrees[0], [*edges.of(0).values()]) == (1, 1, [1])


def test_other_names_and_relatives_lead_to_subjects_with_no_posts(food):
    graph = with_subjects(graph_of(), food)
    for word in ("loaves", "braed", "leipä"):
        other_name = as_kind(ANALYSER.tag_names[word].whole_id, Kind.OTHER_NAME)
        assert named_edges(graph, other_name) == {"bread": 1}
    relatives = named_edges(graph, node_id(Kind.RELATIVES, "bread"))
    assert [*relatives.items()] == [("baking", 3), ("rye bread", 2), ("yeast", 1)]
    assert named_edges(graph, node_id(Kind.RELATIVES, "yeast")) == {"bread": 1}
    assert subjects_of(graph) is food


def test_a_deprecated_subject_is_neither_reached_nor_listed(food):
    assert named_edges(with_subjects(graph_of(), food), node_id(Kind.NAME, "lard")) == {}
    ids, names = food.listed()
    assert food.size == len(names) == 6
    assert ids.tolist() == [*map(ANALYSER.tag_id, names)]


def test_subjects_that_share_a_label_share_a_name_but_no_tag(food):
    graph = with_subjects(graph_of(), food)
    reached = named_edges(graph, node_id(Kind.NAME, "turkey"))
    assert reached == {"turkey ⟨bird⟩": 1, "Turkey ⟨land⟩": 1}
    assert food.named(["turkey"]) == {}


def test_the_first_term_of_a_heading_is_another_name():
    subject = Subject("u:1", {"en": "Skin. Allergies"}, {"en": ["Granaries, building (66.3+)"]})
    graph = with_subjects(graph_of(), Subjects.of([subject], ANALYSER))
    for word in ("skin", "allergy", "granary"):
        other_name = as_kind(ANALYSER.tag_names[word].whole_id, Kind.OTHER_NAME)
        assert named_edges(graph, other_name) == {"Skin. Allergies": 1}


LABELS = st.sampled_from(["a", "A", "b", "a ⟨1⟩", "x" * 300, "x" * 301])


@given(st.lists(st.tuples(LABELS, st.sampled_from(["", "1"]), st.booleans()), min_size=1))
def test_every_subject_has_a_tag_of_its_own_that_a_post_can_hold(rows):
    given = [
        Subject(f"http://example.org/{number}/1", {"en": label}, notation=mark, deprecated=is_old)
        for number, (label, mark, is_old) in enumerate(rows)
    ]
    index = Subjects.of(given, ANALYSER)
    subjects = [*index]
    assert len({fold(subject.tag) for subject in subjects}) == len(given)
    for subject in subjects:
        assert Post.from_json({"tags": [subject.tag]}).tags == (subject.tag,)
        assert index.meanings([subject.tag, subject.uri, f"<{subject.uri}>"]) == [[subject]] * 3


def test_one_question_reads_a_small_part_of_a_large_vocabulary():
    header, entries = build(vocabularies.of(f"topic{n} w{n}" for n in range(5000)), ANALYSER)
    read = []
    subjects = Subjects(header, lambda names: read.extend(names) or entries)
    graph = with_subjects(graph_of(), subjects)
    part = node_id(Kind.NAME_PART, "topic77")
    assert named_edges(graph, part) == {"topic77 w77": 1}
    assert subjects.named(["Topic5 W5"])["Topic5 W5"].tag == "topic5 w5"
    assert len(read) < 10 < len(entries) / 50
    subjects.warm_up()
    assert named_edges(graph, part) == {"topic77 w77": 1}
    hub = graph.traverse(np.array([node_id(Kind.NAME_GRAM, "topi")]), 32)
    assert (hub.degrees[0], len(hub.of(0))) == (5000, 32)
