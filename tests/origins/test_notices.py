"""A page is replaced only by a page, and yet every real change arrives."""

import itertools
import json
import random
import string
import uuid
from dataclasses import replace
from urllib.parse import quote

import pytest

from gemdocs_hooks.build.store.refresh import survey_source
from tests.origins.published import FULL_TEXTS, MARKDOWN, NAMES, TOPICS, assert_kept
from tests.support.site import Answer, html, redirect

COUNTER = itertools.count(1)


def typed(body, kind):
    return Answer(body, headers={"Content-Type": kind})


def letters():
    return "".join(random.Random(next(COUNTER)).choices(string.ascii_uppercase, k=9))


NOTICES = {
    "request id": lambda r: html("Access denied", f"<p>Ray ID: <code>{uuid.uuid4()}</code></p>"),
    "id in Markdown": lambda r: f"# Blocked\n\nYour request was refused. Ref {next(COUNTER)}.\n",
    "id of letters": lambda r: f"# Stopped {letters()}\n\nQuote {letters()} to support.\n",
    "own path": lambda r: f"# Not found\n\nThere is nothing at {r.path} on this server.\n",
    "own path as heading": lambda r: html(r.path, f"<p>You may not read {quote(r.path, '')}.</p>"),
    "plain text": lambda r: f"upstream refused the request for {r.path}",
    "German": lambda r: "# Wartungsarbeiten\n\nWir sind in Kürze wieder für Sie da.\n",
    "Japanese": lambda r: html(
        "メンテナンス中", f"<p>ただいま{r.path}はご利用いただけません。</p>"
    ),
    "sign-in form": lambda r: html("Kiln", '<form><input name=u><input type="password"></form>'),
    "JSON": lambda r: json.dumps({"error": "rate limited", "path": r.path}),
    "JSON list": lambda r: typed('["denied"]', "application/json"),
    "XML": lambda r: '<?xml version="1.0"?><Error><Code>SlowDown</Code></Error>',
    "check for robots": lambda r: (
        "<html><body><div>Un instant</div><script></script></body></html>"
    ),
    "to a login": lambda r: redirect(f"/login?next={quote(r.path)}", 302),
    "to a login for good": lambda r: redirect("/login"),
    "to another host": lambda r: redirect("https://sso.test/", 302),
    "to the home page": lambda r: redirect("/"),
}


def forget_sketches(library):
    """As a shelf is that an earlier release filled."""
    shelf = library.shelf
    kept = ("manifest", "base", "lists", "addressed", "public", "twin", "crawl", "home")
    learnt = {key: value for key, value in shelf.status.learnt.items() if key in kept}
    catalogue = json.loads((library.folder / "catalogue.json").read_text())
    catalogue["status"]["learnt"] = learnt
    (library.folder / "catalogue.json").write_text(json.dumps(catalogue))


@pytest.mark.parametrize("notice", NOTICES)
def test_a_notice_replaces_no_page(docs, library, before, notice):
    for count in (1, 2, len(NAMES)):
        docs.site.pages |= {docs.path(name): NOTICES[notice] for name in NAMES[:count]}
        changes = library.sync(force=True)
        assert changes.error and {skipped.page for skipped in changes.skipped} == {*NAMES[:count]}
        assert library.texts == before
    docs.publish()
    assert library.sync().error == "" and library.texts == before and library.shelf.error == ""


@pytest.mark.parametrize("notice", ["id in Markdown", "Japanese", "to a login"])
@pytest.mark.parametrize("is_from_an_earlier_release", [False, True])
def test_a_site_that_stays_blocked_is_never_believed(
    docs, library, before, notice, is_from_an_earlier_release
):
    if is_from_an_earlier_release:
        forget_sketches(library)
    docs.site.pages[docs.path("glazing")] = NOTICES[notice]
    assert_kept(library, before)
    docs.site.pages = {"*": NOTICES[notice], "/login": docs.site.pages["/login"]}
    assert_kept(library, before)


@pytest.mark.parametrize("notice", sorted(NOTICES.keys() - {"to the home page"}))
def test_a_notice_is_not_stored_at_the_first_add(docs, library, notice):
    docs.site.pages |= {docs.path(name): NOTICES[notice] for name in NAMES[:2]}
    changes = library.add(docs.site.url)
    assert set(changes.added) - {"index"} == set(NAMES[2:])
    assert {skipped.page for skipped in changes.skipped} == set(NAMES[:2])


