import io
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import formats
from tagrec.errors import InputError, LimitError
from tagrec.formats import _json_stream, _limits
from tagrec.formats._json_stream import JsonStream

DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.floats(allow_nan=False) | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=20,
)


def walked(stream):
    if stream.peek() == "{":
        return {key: walked(stream) for key in stream.keys()}  # noqa: SIM118
    return [stream.value() for _ in stream.elements()] if stream.peek() == "[" else stream.value()


@given(DOCUMENTS, DOCUMENTS, st.integers(1, 40), st.sampled_from([None, 2]))
def test_a_document_reads_the_same_wherever_its_blocks_end(skipped, kept, block, indent):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_json_stream, "_BLOCK", block)
        stream = JsonStream(io.StringIO(f"{json.dumps(skipped)} {json.dumps(kept, indent=indent)}"))
        stream.skip()
        assert (walked(stream), stream.peek()) == (kept, "")


def test_what_strict_parsers_refuse_is_read(read):
    (post,) = read('[{"title": "cut \\ude00", "note": "two\nlines", "user": NaN}]').posts
    assert (post.title, post.text, post.user) == ("cut ?", "two\nlines", "")


def test_a_fault_far_into_the_file_has_its_line(read):
    with pytest.raises(InputError, match="on line 3001,"):
        read("[" + f'{{"title": "{"a" * 200}"}},\n' * 3_000 + "{oops}]")


def test_too_long_an_item_is_refused(read, monkeypatch):
    monkeypatch.setattr(_limits, "JSON_ITEM_LENGTH", 1_000)
    with pytest.raises(LimitError, match="1,000 characters"):
        read(json.dumps([{"title": "a" * 10**6}]))


@pytest.mark.parametrize(
    ("name", "document"),
    [
        ("json", "[%s]"),
        ("json", '{"posts": [%s]}'),
        ("pinboard-json", '{"posts": [%s]}'),
        ("wallabag", "[%s]"),
        ("github", "[%s]"),
        ("karakeep", '{"bookmarks": [%s]}'),
        ("linkwarden", '{"collections": [{"links": [%s]}]}'),
        ("chrome", '{"roots": {"other": {"children": [%s]}}}'),
        ("firefox", '{"children": [{"children": [%s]}]}'),
    ],
)
def test_memory_grows_only_with_the_posts_kept(name, document):
    item = json.dumps({"url": "https://a.test", "uri": "https://a.test", "icon": "x" * 50_000})
    file = io.BytesIO((document % ",".join([item] * 400)).encode())
    tracemalloc.start()
    try:
        reading = formats.read_stream(file, "export", formats.ReadOptions(format=name))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(reading.posts) == 400
    assert peak < file.tell() / 3
