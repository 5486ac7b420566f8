"""tagrec as a scikit-learn estimator. Needs the `sklearn` extra."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

import tagrec
from tagrec import limits
from tagrec.errors import InputError
from tagrec.formats import text_fields
from tagrec.frames import plain, posts_of, rows_of
from tagrec.graph import DEFAULT_COLLECTION, IN_MEMORY
from tagrec.post import Post, fold
from tagrec.recommender import Recommender

try:
    from scipy import sparse
    from sklearn.base import BaseEstimator
    from sklearn.utils.validation import check_is_fitted
except ImportError:
    raise ImportError("This needs scikit-learn. Run `pip install 'tagrec[sklearn]'`.") from None

# The forms that `y` may have. `predict` answers in the one that `fit` was given.
_LISTS, _LABELS, _MATRIX = "lists", "labels", "matrix"


class TagClassifier(BaseEstimator):
    """Learns and predicts tags, in a collection that is kept in memory.

    `X` is a list of texts or posts, or a frame. `y` has for each row a list of tags, or one label,
    or is a matrix of 0 and 1. It may be left out if `X` has the tags.

    `k` is how many tags to predict; without it, as many as are worth showing. `classes` names the
    columns of a matrix, which helps, since a tag's name is evidence.

    It does not declare itself a classifier, since `cross_validate` would refuse lists of tags.
    """

    def __init__(
        self, k: int | None = None, method: str | None = None, classes: Sequence[str] | None = None
    ) -> None:
        self.k, self.method, self.classes = k, method, classes

    def fit(self, X: Any, y: Any = None) -> Self:  # noqa: N803
        self._field = _field_for(given := _rows(X))
        posts = self._posts(given, with_tags=y is None)
        self._form, labels = _labels(y, posts)
        if self._form == _MATRIX:
            names = getattr(y, "columns", None) if self.classes is None else self.classes
            self.classes_ = np.arange(np.shape(y)[1]) if names is None else np.array([*names])
            if len(self.classes_) != np.shape(y)[1]:
                raise InputError(f"y has {np.shape(y)[1]} columns, so give as many classes.")
            labels = [self.classes_[columns].tolist() for columns in labels]
        else:
            self.classes_ = np.array(sorted({label for some in labels for label in some}))
        # Numbers as ids keep rows that are alike apart, as any other estimator would.
        rows = [
            post.to_json() | {"id": number, "tags": [*map(_tag, some)]}
            for number, (post, some) in enumerate(zip(posts, labels, strict=True))
        ]
        self.collection_ = _new_collection()
        if self.method:
            self.collection_.use_method(self.method)
        self.collection_.learn(rows)
        return self

    def predict(self, X: Any) -> NDArray[Any]:  # noqa: N803
        """Tags in the form of the `y` that was learnt. Lists have the best tag first."""
        found = self._predicted(X)
        if self._form == _LABELS:
            return self.classes_[[next(iter(scores), 0) for scores in found]]
        if self._form == _MATRIX:
            return self._matrix([dict.fromkeys(scores, 1) for scores in found], int)
        lists = (self.classes_[[*scores]].tolist() for scores in found)
        return np.fromiter(lists, object, len(found))

    def predict_proba(self, X: Any) -> NDArray[np.float64]:  # noqa: N803
        """A score for each of `classes_`, or 0 past a row's best 200. Rows need not sum to 1."""
        check_is_fitted(self)
        return self._matrix(self._scores(X, min(len(self.classes_), limits.SUGGESTIONS)), float)

    def score(self, X: Any, y: Any = None) -> float:  # noqa: N803
        """The mean of each row's F1. With one label a row, that is the accuracy."""
        found = self._predicted(X)
        form, labels = _labels(y, self._posts(_rows(X), with_tags=y is None))
        keys = [fold(_tag(label)) for label in self.classes_.tolist()]
        each = []
        for scores, some in zip(found, labels, strict=True):
            given = {keys[column] for column in scores}
            right = {keys[label] if form == _MATRIX else fold(_tag(label)) for label in some}
            each.append(2 * len(given & right) / (len(given) + len(right) or 1))
        return float(np.mean(each))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.dict = tags.input_tags.allow_nan = True
        tags.target_tags.multi_output = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """A pickle has the posts and settings, from which any later tagrec can count the graph."""
        state = dict(super().__getstate__())
        if collection := state.get("collection_"):
            state["collection_"] = collection.state.settings, [*map(Post.dumps, collection.posts())]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "collection_" in state:
            (settings, posts), collection = state["collection_"], _new_collection()
            for name in settings.keys() - {"counting_version"}:
                collection.configure(name, settings[name])
            collection.configure("language_is_set", True)
            collection.learn([*map(Post.loads, posts)], fit=False)
            state = state | {"collection_": collection}
        super().__setstate__(state)

    def _posts(self, rows: Sequence[Any], with_tags: bool) -> list[Post]:
        most = limits.TITLE_LENGTH if self._field == "title" else limits.TEXT_LENGTH
        fields = [{self._field: row[:most]} if isinstance(row, str) else row for row in rows]
        return posts_of(fields, titles=True, with_tags=with_tags)

    def _predicted(self, rows: Any) -> list[dict[int, float]]:
        check_is_fitted(self)
        return self._scores(rows, 1 if self._form == _LABELS else self.k)

    def _scores(self, rows: Any, k: int | None) -> list[dict[int, float]]:
        """For each row, the score by column, best first."""
        columns = {fold(_tag(label)): at for at, label in enumerate(self.classes_.tolist())}
        # A post with the id of a learnt one would be taken for it.
        posts = [post.with_id("") for post in self._posts(_rows(rows), with_tags=False)]
        answers = self.collection_.suggest_many(posts, k=k, new_tags=False)
        return [{columns[fold(each.tag)]: each.score for each in answer} for answer in answers]

    def _matrix(self, rows: Sequence[dict[int, Any]], kind: type) -> NDArray[Any]:
        matrix: NDArray[Any] = np.zeros((len(rows), len(self.classes_)), kind)
        for row, values in zip(matrix, rows, strict=True):
            row[[*values]] = [*values.values()]
        return matrix


