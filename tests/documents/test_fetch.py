"""Every connection here goes to a loopback server of the test's own, through a stubbed resolver."""

import gzip
import socket
import ssl
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

import tagrec.fetch
from tagrec.errors import InputError, LimitError
from tagrec.fetch import fetch, is_public

PAGE = b"<title>Rye</title><p>Knead."


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.headers["Host"], self.path))
        reply = self.server.routes.get(self.path, (404, {}, b""))
        with suppress(OSError):
            if isinstance(reply, bytes):
                self.wfile.write(reply)
                while not self.server.done.wait(0.02):
                    self.wfile.write(b"x")
                return
            status, headers, body = reply
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.routes, server.requests, server.lookups = {"/": (200, {}, PAGE)}, [], []
    server.done = threading.Event()
    server.url = f"http://site.test:{server.server_port}"

    def resolve(host, port, *_, **__):
        server.lookups.append(host)
        if host == "missing.test" or port != server.server_port:
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.done.set()
    server.shutdown()
    server.server_close()


def judge_public(monkeypatch, *verdicts):
    """Have the loopback server pass for public or private, look-up by look-up."""
    answers = iter(verdicts)
    monkeypatch.setattr(tagrec.fetch, "is_public", lambda _: next(answers))


def test_a_page_is_fetched_through_redirects_in_its_declared_encoding(site):
    headers = {"Content-Type": "text/html; charset=koi8-r", "Content-Encoding": "gzip"}
    site.routes["/old"] = (301, {"Location": "хлеб?a=1".encode().decode("latin-1")}, b"")
    page = gzip.compress("<title>Хлеб</title>".encode("koi8-r"))
    site.routes["/%D1%85%D0%BB%D0%B5%D0%B1?a=1"] = (200, headers, page)
    assert fetch(f" {site.url}/old#part ", allow_private=True).title == "Хлеб"
    assert site.requests[0] == (f"site.test:{site.server_port}", "/old")


@pytest.mark.parametrize("host", ["site.test", "localhost", "127.0.0.1", "2130706433", "[::1]"])
def test_a_private_address_is_not_reached_by_default(site, host):
    with pytest.raises(InputError, match="not a public address"):
        fetch(f"http://{host}:{site.server_port}/")
    assert site.requests == []


def test_each_redirect_is_checked_again(site, monkeypatch):
    judge_public(monkeypatch, True, False)
    site.routes["/out"] = (302, {"Location": "/"}, b"")
    with pytest.raises(InputError, match="not a public address"):
        fetch(f"{site.url}/out")
    assert [path for _, path in site.requests] == ["/out"]


def test_the_name_is_resolved_once_so_its_answer_cannot_change(site, monkeypatch):
    judge_public(monkeypatch, True)
    assert fetch(site.url).title == "Rye"
    assert site.lookups == ["site.test", "127.0.0.1"]


def test_addresses_are_told_apart_without_any_connection():
    private = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.7.7 172.16.0.1 192.0.0.100
        192.168.1.1
        224.0.0.1 255.255.255.255 :: ::1 ::10.1.2.3 ::ffff:10.1.2.3 64:ff9b::10.1.2.3 2002:a01:203::
        2001::1 fc00::1 fe80::1 fec0::1 ff0e::1"""
    public = "93.184.216.34 2606:2800:220:1::1 ::ffff:93.184.216.34 64:ff9b::93.184.216.34"
    addresses = f"{private} {public}".split()
    assert [text for text in addresses if is_public(ip_address(text))] == public.split()


@pytest.mark.parametrize("url", ["file:///notes.txt", "ftp://site.test/", "javascript:1", "", "/a"])
def test_only_http_is_fetched_also_after_a_redirect(site, url):
    with pytest.raises(InputError, match="http://"):
        fetch(url, allow_private=True)
    if ":" in url:
        site.routes["/out"] = (302, {"Location": url}, b"")
        with pytest.raises(InputError, match="http://"):
            fetch(f"{site.url}/out", allow_private=True)


def test_redirects_are_limited(site):
    site.routes["/loop"] = (302, {"Location": "/loop"}, b"")
    with pytest.raises(LimitError, match="redirects"):
        fetch(f"{site.url}/loop", allow_private=True)
    assert len(site.requests) == tagrec.fetch.REDIRECTS + 1


def test_size_is_limited_after_decompression(site):
    packed = gzip.compress(b" " * (tagrec.fetch.FETCH_BYTES + 1), 1)
    site.routes["/"] = (200, {"Content-Encoding": "gzip"}, packed)
    with pytest.raises(LimitError, match="20 MB"):
        fetch(site.url, allow_private=True)


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n<p>"])
def test_a_slow_drip_of_headers_or_body_runs_out_of_time(site, monkeypatch, start):
    monkeypatch.setattr(tagrec.fetch, "FETCH_SECONDS", 0.3)
    site.routes["/"] = start
    with pytest.raises(LimitError, match="seconds"):
        fetch(site.url, allow_private=True)


def test_a_resolver_that_hangs_runs_out_of_time(site, monkeypatch):
    monkeypatch.setattr(tagrec.fetch, "FETCH_SECONDS", 0.1)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: site.done.wait())
    with pytest.raises(LimitError, match="seconds"):
        fetch(site.url)


def test_failures_are_named(site):
    site.routes["/cut"] = (200, {"Content-Length": "999"}, PAGE)
    for url, cause in [
        (f"{site.url}/gone", "status 404"),
        (f"{site.url}/cut", "no usable reply"),
        ("missing.test/page", "no host named missing.test"),
    ]:
        with pytest.raises(InputError, match=cause):
            fetch(url, allow_private=True)


def test_the_certificate_is_checked_against_the_name_and_not_the_number(
    site, monkeypatch, tmp_path
):
    key = ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name.from_rfc4514_string("CN=site.test"), datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
        )
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("site.test")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (file := tmp_path / "site.pem").write_bytes(
        certificate.public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    site.socket = context.wrap_socket(site.socket, server_side=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    assert fetch(f"https://site.test:{site.server_port}", allow_private=True).title == "Rye"
    with pytest.raises(InputError, match="certificate"):
        fetch(f"https://other.test:{site.server_port}", allow_private=True)
