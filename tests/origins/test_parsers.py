"""The parsers' behaviour on arbitrary text."""

from contextlib import suppress

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.html import convert
from gemdocs_hooks.build.origins.site import addresses, fulltext, linklist, sitemap
from gemdocs_hooks.build.origins.site.addresses import resolve_link
from gemdocs_hooks.build.origins.site.html_page import HtmlPage
from gemdocs_hooks.build.origins.site.reply import HttpReply
from gemdocs_hooks.build.origins.site.steady_text import Wording

BASE = httpx.URL("https://kiln.test/docs/")


def made_of(pieces):
    return st.lists(st.sampled_from(pieces.split("|")), max_size=30).map("".join)


@given(st.lists(made_of("word|\n| |```|~~~|# x|---|[a](/b)"), min_size=2, max_size=5))
def test_full_text_with_addresses_loses_no_page_and_no_word(bodies):
    text = "".join(f"# T\nSource: /{n}\n{body}\n" for n, body in enumerate(bodies))
    parts = fulltext.split_addressed(text, lambda url: True)
    assert [(p.url, p.text.count("word")) for p in parts] == [
        (f"/{n}", body.count("word")) for n, body in enumerate(bodies)
    ]


@given(made_of("word\n|# T\n|## T\n|---\n\n|```\n|=== a.md ===\n|\n|> q\n"))
def test_full_text_without_addresses_loses_no_word(text):
    parts = fulltext.split_unaddressed(text)
    assert sum(part.text.count("word") for part in parts) == text.count("word")


@given(made_of("/|//|..|%2e|%|%ff|\\|?|#|:|@|[|]|é|\0| |a|.md|index|.html|http:|xn--|99999"))
def test_any_link_gives_no_address_or_one_with_a_clean_id(link):
    if url := resolve_link(BASE, link):
        path = addresses.Site(BASE, frozenset()).names(url)[0]
        assert path and path.isprintable() and ".." not in path.partition("?")[0].split("/")
        assert httpx.URL(addresses.human(url)).host == addresses.twin(url, ".md").host == url.host


@given(made_of("<urlset>|</urlset>|<url>|</url>|<loc>|</loc>|a|&|&#0;|<![CDATA[|]]>|<?xml ?>"))
def test_a_sitemap_is_read_or_refused(text):
    with suppress(ValueError):
        assert all(address for address, _ in sitemap.parse(text).pages)


@given(made_of("<h1>|<h2 id=a>|</h1>|<pre>|<div>|<br>|<nav>|<main>|<a href=#>|<table>|<td>|<li>|x"))
def test_any_html_converts(page):
    assert "<" not in convert(Original(page.encode())).markdown.replace("<#>", "")


@given(
    made_of(
        "<a href='|<base href='|<frame src='|<meta http-equiv=refresh content='0;|'>|<header>|<nav>"
        "|</html>|<script>|<!--|/|..|%|\0|é| |?|#|//|[|a.html"
    )
)
def test_any_html_leads_only_to_pages_below_the_base(text):
    page = HtmlPage(HttpReply(BASE, 200, httpx.Headers(), text.encode(), BASE))
    site = addresses.Site(BASE, frozenset([BASE.netloc]))
    assert page.forward is None or page.forward.scheme == "https"
    assert not (page.is_sign_in and page.is_shell)
    for url in filter(None, (site.page_linked_as(page.base, link) for link in page.targets)):
        assert f"{url}/".startswith(str(BASE)) and " " not in addresses.path_of(url)


@pytest.mark.parametrize("unit", ["[", "[a](", "`", " ", "\n", "---\n", "# (", "<page>\n", "="])
def test_long_runs_do_not_hang_a_parser(unit):
    text = unit * 200_000
    assert linklist.parse(text).links == []
    assert fulltext.split_addressed(text, lambda url: True) == []
    assert not linklist.ends_within_link(text) and len(Wording.of(text, BASE).heading) <= 1
    assert len(fulltext.split_unaddressed(text)) <= 1 and not sitemap.read(text, True)
