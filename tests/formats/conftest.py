import csv
import io
import zipfile
from pathlib import Path

import pytest

from tagrec import formats


@pytest.fixture(scope="session")
def samples(xlsx, tmp_path_factory):
    """The same two posts in every format, each under that format's name."""
    paths = {path.stem: path for path in (Path(__file__).parent / "samples").iterdir()}
    paths["spreadsheet"] = tmp_path_factory.mktemp("sample") / "spreadsheet.xlsx"
    rows = csv.reader(paths["csv"].read_text("utf-8").splitlines())
    paths["spreadsheet"].write_bytes(xlsx(Links=list(rows)))
    return paths


@pytest.fixture(scope="session")
def xlsx():
    """Makes a workbook. A sheet is a list of rows, or its cells by their addresses."""

    def cell(address, value):
        if isinstance(value, str):
            return f'<c r="{address}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{address}"><v>{value}</v></c>'

    def sheet(rows):
        cells = rows
        if isinstance(rows, list):
            cells = {
                f"{column}{number}": value
                for number, row in enumerate(rows, 1)
                for column, value in zip("ABCDEFGH", row, strict=False)
            }
        written = "".join(f"<row>{cell(*item)}</row>" for item in cells.items())
        return f"<worksheet><sheetData>{written}</sheetData></worksheet>"

    def run(**sheets):
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        link = '<Relationship Id="%s" Type="%s" Target="%s"/>'
        listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
        links = "".join(link % (n, f"{kind}/worksheet", f"worksheets/{n}.xml") for n in sheets)
        main = link % ("main", f"{kind}/officeDocument", "xl/workbook.xml")
        book = f'<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>'
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            archive.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
            archive.writestr("xl/workbook.xml", book)
            archive.writestr(
                "xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>"
            )
            for name, rows in sheets.items():
                archive.writestr(f"xl/worksheets/{name}.xml", sheet(rows))
        return buffer.getvalue()

    return run


@pytest.fixture(scope="session")
def read():
    """Reads text or bytes as an upload, whose name by default says nothing of its format."""

    def run(content, name="export", **options):
        data = content.encode() if isinstance(content, str) else content
        return formats.read_stream(io.BytesIO(data), name, formats.ReadOptions(**options))

    return run


@pytest.fixture(scope="session")
def tags(read):
    return lambda *args, **options: [list(post.tags) for post in read(*args, **options).posts]
