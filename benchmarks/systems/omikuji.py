"""Omikuji, with the Bonsai settings that Annif recommends."""

from itertools import pairwise

import omikuji
from sklearn.datasets import dump_svmlight_file

from benchmarks.corpora import K, Post
from benchmarks.systems import Answers, System
from benchmarks.systems.evidence import CORES, Vectoriser


class Omikuji(System):
    def learn(self, posts: list[Post]) -> None:
        self.vectoriser = Vectoriser()
        features, labels = self.vectoriser.fit(posts)
        # Omikuji trains from a file only, and cannot read a row with no features.
        has_words = features.getnnz(axis=1) > 0
        features, labels = features[has_words], labels[has_words]
        path = self.folder / "train.txt"
        with path.open("wb") as file:
            file.write(b"%d %d %d\n" % (*features.shape, labels.shape[1]))
            dump_svmlight_file(features, labels, file, multilabel=True)
        settings = omikuji.Model.default_hyper_param()
        settings.cluster_balanced = False
        settings.cluster_k = 100
        settings.max_depth = 3
        self.model = omikuji.Model.train_on_data(str(path), settings, CORES)

    def suggest_many(self, posts: list[Post]) -> Answers:
        features, tags = self.vectoriser.transform(posts), self.vectoriser.tags
        cells = list(zip(features.indices.tolist(), features.data.tolist(), strict=True))
        return [
            [tags[label] for label, _ in self.model.predict(cells[start:end], top_k=K)]
            for start, end in pairwise(features.indptr.tolist())
        ]
