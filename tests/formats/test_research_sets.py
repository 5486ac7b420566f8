import shutil

import pytest

from tagrec import formats
from tagrec.errors import InputError

HASH = "ab" * 16


def test_both_spellings_of_stack_exchange_tags(tags):
    rows = '<row Id="1" Tags="|c++|.net|"/><row Id="2" Tags="&lt;c++&gt;&lt;.net&gt;"/>'
    assert tags(f"<posts>{rows}</posts>") == [["c++", ".net"]] * 2


def test_questions_of_two_sites_keep_apart(read):
    dump = '<posts><row Id="1" CreationDate="%s"/></posts>'
    assert read(dump % "2010-07-09").posts[0].id != read(dump % "2011-06-21").posts[0].id


def test_a_dump_cut_short_is_refused(read):
    with pytest.raises(InputError, match=r"XML is broken.*line 3"):
        read('<posts>\n<row Id="1" Title="a"/>\n<row Id="2" Ti')


def test_xml_entities_read_no_file(read, tmp_path):
    (tmp_path / "other").write_text("private")
    doctype = f'<!DOCTYPE articles [<!ENTITY x SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    dump = f"{doctype}<articles><article><title>A&x;</title></article></articles>"
    assert read(dump, format="social-tagging").posts[0].title == "A"


def test_deep_xml_is_refused(read):
    with pytest.raises(InputError, match="depth"):
        read("<posts><row/>" + "<a>" * 1_000)


def test_a_saved_page_gives_its_title_and_text_but_only_by_its_hash(tmp_path):
    (tmp_path / "fdocuments/ab").mkdir(parents=True)
    (tmp_path / f"fdocuments/ab/{HASH}.html").write_text("<title>Rye</title><p>Bake it</p>")
    (tmp_path / "other.html").write_text("<title>Private</title>")
    page = "<document><url>u</url><filename>%s</filename><tags><tag><name>a</name></tag></tags>"
    pages = "</document>".join(page % name for name in (f"{HASH}.html", "ab/../../../other.html"))
    (tmp_path / "taginfo.xml").write_text(f"<documents>{pages}</document></documents>")
    first, second = formats.read(tmp_path).posts
    assert (first.id, first.title, first.text) == (f"t140:{HASH}", "Rye", "Bake it")
    assert (second.title, second.tags) == ("", ("a",))


@pytest.mark.parametrize(
    ("ending", "taggings", "movies"),
    [
        ("dat", "7::1::a; b::1200000000\n", "1::Up; Down, The::Drama\n"),
        ("dat", "7;1;a; b;1200000000\n", "1;Up; Down, The;Drama\n"),
        ("csv", "userId,movieId,tag,timestamp\n7,1,a; b,1200000000\n", '1,"Up; Down, The",Drama\n'),
    ],
)
def test_movielens_with_each_separator(tmp_path, ending, taggings, movies):
    (tmp_path / f"tags.{ending}").write_text(taggings)
    (tmp_path / f"movies.{ending}").write_text(movies)
    (post,) = formats.read(tmp_path).posts
    assert (post.id, post.user, post.resource) == ("movielens:7:1:1200000000", "7", "1")
    assert (post.title, post.tags) == ("Up; Down, The", ("a; b",))


def test_movielens_ratings_are_no_tags(read):
    with pytest.raises(InputError, match="ratings"):
        read("1::122::5::838985046\n1::185::4.5::838983525\n")


def test_an_upload_opens_no_file_beside_its_name(read, samples):
    path = samples["movielens"] / "tags.dat"
    reading = read(path.read_bytes(), str(path))
    assert [post.title for post in reading.posts] == ["", ""]
    assert "movies.dat" in reading.warnings[0]


@pytest.mark.parametrize(
    "line", ['"A" b\t<http://e/1>', '"""A"" b";"<http://e/1>"', 'Report\t\n"A" b\t<http://e/1>\tx']
)
def test_annif_tags_are_uris_without_a_vocabulary(read, line):
    assert [(p.title, p.tags) for p in read(line).posts] == [('"A" b', ("http://e/1",))]


def test_annif_labels_come_from_a_named_vocabulary(read, tags, samples):
    corpus, vocabulary = sorted(samples["annif"].iterdir())
    assert tags(corpus.read_bytes(), vocabulary=vocabulary) == [["rye", "baking"], ["crème"]]
    with pytest.raises(InputError, match="vocabulary load"):
        read(vocabulary.read_bytes())


def test_ecml_test_posts_are_untagged_and_need_their_table(tmp_path, samples):
    (tmp_path / "tas").write_text("7\tnull\t1\t1\t2009-01-01 00:00:00\n")
    with pytest.raises(InputError, match="bookmark is missing"):
        formats.read(tmp_path)
    shutil.copy(samples["ecml"] / "bookmark", tmp_path)
    (post,) = formats.read(tmp_path).posts
    assert (post.id, post.user, post.resource, post.tags) == ("ecml:1", "7", "abc", ())
