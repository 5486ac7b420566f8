import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec.errors import InputError
from tagrec.formats._keywords import split_keywords


@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ("2,4-D; weed control", ["2,4-D", "weed control"]),
        ("2,4-D", ["2,4-D"]),
        ("{Smith, John},\n history", ["Smith, John", "history"]),
        (r"R\&D, C\#, caf\'e at 50% & more", ["R&D", "C#", "café at 50% & more"]),
        ("c++, .net, c#,", ["c++", ".net", "c#"]),
        ("{sourdough; rye flour;\n   fermentation}", ["sourdough", "rye flour", "fermentation"]),
        ("{rye, wheat, spelt}", ["rye", "wheat", "spelt"]),
        ("{Smith, John}", ["Smith, John"]),
        ("{rye}, {wheat}", ["rye", "wheat"]),
        ("sourdough\nrye flour\nyeast", ["sourdough", "rye flour", "yeast"]),
        ("Aged, 80 and over\nFemale\nHumans", ["Aged, 80 and over", "Female", "Humans"]),
        ("rye, machine\n    learning", ["rye", "machine learning"]),
        ("rye, wheat; bread", ["rye", "wheat", "bread"]),
        ("Models, Biological; diabetes, type 2", ["Models, Biological", "diabetes, type 2"]),
        ("MATLAB;  Textures, Computer vision", ["MATLAB", "Textures", "Computer vision"]),
        ("2019,2020,mp3,3d,covid-19,1918", ["2019", "2020", "mp3", "3d", "covid-19", "1918"]),
        ("10,000 hours,ethane-1,2-diol", ["10,000 hours", "ethane-1,2-diol"]),
        (r"Smith\, John, history", ["Smith, John", "history"]),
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


def test_other_entries_show_that_a_keyword_was_only_wrapped(tags):
    wrapped = "@misc{a, keywords = {machine\n    learning}}\n"
    assert tags(wrapped) == [["machine", "learning"]]
    assert tags(wrapped + "@misc{b, keywords = {x, y}}")[0] == ["machine learning"]


def test_braces_that_are_doubled_everywhere_protect_nothing(read):
    (post,) = read("@misc{a, Title = {{T}}, Keywords = {{x, y}}, DOI = {{10.1/b}}}").posts
    assert (post.tags, post.url) == (("x", "y"), "https://doi.org/10.1/b")


def test_jabrefs_groups_and_dates(read, tags):
    entry = "@misc{a, title = {T}, groups = {Yeast, Rye flour}, timestamp = {2020.01.02}}"
    reading = read(entry)
    assert (reading.posts[0].time.isoformat()[:10], reading.posts[0].tags) == ("2020-01-02", ())
    assert "--column tags=groups" in reading.warnings[0]
    assert tags(entry, columns={"tags": "Groups"}) == [["Yeast", "Rye flour"]]
    assert tags(entry, folders_as_tags=True) == [["Yeast", "Rye flour"]]
    with pytest.raises(InputError, match="No entry has a field 'topics'"):
        read(entry, columns={"tags": "topics"})


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (
            r"G\"odel, \c{c}a, \v Sum, na\"{\i}ve, Stra\ss e, {\o}l",
            "Gödel, ça, Šum, naïve, Straße, øl",
        ),
        (r"\emph{Rye} \cite{x}and \href{http://a}{wheat}\\ in \LaTeX", "Rye and wheat in LaTeX"),
        (r"$O(n^2)$ at 5\,\% \textendash{} \unknown{kept}", "$O(n^2)$ at 5 % – kept"),
    ],
)
def test_latex_is_made_plain(read, latex, text):
    assert read(f"@misc{{a, title = {{{latex}}}}}").posts[0].title == text


def test_a_long_abstract_is_decoded_to_its_end(read):
    abstract = r"caf\'e " * 100_000
    assert read(f"@misc{{a, abstract = {{{abstract}}}}}").posts[0].text == ("café " * 100_000)[:-1]


@pytest.mark.parametrize(
    "export",
    [
        "@article{smith_rye_2020, title = {T}, keywords = {x}}",
        "TY  - JOUR\nTI  - T\nDA  - 2020///\nDP  - DOI.org\nKW  - x\nER  - \n",
        '<xml><records><record><source-app name="Zotero"/><titles><title>T</title></titles>'
        "<keywords><keyword>x</keyword></keywords></record></records></xml>",
    ],
)
def test_an_export_in_which_zotero_mixes_its_tags_says_so(read, export):
    assert "automatic tags" in read(export).warnings[0]


def test_ris_keeps_the_day_of_saving_and_no_html(read):
    record = "TY  - JOUR\nAB  - <p>CO<sub>2</sub></p>\nDA  - 1999/05/06/\nY2  - 2024/02/25/\nER  - "
    (post,) = read(record).posts
    assert (post.text, post.time.isoformat()[:10]) == ("CO2", "2024-02-25")


def test_pubmed_gives_its_id_and_doi_and_either_kind_of_keyword(read, tags, samples):
    records = samples["nbib"].read_bytes()
    creme = read(records).posts[1]
    assert (creme.id, creme.url) == ("pubmed:2", "https://doi.org/10.1000/2")
    assert tags(records, columns={"tags": "mh"}) == [["baking"], []]
