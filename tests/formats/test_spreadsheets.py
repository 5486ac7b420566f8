import io
import zipfile

import pytest

from tagrec import formats
from tagrec.errors import InputError, LimitError

OPEN_DOCUMENT = "urn:oasis:names:tc:opendocument:xmlns"


def ods(*rows):
    spaces = " ".join(f'xmlns:{n}="{OPEN_DOCUMENT}:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Links">{"".join(rows)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return buffer.getvalue()


def row(*texts, times=1, across=1):
    cell = f'<table:table-cell table:number-columns-repeated="{across}"'
    cells = "".join(
        f'{cell} office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        if text
        else f"{cell}/>"
        for text in texts
    )
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def test_an_open_document_sheet_with_its_empty_rest(tags):
    rest = row("", times=1_048_000, across=1_024)
    assert tags(ods(row("Title", "Tags"), row("Rye", "a, b"), rest)) == [["a", "b"]]


def test_the_sheet_with_tags_is_read_and_the_others_are_named(read, xlsx):
    links = [["My links"], [], ["id", "title", "tags", "date"], [7, 1984, "a; b", 45347]]
    reading = read(xlsx(About=[["Notes"], ["Mine"]], Links=links, Empty=[]), "links.xlsx")
    (post,) = reading.posts
    assert (post.id, post.title, post.tags, post.time.day) == ("links:7", "1984", ("a", "b"), 25)
    assert reading.columns["tags"] == ["tags"]
    assert reading.warnings == ["Only the sheet 'Links' was read. Save as CSV to read 'About'."]


def test_a_known_export_stays_known_in_a_spreadsheet(read, xlsx):
    rows = [["Key", "Title", "Manual Tags", "Automatic Tags"], ["K1", "Rye", "Smith, John", "Food"]]
    (post,) = read(xlsx(Zotero=rows)).posts
    assert (post.id, post.tags) == ("zotero:K1", ("Smith, John",))


def test_a_stray_cell_far_away_is_refused(read, xlsx):
    with pytest.raises(LimitError, match="row 9,000 and column 702"):
        read(xlsx(Links={"A1": "title", "A2": "Rye", "ZZ9000": "stray"}))
    with pytest.raises(LimitError, match="row 9,001 and column 700"):
        read(ods(row("title"), row("Rye", times=9_000, across=700)))


def test_a_damaged_workbook_is_refused(read, samples):
    with pytest.raises(InputError, match="damaged"):
        read(samples["spreadsheet"].read_bytes().replace(b"<sheetData>", b"<sheetDatx>"))


def test_a_workbook_without_posts_keeps_no_other_file_from_being_read(tmp_path, xlsx):
    (tmp_path / "budget.xlsx").write_bytes(xlsx(Sums=[["Month", "Sum"], [1, 2]]))
    (tmp_path / "links.xlsx").write_bytes(xlsx(Links=[["title"], ["Rye"]]))
    reading = formats.read(tmp_path)
    assert ([post.title for post in reading.posts], reading.skipped[0].file) == (
        ["Rye"],
        "budget.xlsx",
    )
