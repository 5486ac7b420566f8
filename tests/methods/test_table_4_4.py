"""The worked example of Harenslak's thesis, through each store's own traversal."""

from collections import Counter

import numpy as np
import pytest

from tagrec.analysis.kinds import Kind, node_id
from tagrec.graph.store import Record
from tagrec.methods.base import Request
from tagrec.methods.lipczak import related_tags
from tagrec.methods.parts.questions import Questions
from tagrec.methods.parts.scorer import answer
from tagrec.methods.parts.scores import Scores
from tagrec.methods.parts.tuning import Tuning
from tagrec.post import Post

STEP_2 = {
    "content-based": 0.7,
    "tag": 0.8,
    "recommendation": 0.6,
    "algorithms": 0.4,
    "unstructured": 0.2,
    "data": 0.3,
}
# Confidences, in tenths.
TITLE_TO_TAG = {
    "content-based": {"recommendation": 8, "content": 4, "instruction": 3},
    "tag": {"tags": 9, "metadata": 6, "documents": 5},
    "recommendation": {"recommendation": 9, "collaborative": 4, "system": 3},
    "algorithms": {"model": 9, "technique": 8, "recommendation": 7},
    "unstructured": {"data": 9, "documents": 6, "database": 5},
    "data": {"data": 10, "mining": 8, "processing": 7},
}
TAG_TO_TAG = {
    "content-based": {"recommendation": 9, "data": 8, "algorithms": 7},
    "tag": {"tags": 9, "documents": 6, "content": 5},
    "recommendation": {"collaborative": 9, "documents": 6, "system": 5},
    "algorithms": {"math": 9, "technique": 8, "system": 7},
    "unstructured": {"data": 9, "documents": 8, "pdf": 4},
    "data": {"science": 9, "mining": 9, "text": 7},
}
# These two are the targets of so many edges that they need more than ten posts.
TENS = Counter(dict.fromkeys(STEP_2, 1) | {"recommendation": 4, "data": 4})


def records():
    """No real posts give these edges, so each record's terms are put together here."""
    rows = []
    for kind, table in ((Kind.WORD, TITLE_TO_TAG), (Kind.TAG_TAGS, TAG_TO_TAG)):
        for source, tenths in table.items():
            tens = 1 if kind == Kind.WORD else TENS[source]
            for place in range(10 * tens):
                tags = [tag for tag, share in tenths.items() if place < share * tens]
                rows.append((tags, [node_id(kind, source), *(node_id(Kind.TAG, t) for t in tags)]))
    # A tag's count must be that of its TAG_TAGS source, and its name must lead to it.
    uses = Counter(tag for tags, _ in rows for tag in tags)
    for tag in STEP_2:
        missing = 10 * TENS[tag] - uses[tag]
        assert missing > 0
        rows += [([tag], [node_id(Kind.TAG, tag), node_id(Kind.NAME, tag)])] * missing
    return [
        Record(Post(id=str(number), tags=tuple(tags)), np.array(terms, "<i8").tobytes())
        for number, (tags, terms) in enumerate(rows)
    ]


def test_steps_3_to_7(recommender):
    recommender.store.write(lambda transaction: transaction.replace([], records()))

    def work(view):
        questions = Questions(view, [Post()], Request(k=20))
        words = Scores.of([{node_id(Kind.WORD, word): score for word, score in STEP_2.items()}])
        return answer(questions, related_tags(questions, Tuning({"title-to-tag": 0.3}), words))

    (found,) = recommender.store.read(work)
    step_7 = {
        "tags": 0.7755,
        "documents": 0.7497,
        "recommendation": 0.7285,
        "data": 0.6778,
        "collaborative": 0.5648,
        "system": 0.5146,
        "algorithms": 0.4761,
        "content": 0.4487,
        "technique": 0.3884,
        "math": 0.3498,
        "mining": 0.3245,
        "science": 0.2623,
        "text": 0.2040,
        "metadata": 0.1686,
        "model": 0.1264,
        "pdf": 0.0777,
        "processing": 0.0737,
        "instruction": 0.0737,
        "database": 0.0351,
    }
    # The thesis merges step 6 as rounded to four places, which can move the last one.
    assert {each.tag: each.score for each in found} == pytest.approx(step_7, abs=0.0001)
    assert [each.tag for each in found[:16]] == [*step_7][:16]
