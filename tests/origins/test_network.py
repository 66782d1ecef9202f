"""What a refresh does when a site changes, fails or misbehaves."""

import socket
import time
from email.utils import formatdate

import pytest

from gemdocs_hooks.build.origins.site import download
from tests.origins.changes import Changes
from tests.support.site import Answer, Site, html, redirect, sitemap

LOGIN = html("Sign in", "<p>Accept the terms to go online.</p>")
DAY = 24 * 3600


def test_a_fresh_source_is_left_alone_unless_forced(site, library, stocked):
    assert library.sync(ttl_hours=24) == Changes() and site.requests == []
    assert library.sync(ttl_hours=24, force=True) == Changes()
    assert site.statuses("/a.md") == [304]


def test_a_page_that_changes_under_the_same_manifest_is_reported(site, library, stocked):
    assert library.sync() == Changes()
    site.pages["/b.md"] = "# New\n"
    assert library.sync() == Changes(changed=("b",))
    assert library.texts == stocked | {"b": "# New\n"}


def test_not_modified_renews_the_stamp_and_a_missing_copy_is_fetched_whole(site, library, stocked):
    shelf = library.shelf
    shelf.file(shelf.pages["b"]).unlink()
    library.sync()
    assert (site.statuses("/a.md"), site.statuses("/b.md")) == ([304], [200])
    assert library.shelf.pages["a"].fetched > shelf.pages["a"].fetched
    assert library.texts == stocked


def test_last_modified_is_sent_back_where_there_is_no_etag(site, library):
    date = formatdate(0, usegmt=True)
    library.add(site.publish({"a": Answer("# A\n", headers={"ETag": "", "Last-Modified": date})}))
    library.sync()
    assert site.requests[-1].headers["If-Modified-Since"] == date


def test_an_outage_keeps_every_page_and_backs_off_across_sessions(library, travel):
    with Site() as site:
        library.add(site.publish({"a": "# A\n"}))
    assert "cannot be read" in library.sync().error
    assert library.texts == {"a": "# A\n"} and "cannot be read" in library.shelf.error
    assert library.sync(background=True) == Changes()
    travel(301)
    assert library.sync(background=True).error
    assert library.shelf.stale_at(0) == pytest.approx(time.time() + 600, abs=30)
    assert library.sync().error  # a typed command does not wait


