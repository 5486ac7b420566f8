"""LSI and LDA on gensim, with the ways of picking words in Harenslak's section 4.2.3."""

import logging
from collections import Counter, deque
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from threading import Lock
from typing import ClassVar, NamedTuple

import numpy as np

from tagrec import blas, limits
from tagrec.analysis.terms import Analyser
from tagrec.analysis.words import Word
from tagrec.graph.store import Store, View
from tagrec.methods import outside
from tagrec.methods.parts import sources
from tagrec.methods.parts.mirror import Mirror
from tagrec.methods.parts.questions import Questions, content_words
from tagrec.methods.parts.scorer import Scorer
from tagrec.methods.parts.scores import Floats, Scores
from tagrec.methods.spec import Choice, Number, Option
from tagrec.post import Post

MOST_DOCUMENTS = 20_000
MOST_TERMS = 10_000
_TYPICAL_TERMS = 100
_RETRAIN_AT_GROWTH = 1.25
_PER_WORD_THRESHOLD = 0.005

# Without a handler, Python would print gensim's advice on training.
logging.getLogger("gensim").addHandler(logging.NullHandler())

Bag = list[tuple[int, int]]


class Topics(NamedTuple):
    """LSI's weights have signs: a text may lie on either side of a topic."""

    weights: Floats  # by topic and term
    infer: Callable[[Bag], Floats]  # a text's weight for each topic


def train_lsi(bags: list[Bag], terms: int, number: int) -> Topics:
    from gensim.models import LsiModel

    names = dict.fromkeys(range(terms), "")
    with blas.one_thread():
        model = LsiModel(bags, number, names, onepass=False, random_seed=0)
    weights = model.get_topics()

    def infer(bag: Bag) -> Floats:
        places, counts = zip(*bag, strict=True)
        return weights[:, places] @ counts

    return Topics(weights, infer)


