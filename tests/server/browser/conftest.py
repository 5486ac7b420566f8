"""Real Chromium, on servers of the tests' own. It resolves no real name, so it reaches no other."""

import shutil
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tagrec.demo import demo_posts
from tagrec.server.app import create_app

PATIENCE_MS = 60_000
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
expect.set_options(timeout=PATIENCE_MS)


# By module, because Playwright keeps an event loop running, which other tests must not meet.
@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium, and put it on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


def intercept(page, pattern, handle):
    """An open page may send a request past a new route, so wait until one is caught."""
    page.route(pattern, handle)
    if page.url != "about:blank":
        page.route("**/api/health?caught", lambda route: route.fulfill(status=202))
        probe = "async () => (await fetch('api/health?caught')).status"
        assert any(page.evaluate(probe) == 202 for _ in range(1000))


class Delay:
    """Keeps back the replies to some requests. The server has acted on them already."""

    def __init__(self, page, pattern, method):
        self._page, self._held, self._is_over = page, [], False

        def handle(route):
            if self._is_over or method not in (None, route.request.method):
                return route.fallback()
            return self._held.append((route, route.fetch()))

        intercept(page, pattern, handle)

    def wait(self):
        for _ in range(PATIENCE_MS // 20):
            if self._held:
                return
            self._page.wait_for_timeout(20)
        raise AssertionError("The request was never made.")

    def release(self):
        """Lets the replies through, and waits until the page has had them."""
        self.wait()
        self._is_over = True
        for route, response in self._held:
            with self._page.expect_request_finished(lambda request: request == route.request):  # noqa: B023
                route.fulfill(response=response)
        self._page.evaluate("() => new Promise(done => setTimeout(done, 50))")


class Visit:
    """A browser tab on tagrec."""

    def __init__(self, page, url, errors):
        self.page, self.url, self.errors = page, url, errors
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("dialog", lambda dialog: self.errors.append(f"a script ran: {dialog.message}"))

    def go(self, view=""):
        self.page.goto("about:blank")
        self.page.goto(f"{self.url}#/{view}")
        return self.page

    def another(self):
        """A second tab of the same browser."""
        return Visit(self.page.context.new_page(), self.url, self.errors)

    def delay(self, path, method=None):
        return Delay(self.page, f"**/api/{path}", method)

    @contextmanager
    def failing(self, path):
        """Meanwhile, requests for this path find the network down."""
        intercept(self.page, f"**/api/{path}", lambda route: route.abort())
        yield
        self.page.unroute(f"**/api/{path}")
        self.forgive("net::ERR_FAILED")

    def upload(self, name, text):
        file = {"name": name, "mimeType": "", "buffer": text.encode()}
        self.page.set_input_files("[type=file]", file)

    def told(self, text):
        expect(self.page.locator(".toast")).to_contain_text(text)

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
        sign = f"status of {status}" if isinstance(status, int) else status
        refusals = [error for error in self.errors if sign in error]
        assert refusals
        self.errors[:] = [error for error in self.errors if error not in refusals]


@pytest.fixture
def visit(chromium, host):
    """Opens a tab on a server of this collection. The test fails on any console error."""
    visits = []

    def start(recommender, *, learn=True, window=None, **settings):
        if learn:
            recommender.learn(demo_posts()[:110] + demo_posts()[-4:], fit=False)
        window = {"viewport": {"width": 1280, "height": 800}} | (window or {})
        context = chromium.new_context(reduced_motion="reduce", **window)
        context.set_default_timeout(PATIENCE_MS)
        settings.setdefault("token", None)
        visits.append(Visit(context.new_page(), host(create_app(recommender, **settings)), []))
        return visits[-1]

    yield start
    for each in visits:
        each.page.context.close()
    assert not [error for each in visits for error in each.errors]
