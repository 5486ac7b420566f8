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


def counted(post):
    keys = ANALYSER.counted_keys([post])
    ids = Terms.unpack(ANALYSER.counted([post])).ids.tolist()
    return [(kind_of(node), keys[node]) for node in ids]


def asked(questions):
    return [Terms.by_post(each, len(questions)).pack() for each in ANALYSER.asked(questions)]


def test_what_a_post_counts_towards():
    post = Post(title="Baking baked breads", tags=("Rye bread", "bake"), url="http://a.org/rye")
    by_kind = {kind: [key for each, key in counted(post) if each == kind] for kind in Kind}
    assert by_kind[Kind.WORD] == ["bake", "bread"]
    assert by_kind[Kind.PAIR] == ["bakingbake", "bakedbread"]
    assert by_kind[Kind.AFFIX] == ["baki-", "-ing", "brea-", "-ads"]
    assert by_kind[Kind.URL_WORD] == ["a", "org", "rye"]
    assert by_kind[Kind.NAME] == ["ryebread", "bake"]
    assert by_kind[Kind.NAMED] == ["rye bread", "bake"]
    assert by_kind[Kind.TALLY].count("phrases joined by ' '") == 1


@given(st.lists(POSTS, min_size=1, max_size=5))
def test_a_posts_terms_do_not_depend_on_its_neighbours(posts):
    assert ANALYSER.counted(posts) == [ANALYSER.counted([post])[0] for post in posts]
    questions = [Question(post, post.time) for post in posts]
    singly = [[packed for (packed,) in asked([question])] for question in questions]
    assert [*map(list, zip(*asked(questions), strict=True))] == singly


@given(POSTS)
def test_packed_words_are_the_words(post):
    words = ANALYSER.title_words(post)
    stems = [key for kind, key in counted(post.with_tags(("a",))) if kind == Kind.WORD]
    assert stems == [*dict.fromkeys(word.stem for word in words)]
    assert len(words) <= limits.TITLE_WORDS


@given(POSTS)
def test_each_id_is_the_hash_of_its_key(post):
    keys = ANALYSER.counted_keys([post])
    assert all(node == node_id(kind_of(node), key) for node, key in keys.items())
