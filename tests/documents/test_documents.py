import io
import zipfile

import docx
import pypdf
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from tagrec import documents, limits
from tagrec.documents import Document, read_document
from tagrec.errors import InputError, LimitError

PAGE = """<!DOCTYPE html><html><head><title>Crème brûlée</title>
<META NAME="Keywords" CONTENT="dessert, French cooking; dessert">
<meta name="description" content="A custard with a crust."><style>p { color: red }</style></head>
<body class="sidebar"><header><a href="/">Home</a></header><nav><a href="/a">About</a></nav>
<div class="cookie-banner">We use cookies</div>
<form><header><h1>Burnt <em>cream</em></h1></header><h2>Custard</h2>
<p>Whisk the <a href="/eggs">egg <b>y</b>olks</a>.<p hidden>Secret<p>Bake<br>gently.<!-- no -->
<script>track()</script><h6>Notes</h6></form><footer>Copyright</footer></body></html>"""


def pdf(*pages, password=None, **metadata):
    """Each page is a list of (type size, line), or the bytes of its content stream."""
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for lines in pages:
        page = writer.add_blank_page(600, 800)
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        if not isinstance(lines, bytes):
            lines = "".join(
                f"BT /F {size} Tf 50 {750 - 40 * row} Td ({text}) Tj ET\n"
                for row, (size, text) in enumerate(lines)
            ).encode()
        stream = DecodedStreamObject()
        stream.set_data(lines)
        page.replace_contents(stream.flate_encode())
    writer.add_metadata({f"/{key.title()}": value for key, value in metadata.items()})
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def word():
    document = docx.Document()
    document.core_properties.keywords = "bread; rye"
    document.add_heading("Rye bread", 0)
    document.add_heading("Starter", 1)
    document.add_paragraph("Feed it\tdai").add_run("ly.").bold = True
    document.add_heading("Flour", 8)
    document.add_table(1, 1).cell(0, 0).text = "Whole rye"
    document.save(file := io.BytesIO())
    return file.getvalue()


