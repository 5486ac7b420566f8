"""A file of any number of items in each format, for `benchmarks.growth`."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from string import Template
from typing import NamedTuple

from benchmarks.generate import word


class Item(NamedTuple):
    title: str
    text: str
    tags: list[str]


class Layout(NamedTuple):
    """An `item` may have $n, $title, $text, $url, $time and $tags, and a `tag` has $tag."""

    ending: str
    head: str
    item: str
    tail: str = ""
    between: str = "\n"
    tag: str = "$tag"
    between_tags: str = ","


def _json(head: str, fields: str, tail: str, tag: str = '"$tag"', between: str = ", ") -> Layout:
    return Layout(".json", head, f"{{{fields}}}", tail, ",\n", tag, between)


def _xml(head: str, item: str, tail: str, tag: str, between: str = "") -> Layout:
    return Layout(".xml", head, item, tail, "\n", tag, between)


def _cells(*texts: str) -> str:
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    return f"<table:table-row>{''.join(map(cell.format, texts))}</table:table-row>"


_OPEN_DOCUMENT = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)
_POST = '"title": "$title", "url": "$url", "tags": [$tags]'
_ITEMS_A_FOLDER = 50

LAYOUTS = {
    "annif": Layout(
        ".tsv",
        "",
        "$title\t<http://example.org/all> $tags",
        "",
        "\n",
        "<http://example.org/$tag>",
        " ",
    ),
    "annif-json": _json("[", '"text": "$text", "subjects": [$tags]', "]", '{"uri": "urn:$tag"}'),
    "annif-text": Layout(".txt", "", "$text"),
    "bibtex": Layout(
        ".bib",
        "",
        "@misc{k$n,\n  title = {$title},\n  abstract = {$text},\n  keywords = {$tags}\n}",
    ),
    "chrome": _json(
        '{"roots": {"other": {"children": [', '"name": "$title", "url": "$url"', "]}}}"
    ),
    "csv": Layout(".csv", "title,url,text,date,tags\n", '$title,$url,$text,$time,"$tags"'),
    "ecml": Layout("", "", "7\tall\t$n\t1\t2024-02-25 09:30:00"),
    "endnote": _xml(
        "<xml><records>",
        "<record><titles><title>$title</title></titles><keywords>$tags</keywords><abstract>$text</abstract></record>",
        "</records></xml>",
        "<keyword>$tag</keyword>",
    ),
    "evernote": _xml(
        "<en-export>",
        "<note><title>$title</title>$tags<content><![CDATA[<en-note><div>$text</div></en-note>]]></content></note>",
        "</en-export>",
        "<tag>$tag</tag>",
    ),
    "fasttext": Layout(".txt", "", "__label__all $tags $title", "", "\n", "__label__$tag", " "),
    "feed": _xml(
        '<rss version="2.0"><channel>',
        "<item><title>$title</title><link>$url</link>$tags<description>$text</description></item>",
        "</channel></rss>",
        "<category>$tag</category>",
    ),
    "firefox": _json(
        '{"type": "text/x-moz-place-container", "children": [{"children": [',
        '"title": "$title", "uri": "$url", "tags": "$tags"',
        "]}]}",
        "$tag",
        ",",
    ),
    "github": _json(
        "[",
        '"html_url": "$url/issues/1", "title": "$title", "labels": [$tags], "body": "$text"',
        "]",
        '{"name": "$tag"}',
    ),
    "json": _json("[", f'{_POST}, "text": "$text"', "]"),
    "jsonl": _json("", f'{_POST}, "text": "$text"', "")._replace(ending=".jsonl", between="\n"),
    "karakeep": _json(
        '{"bookmarks": [',
        '"createdAt": 1708853400, "title": "$title", "tags": [$tags], "content": {"url": "$url"}',
        "]}",
    ),
    "linkwarden": _json(
        '{"collections": [{"id": 1, "links": [',
        '"name": "$title", "url": "$url", "tags": [$tags]',
        "]}]}",
        '{"name": "$tag"}',
    ),
    "markdown": Layout(".md", "", "---\ntags: [$tags]\n---\n# $title\n$text\n"),
    "movielens": Layout(".dat", "", "7::$n::all::1708853400"),
    "nbib": Layout(
        ".nbib", "", "PMID- 1$n\nTI  - $title\nAB  - $text\n$tags", "", "\n", "OT  - $tag\n", ""
    ),
    "netscape": Layout(
        ".html",
        "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n$folders",
        '<DT><A HREF="$url" TAGS="$tags">$title</A>\n<DD>$text',
        "\n</DL><p>",
    ),
    "pinboard-json": _json(
        "[",
        '"href": "$url", "description": "$title", "extended": "$text", "tags": "$tags"',
        "]",
        "$tag",
        " ",
    ),
    "pinboard-xml": _xml(
        "<posts>\n",
        '<post href="$url" description="$title" extended="$text" tag="$tags"/>',
        "</posts>",
        "$tag",
        " ",
    ),
    "pocket": Layout(
        ".csv",
        "title,url,time_added,tags,status\n",
        "$title,$url,1708853400,$tags,unread",
        between_tags="|",
    ),
    "pocket-html": Layout(
        ".html",
        "<!DOCTYPE html>\n<title>Pocket Export</title><ul>\n",
        '<li><a href="$url" time_added="1708853400" tags="$tags">$title</a></li>',
        "</ul>",
    ),
    "raindrop": Layout(
        ".csv",
        "id,title,note,excerpt,url,folder,tags,created,cover,highlights\n",
        '$n,$title,$text,,$url,Unsorted,"$tags",$time,,',
    ),
    "ris": Layout(
        ".ris",
        "",
        "TY  - JOUR\nTI  - $title\nAB  - $text\n${tags}ER  - \n",
        "",
        "\n",
        "KW  - $tag\n",
        "",
    ),
    "social-tagging": _xml(
        "<articles>",
        "<article><hash>$n</hash><title>$title</title><tags>$tags</tags></article>",
        "</articles>",
        "<tag><name>$tag</name></tag>",
    ),
    "spreadsheet": Layout(
        ".ods",
        f"<office:document-content {_OPEN_DOCUMENT}><office:body><office:spreadsheet>"
        f'<table:table table:name="Links">{_cells("title", "url", "tags")}',
        _cells("$title", "$url", "$tags"),
        "</table:table></office:spreadsheet></office:body></office:document-content>",
        "",
    ),
    "stackexchange": _xml(
        "<posts>",
        '<row Id="$n" PostTypeId="1" Title="$title" Body="&lt;p&gt;$text&lt;/p&gt;" Tags="$tags"/>',
        "</posts>",
        "&lt;$tag&gt;",
    ),
    "wallabag": _json("[", f'"is_starred": 0, {_POST}, "content": "<p>$text</p>"', "]"),
    "wos": Layout(
        ".txt",
        "FN Clarivate\n",
        "PT J\nTI $title\nAB $text\nDE $tags\nUT WOS:$n\nER\n",
        "EF",
        between_tags="; ",
    ),
    "zotero": Layout(
        ".csv",
        "Key,Title,Url,Abstract Note,Manual Tags\n",
        "K$n,$title,$url,$text,$tags",
        between_tags="; ",
    ),
}
# The second file of a research set.
_BESIDE = {
    "ecml": ("tas", "bookmark", Layout("", "", "$n\th$n\t$url\t$title\t$text\t$time")),
    "movielens": ("tags.dat", "movies.dat", Layout("", "", "$n::$title::Drama")),
}


def items(number: int) -> Iterator[Item]:
    """A quarter are untagged, and the others have `all` among two. Tags grow with the items."""
    for n in range(number):
        title = " ".join(word(n // share) for share in (1, 7, 50))
        yield Item(title, f"{title}. " * 8 + "End", ["all", word(n // 20)] if n % 4 != 3 else [])


def write(name: str, folder: Path, number: int) -> Path:
    """Gives the path to read."""
    layout, folder = LAYOUTS[name], folder / f"{name}-{number}"
    folder.mkdir()
    if name in ("markdown", "annif-text"):
        for n, text in enumerate(_rows(layout, number)):
            (folder / f"{n}{layout.ending}").write_text(text)
            if name == "annif-text":
                (folder / f"{n}.key").write_text("all")
        return folder
    path, content = folder / f"items{layout.ending}", _content(layout, number)
    if name in _BESIDE:
        first, second, its_layout = _BESIDE[name]
        (folder / second).write_text(_content(its_layout, number))
        path = folder / first
    if name == "spreadsheet":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr("content.xml", content)
    else:
        path.write_text(content)
    return path


def folder_of(index: int) -> str:
    """One of the empty folders in the bookmark file, which has one for every so many items."""
    return f"Folder {index // _ITEMS_A_FOLDER}"


def _content(layout: Layout, number: int) -> str:
    names = map(folder_of, range(0, number, _ITEMS_A_FOLDER))
    folders = "".join(f"<DT><H3>{name}</H3>\n<DL><p>\n</DL><p>\n" for name in names)
    head = Template(layout.head).substitute(folders=folders)
    return f"{head}{layout.between.join(_rows(layout, number))}{layout.tail}\n"


def _rows(layout: Layout, number: int) -> Iterator[str]:
    row, tag = Template(layout.item), Template(layout.tag)
    for n, item in enumerate(items(number)):
        tags = layout.between_tags.join(tag.substitute(tag=name) for name in item.tags)
        url, time = f"https://example.org/{n}", "2024-02-25T09:30:00Z"
        yield row.substitute(item._asdict(), n=n, tags=tags, url=url, time=time)
