"""A site with no useful listing is crawled, and only its right pages are kept."""

import subprocess
import sys

import pytest

from gemdocs_hooks.build.origins.site import crawl
from tests.origins.changes import Changes
from tests.support.site import Answer, Site, html, redirect, sitemap


def page(title, *links):
    anchors = "".join(f'<a href="{link}">{link}</a> ' for link in links)
    return html(title, f"<p>All about {title}.</p><p>{anchors}</p>")


def asked(site):
    return {request.path for request in site.requests}


@pytest.fixture
def kiln(site, library):
    """Both `a` and `b` link to `c`, which alone leads to `d`."""
    site.pages = {
        "/docs/": page("Kiln", "a.html", "b.html"),
        "/docs/a.html": page("A", "c.html", "index.html"),
        "/docs/b.html": page("B"),
        "/docs/c.html": page("C", "d/"),
        "/docs/d/": page("D", "../a.html"),
    }
    assert library.add(f"{site.url}/docs/").added == ("a", "b", "c", "d", "index")
    site.pages["/docs/b.html"] = page("B", "c.html")
    assert library.sync().changed == ("b",)
    site.requests.clear()


def test_a_books_copy_for_printing_is_not_crawled(site, library):
    links = '<a href="a.html">A</a> <a href="print.html" title="Print this book"></a>'
    site.pages = {"/": html("Kiln", f"<p>All about kilns.</p>{links}"), "/a.html": page("A")}
    site.pages["/print.html"] = page("Everything")
    assert library.add(site.url).added == ("a", "index")


def test_a_crawl_stays_below_its_address_and_within_robots(site, library):
    with Site({"*": page("Other")}) as other:
        outside = ["/pricing", "../docs-old/", other.url, "mailto:a@b.test", "kiln.zip", "x.png"]
        site.pages = {
            "/docs/": page("Kiln", "a.html#top", "a.html?q=1", "private/b.html", "out", *outside),
            "/docs/a.html": page("A", "moved.html", "lost.html"),
            "/docs/moved.html": redirect("/docs/private/b.html"),
            "/docs/out": redirect("/company"),
            "/company": page("Company"),
            "/robots.txt": "User-agent: *\nDisallow: /docs/private/",
        }
        steps = []
        library.add(f"{site.url}/docs/")
        changes = library.sync(progress=lambda *step: steps.append(step))
    assert list(library.texts) == ["a", "index"] and changes.error == ""
    assert {skipped.page for skipped in changes.skipped} == {"private/b", "moved"}
    assert changes.notes == ("Links that lead to no page: 1, such as lost.",)
    assert not any(word in str(asked(site)) for word in ("private", "pricing", "old", "zip", "?"))
    assert other.requests == [] and steps[0] == (1, 1) and steps[-1] == (5, 5)


def test_a_refresh_of_a_crawl_downloads_nothing_unchanged(site, library, kiln):
    assert library.sync() == Changes()
    assert [r.status for r in site.requests if r.path != "/robots.txt"] == [304] * 5


def test_a_new_page_is_found_behind_unchanged_ones(site, library, kiln):
    site.pages |= {"/docs/d/": page("D", "e.html"), "/docs/d/e.html": page("E")}
    site.fail("/docs/d/e.html", *[Answer(status=500)] * 3)
    assert library.sync().added == ()
    assert library.sync(force=True).added == ("d/e",)
    assert site.statuses("/docs/c.html") == [304, 304]


def test_a_page_stays_while_any_page_links_to_it(site, library, kiln):
    site.pages["/docs/a.html"] = page("A")
    assert library.sync() == Changes(changed=("a",))
    site.pages["/docs/b.html"] = page("B")
    assert library.sync() == Changes(changed=("b",), removed=("c", "d"))


@pytest.mark.parametrize("answer", [Answer(status=500), Answer(status=403), "Back in an hour."])
def test_the_pages_behind_a_failing_one_stay(site, library, kiln, answer):
    before = library.texts
    working, site.pages["/docs/c.html"] = site.pages["/docs/c.html"], answer
    assert library.sync().skipped[0].page == "c" and library.texts == before
    site.pages["/docs/c.html"] = working
    assert library.sync(force=True) == Changes()


def test_a_notice_in_place_of_the_home_page_removes_nothing(site, library, kiln):
    before = library.texts
    site.pages["/docs/"] = html("Unavailable", f"<p>{'Our engineers are on it. ' * 100}</p>")
    assert library.sync().error and library.sync(force=True).error and library.texts == before


def test_filters_apply_to_a_crawl(site, library, kiln):
    changes = library.add(f"{site.url}/docs/", include=["d"], exclude=["b"])
    assert (changes.error, list(library.texts)) == ("", ["d"])
    assert "/docs/b.html" not in asked(site)
    assert library.add(f"{site.url}/docs/").added == ("a", "b", "c", "index")


