"""Address checks run against an injected resolver and transport; proxies and TLS, on loopback."""

import math
import socket
import ssl
import subprocess
from types import SimpleNamespace

import httpx
import pytest

from gemdocs_hooks.build.config.settings import Source
from gemdocs_hooks.build.origins.base import PrivateAddressError, Visit
from gemdocs_hooks.build.origins.site import connections as routes
from gemdocs_hooks.build.origins.site import surveying
from tests.support.site import Site, SocksProxy

PUBLIC = "93.184.216.34"


@pytest.fixture
def names(monkeypatch):
    """What each name resolves to. No real resolver is asked."""
    known = {"docs.test": [PUBLIC]}

    async def resolve(host):
        if host not in known:
            raise socket.gaierror("Name or service not known")
        return list(known[host])

    monkeypatch.setattr(routes, "resolve", resolve)
    return known


@pytest.fixture
def world(names, monkeypatch):
    """A network in memory. A page that is a URL redirects there."""
    world = SimpleNamespace(pages={"/llms.txt": "- [A](/a.md)", "/a.md": "# A"}, sent=[], down=[])

    def answer(request):
        world.sent.append(request)
        if request.url.host in world.down:
            raise httpx.ConnectError("unreachable")
        page = world.pages.get(request.url.path, "")
        if page.startswith("http"):
            return httpx.Response(302, headers={"Location": page}, stream=httpx.ByteStream(b""))
        return httpx.Response(200 if page else 404, stream=httpx.ByteStream(page.encode()))

    monkeypatch.setattr(routes, "open_transport", lambda tls, proxy: httpx.MockTransport(answer))
    return world


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.0.0.8", "169.254.0.9", "100.64.0.1", "::1", "fe80::1", "::ffff:10.0.0.8"],
)
def test_a_public_source_cannot_lead_to_a_private_address(world, names, library, address):
    names["inner.test"] = [PUBLIC, address]
    world.pages["/llms.txt"] = "https://inner.test/list.txt"
    assert "private address" in library.add("https://docs.test/llms.txt").error
    assert [request.headers["Host"] for request in world.sent] == ["docs.test"]


def test_the_connection_goes_to_the_address_that_was_checked(world, library):
    assert library.add("https://docs.test/llms.txt").added == ("a",)
    sent = {(r.url.host, r.headers["Host"], r.extensions["sni_hostname"]) for r in world.sent}
    assert sent == {(PUBLIC, "docs.test", "docs.test")}


def test_a_public_source_that_later_resolves_to_a_private_address_is_refused(world, names, library):
    library.add("https://docs.test/llms.txt")
    names["docs.test"], asked = ["10.0.0.8"], len(world.sent)
    assert "private address" in library.sync().error
    assert len(world.sent) == asked and library.texts == {"a": "# A"}


def test_a_source_given_as_private_works(world, names, library):
    names["wiki.test"] = ["10.0.0.8"]
    assert library.add("https://wiki.test/llms.txt").added == ("a",)
    assert library.sync().error == ""


def survey_public_only(location):
    visit = Visit(
        source=Source(location=location),
        known={},
        stored={},
        validator="",
        learnt={},
        fresh_since=math.inf,
        cwd=None,
        progress=lambda done, total: None,
        public_only=True,
    )
    return surveying.survey(visit)


@pytest.mark.parametrize("proxy", ["", "http://proxy.test"])
@pytest.mark.parametrize("path", ["/llms.txt", "/docs"])
@pytest.mark.parametrize(
    "host", ["wiki.test", "both.test", "10.0.0.8", "[::1]", "localhost", "app.localhost."]
)
def test_a_source_that_must_be_public_does_not_contact_its_own_private_address(
    world, names, monkeypatch, proxy, path, host
):
    monkeypatch.setenv("HTTP_PROXY", proxy)
    names |= {"wiki.test": ["10.0.0.8"], "both.test": [PUBLIC, "10.0.0.8"]}
    with pytest.raises(PrivateAddressError, match="private"):
        survey_public_only(f"http://{host}{path}")
    assert world.sent == []


