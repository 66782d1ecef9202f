"""Unusual but valid replies give their page, and robots.txt binds every request that it should."""

import pytest

from tests.support.site import Answer, html, redirect, sitemap


def publish_by_sitemap(site, pages, file="/sitemap.xml"):
    site.pages |= pages
    site.pages[file] = sitemap(*(site.url + path for path in pages))


def page(name):
    return html(name, f"<p>All about {name}.</p>")


def test_a_reply_that_a_proxy_has_handled_is_the_page(site, library):
    url = site.publish({"a": Answer("# A\n", status=203)})
    site.pages["/llms.txt"] = Answer(site.pages["/llms.txt"], status=203)
    assert library.add(url).error == "" and library.texts == {"a": "# A\n"}


@pytest.mark.parametrize("target", ["{}", "{}?checked=1", "/gate?to={}"])
def test_a_redirect_that_sets_a_cookie_leads_to_the_page(site, library, target):
    url = site.publish({"a": "# A\n"})
    pages, site.pages = site.pages, {}

    def gate(request):
        path, _, query = request.path.partition("?")
        if path == "/gate":
            return redirect(query.removeprefix("to="), 302)
        if request.headers.get("Cookie") == "seen=1" or path not in pages:
            return pages.get(path, Answer(status=404))
        headers = {"Location": target.format(path), "Set-Cookie": "seen=1; Path=/"}
        return Answer(status=302, headers=headers)

    site.pages["*"] = gate
    assert library.add(url).error == "" and library.texts == {"a": "# A\n"}
    assert library.sync().error == "" and "seen" not in str(library.shelf.status)


@pytest.mark.parametrize("first", ["/sitemap.xml", "/maps/one.xml", "/a/sitemap.xml"])
def test_every_sitemap_in_robots_is_read(site, library, first):
    files = {first: "a", "/b/sitemap.xml": "b", "/maps/three.xml": "c"}
    for file, folder in files.items():
        publish_by_sitemap(site, {f"/{folder}/{n}": page(f"{folder} {n}") for n in "xy"}, file)
    site.pages["/robots.txt"] = "".join(f"Sitemap: {site.url}{file}\n" for file in files)
    assert library.add(site.url).added == ("a/x", "a/y", "b/x", "b/y", "c/x", "c/y")
    site.pages["/robots.txt"] = page("Blocked")
    assert library.sync(force=True).removed == ()
    site.pages["/maps/three.xml"] = page("Blocked")
    assert library.sync(force=True).error and len(library.texts) == 6


@pytest.mark.parametrize("form", ["sitemap", "text sitemap", "links"])
def test_a_forbidden_twin_or_redirect_target_is_not_fetched(site, library, form):
    pages = {f"/{name}": page(name) for name in "abc"} | {"/d": redirect("/private/d")}
    publish_by_sitemap(site, pages, "/list.txt")
    if form == "text sitemap":
        site.pages["/list.txt"] = "".join(f"{site.url}{path}\r\n" for path in pages)
    if form == "links":
        site.pages["/list.txt"] = "".join(f"- [x]({path})\n" for path in pages)
    site.pages |= {f"/{name}.md": f"# Twin {name}\n" for name in "abc"}
    site.pages["/robots.txt"] = "User-agent: gemdocs\nDisallow: /a.md\nDisallow: /private/"
    changes = library.add(f"{site.url}/list.txt")
    assert "robots.txt forbids it" in changes.skipped[0].cause
    assert "All about a" in library.texts["a"] and library.texts["b"] == "# Twin b\n"
    assert site.statuses("/a.md") == site.statuses("/private/d") == []


def test_a_forbidden_page_of_a_text_sitemap_is_not_fetched(site, library):
    site.pages = {f"/{name}": page(name) for name in "abc"}
    site.pages["/urls.txt"] = "".join(f"{site.url}/{name}\n" for name in "abc")
    site.pages["/robots.txt"] = f"User-agent: *\nDisallow: /b\nSitemap: {site.url}/urls.txt"
    assert library.add(site.url).added == ("a", "c") and site.statuses("/b") == []


@pytest.mark.parametrize(
    "stub",
    [
        '<meta http-equiv="refresh" content="0; url=new.html">This page has moved.',
        "<META HTTP-EQUIV=Refresh CONTENT=\"3;URL='/new.html'\"><h1>Redirecting</h1>",
        '<frameset><frame src="menu.html"><frame src="new.html"></frameset>',
    ],
)
def test_a_page_that_forwards_gives_its_target(site, library, stub):
    site.pages = {
        "/llms.txt": "- [Firing](old.html)",
        "/old.html": f"<!doctype html><html>{stub}</html>",
        "/new.html": page("Firing"),
    }
    assert library.add(f"{site.url}/llms.txt").added == ("new",)
    assert library.shelf.pages["new"].aliases == ("old",) and "All about" in library.texts["new"]
    assert library.sync().error == "" and site.statuses("/new.html") == [200, 304]


