"""Each form that a site's documentation comes in gives the right pages."""

import asyncio
import gzip
import subprocess
import sys

import pytest

from tests.support.site import Answer, html, redirect, sitemap

CODE = "```sh\n# a comment\n```"
ADDRESSED = {
    "link headings": "# Docs\n\n# [Modes (`beta`)](@/modes.md)\n\nONE\n\n# [Keys](@/keys.md)\nTWO",
    "spaced out": "# Modes\n\n\nURL: @/modes\n\nONE\n\n# Keys\n\n\nURL: @/keys\n\nTWO",
    "mintlify": "# Modes\nSource: @/modes\n\nONE\nSource: @/prose\n\n# Keys\nSource: @/keys\nTWO",
    "fumadocs": "# Modes (/modes)\n\nONE\n\n# Keys (/keys)\n\nTWO",
    "fumadocs with a file": (
        "# Modes\nURL: /modes\nSource: https://git.test/m.mdx\n\nONE\n\n"
        "# Keys\n\nSource: https://git.test/k.mdx\nURL: /keys\n\nTWO"
    ),
    "vitepress": (
        "---\nurl: /modes.md\n---\n# Modes\nONE\n\n---\n\n"
        "---\nurl: >-\n  /keys.md\ndescription: x\n---\n# Keys\nTWO"
    ),
    "cloudflare": (
        "<page>\n---\ntitle: Modes\nsource_url:\n  html: @/modes\n  md: @/modes/index.md\n---\n"
        "ONE\n</page>\n\n<page>\n---\ntitle: Keys\nsource_url:\n  html: @/keys\n---\nTWO\n</page>"
    ),
}
UNADDRESSED = {
    "starlight": "<SYSTEM>All of it</SYSTEM>\n\n# Modes\n\n> About\n\nONE\n\n# Keys\n\nTWO",
    "mkdocs": "# Guides\n\n# Modes\n\nONE\n# Keys\n\nTWO",
    "docusaurus": "# Site\n\n> All\n\n## Modes\n\n## Usage\nONE\n\n---\n\n## Keys\n\nTWO",
    "context": '<project><doc title="Modes" desc="d">ONE\n</doc><doc title="Keys">TWO</doc>',
    "home-made": "=== docs/modes.md ===\nONE\n\n=== docs/keys.md ===\nTWO",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("form", ADDRESSED | UNADDRESSED)
def test_full_text_is_split_into_its_pages(site, library, form, newline):
    text = (ADDRESSED | UNADDRESSED)[form].replace("@", site.url)
    text = text.replace("ONE", f"ONE\n{CODE}\nafter")
    site.pages["/any.txt"] = "\ufeff" + text.replace("\n", newline)
    assert library.add(f"{site.url}/any.txt").added == ("keys", "modes")
    texts = library.texts
    assert f"ONE\n{CODE}\nafter" in texts["modes"] and "TWO" not in texts["modes"]
    assert texts["keys"].endswith("TWO\n")
    assert not any(mark in "".join(texts.values()) for mark in ("<SYSTEM", "page>", "doc>"))
    cited = "/modes" if form in ADDRESSED else "/any.txt"
    assert library.shelf.pages["modes"].url == site.url + cited


def test_a_marker_of_the_site_splits_inside_an_open_fence_and_a_foreign_one_does_not(site, library):
    site.pages["/llms.txt"] = (
        f"# [A](/a.md)\n```\nopen\n# [B]({site.url}/b.md)\n# [Other](https://other.test/c.md)\nx"
    )
    assert library.add(f"{site.url}/llms.txt").added == ("a", "b")
    assert "other.test" in library.texts["b"]


def test_full_text_costs_one_request_and_has_the_ids_of_the_installed_docs(site, library):
    paths = ["docs", "docs/cli/checkpointing", "docs/hooks", "docs/hooks/reference"]
    site.pages["/llms.txt"] = "".join(
        f"# [T](http://cli.test/{path}.md)\n\nSee [more](/more.md) on {path}.\n\n" for path in paths
    )
    added = library.add(f"{site.url}/llms.txt").added
    assert added == ("cli/checkpointing", "hooks/index", "hooks/reference", "index")
    assert library.shelf.pages["hooks/index"].url.endswith("//cli.test/docs/hooks")
    assert library.sync(force=True).changed == ()
    assert [request.status for request in site.requests] == [200, 304]


def test_full_text_without_addresses_gives_way_to_the_link_list(site, library):
    site.publish({"guide/modes": "# Modes\n"})
    site.pages["/llms-full.txt"] = UNADDRESSED["mkdocs"]
    assert library.add(f"{site.url}/llms-full.txt").added == ("guide/modes",)


def test_links_resolve_against_the_final_address_and_keep_their_summaries(site, library):
    site.pages = {
        "/llms.txt": redirect("/v2/llms.txt"),
        "/v2/llms.txt": "# X\n## Guides\n### Basics\n- [A](a.md#top): the first\n- [A](./a.md)\n"
        "* [B [new]](/v2/b/index.md)\n- [C](c.md.txt)\n- [Git](https://git.test/x)\n"
        "- [API](openapi.json)\n- [Mail](mailto:a@b.test)\n- [File](file:///etc/passwd)",
        "/v2/a.md": "a",
        "/v2/b/index.md": "b",
        "/v2/c.md.txt": "c",
    }
    changes = library.add(f"{site.url}/llms.txt")
    assert (changes.added, changes.skipped) == (("a", "b", "c"), ())
    pages = library.shelf.pages
    assert (pages["a"].title, pages["a"].summary) == ("A", "Guides > Basics: the first")
    assert [p.url.removeprefix(site.url) for p in pages.values()] == ["/v2/a", "/v2/b/", "/v2/c"]
    assert site.statuses("/v2/a.md") == [200]


def test_nested_lists_are_followed_but_never_above_the_given_one(site, library):
    site.pages = {
        "/p/llms.txt": "- [Root](/llms.txt)\n- [Child](/p/q/llms.txt)\n- [A](a.md)",
        "/p/q/llms.txt": "- [Parent](/p/llms.txt)\n- [B](b.md)",
        "/p/a.md": "a",
        "/p/q/b.md": "b",
    }
    assert library.add(f"{site.url}/p/llms.txt").added == ("a", "q/b")
    assert (site.statuses("/llms.txt"), site.statuses("/p/llms.txt")) == ([], [200])
    site.pages["/p/q/llms.txt"] = Answer(status=500)
    assert "HTTP 500" in library.sync(force=True).error
    assert library.texts == {"a": "a", "q/b": "b"}


def test_of_overlapping_sets_only_the_full_one_is_read(site, library):
    site.pages["/llms.txt"] = (
        "- [S](/llms-small.txt)\n- [F](/llms-full.txt)\n- [T](_llms-txt/t.txt)"
    )
    site.pages["/llms-full.txt"] = UNADDRESSED["starlight"]
    assert library.add(f"{site.url}/llms.txt").added == ("keys", "modes")
    assert site.statuses("/llms-small.txt") == site.statuses("/_llms-txt/t.txt") == []


def test_a_readme_is_a_page_and_its_markdown_links_are_followed(site, library):
    site.pages["/llms.txt"] = "# Tool\n\nIt sorts. Read [the guide](guide.md) or [news](/news).\n"
    site.pages["/guide.md"] = "# Guide\n"
    assert library.add(f"{site.url}/llms.txt").added == ("guide", "tool")
    assert "It sorts." in library.texts["tool"]


def test_a_list_of_only_foreign_links_says_so(site, library):
    site.pages["/llms.txt"] = "# X\n- [A](https://example.test/a.md)\n- [B](https://example.test/b)"
    assert "All its 2 links are outside" in library.add(f"{site.url}/llms.txt").error


@pytest.mark.parametrize("form", [".md", "/index.md", ".md.txt"])
def test_the_twin_pattern_is_learnt_once_and_the_human_page_is_cited(site, library, form):
    site.pages = {f"/{name}{form}": f"# {name}\n" for name in "abc"}
    site.pages["/sitemap.xml"] = sitemap(*(f"{site.url}/{name}/" for name in "abcd"))
    site.pages["/d/"] = html("D", "<p>No twin.</p>")
    library.add(f"{site.url}/sitemap.xml")
    assert library.texts == {"a": "# a\n", "b": "# b\n", "c": "# c\n", "d": "# D\n\nNo twin.\n"}
    assert library.shelf.pages["a"].url == f"{site.url}/a/"
    site.requests.clear()
    library.sync()
    assert sorted(request.status for request in site.requests) == [200, 304, 304, 304, 304, 404]


def test_markdown_is_asked_for_by_content_negotiation(site, library):
    site.pages["/llms.txt"] = "- [A](/a)"
    site.pages["/a"] = lambda r: "*md*" if "text/markdown" in r.headers["Accept"] else html("A", "")
    library.add(site.url)
    assert library.texts == {"a": "*md*"}


@pytest.mark.parametrize("index", ["/sitemap-index.xml", "/maps/named-in-robots.xml"])
def test_a_sitemap_index_is_found_unpacked_and_filtered(site, library, index):
    listed = ["/docs/a/", "/docs/private/b/", "/docs/404.html", "/fr/docs/a/", "/docs-old/c"]
    urls = "".join(
        f"<s:url><s:loc> {site.url}{path} </s:loc><s:lastmod>2026-01-02</s:lastmod>"
        f"<i:image><i:loc>{site.url}/docs/picture</i:loc></i:image></s:url>"
        for path in listed
    )
    site.pages = {
        index: f"<sitemapindex><sitemap><loc>{site.url}/0.bin</loc></sitemap></sitemapindex>",
        "/0.bin": gzip.compress(f'<s:urlset xmlns:s="s" xmlns:i="i">{urls}</s:urlset>'.encode()),
        "/robots.txt": f"User-agent: *\nDisallow: /*/private/\nSitemap: {site.url}{index}",
        **{path: html(path, "<p>Text</p>") for path in listed},
    }
    changes = library.add(f"{site.url}/docs")
    assert changes.added == ("a",)
    assert changes.skipped == (("private/b", "robots.txt forbids it"),)
    assert library.shelf.pages["a"].published == "2026-01-02"
    assert all(request.headers["User-Agent"].startswith("gemdocs") for request in site.requests)
    assert library.sync().error == "" and list(library.texts) == ["a"]


def test_a_prefix_that_leaves_nothing_is_reported(site, library):
    site.pages["/sitemap.xml"] = sitemap(f"{site.url}/a")
    assert f"outside {site.url}/base/" in library.add(f"{site.url}/base/").error


def test_a_redirect_to_the_first_page_does_not_narrow_the_site(site, library):
    site.publish({"start/intro": "# Intro\n", "api/keys": "# Keys\n"})
    site.pages |= {"/": redirect("/start/intro"), "/start/intro": "# Intro\n\n- [A](/a)\n"}
    assert library.add(site.url).added == ("api/keys", "start/intro")


def test_filters_apply_before_any_page_is_fetched(site, library):
    url = site.publish({name: name for name in ("docs/api/a", "docs/api/old/b", "blog/c")})
    assert library.add(url, include=["api/**"], exclude=["/docs/*/old"]).added == ("api/a",)
    assert len(site.requests) == 2
    library.source = library.source.model_copy(update={"include": ["blog"]})
    changes = library.sync(ttl_hours=24)
    assert (changes.added, changes.removed) == (("blog/c",), ("api/a",))


def test_addresses_that_look_alike_are_distinct_pages(site, library):
    paths = ["/a-b", "/a/b", "/a%2Fb", "/A", "/a", "/p?v=1", "/p?v=2", "/docs/a", "/%E8%A8%AD"]
    site.pages = {path: f"# {path}\n" for path in paths}
    site.pages["/llms.txt"] = "".join(f"- [x]({path})\n" for path in paths)
    library.add(f"{site.url}/llms.txt")
    first = library.texts
    assert sorted(first.values()) == sorted(f"# {path}\n" for path in paths) and "設" in first
    site.pages["/llms.txt"] = "".join(f"- [x]({path})\n" for path in reversed(paths))
    library.sync()
    assert library.texts == first


def test_a_refresh_works_from_async_code(site, library):
    async def add():
        return library.add(site.publish({"a": "# A\n"}))

    assert asyncio.run(add()).added == ("a",)


@pytest.mark.parametrize("theme", ["mkdocs", "readthedocs"])
def test_a_site_that_mkdocs_built(site, library, tmp_path, write, theme):
    code = "```python\nif max_size:\n    # why\n    run(a_b)\n```"
    project = {
        "mkdocs.yml": f"site_name: Kiln\nsite_url: {site.url}/kiln/\ncopyright: FOOTER\n"
        f"theme: {{name: {theme}, highlightjs: false}}\n"
        "markdown_extensions: [attr_list, {toc: {permalink: true}}]",
        "docs/index.md": "# Kiln\n\nWelcome.",
        "docs/guide/firing.md": f"# Firing\n\nCafé 設定\n\n## Heat {{#hot}}\n\n{code}\n\n"
        "| Cone | Degrees |\n| --- | --- |\n| 6 | 1222 |",
    }
    root = write(tmp_path / "project", project)
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q"], cwd=root, check=True)
    site.serve_folder(root / "site", "/kiln/")
    assert library.add(f"{site.url}/kiln/").added == ("guide/firing", "index")
    assert library.texts["guide/firing"] == (
        f"# Firing\n\nCafé 設定\n\n## Heat [#hot]\n\n{code}\n\n"
        "| Cone | Degrees |\n| --- | --- |\n| 6 | 1222 |\n"
    )
    assert library.shelf.pages["guide/firing"].url == f"{site.url}/kiln/guide/firing/"


def test_markdown_that_opens_with_a_tag_is_markdown_whatever_its_label(site, library):
    text = "<head><title>A</title></head>\n\n## Use\n\n<Card />"
    library.add(site.publish({"a": Answer(text, headers={"Content-Type": "text/html"})}))
    assert library.texts == {"a": text}


def test_a_list_with_wordy_groups_is_still_a_list(site, library):
    group = "# Group {0}\n\nAbout it.\nAnd more.\n\n- [Page](/{0}.md)\n  : summary\n"
    site.pages = {"/llms.txt": "".join(map(group.format, "abcde")), "*": lambda r: r.path}
    assert set("abcde") <= set(library.add(f"{site.url}/llms.txt").added)


def test_ids_hold_when_the_entry_moves_to_a_new_release(site, library):
    for release in ("v1", "v2"):
        site.pages = {"/llms.txt": redirect(f"/{release}/llms.txt", 302)}
        site.pages |= {f"/{release}/llms.txt": "- [A](a.md)", f"/{release}/a.md": release}
        library.add(f"{site.url}/llms.txt")
        assert library.texts == {"a": release}
