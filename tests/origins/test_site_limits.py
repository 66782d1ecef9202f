"""The sizes and times at which a fetch stops."""

import gzip
import threading
import tracemalloc

import pytest

from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.site import download, fetch, listing_files
from gemdocs_hooks.build.origins.site import surveying as web
from tests.origins.changes import Changes
from tests.support.site import Answer, sitemap


def hang(request):
    request.server.site.closing.wait(60)


def drip(opening):
    def reply(request):
        request.wfile.write(opening)
        while not request.server.site.closing.wait(0.02):
            request.wfile.write(b"x")

    return reply


def endless(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
    while not request.server.site.closing.is_set():
        request.wfile.write(b"x" * 65536)


@pytest.mark.parametrize(
    "reply", [hang, drip(b"HTTP/1.1 200 OK\r\nX: "), drip(b"HTTP/1.1 200 OK\r\n\r\n")]
)
def test_a_request_has_one_deadline_however_the_bytes_come(
    site, library, stocked, monkeypatch, reply
):
    monkeypatch.setattr(fetch, "REQUEST_DEADLINE", 0.5)
    site.pages["/llms.txt"] = reply
    assert "limit of 0.5 seconds" in library.sync().error
    assert library.texts == stocked


def test_a_refresh_has_a_deadline_and_the_next_goes_on_from_there(site, library, monkeypatch):
    monkeypatch.setattr(web, "REFRESH_DEADLINE", 1.5)
    site.fail("/b.md", hang)
    changes = library.add(site.publish({"a": "# A\n", "b": "# B\n"}))
    assert "time limit" in changes.error and changes.added == ("a",)
    assert library.sync(ttl_hours=24) == Changes(added=("b",))
    assert site.statuses("/a.md") == [200]


@pytest.mark.parametrize("layers", [0, 1, 2])
def test_a_page_past_the_limit_is_skipped_however_it_is_packed(site, library, layers):
    bomb = b"x" * (60 * base.MB)
    for _ in range(layers):
        bomb = gzip.compress(bomb, 1)
    answer = Answer(bomb, headers={"Content-Encoding": "gzip"}) if layers else endless
    tracemalloc.start()
    changes = library.add(site.publish({"a": answer, "b": "# B\n"}))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 * base.MB
    assert changes == Changes(("b",), skipped=(("a", "larger than the limit of 5 MB"),))


def test_an_endless_manifest_names_its_limit(site, library):
    site.pages["/llms.txt"] = endless
    assert "limit of 64 MB" in library.add(f"{site.url}/llms.txt").error


def test_too_many_pages_are_refused_before_any_is_fetched(site, library, monkeypatch):
    monkeypatch.setattr(base, "MAX_PAGES", 10)
    site.pages["/llms.txt"] = "".join(f"- [x](/{n}.md)\n" for n in range(11))
    assert "limit of 10 pages" in library.add(f"{site.url}/llms.txt").error
    site.pages["/llms.txt"] = "- [x](/a.md)\n" * 200_001
    assert "limit of 200,000" in library.sync().error and len(site.requests) == 2


def test_lists_nested_without_end_stop_at_the_limit(site, library):
    site.pages["*"] = lambda r: "- [A](a.md)\n- [N](n/llms.txt)" if "llms" in r.path else r.path
    changes = library.add(f"{site.url}/llms.txt")
    assert (
        len(changes.added) == listing_files.MAX_DEPTH + 1
        and "limit of 3" in changes.skipped[0].cause
    )


def test_xml_entities_are_refused(site, library):
    site.pages["/s.xml"] = f'<!DOCTYPE urlset [<!ENTITY e "a">]>{sitemap(site.url + "/&e;")}'
    assert "DTD" in library.add(f"{site.url}/s.xml").error


def test_requests_run_together_but_within_a_bound(site, library):
    together, ports = threading.Barrier(download.CONCURRENCY, timeout=20), set()

    def page(request):
        ports.add(request.client_address[1])
        together.wait()
        return request.path

    library.add(site.publish({f"p{n}": page for n in range(4 * download.CONCURRENCY)}))
    assert len(library.texts) == 4 * len(ports) == 4 * download.CONCURRENCY
