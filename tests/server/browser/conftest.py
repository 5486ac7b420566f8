"""Real Chromium, on servers of the tests' own. It can resolve no name, so it reaches no other."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tagrec.demo import demo_posts
from tagrec.server.app import create_app

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


# By module, because Playwright keeps an event loop running, which other tests must not meet.
@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium, and put it on the PATH."
    flags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


class Visit:
    """A browser tab on tagrec."""

    def __init__(self, page, url):
        self.page, self.url, self.errors = page, url, []
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("dialog", lambda dialog: self.errors.append(f"a script ran: {dialog.message}"))

    def go(self, view=""):
        self.page.goto("about:blank")
        self.page.goto(f"{self.url}#/{view}")
        return self.page

    def api(self, path):
        return self.page.request.get(f"{self.url}api/{path}").json()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def box(self, name):
        return self.page.locator("input, textarea, select").and_(
            self.page.get_by_label(name, exact=True)
        )

    def check(self):
        """No serious finding of axe-core, and nothing wider than the window."""
        expect(self.page.locator(".loading, [aria-busy=true]")).to_have_count(0)
        findings = Axe().run(self.page).response["violations"]
        assert not [
            (finding["id"], node["html"], node["failureSummary"])
            for finding in findings
            for node in finding["nodes"]
            if finding["impact"] in ("serious", "critical")
        ]
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def forgive(self, status):
        """Chromium logs each refused request, and this test meant to make some."""
        refusals = [error for error in self.errors if f"status of {status}" in error]
        assert refusals
        self.errors[:] = [error for error in self.errors if error not in refusals]


@pytest.fixture
def visit(chromium, host):
    """Opens a tab on a server of this collection. The test fails on any console error."""
    visits = []

    def start(recommender, *, learn=True, window=None, **settings):
        if learn:
            recommender.learn(demo_posts()[:110] + demo_posts()[-4:], fit=False)
        window = {"viewport": {"width": 1400, "height": 900}} | (window or {})
        context = chromium.new_context(reduced_motion="reduce", **window)
        context.set_default_timeout(PATIENCE_MS)
        visits.append(Visit(context.new_page(), host(create_app(recommender, **settings))))
        return visits[-1]

    yield start
    for each in visits:
        each.page.context.close()
    assert not [error for each in visits for error in each.errors]