def test_offline_opens_no_socket(library, stocked, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    changes = library.sync(offline=True, force=True)
    assert changes.error == "" and "offline" in changes.notes[0]


def test_a_body_cut_short_is_discarded(site, library, stocked):
    cut = b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n# Cu"
    site.pages["/a.md"] = lambda request: request.wfile.write(cut) and None
    assert [skipped.page for skipped in library.sync().skipped] == ["a"]
    assert library.texts == stocked


@pytest.mark.parametrize("path", ["/llms.txt", "/a.md"])
@pytest.mark.parametrize(
    ("status", "value", "wait"),
    [(429, "3600", 3600), (503, "date", 7200), (429, str(365 * DAY), DAY), (503, "9" * 400, DAY)],
)
def test_a_long_retry_after_is_stored(site, library, stocked, travel, path, status, value, wait):
    value = formatdate(time.time() + wait, usegmt=True) if value == "date" else value
    site.fail(path, Answer(status=status, headers={"Retry-After": value}))
    assert "Retry-After" in library.sync().error
    assert library.shelf.stale_at(0) == pytest.approx(time.time() + wait, abs=30)
    asked = site.statuses("/llms.txt")
    assert "Retry-After" in library.sync(force=True).error
    assert site.statuses("/llms.txt") == asked and library.texts == stocked
    travel(wait + 1)
    assert library.sync(background=True) == Changes() and library.shelf.error == ""


@pytest.mark.parametrize("value", ["soon", "-5", "nan", "Mon, 99 Jan 99999 00:00:00 GMT"])
def test_a_junk_retry_after_is_an_ordinary_failure(site, library, stocked, value):
    site.fail("/a.md", Answer(status=429, headers={"Retry-After": value}))
    assert library.sync() == Changes() and site.statuses("/a.md") == [429, 304]


def test_a_short_retry_after_pauses_the_whole_host(site, library, stocked, monkeypatch):
    monkeypatch.setattr(download, "CONCURRENCY", 1)
    site.fail("/a.md", Answer(status=429, headers={"Retry-After": "1"}))
    started = time.monotonic()
    assert library.sync() == Changes() and time.monotonic() - started >= 1


def test_a_failing_page_gets_three_tries_and_the_others_go_on(site, library, stocked):
    site.pages |= {"/a.md": Answer(status=500), "/b.md": "# New\n"}
    assert library.sync() == Changes(changed=("b",), skipped=(("a", "HTTP 500"),))
    assert site.statuses("/a.md") == [500] * 3
    assert library.texts["a"] == stocked["a"] and "HTTP 500" in library.shelf.error


def test_a_failing_manifest_gets_three_tries(site, library, stocked):
    site.fail("/llms.txt", *[Answer(status=502)] * 5)
    assert "HTTP 502" in library.sync().error and library.texts == stocked
    assert library.sync() == Changes()
    assert site.statuses("/llms.txt") == [502] * 5 + [200]


def test_when_most_pages_fail_nothing_is_removed_and_the_site_is_spared(site, library):
    names = [f"p{n}" for n in range(100)]
    library.add(site.publish({name: name for name in names}))
    site.publish({name: Answer(status=500) for name in names[1:]})
    site.requests.clear()
    assert "HTTP 500" in library.sync(force=True).error
    assert len(library.texts) == 100 and len(site.requests) < 150


@pytest.mark.parametrize(("status", "kept"), [(404, False), (410, False), (401, True), (403, True)])
def test_only_a_page_that_is_gone_is_dropped(site, library, stocked, status, kept):
    site.pages["/a.md"] = Answer(status=status)
    changes = library.sync()
    assert changes.skipped == (("a", f"HTTP {status}"),) and changes.error == ""
    assert ("a" in library.texts) == kept


@pytest.mark.parametrize(
    ("target", "cause", "requests"),
    [("/a.md", "limit of 5 redirects", 6), ("file:///etc/passwd", "other than an http(s)", 1)],
)
def test_a_bad_redirect_skips_its_page(site, library, target, cause, requests):
    changes = library.add(site.publish({"a": redirect(target), "b": "# B\n"}))
    assert changes.added == ("b",) and cause in changes.skipped[0].cause
    assert len(site.statuses("/a.md")) == requests


def test_pages_stay_on_the_sources_host(site, library):
    with Site({"*": "# Foreign\n"}) as other:
        url = site.publish({"a": redirect(f"{other.url}/a.md"), "b": "# B\n"})
        site.pages["/llms.txt"] += f"- [C]({other.url}/c.md)"
        changes = library.add(url)
    assert changes.added == ("b",) and "another host" in changes.skipped[0].cause
    assert other.requests == []


def test_the_entry_may_move_but_its_login_stays_behind(site, library):
    with Site() as other:
        site.pages["/llms.txt"] = redirect(other.publish({"a": "# A\n"}))
        changes = library.add(site.url.replace("//", "//ann:hunter2@") + "/llms.txt")
        assert changes.added == ("a",) and f"has moved to {other.url}" in changes.notes[0]
    assert site.requests[0].headers["Authorization"] == "Basic YW5uOmh1bnRlcjI="
    assert not any("Authorization" in request.headers for request in other.requests)
    said = f"{changes} {library.sync()} {(library.folder / 'catalogue.json').read_text()}"
    assert "hunter2" not in said


def test_a_moved_page_keeps_its_old_ids(site, library, stocked):
    site.pages |= {"/a.md": redirect("/new/a.md"), "/new/a.md": "# Rewritten\n"}
    site.publish({"a": site.pages["/a.md"], "b2": stocked["b"], "c": "c", "d": "d"})
    assert library.sync().removed == ("a", "b")
    assert library.sync() == Changes() and site.statuses("/new/a.md") == [200, 304]
    site.publish({"new/a": "# Again\n", "b3": stocked["b"], "c": "c", "d": "d"})
    library.sync()
    pages = library.shelf.pages
    assert (pages["new/a"].aliases, pages["b3"].aliases) == (("a",), ("b", "b2"))


@pytest.mark.parametrize("path", ["/llms.txt", "/a.md"])
@pytest.mark.parametrize(
    "login", [LOGIN, Answer("<h1>Sign in</h1>", headers={"Content-Type": "text/html"})]
)
def test_a_login_page_never_replaces_markdown(site, library, stocked, path, login):
    site.pages[path] = login
    assert "an HTML page" in str(library.sync(force=True))
    assert library.texts == stocked


@pytest.mark.parametrize(
    ("answer", "cause"),
    [(LOGIN, "4 pages have one body"), (redirect("/login", 302), "it redirects to /login")],
)
def test_one_body_at_many_addresses_is_rejected(site, library, answer, cause):
    site.pages = {f"/{name}": html(name, "<p>Text</p>") for name in "abcd"}
    site.pages["/sitemap.xml"] = sitemap(*(site.url + path for path in site.pages))
    library.add(site.url)
    before = library.texts
    site.pages |= {f"/{name}": answer for name in "abcd"} | {"/login": LOGIN}
    assert cause in library.sync(force=True).error
    assert library.texts == before and len(before) == 4


def test_an_app_that_answers_everything_with_its_shell_is_no_source(site, library):
    site.pages["*"] = LOGIN
    assert "where it has no page" in library.add(site.url).error and library.texts == {}


@pytest.mark.parametrize(
    "manifest", ["", "\n\n", "Try later", "# Sorry\n\nWe are down.", '{"a": 1}', "<urlset><url>"]
)
def test_a_useless_manifest_deletes_nothing_even_when_forced(site, library, stocked, manifest):
    site.pages["/llms.txt"] = manifest
    assert library.sync(force=True).error and library.texts == stocked


@pytest.mark.parametrize("forced", [True, False])
@pytest.mark.parametrize("how", ["unlisted", "not found"])
def test_a_source_shrinks_by_half_only_when_forced_or_confirmed(
    site, library, stocked, how, forced
):
    gone = {name: Answer(status=404) for name in "bcd"} if how == "not found" else {}
    site.publish({"a": stocked["a"]} | gone)
    if not forced:
        assert "has 1 pages where it had 4" in library.sync().error and library.texts == stocked
    assert library.sync(force=forced).removed == ("b", "c", "d")


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("Café 設定".encode(), "text/plain"),
        ("Café 設定".encode("gb18030"), "text/plain; charset=gb18030"),
        (html("T", "Café 設定").encode(), "text/html"),
        (html("T", "Café 設定").encode(), "text/html; charset=nonsense"),
    ],
)
def test_text_survives_with_or_without_a_charset(site, library, body, kind):
    site.pages = {"/llms.txt": "- [A](/a)", "/a": Answer(body, headers={"Content-Type": kind})}
    library.add(site.url)
    assert "Café 設定" in library.texts["a"]


