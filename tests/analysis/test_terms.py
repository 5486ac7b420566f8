from hypothesis import given
from hypothesis import strategies as st

from tagrec import limits
from tagrec.analysis.kinds import Kind, kind_of, node_id
from tagrec.analysis.term_arrays import Terms
from tagrec.analysis.terms import Question, analyser_for
from tagrec.post import Post

ANALYSER = analyser_for("{}")
WORDS = st.sampled_from(["Web", "design,", "webdesign", "c++", "寿司", "–", "a/b", "baking", "é"])
TEXTS = st.lists(WORDS, max_size=60).map(" ".join) | st.text(max_size=20)
POSTS = st.fixed_dictionaries(
    {"tags": st.lists(st.sampled_from(["web design", "c++", "寿司", "bake", "?"]), max_size=3)},
    optional={
        **dict.fromkeys(["title", "text", "url", "user"], TEXTS),
        "time": st.integers(0, 2**32),
        "clues": st.dictionaries(WORDS, st.lists(WORDS, max_size=2), max_size=2),
    },
).map(Post.from_json)


def counted(post, kind):
    ids = Terms.unpack(ANALYSER.counted([post])).ids.tolist()
    return [node for node in ids if kind_of(node) == kind]


def asked(questions):
    return [Terms.by_post(each, len(questions)).pack() for each in ANALYSER.asked(questions)]


def test_what_a_post_counts_towards():
    post = Post(title="Baking baked breads", tags=("Rye bread", "bake"), url="http://a.org/rye")
    expected = {
        Kind.WORD: ["bake", "bread"],
        Kind.PAIR: ["bakingbake", "bakedbread"],
        Kind.AFFIX: ["baki-", "-ing", "brea-", "-ads"],
        Kind.URL_WORD: ["a", "org", "rye"],
        Kind.NAME: ["ryebread", "bake"],
        Kind.NAMED: ["rye bread", "bake"],
    }
    for kind, keys in expected.items():
        assert counted(post, kind) == [node_id(kind, key) for key in keys]
    assert counted(post, Kind.TALLY).count(node_id(Kind.TALLY, "phrases joined by ' '")) == 1


@given(st.lists(POSTS, min_size=1, max_size=5))
def test_a_posts_terms_do_not_depend_on_its_neighbours(posts):
    assert ANALYSER.counted(posts) == [ANALYSER.counted([post])[0] for post in posts]
    questions = [Question(post, post.time) for post in posts]
    singly = [[packed for (packed,) in asked([question])] for question in questions]
    assert [*map(list, zip(*asked(questions), strict=True))] == singly


@given(POSTS)
def test_packed_words_are_the_words(post):
    words = ANALYSER.title_words(post)
    ids = counted(post.with_tags(("a",)), Kind.WORD)
    assert ids == [*dict.fromkeys(node_id(Kind.WORD, word.stem) for word in words)]
    assert len(words) <= limits.TITLE_WORDS