@pytest.mark.parametrize("notice", ["request id", "own path", "German", "sign-in form", "JSON"])
@pytest.mark.parametrize("path", ["/", "/llms.txt"])
def test_a_site_that_is_all_one_notice_is_no_source(site, library, notice, path):
    site.pages["*"] = NOTICES[notice]
    assert library.add(site.url + path).error and library.texts == {}


def test_a_soft_404_is_told_by_what_the_site_says_where_it_has_no_page(docs, library):
    del docs.site.pages[docs.path("cooling")]
    docs.site.pages["*"] = html("Oops", "<p>We looked everywhere for this one.</p>")
    assert [skipped.page for skipped in library.add(docs.site.url).skipped] == ["cooling"]
    assert "everywhere" not in str(library.texts) and "drying" in library.texts


def test_the_home_page_does_not_stand_in_for_a_missing_one(docs, library, before):
    del docs.site.pages[docs.path("cooling")]
    docs.site.pages["*"] = docs.site.pages["/"]
    assert_kept(library, before)


def test_a_notice_under_each_pages_own_heading_replaces_none(docs, library):
    for name, text in TOPICS.items():
        docs.write(name, name, f"{text} " * 9)
    library.add(docs.site.url)
    before = library.texts
    for name in NAMES:
        docs.write(name, name, "Subscribe to read on.")
    assert_kept(library, before)


REWRITES = {
    "a line added": lambda n, name: (f"About {name}", f"{TOPICS[name]} New."),
    "one text for all": lambda n, name: (f"About {name}", "New: see the manual."),
    "numbered": lambda n, name: (f"Chapter {n}", f"New text {n}."),
    "other headings": lambda n, name: (name[::-1], "New words only."),
    "another language": lambda n, name: ("窯の章" + "一二三四五六"[n], "New 焼成の手順です。"),
}


@pytest.mark.parametrize("rewrite", REWRITES)
def test_a_real_edit_of_every_page_arrives(docs, library, before, rewrite):
    for number, name in enumerate(NAMES):
        docs.write(name, *REWRITES[rewrite](number, name))
    changes = library.sync()
    assert changes.error == "" and set(changes.changed) == set(NAMES)
    assert all("New" in library.texts[name] for name in NAMES)


@pytest.mark.parametrize("text", ["# Page {0}\n\nText {0}, take {1}.\n", "take {1} of page {0}"])
def test_tiny_pages_that_differ_only_by_a_number_are_pages(site, library, text):
    for take in ("one", "two"):
        pages = {f"p{n}": text.format(n, take) for n in range(12)}
        assert library.add(site.publish(pages)).error == "" and library.texts == pages


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("About glazing", "Ask a potter."),
        ("Coating", TOPICS["glazing"]),
        ("Coating", "Glazing is done by brush now."),
        ("Coating", "Brush on two layers of tenmoku, and let the first dry. " * 14),
    ],
)
def test_a_real_edit_of_one_page_arrives(docs, library, before, heading, text):
    docs.write("glazing", heading, text)
    changes = library.sync()
    assert (changes.changed, changes.error) == (("glazing",), "")


@pytest.mark.parametrize("status", [301, 302])
def test_a_real_move_arrives(docs, library, before, status):
    docs.write("coats", "Coats", TOPICS["glazing"])
    docs.site.pages[docs.path("glazing")] = redirect(docs.path("coats"), status)
    assert library.sync().error == "" and library.sync().error == ""
    assert library.shelf.pages["coats"].aliases == ("glazing",)


def test_pages_that_are_merged_arrive(docs, library, before):
    docs.write("firing", "Firing", TOPICS["bisque"] + " " + TOPICS["loading"])
    for name in ("bisque", "loading"):
        docs.site.pages[docs.path(name)] = redirect(docs.path("firing"))
    assert library.sync().removed == ("bisque", "loading")
    assert library.shelf.pages["firing"].aliases == ("bisque", "loading")


