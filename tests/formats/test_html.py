import pytest

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.html import convert

CASES = {
    "docusaurus": (
        "<header><a href=/>Logo</a></header><main><p>Edit</p><article><nav>Crumbs</nav>"
        "<header><h1>Modes</h1></header><p>Text<button>Copy</button></p><script>x()</script>"
        "<footer>Next</footer></article></main>",
        "# Modes\n\nText\n",
    ),
    "starlight": (
        "<main><h1>Modes</h1><p>Banner</p><div class=sl-markdown-content><h2 id=m>Use</h2>"
        "<a class=sl-anchor-link href=#m><span class=sr-only>Section titled Use</span></a>"
        "<aside><p>Tip: <a href=/t>this</a></p></aside></div></main>",
        "# Modes\n\n## Use [#m]\n\nTip: [this](/t)\n",
    ),
    "title only": ("<title>Modes</title><p>max_size * 2", "# Modes\n\nmax_size * 2\n"),
    "heading links": (
        "<h2 id=a>A<a href=#a>¶</a></h2><h2 id=b>B <a href=#b>\u200b</a></h2>"
        "<h2><a href=#c>C</a></h2><h2><a href=#d>#</a> D</h2>",
        "## A [#a]\n\n## B [#b]\n\n## C\n\n## D\n",
    ),
    "a div for each line": (
        "<pre data-language=js><code><div class=ec-line><div class=code><span>a</span>"
        "<span>.b</span></div></div><div class=ec-line><div class=code>\n</div></div>"
        "<div class=ec-line><div class=code><span>  c</span></div></div></code></pre>",
        "```js\na.b\n\n  c\n```\n",
    ),
    "lines that have their breaks": (
        "<pre><span class=line>a</span>\n<span class=token-line>b<br></span>c<br>d</pre>",
        "```\na\nb\nc\nd\n```\n",
    ),
    "a fence in code": ("<pre>```\nx\n```</pre>", "````\n```\nx\n```\n````\n"),
    "hidden text": (
        "<div class=vp-doc><div style='display: none' hidden>Models, go away</div>"
        "<i aria-hidden=true>icon</i><div role=tabpanel hidden>yarn add</div><!-- note --></div>",
        "yarn add\n",
    ),
    "cards": ("<main><p>All</p><article>A</article><article>B</article></main>", "All\n\nA\n\nB\n"),
    "odd numbers": ("<ol start=²><li>a</ol>", "1. a\n"),
    "a very long list": ("<ol>" + "<li>a" * 1001, "- a\n" * 1001),
    "deep nesting": ("<div>" * 280 + "a", "a\n"),
    "nothing": ("<title>App</title><div id=root></div>", ""),
}


@pytest.mark.parametrize(("page", "markdown"), CASES.values(), ids=CASES)
def test_only_the_pages_own_text_is_kept(page, markdown):
    assert convert(Original(page.encode())).markdown == markdown


def test_endless_nesting_is_refused():
    with pytest.raises(ValueError, match="nested too deeply"):
        convert(Original(b"<div>" * 5000 + b"a"))


def test_the_title_and_publication_date_are_read():
    page = b"<meta property=article:published_time content=2026-03-04><h1>A <a href=#a>#</a></h1>"
    assert convert(Original(page))[:2] == ("A", "2026-03-04")
