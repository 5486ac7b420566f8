from xml.etree import ElementTree

import pytest

HOSTILE = '<img src="x" onerror="1">'


@pytest.mark.parametrize("method", ["ranker", "harenslak", "popular"])
def test_an_explained_answer_draws_its_paths_and_keeps_text_as_text(embedded, method):
    embedded.learn([{"title": f"Rye {HOSTILE}", "tags": ["bread", HOSTILE]}], fit=False)
    answer = embedded.suggest("Rye", k=2, explain=True, method=method, new_tags=False)
    page = ElementTree.fromstring(answer._repr_html_())
    assert [name.text for name in page.iter("b")] == [each.tag for each in answer]
    assert answer[0].reasons[0].text in [line.text for line in page.iter("li")]
    assert not page.findall(".//{*}img")
    steps = sum(len(reason.path) for each in answer for reason in each.reasons[:5])
    assert len(page.findall(".//{*}path")) == steps
    assert answer[0]._repr_html_().removesuffix("</div>") in answer._repr_html_()


def test_an_answer_without_reasons_is_printed_as_usual(embedded):
    embedded.learn([{"title": "Rye", "tags": ["bread"]}], fit=False)
    answer = embedded.suggest("Rye", k=1)
    assert (answer._repr_html_(), answer[0]._repr_html_(), answer == [*answer]) == (
        None,
        None,
        True,
    )
