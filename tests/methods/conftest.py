import pytest

from tagrec.methods import outside


@pytest.fixture(autouse=True)
def _nothing_from_outside(monkeypatch):
    for variable in (outside.CORPUS, outside.REFERENCE, outside.SERVICE):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def learn(embedded):
    """Learns posts written as (title, tags) or (title, tags, more fields), and fits nothing."""

    def learn_rows(*rows):
        first = embedded.state.posts
        posts = [
            {"id": str(number), "title": title, "tags": tags.split(), **dict(*more)}
            for number, (title, tags, *more) in enumerate(rows, first)
        ]
        embedded.learn(posts, fit=False)

    return learn_rows


@pytest.fixture
def raw_scores(embedded):
    """A method's scores for one post as its formula gives them: not cut, and not capped at 1."""
    from tagrec import methods
    from tagrec.methods.parts.questions import Questions
    from tagrec.post import Post

    def score(method, title="", **fields):
        def work(view):
            questions = Questions(view, [Post.from_json({"title": title, **fields})])
            scores = methods.create(method).score(questions)
            tags = scores.nodes.tolist()
            names = [
                name or questions.spellings[tag]
                for tag, name in zip(tags, view.names(tags), strict=True)
            ]
            return dict(zip(names, scores.values.tolist(), strict=True))

        return embedded.store.read(work)

    return score
