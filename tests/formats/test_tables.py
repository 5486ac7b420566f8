import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec.errors import InputError, LimitError
from tagrec.formats import POST_FIELDS


def table(column, *cells):
    quoted = (cell.replace('"', '""') for cell in cells)
    return f"title,{column}\n" + "".join(f'Post {n},"{cell}"\n' for n, cell in enumerate(quoted))


@pytest.mark.parametrize(
    "text",
    [
        'title,tags\nRye,"a, b"\n',
        "TITLE;Tags\nRye;a, b\n",
        "title\ttags\nRye\ta|b\n",
        'sep=,\ntitle , tags \nRye, "a;b"\n',
        "My links,\nTitle:,Links\n\ntags,title,\n#a #b,Rye,\n,,\n",
        "title,tags\nRye,\"['a', 'b']\"\ntitle,tags\nTotal,\n",
        "```\ntitle,tags\nRye,<a><b>\n```\n",
        '[{"Title": "Rye", "Keywords": "a, b"}]',
        '{"export": [{"name": "Rye", "labels": [{"name": "a"}, {"name": "b"}]}]}',
        '{\n"title": "Rye",\n"tags": ["a", "b"]\n}',
        '{"title": "Rye", "tags": "a, b"}',
    ],
)
def test_one_post_as_people_save_it(read, text):
    assert [(post.title, post.tags) for post in read(text).posts] == [("Rye", ("a", "b"))]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["rye bread, baking", "rye bread"], [["rye bread", "baking"], ["rye bread"]]),
        (["2,4-D; weeds", "soil"], [["2,4-D", "weeds"], ["soil"]]),
        (["rye bread", "soup"], [["rye bread"], ["soup"]]),
        (["a b c", "b a", "c"], [["a", "b", "c"], ["b", "a"], ["c"]]),
    ],
)
def test_the_separator_of_tags_is_found(tags, cells, expected):
    assert tags(table("tags", *cells)) == expected


@pytest.mark.parametrize("cells", [["a,b", "c;d"], ["python web"]])
def test_a_doubtful_separator_is_asked_for(read, tags, cells):
    with pytest.raises(InputError, match="--tag-separator"):
        read(table("tags", *cells))
    assert tags(table("tags", *cells), tag_separator="|") == [[cell] for cell in cells]


@pytest.mark.parametrize(
    "written",
    [
        *("2024-02-25", "2024/02/25", "25.02.2024", "25/2/24", "2/25/2024 12:00 AM", "20240225"),
        *("Feb 25, 2024", "25-Feb-24", "45347", "1708819200", "1708819200000", "1708819200.0"),
        *("25/Feb/2024:03:00:00 +0300", "Sun, 25 Feb 2024 00:00:00 GMT"),
    ],
)
def test_a_date_in_any_spelling(read, written):
    assert read(table("date", written)).posts[0].time == datetime(2024, 2, 25, tzinfo=UTC)


def test_a_doubtful_date_is_settled_by_the_file_or_asked_about(read):
    assert read(table("date", "01/02/2024", "25/02/2024")).posts[0].time.month == 2
    assert read(table("date", "01/02/2024", "02/25/2024")).posts[0].time.month == 1
    assert read(table("date", "01/02/2024"), date_order="dmy").posts[0].time.month == 2
    with pytest.raises(InputError, match=r"line 2: '01/02/2024'.*--date-order"):
        read(table("date", "01/02/2024"))


@given(st.lists(st.sampled_from([*"0129/.-:+ TeE,", "Feb", "2024", "99", "pm", "²"]), max_size=12))
def test_no_date_costs_the_post(read, pieces):
    assert len(read(table("date", "".join(pieces)), date_order="dmy").posts) == 1


def test_columns_can_be_named(read):
    text = "Überschrift;Themen;title\nRye;a,b;Dr\n"
    (post,) = read(text, columns={"title": "überschrift", "tags": "Themen"}).posts
    assert (post.title, post.tags) == ("Rye", ("a", "b"))
    assert "--column tags=NAME" in read(text).warnings[0]
    with pytest.raises(InputError, match="No column is named 'Topics'"):
        read(text, columns={"tags": "Topics"})
    with pytest.raises(InputError, match="--column title="):
        read("a,b\n1,2\n", "links.csv")


def test_a_value_is_not_taken_for_the_header(read):
    with pytest.raises(InputError, match="--column title="):
        read("Titel,Thema\nRye,bread\nA list,link\nSoup,food\n", "links.csv")