def train_lda(bags: list[Bag], terms: int, number: int) -> Topics:
    from gensim.models import LdaModel

    names = dict.fromkeys(range(terms), "")
    passes = min(10, MOST_DOCUMENTS // len(bags))
    # gensim learns online, and so mostly from the last documents, unless they come in no order.
    bags = Random(0).sample(bags, len(bags))
    # With gensim's float32 and its prior of 1 / number, many topics underflow on short documents.
    model = LdaModel(
        bags,
        number,
        names,
        passes=passes,
        alpha=max(1 / number, 0.05),
        dtype=np.float64,
        eval_every=None,
        random_state=0,
    )

    def infer(bag: Bag) -> Floats:
        model.random_state.seed(0)  # so that an answer does not depend on those before it
        (gamma,), _ = model.inference([bag])
        return gamma / gamma.sum()

    return Topics(model.get_topics(), infer)


def likeliest(topics: Topics, bag: Bag, offered: Floats) -> Floats:
    """Way 1: the words of the likeliest topic."""
    mix = topics.infer(bag)
    topic = np.abs(mix).argmax()
    return np.sign(mix[topic]) * offered[topic]


def first_words(topics: Topics, bag: Bag, offered: Floats) -> Floats:
    """Way 2, by Diaz-Aviles et al.: the first word of each topic, in the order of the topics."""
    mix = topics.infer(bag)
    scores = np.zeros(offered.shape[1])
    np.maximum.at(scores, np.where(mix < 0, offered.argmin(1), offered.argmax(1)), np.abs(mix))
    return scores


def mixture(topics: Topics, bag: Bag, offered: Floats) -> Floats:
    """Way 3, by Si et al.: each word's probability over all topics."""
    return topics.infer(bag).astype(offered.dtype) @ offered


def per_word(topics: Topics, bag: Bag, offered: Floats) -> Floats:
    """By Krestel et al.: for each word its own likeliest topic, and that topic's strong words."""
    own = topics.weights[:, [place for place, _ in bag]]
    chosen = np.abs(own).argmax(axis=0)
    scores = (np.sign(own[chosen, range(len(bag))])[:, None] * offered[chosen]).max(axis=0)
    return np.where(scores > _PER_WORD_THRESHOLD, scores, 0)


PICKS = {
    "likeliest": likeliest,
    "first-words": first_words,
    "mixture": mixture,
    "per-word": per_word,
}


class Document(NamedTuple):
    offered: Sequence[Word]  # may be suggested
    context: Sequence[Word] = ()  # only shapes the topics


class Model:
    """Topics over the commonest terms of some documents."""

    def __init__(self, documents: Sequence[Document], train: Callable[..., Topics]) -> None:
        words = [[*document.offered, *document.context] for document in documents]
        common = Counter(word.stem for each in words for word in each).most_common(MOST_TERMS)
        self._places = {stem: place for place, (stem, _) in enumerate(common)}
        self._words: dict[int, Word] = {}
        for word, _ in Counter(word for each in documents for word in each.offered).most_common():
            if word.stem in self._places:
                self._words.setdefault(self._places[word.stem], word)
        if self._words:
            self._topics = train([*filter(None, map(self._bag, words))], len(common))
            self._typical = [(at, n) for at, (_, n) in enumerate(common[:_TYPICAL_TERMS])]
            self._offered = self._topics.weights * np.isin(range(len(common)), [*self._words])

    def words_for(self, title: Sequence[Word], pick: str, number: int) -> dict[Word, float]:
        """A title with no known word is taken to be like the documents as a whole."""
        if not self._words:
            return {}
        scores = PICKS[pick](self._topics, self._bag(title) or self._typical, self._offered)
        places = np.flatnonzero(scores > 1e-9)
        if len(places) > number:
            places = places[np.argpartition(-scores[places], number)[:number]]
        return {self._words[at]: float(scores[at]) for at in places.tolist() if at in self._words}

    def _bag(self, words: Sequence[Word]) -> Bag:
        places = (self._places.get(word.stem) for word in words)
        return sorted(Counter(place for place in places if place is not None).items())


class _Latest:
    """The latest posts as documents, and their model."""

    def __init__(self, analyser: Analyser, with_titles: bool, most: int) -> None:
        self._analyser, self._with_titles = analyser, with_titles
        self._posts: deque[Post] = deque(maxlen=most)
        self._seen = self._trained_on = 0
        self._model: Model | None = None
        self._lock = Lock()

    def add(self, posts: Sequence[Post]) -> None:
        with self._lock:
            self._posts += posts
            self._seen += len(posts)

    def model(self, train: Callable[..., Topics]) -> Model:
        with self._lock:
            if not self._model or self._seen > self._trained_on * _RETRAIN_AT_GROWTH:
                self._model = Model(self._documents(), train)
                self._trained_on = self._seen
            return self._model

    def _documents(self) -> list[Document]:
        titles = [post.title if self._with_titles else "" for post in self._posts]
        tags = (sources.tags_as_words(self._analyser, post.tags) for post in self._posts)
        return [*map(Document, tags, content_words(self._analyser, titles))]


class TopicMethod(Scorer):
    OPTIONS: ClassVar[dict[str, Option]] = {
        "topics": Number(2, 500, whole=True),
        "pick": Choice(tuple(PICKS)),
        "learn": Choice(("tags", "posts", "corpus")),
    }
    train: Callable[..., Topics]
    most_posts = MOST_DOCUMENTS

    def __init__(self, topics: int = 100, pick: str = "likeliest", learn: str = "tags") -> None:
        self._train = partial(self.train, number=topics)
        self._pick, self._learn = pick, learn
        self._latest = Mirror(partial(_Latest, with_titles=learn == "posts", most=self.most_posts))
        self._corpus = outside.Loaded(outside.CORPUS, self._model_of_corpus)

    def prepare(self, store: Store) -> None:
        """Train now, so that other methods' answers need not wait for the store meanwhile."""

        def caught_up(view: View) -> _Latest:
            with self._latest.of(view) as latest:
                return latest

        if self._learn != "corpus":
            store.read(caught_up).model(self._train)
            return
        with self._corpus.of(store.read(lambda view: view.state.analyser)):
            pass

    def score(self, questions: Questions) -> Scores:
        if self._learn == "corpus":
            with self._corpus.of(questions.analyser) as model:
                found = self._ask(model, questions)
        else:
            with self._latest.of(questions.view) as latest:
                found = self._ask(latest.model(self._train), questions)
        return sources.words_as_tags(questions, found).told("A strong word in the likeliest topics")

    def _ask(self, model: Model, questions: Questions) -> list[dict[Word, float]]:
        return [model.words_for(title, self._pick, questions.depth) for title in questions.titles]

    def _model_of_corpus(self, path: str, analyser: Analyser) -> Model:
        lines = [*outside.read_lines(path, MOST_DOCUMENTS)]
        documents = [*map(Document, content_words(analyser, lines, limits.TEXT_WORDS))]
        return Model(documents, self._train)


class Lsi(TopicMethod):
    train = staticmethod(train_lsi)
    most_posts = 5 * MOST_DOCUMENTS  # It trains much faster than LDA, and gains more from them.


class Lda(TopicMethod):
    train = staticmethod(train_lda)