def _new_collection() -> Recommender:
    return tagrec.open(IN_MEMORY, collection=DEFAULT_COLLECTION)


def _tag(label: Any) -> str:
    """A number is no name, and must not be found in a text."""
    return label if isinstance(label, str) else f"class{label}"


def _rows(given: Any) -> list[Any]:
    if sparse.issparse(given) or (isinstance(given, np.ndarray) and given.dtype.kind in "fiu"):
        raise InputError("TagClassifier reads texts, not vectors. Leave the vectoriser out.")
    is_one_column = isinstance(given, np.ndarray) and given.shape[1:] == (1,)
    return rows_of(given[:, 0] if is_one_column else given)


def _field_for(rows: Sequence[Any]) -> str:
    """Plain texts all go in one field, since what titles teach says nothing of texts."""
    texts = sorted((row for row in rows if isinstance(row, str)), key=len)
    return next(iter(text_fields(texts[len(texts) * 3 // 4] if texts else "")))


def _labels(y: Any, posts: Sequence[Post]) -> tuple[str, list[list[Any]]]:
    """The form of `y`, and each row's labels. Those of a matrix are numbers of columns."""
    rows: list[list[Any]]
    if y is None:
        form, rows = _LISTS, [[*post.tags] for post in posts]
    elif sparse.issparse(y):
        form, rows = _MATRIX, sparse.lil_array(y != 0).rows.tolist()
    elif len(getattr(y, "shape", ())) == 2 and np.asarray(y).dtype.kind in "biuf":
        form, rows = _MATRIX, [np.flatnonzero(row).tolist() for row in np.asarray(y)]
    else:
        values = [*map(plain, np.asarray(y) if len(getattr(y, "shape", ())) == 2 else y)]
        form = _LISTS if any(map(_is_list, values)) else _LABELS
        listed = (value if _is_list(value) else [value] for value in values)
        rows = [[label for label in some if label is not None and label != ""] for some in listed]
    if len(rows) != len(posts):
        raise InputError(f"X has {len(posts):,} rows, but y has {len(rows):,}.")
    return form, rows


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
