import gzip
import io
import json

import pytest
from pyoxigraph import RdfFormat, parse, serialize

from tagrec import formats
from tagrec.errors import InputError
from tagrec.formats import ReadOptions, vocabularies
from tagrec.subject import Subject


def subjects(text, name="upload"):
    return vocabularies.read_stream(io.BytesIO(text.encode()), name)


def reading(text, name="upload", **options):
    return formats.read_stream(io.BytesIO(text.encode()), name, ReadOptions(**options))


@pytest.mark.parametrize("syntax", [RdfFormat.TURTLE, RdfFormat.RDF_XML, RdfFormat.N_TRIPLES])
def test_skos_is_known_by_its_content_in_each_syntax(skos, uri, syntax):
    packed = gzip.compress(serialize(parse(path=skos), format=syntax))
    found = {each.uri: each for each in vocabularies.read_stream(io.BytesIO(packed), "upload")}
    assert found[uri("bread")] == Subject(
        uri("bread"),
        {"en": "bread", "fi": "leipä"},
        alternative={"en": ["loaves"]},
        hidden={"en": ["braed"]},
        broader=[uri("baking")],
        related=[uri("yeast")],
    )
    assert found[uri("baking")].notation == "64.1"
    assert [key for key, each in found.items() if each.deprecated] == [uri("lard")]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ('<http://e/1>\t"Rye" bread\t64\n<http://e/2>\n', {"": '"Rye" bread'}),
        ('My list\n\n"<http://e/1>";"Rye; bread";64\n<http://e/2>;;\n', {"": "Rye; bread"}),
        (
            "uri,notation,label_en,label_fi\nhttp://e/1,64,Rye,Ruis\nhttp://e/2,,,\n",
            {"en": "Rye", "fi": "Ruis"},
        ),
        (
            "Class ID\tPreferred Label\tNotation\tObsolete\n"
            "http://e/1\tRye\t64\tFALSE\nhttp://e/2\tOld\t\tTRUE\n",
            {"": "Rye"},
        ),
    ],
)
def test_tables_give_labels_notations_and_deprecation(text, labels):
    rye, old = subjects(text)
    assert rye == Subject("http://e/1", labels, notation="64")
    assert (old.uri, old.deprecated) == ("http://e/2", True)


def test_rows_with_one_uri_are_one_subject():
    (rye,) = subjects("uri,label,broader\nu:1,Rye,u:2\nu:1,Secale,u:3|u:4\n")
    assert (rye.labels, rye.alternative) == ({"": "Rye"}, {"": ["Secale"]})
    assert rye.broader == ["u:2", "u:3", "u:4"]


def test_a_list_has_one_tag_a_line():
    found = subjects('\ufeffrye  bread\r\n\r\n#c\r\nRye Bread\r\n"a, b"\r\nbase\r\n')
    assert [each.label() for each in found] == ["rye bread", "#c", "a, b", "base"]


@pytest.mark.parametrize(
    ("text", "name", "problem"),
    [
        ("\n", "tags.txt", "no subjects"),
        ('{"title": "A post"}', "posts.jsonl", "no vocabulary"),
        ("A text\t<http://e/1>\n", "corpus.tsv", "line 1"),
        ("id,title,tags\n1,Rye,bread\n", "posts.csv", "columns uri and label"),
        ("<http://e/1>\tRye\nYeast\n", "subjects.tsv", "line 2"),
        ("uri,label\nu:1,Rye, dark\n", "subjects.csv", "line 2"),
        ("uri,label\nu:1,Rye\nTotal,\n", "subjects.csv", "line 3"),
        ("<u:1> <u:2> <u:3> .", "a.nt", "no skos:Concept"),
        ("@prefix : <u:> .\n:a :b", "a.ttl", "line 2"),
    ],
)
def test_what_is_no_vocabulary_is_refused(text, name, problem):
    with pytest.raises(InputError, match=f"{name}: .*{problem}"):
        subjects(text, name)


