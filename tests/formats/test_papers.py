import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec.errors import InputError
from tagrec.formats.bibtex import split_keywords


@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ("2,4-D; weed control", ["2,4-D", "weed control"]),
        ("2,4-D", ["2,4-D"]),
        ("{Smith, John},\n history", ["Smith, John", "history"]),
        (r"R\&D, C\#, caf\'e at 50% & more", ["R&D", "C#", "café at 50% & more"]),
        ("c++, .net, c#,", ["c++", ".net", "c#"]),
    ],
)
def test_bibtex_keywords(tags, keywords, expected):
    assert tags(f"@misc{{a, title = {{T}}, keywords = {{{keywords}}}}}") == [expected]


@given(
    st.lists(st.from_regex(r"[a-z]{1,4}([ ,;][a-z]{1,4})?", fullmatch=True)), st.sampled_from(",;")
)
def test_braces_protect_any_keyword(keywords, separator):
    assert split_keywords(separator.join(f"{{{word}}}" for word in keywords)) == keywords


def test_a_repeated_key_or_field_loses_nothing(read):
    text = "Saved by hand\n@misc{a, keywords = {x}, keywords = {y}}\n@misc{a, doi = {10.1/b}}"
    first, second = read(text, "refs").posts
    assert (first.id, first.tags) == ("bibtex:refs:a", ("x", "y"))
    assert (second.id, second.url) == ("bibtex:refs:a#2", "https://doi.org/10.1/b")


def test_a_broken_entry_is_skipped_at_its_line(read):
    reading = read("@misc{a, title = {A}}\n@misc{b, title = {B\n@misc{c, title = {C}}\n")
    assert [post.title for post in reading.posts] == ["A", "C"]
    assert [skipped.line for skipped in reading.skipped] == [2]


def test_deep_braces_and_doubling_macros_are_refused(read):
    with pytest.raises(InputError, match="100 deep"):
        read("@misc{a, title = " + "{" * 200 + "}" * 201)
    doubling = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(80))
    assert "@string" in read(doubling + "@misc{a, title = {A}}").skipped[0].reason


def test_ris_keywords_may_hold_commas_and_run_over_lines(tags):
    record = "Provider: X\n\nty - JOUR\nTI  – T\nKW  - Smith, John\nsoil\nKW  - a; b\nER  -"
    assert tags(record) == [["Smith, John", "soil", "a", "b"]]


def test_the_lines_of_a_ris_field_that_is_not_read_join_no_other(read):
    (post,) = read("TY  - JOUR\nTI  - T\nAD  - A street\nA town\nKW  - a\nER  - \n").posts
    assert (post.title, post.tags) == ("T", ("a",))


def test_a_ris_record_without_an_end_is_skipped(read):
    reading = read("TY  - JOUR\nTI  - A\nER  - \nTY  - JOUR\nTI  - B\n")
    assert (len(reading.posts), reading.skipped[0].line) == (1, 4)


def test_zoteros_automatic_tags_are_not_the_users(read):
    (post,) = read('Key,Title,Manual Tags,Automatic Tags\nK1,T,"Smith, John",Food\n').posts
    assert (post.id, post.tags) == ("zotero:K1", ("Smith, John",))