def test_bad_rows_are_skipped_at_their_lines(read):
    reading = read('Links\ntitle,tags\n"Two\nlines",a\nRye, dense,b\n,c\n')
    assert [post.title for post in reading.posts] == ["Two lines"]
    assert [skipped.line for skipped in reading.skipped] == [5, 6]


def test_an_open_quote_refuses_the_file(read):
    with pytest.raises(InputError, match=r"line 3: .*quote"):
        read('title,tags\nRye,a\n"Soup,b\nCake,c\n')


def test_a_quote_in_plain_tsv_is_text(read):
    assert read('title\ttags\n"Rye" at home\ta\n').posts[0].title == '"Rye" at home'


def test_another_encoding_is_asked_for(read):
    text = "title,tags\nCrème,a\n".encode("cp1252")
    with pytest.raises(InputError, match="--encoding cp1252"):
        read(text)
    assert read(text, encoding="cp1252").posts[0].title == "Crème"


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"encoding": "klingon"}, "cp1252"),
        ({"encoding": "hex"}, "cp1252"),
        ({"columns": {"topic": "Topics"}}, "FIELD=NAME"),
        ({"columns": {"tags": " "}}, "FIELD=NAME"),
    ],
)
def test_an_option_that_makes_no_sense_is_refused(read, options, advice):
    with pytest.raises(InputError, match=advice):
        read("title,tags\nRye,bread\n", **options)


def test_ids_of_other_files_are_set_apart_and_tagrecs_own_are_kept(read):
    assert read("id,title\n1.0,Rye\n", "links.csv").posts[0].id == "links:1"
    assert read("id,title,url\n1,Rye,u\n", "links.csv").posts[0].id == ""
    assert read('[{"id": 1, "name": "Rye"}]', "links.json").posts[0].id == "links:1"
    assert read('[{"id": 1, "title": "Rye"}]', "links.jsonl").posts[0].id == "1"
    assert read('{"id": "1.0", "title": "Rye", "stars": 5}').posts[0].id == "1.0"


def test_json_lines_gives_a_post_for_every_row(read):
    posts = read('{"id": "a"}\n\n{}\n{"title": "cut \\ud83d"}\n{"id": "a"}\n').posts
    assert [post.id or post.title for post in posts] == ["a", "", "cut ?", "a"]


def test_a_long_first_line_is_still_json_lines(read):
    line = json.dumps({"id": "a", "text": "word " * 20_000})
    assert len(read(f"{line}\n{line}\n").posts) == 2


def test_a_bad_line_is_skipped_but_a_broken_document_is_refused(read):
    reading = read('{"title": "a"}\n{"title": \n[1]\n{"title": []}\n')
    assert [skipped.line for skipped in reading.skipped] == [2, 3, 4]
    with pytest.raises(InputError, match="broken on line 2"):
        read('[{"title": "a"},\n{"title": ')


def test_deep_json_is_refused(read):
    with pytest.raises(LimitError, match="nested"):
        read('[{"title": ' + "[" * 100_000)