CORPORA = {
    "a.tsv": "Buns\t{0} {1}\n",
    "a.csv": "text,subject_uris\nBuns,{0} <{1}>\n",
    "a.jsonl": '{{"text": "Buns", "subjects": [{{"uri": "{0}", "label": "x"}}, {{"uri": "{1}"}}]}}',
    "a.json": '{{\n"text": "Buns",\n"subjects": [{{"uri": "{0}"}}, {{"uri": "{1}"}}]\n}}',
    "list.json": '[{{"text": "Buns", "x": 1, "subjects": [{{"uri": "{0}"}}, {{"uri": "{1}"}}]}}]',
    "own.jsonl": '{{"title": "Buns", "tags": ["{0}", "{1}"]}}',
}


@pytest.mark.parametrize("name", CORPORA)
def test_each_corpus_gives_uris_or_the_labels_of_a_vocabulary(name, skos, uri):
    text = CORPORA[name].format(uri("bread"), uri("bird"))
    (post,) = reading(text, name).posts
    assert (post.title, post.tags) == ("Buns", (uri("bread"), uri("bird")))
    labelled = reading(text, name, vocabulary=skos)
    assert (labelled.posts[0].tags, labelled.warnings) == (("bread", "turkey ⟨bird⟩"), [])


@pytest.mark.parametrize(
    "text",
    [
        "document_id,text,title,subject_uris,author,abstract\nd,,Buns,u:1,Lee,Soft.\n",
        '{"document_id": "d", "subjects": [{"uri": "u:1"}],'
        ' "metadata": {"title": "Buns", "author": "Lee", "abstract": "Soft."}}\n',
    ],
)
def test_metadata_gives_fields_and_clues(text):
    (post,) = reading(text).posts
    assert (post.title, post.text, post.tags) == ("Buns", "Soft.", ("u:1",))
    assert (post.id[-1], post.clues) == ("d", (("author", "Lee"),))


@pytest.mark.parametrize("tags", [{"subjects": [{"uri": "u:1"}]}, {"tags": ["u:1"]}])
def test_a_first_text_that_is_longer_than_the_head_keeps_its_tags(tags):
    (post,) = reading(json.dumps({"text": "word " * 20_000, **tags}), "a.jsonl").posts
    assert post.tags == ("u:1",)


def test_a_full_text_folder_takes_subjects_from_beside_each_text(tmp_path):
    files = {
        "a.txt": "Buns",
        "a.tsv": "\ufeff<u:1>\tbread\n  yeast\n",
        "a.key": "never read",
        "b.txt": "word " * 100,
        "b.key": "rye bread\n",
        "c.txt": "Untagged",
        "d.json": '{"text": "Pie", "subjects": [{"label": "lard"}]}',
        "README.md": "# A corpus",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    assert [(post.title, post.tags) for post in formats.read(tmp_path).posts] == [
        ("Buns", ("u:1", "yeast")),
        ("", ("rye bread",)),
        ("Untagged", ()),
        ("Pie", ("lard",)),
    ]
    assert formats.read(tmp_path / "a.txt").posts == formats.read(tmp_path).posts[:1]


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({"tag_separator": ";"}, "--tag-separator"),
        ({"columns": {"tags": "topics"}}, "--column"),
        ({"folders_as_tags": True}, "--folders-as-tags"),
        ({"date_order": "dmy"}, "--date-order"),
    ],
)
def test_an_option_with_nothing_to_act_on_is_named(options, warning, skos):
    first, second = reading("__label__rye A loaf\n", vocabulary=skos, **options).warnings
    assert first.startswith(warning) and second.startswith("--vocabulary changed nothing")


def test_rdf_xml_may_have_entities_and_declare_another_encoding():
    text = """<?xml version="1.0" encoding="UTF-16"?>
    <!DOCTYPE rdf:RDF [<!ENTITY e "http://e/">]>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns="http://www.w3.org/2004/02/skos/core#">
    <Concept rdf:about="&e;1"><prefLabel xml:lang="fr-CA">crème</prefLabel></Concept></rdf:RDF>"""
    found = vocabularies.read_stream(io.BytesIO(text.encode("utf-16")), "upload")
    assert found == [Subject("http://e/1", {"fr-ca": "crème"})]
