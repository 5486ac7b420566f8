"""A walk through every view in Firefox."""

from tagrec.demo import demo_posts
from tagrec.server.app import create_app
from tests.server.browser.firefox import ENTER, firefox

TOKEN = "0123456789abcdef"


def test_every_view_works_in_firefox(embedded, host, tmp_path):
    embedded.learn([*demo_posts()[:110], {"id": "git", "title": "Rebasing in git"}], fit=False)
    url = host(create_app(embedded, token=TOKEN))
    (profile := tmp_path / "profile").mkdir()
    with firefox(profile) as tab:
        tab.go(f"{url}#token={TOKEN}")
        tab.find(".examples button")
        assert tab.value("location.hash") == "#/suggest"
        tab.type("Sourdough for quokkas")
        tab.find(".results[aria-busy=false] .network .edge")
        tab.click("[aria-label='Accept bread']")
        tab.click(".composer .primary")
        tab.find(".toast", "with 1 tag")

        tab.click("nav a", "Browse")
        tab.click(".cloud a[href$='%3Abread']")
        tab.click(".neighbours [data-id='tag:baking']")
        tab.find(".node-name", "baking")
        assert 0 < tab.value("document.querySelector('.neighbours').viewBox.baseVal.width") < 2000

        tab.click("nav a", "Review")
        tab.find(".offers", "git")
        tab.type(f"trebase{ENTER}{ENTER}")
        tab.find(".state", "You tagged 1 post")

        tab.click("nav a", "Collection")
        tab.find(".cloud", "rebase")
        tab.click(".tabs a", "Posts")
        tab.find(".posts", "Sourdough for quokkas")
        tab.click(".tabs a", "Tidy tags")
        tab.find("[aria-label='A tag never to suggest']")
        tab.click(".tabs a", "Sources")
        tab.find(".state", "No source is known")
        tab.click(".tabs a", "Settings")
        tab.find(".settings", "English")
        assert not tab.errors
    assert embedded.get("git").tags == ("rebase",)