@pytest.mark.parametrize("host", ["wiki", "wiki.internal", "127.1", "0x7f.0x1"])
def test_a_private_name_that_only_the_proxy_resolves_is_not_contacted(world, monkeypatch, host):
    monkeypatch.setenv("HTTP_PROXY", "http://proxy.test")
    with pytest.raises(PrivateAddressError):
        survey_public_only(f"http://{host}/llms.txt")
    assert world.sent == []
    assert list(survey_public_only("http://far.test/llms.txt").pages) == ["a"]


def test_a_source_that_must_be_public_is_read_if_it_is(world):
    assert list(survey_public_only("https://docs.test/llms.txt").pages) == ["a"]


def test_an_unreachable_address_gives_way_to_the_next(world, names, library):
    names["docs.test"], world.down = ["2606:2800::1", PUBLIC], ["2606:2800::1"]
    assert library.add("https://docs.test/llms.txt").added == ("a",)
    assert [request.url.host for request in world.sent] == ["2606:2800::1", PUBLIC, PUBLIC]


def test_https_is_never_left_for_http(world, library):
    world.pages["/llms.txt"] = "- [A](http://docs.test/a.md)\n- [B](/b.md)"
    world.pages["/b.md"] = "http://docs.test/a.md"
    changes = library.add("https://docs.test/llms.txt")
    assert changes.skipped == (("b", "it redirects from https to http"),)
    assert library.shelf.pages["a"].url == "https://docs.test/a"
    assert {request.url.scheme for request in world.sent} == {"https"}


def test_a_name_that_stops_resolving_keeps_its_pages(world, names, library):
    library.add("https://docs.test/llms.txt")
    names.clear()
    assert "not known" in library.sync().error and library.texts == {"a": "# A"}


def test_the_proxy_is_used_unless_the_host_is_exempt(site, names, library, monkeypatch):
    site.pages = {"http://far.test/llms.txt": "- [A](/a.md)", "http://far.test/a.md": "# A"}
    monkeypatch.setenv("HTTP_PROXY", site.url)
    assert library.add("http://far.test/llms.txt").added == ("a",)
    monkeypatch.setenv("NO_PROXY", "other.test, far.test")
    assert "not known" in library.sync().error and len(site.requests) == 2


@pytest.mark.parametrize("kind", ["socks5", "socks5h", "socks"])
def test_a_socks_proxy_is_used(site, names, library, monkeypatch, kind):
    site.publish({"a": "# A\n", "b": "# B\n"})
    with SocksProxy(site) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{kind}://{proxy.place}")
        assert library.add("http://far.test/llms.txt").added == ("a", "b")
    assert set(proxy.asked) == {"far.test"}
    assert "the proxy failed" in library.sync().error


def test_a_proxy_of_another_kind_is_named_as_the_cause(names, library, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks4://ann:hunter2@proxy.test")
    error = library.add("http://far.test/llms.txt").error
    assert "the proxy is socks4://" in error and "hunter2" not in error


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"])
def test_a_certificate_is_verified_by_name_against_the_companys_authority(
    names, library, tmp_path, monkeypatch, variable
):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=wiki.test"
    files = ["-addext", "subjectAltName=DNS:wiki.test", "-keyout", key, "-out", certificate]
    subprocess.run([*make.split(), *files], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    names["wiki.test"] = names["other.test"] = ["127.0.0.1"]
    with Site(tls=tls) as site:
        url = site.publish({"a": "# A"}).replace("127.0.0.1", "wiki.test")
        assert "CERTIFICATE_VERIFY_FAILED" in library.add(url).error
        monkeypatch.setenv(variable, str(certificate))
        assert library.sync().added == ("a",)
        assert "mismatch" in library.add(url.replace("wiki", "other")).error