PAPER = [
    (24, "Graphs for"),
    (24, "tagging"),
    (14, "Method"),
    (10, "We count how often each word occurs with each tag, and recom-"),
    (10, "mend the strongest."),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_page_is_read_by_location_without_its_boilerplate(encoding):
    page = PAGE.replace("<head>", "<head><meta charset=cp1252>") if encoding == "cp1252" else PAGE
    assert read_document(page.replace("\n", "\r\n").encode(encoding)) == Document(
        title="Crème brûlée",
        headings={1: ("Burnt cream",), 2: ("Custard",), 6: ("Notes",)},
        anchors=("egg yolks",),
        keywords=("dessert", "French cooking"),
        description="A custard with a crust.",
        body="Whisk the egg yolks.\nBake\ngently.",
    )


@pytest.mark.parametrize("element", ["main", "article", "div role=main"])
def test_only_the_main_content_is_read(element):
    page = f"<div>Shop now</div><{element}>Knead.</{element.split()[0]}><div>More offers</div>"
    assert read_document(page.encode()).body == "Knead."


def test_an_empty_main_element_does_not_hide_the_page():
    assert read_document(b"<main></main><p>Knead.").body == "Knead."


def test_tags_that_are_never_closed_lose_no_text():
    document = read_document(b"<html><body>" + b"<font><div>word " * 3000 + b"end")
    assert document.body.split() == ["word"] * 3000 + ["end"]


def test_text_after_a_large_embedded_picture_is_read():
    page = b'<html><img src="data:image/png;base64,' + b"A" * 11_000_000 + b'"><p>Knead.'
    assert read_document(page).body == "Knead."


def test_a_post_leads_with_keywords_description_and_headings():
    post = read_document(PAGE.encode()).to_post("https://example.org/")
    assert (post.title, post.url, post.tags) == ("Crème brûlée", "https://example.org/", ())
    assert post.text.splitlines()[:4] == [
        "dessert, French cooking",
        "A custard with a crust.",
        "Burnt cream Custard Notes",
        "Whisk the egg yolks.",
    ]


def test_a_long_outline_leaves_room_for_the_body():
    document = Document(headings={2: ("chapter one",) * 500}, body="sourdough")
    assert "sourdough" in document.to_post().text.split()[: limits.TEXT_WORDS]


@pytest.mark.parametrize("password", [None, ""])
def test_a_pdf_takes_its_title_and_headings_from_the_size_of_type(password):
    data = pdf(
        PAPER, password=password, title="Microsoft Word - draft3.doc", keywords="nlp, graphs"
    )
    assert read_document(data, "wrong.txt") == Document(
        title="Graphs for tagging",
        headings={1: ("Graphs for tagging",), 2: ("Method",)},
        keywords=("nlp", "graphs"),
        body="We count how often each word occurs with each tag, and recommend the strongest.",
    )


@pytest.mark.parametrize("title", ["Counting tags", "Getting started with ASP.NET"])
def test_a_pdf_keeps_a_real_declared_title(title):
    assert read_document(pdf(PAPER, title=title)).title == title


def test_an_intricate_page_does_not_cost_the_pages_before_it():
    assert read_document(pdf(PAPER, b" " * 11_000_000)).title == "Graphs for tagging"


def test_word():
    assert read_document(word()) == Document(
        title="Rye bread",
        headings={1: ("Starter",), 6: ("Flour",)},
        keywords=("bread", "rye"),
        body="Feed it daily.\nWhole rye",
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text(encoding):
    text = "Crème fraîche\r\n\r\n## Uses\r\nStir it in.\r\n```\r\n# not a heading\r\n```\r\n"
    assert read_document(text.encode(encoding)) == Document(
        title="Crème fraîche", headings={2: ("Uses",)}, body="Stir it in.\n# not a heading"
    )


def test_front_matter_gives_the_title_and_stays_out_of_the_body():
    document = read_document(b'---\ntitle: "Rye"\ntags: [bread]\n---\nKnead.')
    assert (document.title, document.body) == ("Rye", "Knead.")


def test_the_file_name_stands_in_for_a_title():
    assert read_document(b"<p>Knead.", "notes/rye_bread.html").title == "rye bread"


def zipped(name, data):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: pdf(b"0 0 m 9 9 l S"), InputError, "scanned"),
        (lambda: pdf(PAPER, password="secret"), InputError, "encrypted"),
        (lambda: pdf(PAPER)[:200], InputError, "damaged"),
        (lambda: word()[:2000], InputError, "damaged"),
        (lambda: zipped("photo.jpg", b"x"), InputError, "not a Word document"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1", InputError, "old Office format or has a password"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, InputError, "not HTML, PDF"),
        (lambda: b" \r\n", InputError, "no text"),
        (lambda: b"x" * (documents.DOCUMENT_BYTES + 1), LimitError, "50 MB"),
        (lambda: zipped("word/document.xml", b" " * 31_000_000), LimitError, "unpacks"),
        (lambda: pdf(b" " * 11_000_000), LimitError, "unpacks"),
    ],
)
def test_what_cannot_be_read_is_named_with_its_cause(make, error, cause):
    with pytest.raises(error, match=f"Cannot read upload: .*{cause}"):
        read_document(make(), "upload")


@seed(1)
@settings(max_examples=150, deadline=None, database=None)
@given(st.sampled_from([PAGE.encode(), pdf(PAPER), word(), b"Title\n# Heading\ntext"]), st.data())
def test_a_damaged_file_gives_a_post_or_a_message(original, data):
    start = data.draw(st.integers(0, len(original)))
    end = data.draw(st.integers(start, start + 30))
    try:
        document = read_document(original[:start] + data.draw(st.binary()) + original[end:])
    except InputError as error:
        assert "\n" not in str(error)
    else:
        post = document.to_post()
        assert post.title or post.text


def test_a_page_that_is_cut_short_in_a_meta_tag_is_read():
    assert read_document(b"<html><title>Rye</title><meta", "page.html").title == "Rye"


def test_a_page_gives_its_authors_and_journal_as_clues():
    page = b"""<html><title>Rye</title><meta name="citation_author" content="Rye, Ada">
    <meta name="author" content="Ada Rye"><meta name="citation_journal_title" content="Bread">"""
    assert read_document(page).to_post().clues == (("author", "Ada Rye"), ("journal", "Bread"))
