"""Posts from pandas and Polars, and from the values that they leave in plain lists."""

from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

from tagrec.errors import InputError, LimitError
from tagrec.post import Post

DAY = datetime(2024, 5, 31, tzinfo=UTC)
COLUMNS = {
    "id": [1, 2, 3],
    "title": ["Rye bread", None, "A heron"],
    "text": [None, "Bread rolls", None],
    "tags": [["bread", None], ["bread"], None],
    "user": [7, None, None],
    "time": [DAY, None, None],
    "stars": [4.5, 3.0, None],
}
POSTS = [
    Post("1", "Rye bread", ("bread",), user="7", time=DAY),
    Post("2", tags=("bread",), text="Bread rolls"),
    Post("3", "A heron"),
]
FORMS = {
    "pandas": lambda: pd.DataFrame(COLUMNS),
    "nullable": lambda: pd.DataFrame(COLUMNS).convert_dtypes(),
    "records": lambda: pd.DataFrame(COLUMNS).to_dict("records"),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "lazy": lambda: pl.LazyFrame(COLUMNS),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_frame_is_learnt_and_asked_as_its_rows_are(embedded, form):
    assert embedded.learn(FORMS[form](), fit=False).added == 3
    assert [*embedded.posts()] == POSTS
    assert embedded.suggest_many(FORMS[form](), k=1) == embedded.suggest_many(POSTS, k=1)


@pytest.mark.parametrize("holder", [list, pd.Series, pl.Series, np.array])
def test_titles_alone_are_questions(embedded, holder):
    embedded.learn(POSTS, fit=False)
    answers = embedded.suggest_many(holder(["Bread", None]), k=1)
    assert answers == [embedded.suggest("Bread", k=1), embedded.suggest(k=1)]


@pytest.mark.parametrize(
    "missing", [float("nan"), np.float32("nan"), pd.NaT, pd.NA, np.datetime64("NaT", "s")]
)
def test_every_missing_value_is_missing_in_every_field(embedded, missing):
    fields = dict.fromkeys(
        ["title", "text", "url", "user", "resource", "time", "tags", "clues"], missing
    )
    embedded.learn([fields | {"id": "a"}, {"id": "b", "tags": [missing], "clues": {"c": missing}}])
    assert [*embedded.posts()] == [Post("a"), Post("b")]


@pytest.mark.parametrize(
    "time", [date(2024, 5, 31), np.datetime64("2024-05-31T00", "ns"), pd.Timestamp(DAY)]
)
def test_numpys_values_and_dates_are_read(embedded, time):
    embedded.learn([{"id": np.int64(1), "tags": np.array(["a"]), "time": time}], fit=False)
    assert embedded.get("1") == Post("1", tags=("a",), time=DAY)


def test_an_error_names_its_row_and_nothing_is_learnt(embedded):
    columns = {"title": ["a", "b"], "time": ["2024-05-31", "soon"]}
    for given, start in [
        (pd.DataFrame(columns, index=["x", "y"]), r"Row 1 \(index 'y'\): A post's time"),
        (pl.DataFrame(columns), "Row 1: A post's time"),
        ([{"title": "a"}, {"tags": "a, b"}], "Row 1: A post's tags"),
        (pd.DataFrame({"name": ["a"]}), "The frame needs one of the columns title"),
        (pd.DataFrame({"title": ["a"], "Tags": [["b"]]}), "Rename the column 'Tags'"),
        (pd.DataFrame([["a", "b"]], columns=["title"] * 2), "Two columns"),
        (7, "Give a list"),
    ]:
        with pytest.raises(InputError, match=f"^{start}"):
            embedded.learn(given)
    with pytest.raises(LimitError, match=r"^Row 2: "):
        embedded.suggest_many(["a", "b", "c" * 10_001])
    with pytest.raises(InputError, match="brackets"):
        embedded.suggest_many("One title")
    assert embedded.state.posts == 0