def test_a_site_that_renames_every_page_arrives(docs, library, before):
    for name in NAMES:
        docs.site.pages[docs.path(f"new/{name}-2")] = docs.site.pages.pop(docs.path(name))
    docs.list(f"new/{name}-2" for name in NAMES)
    assert set(library.sync().removed) == set(NAMES)


@pytest.mark.parametrize("kept", [5, 1])
def test_a_real_removal_arrives_at_once(docs, library, before, kept):
    for name in NAMES[kept:]:
        del docs.site.pages[docs.path(name)]
    docs.list(NAMES[:kept])
    found = survey_source(library.shelf, library.planned, force=False)
    assert found.error == "" and before.keys() - found.pages.keys() == set(NAMES[kept:])


def test_a_page_that_is_no_longer_listed_goes_whatever_its_address_says(docs, library, before):
    docs.site.pages[docs.path("drying")] = redirect("/")
    docs.list(NAMES[1:])
    changes = library.sync()
    assert (changes.removed, changes.error) == (("drying",), "")


def test_a_page_that_is_converted_anew_is_the_same_page(docs, library, before):
    shelf = library.shelf
    older = {path: replace(page, digest="0" * 20) for path, page in shelf.pages.items()}
    shelf.store(older, {}, shelf.status)
    forget_sketches(library)
    docs.site.requests.clear()
    assert library.sync().error == "" and library.texts == before
    assert docs.site.statuses(docs.path("glazing")) == [200]


def test_a_stub_that_an_earlier_release_stored_gives_way_to_its_target(site, library):
    stub = html("Redirecting", "<p>This page is elsewhere now, so please follow us there.</p>")
    site.pages = {"/llms.txt": "- [x](/old)", "/old": stub, "/new": html("Firing", "<p>Hot.</p>")}
    library.add(f"{site.url}/llms.txt")
    forget_sketches(library)
    site.pages["/old"] = stub.replace(
        "<title>", '<meta http-equiv=refresh content="0;/new"><title>'
    )
    assert library.sync().error == "" and library.shelf.pages["new"].aliases == ("old",)


@pytest.mark.parametrize(
    "notice",
    [
        "# Maintenance\n\nNous revenons bientôt.\n",
        "# Maintenance\n\n- [État](/status.md)\n- [Accueil](/index.md)\n",
    ],
)
@pytest.mark.parametrize("form", ["links", *FULL_TEXTS])
def test_a_notice_in_place_of_the_listing_removes_nothing(site, library, form, notice):
    url = site.publish(MARKDOWN | {"index": "# Kiln\n\nAll about firing.\n"})
    site.pages["/llms.txt"] = FULL_TEXTS.get(form, site.pages["/llms.txt"])
    library.add(url)
    before = library.texts
    site.pages |= {"/llms.txt": notice, "/status.md": "# Status\n\nAll red.\n"}
    assert_kept(library, before)


def test_a_notice_in_place_of_a_nested_list_removes_nothing(site, library):
    url = site.publish(MARKDOWN)
    site.pages["/llms.txt"] += "- [More](/more/llms.txt)\n"
    site.pages |= {"/more/llms.txt": "- [Raku](raku.md)\n", "/more/raku.md": "# Raku\n"}
    library.add(url)
    site.pages["/more/llms.txt"] = NOTICES["German"]
    assert_kept(library, MARKDOWN | {"more/raku": "# Raku\n"})


def test_a_file_that_is_one_page_is_replaced_only_by_a_page(site, library):
    site.pages["/llms.txt"] = MARKDOWN["glazing"]
    library.add(f"{site.url}/llms.txt")
    site.pages["/llms.txt"] = NOTICES["German"]
    assert_kept(library, {"glazing": MARKDOWN["glazing"]})
    site.pages["/llms.txt"] = MARKDOWN["glazing"].replace("# glazing", "# Coats")
    assert library.sync().added == ("coats",) and list(library.texts) == ["coats"]


def test_the_command_fails_and_doctor_says_why(user, site):
    user.gemdocs("add", "kiln", site.publish(MARKDOWN))
    site.pages["/glazing.md"] = NOTICES["id in Markdown"]
    assert "glazing" in user.gemdocs("sync", "--force", status=1).stderr
    assert "glazing" in user.gemdocs("doctor", status=None).stdout
    assert "celadon" in user.gemdocs("get", "kiln/glazing").stdout