@pytest.mark.parametrize(
    "head",
    [
        '<meta http-equiv="refresh" content="300">',
        '<noscript><meta http-equiv="refresh" content="0; url=/plain"></noscript>',
    ],
)
def test_a_page_that_only_reloads_is_a_page(site, library, head):
    site.pages = {
        "/llms.txt": "- [A](a.html)",
        "/a.html": page("A").replace("<title>", head + "<title>"),
    }
    assert library.add(f"{site.url}/llms.txt").added == ("a",)


@pytest.mark.parametrize(
    "body",
    [
        '<div id="root">Loading...</div>',
        "<header><h1>Kiln</h1></header><p>Einen Moment</p><script src=a.js></script>",
        "<noscript><p>Please turn on JavaScript to see this page.</p></noscript><div></div>",
    ],
)
def test_an_empty_shell_is_skipped_and_named(site, library, body):
    shells = {f"/{n}": f"<html><head><title>{n}</title></head><body>{body}</body>" for n in "abc"}
    publish_by_sitemap(site, shells | {"/d": page("D")})
    changes = library.add(site.url)
    assert (changes.added, changes.error) == (("d",), "")
    assert [skipped.page for skipped in changes.skipped] == ["a", "b", "c"]


def test_a_page_about_passwords_is_a_page(site, library):
    form = '<form><input type="password"></form><pre>&lt;input type="password"&gt;</pre>'
    publish_by_sitemap(site, {"/forms": html("Forms", form), "/b": page("B")})
    assert library.add(site.url).added == ("b", "forms")


@pytest.mark.parametrize("opening", ["[](){#top}", "{/* draft */}", '["Kiln"](/)', "{{ title }}"])
def test_markdown_that_opens_like_json_is_a_page(site, library, opening):
    assert library.add(site.publish({"a": f"{opening}\n\n# A\n"})).added == ("a",)


def test_a_stray_nul_does_not_cost_a_page(site, library):
    links = {"a": "# Mail\0\n\nPort 2525.\n", "picture": b"\x89PNG\0\0\0\rIHDR\0\0"}
    url = site.publish(links)
    site.pages["/llms.txt"] += "- [B](/b)\n"
    site.pages["/b"] = html("B", "<h2>Questions<a href='#q'>\0</a></h2><p>Port 2525.</p>")
    assert library.add(url).skipped == (("picture", "it is not text"),)
    assert ["2525" in text and "\0" not in text for text in library.texts.values()] == [True] * 2


@pytest.mark.parametrize("form", ["/{}.html", "/{}/"])
def test_twins_are_named_as_llms_txt_specifies(site, library, form):
    paths = [form.format(name) for name in "abc"]
    publish_by_sitemap(site, {path: page(path) for path in ["/", *paths]})
    for name, path in zip(["index", *"abc"], ["/", *paths], strict=True):
        site.pages[path + ("index.html.md" if path.endswith("/") else ".md")] = f"# {name}\n"
    library.add(site.url)
    assert library.texts == {name: f"# {name}\n" for name in ["index", *"abc"]}
    assert library.shelf.pages["a"].url == site.url + paths[0]


def test_a_text_that_every_address_gives_is_no_twin(site, library):
    publish_by_sitemap(site, {f"/{name}": page(name) for name in "abc"})
    site.pages["*"] = lambda request: f"Cannot find {request.path}"
    library.add(f"{site.url}/sitemap.xml")
    assert library.texts["a"] == "# a\n\nAll about a.\n"


STEPS = ("Drying", "Firing", "Glazing", "Cooling")


@pytest.mark.parametrize("entry", ["/llms-full.txt", "/"])
def test_a_full_text_is_not_given_up_for_a_list_of_other_pages(site, library, entry):
    site.pages = {
        "/": page("Home"),
        "/llms.txt": f"# Kiln\n\n- This site: {site.url}/\n",
        "/llms-full.txt": "".join(f"# {step}\n\nIt takes hours.\n\n" for step in STEPS),
    }
    assert set(library.add(site.url + entry).added) == {step.lower() for step in STEPS}


def with_sources(site, gap):
    parts = (f"# {step} pots{gap}Source: {site.url}/docs/{step}\n\nA day.\n\n" for step in STEPS)
    return "".join(parts)


def test_an_address_may_follow_its_heading_after_a_blank_line(site, library):
    site.pages["/llms-full.txt"] = with_sources(site, "\n\n")
    assert library.add(f"{site.url}/llms-full.txt").added == tuple(sorted(STEPS))
    assert library.shelf.pages["Firing"].url == f"{site.url}/docs/Firing"
    assert len(site.requests) == 1


def test_a_page_keeps_its_id_when_it_gains_an_address(site, library):
    site.pages["/llms-full.txt"] = "".join(f"# {step} pots\n\nA day.\n\n" for step in STEPS)
    ids = library.add(f"{site.url}/llms-full.txt").added
    site.pages["/llms-full.txt"] = with_sources(site, "\n\n")
    for _ in range(2):
        assert library.sync(force=True).error == "" and tuple(library.texts) == ids
    assert library.shelf.pages["firing-pots"].url == f"{site.url}/docs/Firing"
