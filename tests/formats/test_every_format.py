import gzip
import re
import shutil
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import formats
from tagrec.errors import InputError

ANNIF = {"annif", "annif-json", "annif-text"}
FOLDERS = {"annif", "annif-text", "ecml", "markdown", "movielens"}
WITHOUT_TIMES = {*ANNIF, "bibtex", "fasttext", "ris", "social-tagging", "wos"}
WITHOUT_URLS = {*FOLDERS, *ANNIF, "fasttext", "social-tagging", "stackexchange"} - {"ecml"}
WITHOUT_TEXTS = {*ANNIF, "fasttext", "movielens", "pocket", "pocket-html", "social-tagging"}
URLS = dict.fromkeys(WITHOUT_URLS, "") | {"nbib": "https://pubmed.ncbi.nlm.nih.gov/1/"}
URLS["wos"] = "https://doi.org/10.1000/1"
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "empty lines around": lambda text: f"\n\n{text}\n \n".encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "separate accents": lambda text: text.replace("è", "e\u0300").encode(),
}
SYNTAX = [*"<>\"'{}[]\\,;|#@&=:\t\n\r\0 -", "<!--", "<DT><A ", "</DL>", "---\n", "null", "9" * 30]

every_format = pytest.mark.parametrize("name", formats.names())
every_text_format = pytest.mark.parametrize("name", sorted({*formats.names()} - {"spreadsheet"}))


def resaved(sample, folder, change):
    for file in sample.iterdir() if sample.is_dir() else [sample]:
        (folder / file.name).write_bytes(change(file.read_text("utf-8")))
    return folder if sample.is_dir() else folder / sample.name


@pytest.mark.parametrize("name", sorted({*formats.names()} - {"chrome"}))
def test_the_sample_gives_its_two_posts(name, samples):
    reading = formats.read(samples[name])
    rye, creme = reading.posts
    assert (reading.format, len(reading.warnings)) == (name, name == "karakeep")
    assert len(reading.places) == 2
    assert (rye.title, rye.tags) == ("A dense rye loaf", ("rye", "baking"))
    assert (creme.title, creme.tags, creme.text) == ("Crème brûlée", ("crème",), "")
    assert rye.text == ("" if name in WITHOUT_TEXTS else "Proof it overnight.")
    assert rye.url == URLS.get(name, "https://example.org/rye")
    assert rye.time == (None if name in WITHOUT_TIMES else datetime(2024, 2, 25, 9, 30, tzinfo=UTC))


@pytest.mark.parametrize("name", sorted(set(formats.names()) - FOLDERS))
def test_the_format_shows_in_the_content_even_when_packed(name, samples, read):
    assert read(gzip.compress(samples[name].read_bytes())).format == name


@every_text_format
@pytest.mark.parametrize("way", SAVED_AS)
def test_another_way_of_saving_gives_the_same_posts(name, way, samples, tmp_path):
    if (name, way) == ("jsonl", "separate accents"):
        expected = formats.read(samples[name]).posts[:1]
    else:
        expected = formats.read(samples[name]).posts
    (tmp_path / name).mkdir()
    posts = formats.read(resaved(samples[name], tmp_path / name, SAVED_AS[way])).posts
    assert len(posts) == 2
    assert posts[: len(expected)] == expected


@every_text_format
def test_a_zip_of_it_gives_the_same_posts(name, samples, tmp_path, read):
    archive = shutil.make_archive(tmp_path / "all", "zip", samples[name].parent, samples[name].name)
    with open(archive, "rb") as file:  # noqa: PTH123
        assert read(file.read(), "all.zip").posts == formats.read(samples[name]).posts


@every_text_format
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused_in_one_line(name, data, samples, tmp_path_factory):
    def damage(text):
        pieces = re.findall(r"\w+|\W", text)
        places = st.integers(0, len(pieces) - 1)
        for place in data.draw(st.lists(places, max_size=4)):
            pieces[place] = data.draw(st.sampled_from(["", *SYNTAX]) | st.text(max_size=3))
        return "".join(pieces[: data.draw(st.none() | places)]).encode()

    path = resaved(samples[name], tmp_path_factory.mktemp("damaged"), damage)
    options = formats.ReadOptions(
        format=data.draw(st.sampled_from([None, name])), folders_as_tags=data.draw(st.booleans())
    )
    try:
        said = [str(skipped) for skipped in formats.read(path, options).skipped]
    except InputError as error:
        said = [str(error)]
    assert not any("\n" in message for message in said)


@every_format
def test_a_wrong_format_name_never_crashes(name, samples):
    for other in formats.names():
        try:
            reading = formats.read(samples[other], formats.ReadOptions(format=name))
        except InputError as error:
            assert other != name, error
        else:
            assert reading.format == name
