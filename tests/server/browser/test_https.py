"""The page behind a TLS proxy, and among sites that use HTTPS, all of them the tests' own."""

import socket
import threading
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect
from werkzeug import Request, Response
from werkzeug.middleware.http_proxy import ProxyMiddleware
from werkzeug.serving import make_server, make_ssl_devcert

TOKEN = "0123456789abcdef"
TRUSTING = {"ignore_https_errors": True}
STRICT = {
    "Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
}
ARTICLE = "<title>Rye sourdough</title><p>Feed the starter.<script>document.title = 'ran'</script>"


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return make_ssl_devcert(str(tmp_path_factory.mktemp("tls") / "site"), host="site.test")


@pytest.fixture
def https(certificate):
    """Serves a WSGI app as https://site.test. Ask for it first, so that it outlives the tabs."""
    with ExitStack() as running:

        def start(app):
            server = make_server("127.0.0.1", 0, app, threaded=True, ssl_context=certificate)
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            running.callback(server.shutdown)
            return f"https://site.test:{server.port}/"

        yield start


def proxy_to(url):
    """Serves tagrec below /tags/. It weakens ETags, as a proxy that compresses does."""
    target = {"target": url, "remove_prefix": True, "host": None}
    proxy = ProxyMiddleware(Response(status=204), {"/tags": target}, timeout=60)

    @Request.application
    def app(request):
        response = Response.from_app(proxy, request.environ, buffered=True)
        if etag := response.get_etag()[0]:
            response.set_etag(etag, weak=True)
        return response

    return app


def test_signing_in_and_editing_behind_a_tls_proxy(https, visit, embedded):
    tab = visit(embedded, token=TOKEN, window=TRUSTING)
    tab.url = f"{https(proxy_to(tab.url))}tags/"
    page = tab.go("suggest?id=demo-1")
    tab.box("Token").fill(TOKEN)
    tab.button("Sign in").click()
    tab.box("Title").fill("Edited from afar")
    tab.button("Save").click()
    tab.told("Saved")
    assert embedded.get("demo-1").title == "Edited from afar"
    page.get_by_role("link", name="Collection", exact=True).click()
    expect(page.locator(".cloud")).to_be_visible()
    tab.upload("a.csv", "title,tags\na,b")
    expect(page.locator(".report")).to_contain_text("Learnt 1 post")
    tab.forgive(401)


def test_fetch_reads_https_only_with_a_trusted_certificate(
    https, visit, embedded, certificate, monkeypatch
):
    url = https(Response(ARTICLE, mimetype="text/html"))
    tab = visit(embedded, fetch_private=True)

    def resolve_only_the_site(name, port, *_, **__):
        if name not in ("site.test", "127.0.0.1") or port != urlsplit(url).port:
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve_only_the_site)
    page = tab.go(f"suggest?url={url}")
    tab.button("Fetch").click()
    tab.told("site.test has no valid certificate")
    monkeypatch.setenv("SSL_CERT_FILE", certificate[0])
    tab.button("Fetch").click()
    expect(tab.box("Title")).to_have_value("Rye sourdough")
    expect(page.locator(".suggestions")).to_contain_text("bread")
    tab.forgive(400)


def test_the_bookmarklet_works_under_a_strict_content_security_policy(https, visit, embedded):
    tab = visit(embedded, window=TRUSTING)
    code = tab.go("collection").get_by_role("link", name="Tag with tagrec").get_attribute("href")
    url = https(Response(ARTICLE, mimetype="text/html", headers=STRICT))
    article = tab.page.context.new_page()
    article.goto(url)
    assert article.title() == "Rye sourdough"  # The page's own script was blocked.
    article.get_by_text("Feed the starter.").select_text()
    # The browser runs it, as for a bookmark. Playwright takes the lack of a new page for a failure.
    with article.context.expect_page() as opened, suppress(Error):
        article.goto(code)
    boxes = {"Title": "Rye sourdough", "URL": url, "Description or text": "Feed the starter."}
    for label, value in boxes.items():
        expect(opened.value.get_by_label(label, exact=True)).to_have_value(value)