KEYS = st.sampled_from([*POST_FIELDS, "note", "href", "content", "lists", "createdAt", "name"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


@pytest.mark.parametrize("name", ["json", "jsonl", "pinboard-json", "wallabag", "github"])
@given(record=st.dictionaries(KEYS, VALUES))
def test_an_object_of_any_shape_is_a_post_or_is_skipped(read, name, record):
    records = [{"title": "Rye"}, record]
    text = "\n".join(map(json.dumps, records)) if name == "jsonl" else json.dumps(records)
    reading = read(text, format=name, tag_separator=",", date_order="dmy", folders_as_tags=True)
    assert len(reading.posts) + len(reading.skipped) == 2


@pytest.mark.parametrize(
    ("text", "taken", "expected"),
    [
        ('title,keywords,tags\nA,"a,b",\nB,c,\n', "keywords", [["a", "b"], ["c"]]),
        ("title,keywords,tags\nA,a,mine\nB,c,\n", "tags", [["mine"], []]),
        ("title,Keywords,Subjects\nA,a,b\nB,,c\n", "Subjects", [["b"], ["c"]]),
        ("title,label,category\nA,1,a\nB,0,b\n", "category", [["a"], ["b"]]),
        ("title,tags\nA,1984\n", "tags", [["1984"]]),
        ('[{"title": "A", "tags": [], "keywords": ["a"]}]', "keywords", [["a"]]),
        ('{"title": "A", "tags": NaN, "labels": ["a"]}\n' * 2, "labels", [["a"], ["a"]]),
    ],
)
def test_a_column_is_chosen_by_what_it_holds(read, tags, text, taken, expected):
    assert tags(text) == expected
    assert read(text).choices() == [f"Took title from title, tags from {taken}."]


@pytest.mark.parametrize(
    "text",
    [
        "Title,Source title,DOI,Abstract,Author Keywords,Index Keywords\n"
        "Rye,J,10.1000/1,Dense,a; b,c",
        "Article Title,Author Keywords,Keywords Plus,Abstract,DOI\nRye,a; b,C,Dense,10.1000/1",
        'PT\tAU\tTI\tSO\tDE\tID\tAB\tDI\nJ\t"A\tRye\tJ\ta; b\tC\tDense\t10.1000/1',
        'Article Title,ISSN,Subjects,Keywords,Abstract,DOI\nRye,="1",a; b,,Dense,="10.1000/1"',
        "Title Primary\tKeywords\tAbstract\tURL\tDOI\nRye\ta;b\tDense\t\t10.1000/1",
        "Title,Abstract,Author Keywords,Emtree Medical Index Terms,DOI\n"
        'Rye,Dense,,"a, b",10.1000/1',
        'Highlight,Book Title,Tags,Document tags,URL\nDense,Rye,,"a,b",https://doi.org/10.1000/1',
    ],
    ids=["Scopus", "Web of Science", "its codes", "EBSCO", "RefWorks", "Embase", "Readwise"],
)
def test_the_tables_of_well_known_services(read, text):
    (post,) = read(text).posts
    assert (post.title, post.tags, post.text) == ("Rye", ("a", "b"), "Dense")
    assert (post.id, post.url) == ("", "https://doi.org/10.1000/1")


@pytest.mark.parametrize("name", ["Saved date", "savedAt", "Highlighted at", "Date Published"])
def test_a_date_under_any_usual_name_is_kept(read, name):
    assert read(table(name, "2024-02-25")).posts[0].time.day == 25


def test_a_doi_that_stands_in_for_the_url_changes_no_id(read):
    assert read("id,title,doi\n1,Rye,10.1000/1\n", "links.csv").posts[0].id == "links:1"
    assert read('[{"id": "a", "title": "Rye", "doi": "10.1000/1"}]').posts[0].id == "a"


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (
            "<div><style>p {}</style><p>Dense &amp; <b>so</b>ur</p>Rye<br>loaf",
            "Dense & sour\nRye\nloaf",
        ),
        ("Use <b>vector<int></b> &amp; more", "Use vector<int> & more"),
        ("a < b &amp; <T>", "a < b &amp; <T>"),
        ("<div>" * 5_000 + "deep</div>", "deep"),
    ],
    ids=range(4),
)
def test_html_in_a_text_is_made_plain_but_not_in_tagrecs_own(read, written, text):
    assert read(json.dumps([{"title": "A", "content": written}])).posts[0].text == text
    assert read(json.dumps([{"title": "A", "text": written}])).posts[0].text == written


def test_zoteros_automatic_tags_in_json_are_not_the_users(tags):
    item = {"title": "A", "tags": [{"tag": "mine"}, {"tag": "Auto", "type": 1}]}
    assert tags(json.dumps({"config": {}, "items": [item]})) == [["mine"]]


@pytest.mark.parametrize("key", ["children", "links", "saved"])
def test_folders_in_unknown_json_are_refused(read, key):
    folder = {"name": "Bread", key: [{"title": "Rye", "url": "https://a.test", "tags": ["a"]}]}
    with pytest.raises(InputError, match=f"folder, with more items under '{key}'"):
        read(json.dumps([folder]))


def test_a_post_with_a_list_of_authors_is_no_folder(read):
    (post,) = read('[{"title": "Rye", "authors": [{"name": "A", "url": "https://a.test"}]}]').posts
    assert post.title == "Rye"


def test_raindrops_export_of_one_collection_is_split_at_commas(read):
    header = "id,title,note,excerpt,url,tags,created,cover,highlights,favorite\n"
    (post,) = read(f"{header}7,Rye,,,https://example.org/rye,rye bread,,,,false\n").posts
    assert (post.id, post.tags) == ("raindrop:7", ("rye bread",))


def test_the_shelves_of_goodreads_are_tags(tags):
    table = 'Book Id,Title,Bookshelves,Bookshelves with positions\n1,Rye,"a, b","a (#1), b (#2)"\n'
    assert tags(table) == [["a", "b"]]
