import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MultiLabelBinarizer

from tagrec.errors import InputError
from tagrec.sklearn import TagClassifier

TITLES = ["Rye loaf", "Grey heron", "Seeded rye", "Heron chicks"] * 3
TAGS = [["Bread", "food"], ["birds"]] * 6
ASKED = ["A dark rye", "One heron"]


def test_it_works_in_a_pipeline_with_lists_of_tags():
    pipeline = make_pipeline(FunctionTransformer(lambda f: f[["title"]]), TagClassifier())
    frame = pd.DataFrame({"title": TITLES, "other": 1})
    assert cross_validate(pipeline, frame, TAGS, cv=2)["test_score"].tolist() == [1, 1]
    predicted = cross_val_predict(clone(pipeline), frame, np.array(TAGS, object), cv=2)
    assert [*map(sorted, predicted)] == TAGS


@pytest.mark.parametrize("is_sparse", [False, True])
def test_a_matrix_gives_a_matrix_that_scikit_learn_can_score(is_sparse):
    matrix = (binarizer := MultiLabelBinarizer(sparse_output=is_sparse)).fit_transform(TAGS)
    search = GridSearchCV(TagClassifier(), {"k": [1, 3, None]}, scoring="f1_samples", cv=2)
    assert search.fit(TITLES, matrix).best_params_ == {"k": None}
    assert search.predict(ASKED).tolist() == [[1, 0, 1], [0, 1, 0]]
    named = TagClassifier(classes=binarizer.classes_).fit(TITLES, matrix)
    assert named.classes_[named.predict_proba(["Birds"]).argmax()] == "birds"
    assert named.score(TITLES, matrix) == 1


def test_one_label_a_row_gives_labels_and_accuracy():
    fitted = TagClassifier(method="harenslak").fit(np.array(TITLES)[:, None], [5, 9] * 6)
    assert fitted.predict(ASKED).tolist() == [5, 9]
    assert fitted.score(ASKED, [5, 5]) == 0.5
    assert fitted.collection_.status()["method"] == "harenslak"


def test_rows_stay_apart_and_long_texts_are_read():
    frame = pd.DataFrame({"id": 1, "title": TITLES, "tags": TAGS})
    fitted = TagClassifier(k=1).fit(frame)
    assert fitted.collection_.state.posts == 12
    assert fitted.predict(["heron " * 3_000]).tolist() == [["birds"]]


def test_a_pickle_answers_the_same_and_no_file_is_made(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fitted = TagClassifier().fit(TITLES, TAGS)
    restored = pickle.loads(pickle.dumps(fitted))
    assert np.array_equal(restored.predict_proba(ASKED), fitted.predict_proba(ASKED))
    assert not [*tmp_path.iterdir()]


def test_misuse_is_explained():
    with pytest.raises(NotFittedError):
        TagClassifier().predict(ASKED)
    with pytest.raises(InputError, match="not vectors"):
        TagClassifier().fit(np.ones((12, 3)), TAGS)
    with pytest.raises(InputError, match="12 rows, but y has 2"):
        TagClassifier().fit(TITLES, TAGS[:2])