@pytest.mark.parametrize("versions", [1, 30])
@pytest.mark.parametrize(("entry", "folder"), [("/en/stable/", ""), ("/", "en/stable/")])
def test_a_sitemap_of_home_pages_gives_way_to_a_crawl(site, library, entry, folder, versions):
    homes = ["/en/stable/", *(f"/en/v{number}/" for number in range(1, versions))]
    site.pages = {home: page("Kiln", "install.html", "usage.html") for home in homes}
    site.pages |= {
        "/": redirect("/en/stable/", 302),
        "/sitemap.xml": sitemap(*(site.url + home for home in homes)),
        "/en/stable/install.html": page("Install"),
        "/en/stable/usage.html": page("Usage"),
    }
    changes = library.add(site.url + entry)
    assert set(changes.added) == {folder[:-1] or "index", f"{folder}install", f"{folder}usage"}
    assert "is crawled" in changes.notes[0] and changes.error == ""
    assert library.sync().error == "" and set(library.texts) == set(changes.added)


def test_ids_hold_when_a_crawls_entry_moves_to_a_new_release(site, library):
    for release in ("v1", "v2"):
        site.pages = {
            "/docs": redirect(f"/{release}/", 302),
            f"/{release}/": page("Kiln", "a.html"),
            f"/{release}/a.html": page("A", f"#{release}"),
        }
        assert library.add(f"{site.url}/docs").error == ""
        assert list(library.texts) == ["a", "index"] and release in library.texts["a"]


def test_a_sign_in_page_is_not_crawled(site, library):
    site.pages = {"/docs/": redirect("/sso/?back=/docs/", 302), "*": page("Hello", "terms")}
    assert "sign in" in library.add(f"{site.url}/docs/").error and library.texts == {}


def test_a_crawl_without_end_stops_at_its_limits(site, library, monkeypatch):
    monkeypatch.setattr(crawl, "MAX_STEPS", 5)
    monkeypatch.setattr(crawl, "MAX_CRAWLED", 20)

    def day(request, *links):
        if request.path.endswith("/"):
            return page(request.path.replace("/", " of "), *links)
        return Answer(status=404)

    site.pages["*"] = lambda request: day(request, "next/")
    changes = library.add(site.url)
    assert len(changes.added) == 5 and "limit of 5 links deep" in changes.skipped[0].cause
    site.pages["*"] = lambda request: day(request, "next/", "last/", "other/")
    assert "limit of 20 pages" in library.sync().error and len(library.texts) == 5


EDITIONS = [
    *("start", "api/keys"),
    *("fr/start", "fr/api/keys", "ja/start", "v1/start", "v1/api/keys"),
    *("blog/hello", "genindex", "search", "_modules/kiln"),
]


@pytest.fixture(params=["links", "sitemap", "crawl"])
def editions(request, site):
    paths = [f"/{name}.html" for name in EDITIONS]
    site.pages = {f"/{name}.html": page(name.replace("/", " ")) for name in EDITIONS}
    site.pages["/"] = page("Kiln", *paths)
    if request.param == "links":
        site.pages["/llms.txt"] = "".join(f"- [x]({path})\n" for path in ["/", *paths])
    if request.param == "sitemap":
        site.pages["/sitemap.xml"] = sitemap(*(site.url + path for path in ["/", *paths]))


def test_one_language_and_one_version_are_read_and_the_rest_is_counted(site, library, editions):
    changes = library.add(site.url)
    assert changes.added == ("api/keys", "index", "start")
    counts = "3 in other languages, 3 of generated listings, 2 of other versions, 1 of a blog"
    assert f"Left out 9 pages: {counts}." in changes.notes[1]
    assert not any(path.startswith(("/fr/", "/v1/", "/blog/")) for path in asked(site))


def test_include_brings_back_what_was_left_out(site, library, editions):
    assert library.add(site.url, include=["blog", "start"]).added == ("blog/hello", "start")


def test_a_source_that_was_added_whole_keeps_its_pages(site, library, editions):
    library.add(site.url, include=["*"])
    catalogue = library.folder / "catalogue.json"
    catalogue.write_text(catalogue.read_text().replace('"selected"', '"unknown"'))
    for _ in range(2):
        changes = library.add(site.url)
        assert changes.removed == () and "Left out" not in str(changes.notes)


def test_a_thin_result_says_what_to_try(site, library):
    site.pages = {f"/ref/{name}/": page(name) for name in ("overview", "auth", "paging")}
    site.pages["/sitemap.xml"] = sitemap(*(site.url + path for path in site.pages))
    changes = library.add(f"{site.url}/ref/overview/")
    assert "Only 1 page" in changes.notes[-1] and f"try {site.url}/ref/," in changes.notes[-1]


def test_a_site_that_mkdocs_built_without_its_address(site, library, tmp_path, write):
    project = {
        "mkdocs.yml": "site_name: Kiln\ntheme: readthedocs",
        "docs/index.md": "# Kiln\n\nWelcome.",
        "docs/guide/firing.md": "# Firing\n\nHold at cone six.",
        "docs/guide/search.md": "# Search\n\nFind a glaze by its colour.",
    }
    root = write(tmp_path / "project", project)
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q"], cwd=root, check=True)
    site.serve_folder(root / "site", "/kiln/")
    assert library.add(f"{site.url}/kiln/").added == ("guide/firing", "guide/search", "index")
