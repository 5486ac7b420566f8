"""napkinXC's probabilistic label tree."""

from napkinxc.models import PLT

from benchmarks.corpora import K, Post
from benchmarks.systems import Answers, System
from benchmarks.systems.evidence import CORES, Vectoriser


class NapkinXC(System):
    def learn(self, posts: list[Post]) -> None:
        self.vectoriser = Vectoriser()
        features, labels = self.vectoriser.fit(posts)
        self.model = PLT(str(self.folder), threads=CORES, seed=0)
        self.model.fit(features, labels.astype("float32"))

    def suggest_many(self, posts: list[Post]) -> Answers:
        answers = self.model.predict(self.vectoriser.transform(posts), top_k=K)
        return [[self.vectoriser.tags[label] for label in answer] for answer in answers]