def test_no_address_names_a_file(site, library, tmp_path):
    links = ["../../x.md", "%2e%2e/%2e%2e/y.md", "..\\..\\z.md", "CON.md", "a" * 5000 + ".md"]
    site.pages = {"/llms.txt": "".join(f"- [x]({link})\n" for link in links), "*": lambda r: r.path}
    assert len(library.add(f"{site.url}/llms.txt").added) == 5
    written = {path for path in tmp_path.rglob("*") if path.is_file()}
    stored = set(map(library.shelf.file, library.shelf.pages.values()))
    assert written == stored | {library.folder / "catalogue.json"}
    assert {len(path.name) for path in stored} == {23}


def test_progress_counts_pages(library, stocked):
    steps = []
    library.sync(progress=lambda *step: steps.append(step))
    assert steps == [(1, 4), (2, 4), (3, 4), (4, 4)]


def test_an_empty_answer_never_replaces_a_page(site, library, stocked):
    site.publish(stocked | {"a": "", "e": ""})
    changes = library.sync()
    assert (changes.added, changes.skipped) == (("e",), (("a", "it has no text"),))
    assert "it has no text" in changes.error
    assert library.texts == stocked | {"e": ""}


def test_a_locations_fragment_is_ignored_and_a_broken_one_is_named(site, library):
    assert library.add(site.publish({"a": "# A\n"}) + "#\0").added == ("a",)
    assert "not a valid URL" in library.add("http://127.0.0.1:port/").error


def test_a_token_in_the_locations_query_is_neither_shown_nor_stored(site, library):
    site.pages["/llms.txt?token=hunter2"] = "# Tool\n\nIt sorts.\n"
    said = [library.add(f"{site.url}/llms.txt?token=hunter2"), library.sync(offline=True)]
    site.pages.clear()
    said += [library.sync(), (library.folder / "catalogue.json").read_text()]
    assert list(library.texts) == ["tool"] and "hunter2" not in str(said)
