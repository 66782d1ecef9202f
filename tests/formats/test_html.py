import pytest

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.html import convert
from tests.formats.html_pages import as_read, outline_of
from tests.support.user import write_files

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
        "## A [#a]\n\n## B [#b]\n\n## C\n\n## D [#d]\n",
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
    "changed lines that are divs": (
        "<pre><div class='ec-line del'><div class=code>a</div></div>"
        "<div class='ec-line ins'><div class=code>b</div></div></pre>",
        "```\n- a\n+ b\n```\n",
    ),
    "the site's name and a link to edit": (
        "<title>Keys | Kiln</title><header><h1>Kiln</h1></header><h1>Keys</h1><p>Two.</p>"
        "<a href=/e>Edit this page</a>",
        "# Keys\n\nTwo.\n",
    ),
    "a fence in code": ("<pre>```\nx\n```</pre>", "````\n```\nx\n```\n````\n"),
    "hidden text": (
        "<div class=vp-doc><div style='display: none' hidden>Models, go away</div>"
        "<i aria-hidden=true>icon</i><div role=tabpanel hidden>yarn add</div><!-- note --></div>",
        "yarn add\n",
    ),
    "cards": ("<main><p>All</p><article>A</article><article>B</article></main>", "All\n\nA\n\nB\n"),
    "odd numbers": ("<ol start=²><li>a</ol>", "1. a\n"),
    "a very long list": ("<ol>" + "<li>a" * 1001, "".join(f"{n + 1}. a\n" for n in range(1001))),
    "deep nesting": ("<div>" * 280 + "a", "a\n"),
    "nothing": ("<title>App</title><div id=root></div>", ""),
}


@pytest.mark.parametrize(("page", "markdown"), CASES.values(), ids=CASES)
def test_only_the_pages_own_text_is_kept(page, markdown):
    assert convert(Original(page.encode())).markdown == markdown


LONG = "words that make a sentence of some length, as prose does"
SHOWN = {
    "raised and lowered": (
        "2<sup>32</sup> - 1, 2<sup>n + 1</sup>, 10<sup>-3</sup>, x<sub>i</sub>, 1<sup>st</sup>, "
        "Kiln<sup>®</sup>, <code>2<sup>8</sup></code>",
        "2^32 - 1, 2^(n + 1), 10^-3, x_i, 1st, Kiln®, `2^8`",
    ),
    "struck out": (
        "Pass <del>--legacy </del>--new <s>a<br>b</s>",
        "Pass ~~--legacy~~ --new ~~a~~\n~~b~~",
    ),
    "footnotes, which are no powers": (
        "Up to 100<sup><a href=#n2>2</a></sup> or 10<a href=#n3><sup>3</sup></a>",
        "Up to 100[2] or 10[3]",
    ),
    "struck by a style": ("<span style='text-decoration: line-through'>30</span> 60", "~~30~~ 60"),
    "icons named by their class": (
        "<table><tr><th>A<th>B<tr><td><svg class='lucide lucide-check'></svg>"
        "<td><i class='glyphicon glyphicon-remove'></i></table>",
        "| A | B |\n|-|-|\n| check | remove |",
    ),
    "struck blocks": ("<del><p>Old.</p></del><p>New.", "> Struck out:\n> Old.\nNew."),
    "buttons": (
        "<p>Click <button>Save</button>.</p><p>Press <button>Copy</button> now.</p>"
        "<div><button>Dark mode</button></div>",
        "Click Save.\nPress Copy now.",
    ),
    "a folded answer": (
        "<div><button aria-expanded=false aria-controls=a>Why?</button><p id=a hidden>So.</div>",
        "Why?\nSo.",
    ),
    "a warning by its colour": (
        "<div class='box box--danger'><p>Hot.</div><div class=warning><p>Warning: cold.</div>",
        "**Danger:**\nHot.\nWarning: cold.",
    ),
    "a badge": ("<p>fire<span class=badge>deprecated</span>", "fire deprecated"),
    "text that looks like markup": (
        r"<p>Put &lt;title&gt; and &amp;amp; in C:\kiln\_logs: ^\$\d+\(a\)$ f[i](x)<p># of tries",
        "Put <title> and &amp; in C:\\kiln\\_logs: ^\\$\\d+\\(a\\)$ f[i](x)\n# of tries",
    ),
    "pictures": (
        "<p>Press <img alt=Run src=r.png> now.<p><img alt=Logo>"
        "<p><img alt='A kiln with its door open'>",
        "Press Run now.\n(Image: A kiln with its door open)",
    ),
    "icons in cells": (
        "<table><tr><th>A<th>B<th>C<th>D<th>E<tr><td><img alt=yes src=a.png><td><img src=i/no.svg>"
        "<td><svg><title>partly</title></svg><td><i class='fa fa-check'></i>"
        "<td><span aria-hidden=true>✓</span><span class=sr-only>Yes</span></table>",
        "| A | B | C | D | E |\n|-|-|-|-|-|\n| yes | no | partly | check | ✓ |",
    ),
    "a header of two rows": (
        "<table><tr><th rowspan=2>Plan<th colspan=2>Limit<tr><th>Soft<th>Hard"
        "<tr><td colspan=99>Paid<tr><td>basic<td><code>a|b</code><td>7</table>",
        "| Plan | Limit Soft | Limit Hard |\n|-|-|-|\n| Paid |\n| basic | `a\\|b` | 7 |",
    ),
    "a first row that is no header": (
        "<table><caption>Limits</caption><tr><td>heat<td>900<tr><td>wait<td>45</table>",
        "Limits\n| | |\n|-|-|\n| heat | 900 |\n| wait | 45 |",
    ),
    "code in a cell": (
        "<table><tr><th>Flag<th>Use<tr><td><code>-a</code><td><pre>if a:\n  b</pre></table>",
        "**Flag:**\n- `-a`\n  **Use:**\n  ```\n  if a:\n    b\n  ```",
    ),
    "a table by its roles": (
        "<div role=table><div role=row><span role=columnheader>A</span><span role=columnheader>B"
        "</span></div><div role=row><span role=cell>1</span><span role=cell>2</span></div></div>",
        "| A | B |\n|-|-|\n| 1 | 2 |",
    ),
    "line numbers in a column": (
        "<table><tr><td><pre>1\n2</pre>"
        "<td><pre><code class=language-yaml>a:\n  b: 1</code></pre></table>",
        "```yaml\na:\n  b: 1\n```",
    ),
    "line numbers in each line": (
        "<pre class=line-numbers><span class=line><span class=ln>1</span>a:\n</span>"
        "<span><span style='user-select:none'>2</span>  7\n</span></pre>",
        "```\na:\n  7\n```",
    ),
    "a row for each line": (
        "<table>\n<tr><td class=blob-num></td><td>a:</td></tr>\n<tr><td class=blob-num></td>"
        "<td>  b</td></tr></table>",
        "```\na:\n  b\n```",
    ),
    "a column of data named as line numbers are": (
        "<table><tr><th>Line<th>Use<tr><td class=lineno>7<td>a</table>",
        "| Line | Use |\n|-|-|\n| 7 | a |",
    ),
    "changed lines": (
        "<pre><span class='line diff remove'>a</span>\n<span class='line diff add'>b</span></pre>",
        "```\n- a\n+ b\n```",
    ),
    "tabs by their order": (
        "<ul role=tablist><li role=tab>Stable<li role=tab>Nightly</ul>"
        "<div><div role=tabpanel>get 4</div><div role=tabpanel hidden>get 5</div></div>",
        "**Stable**\nget 4\n**Nightly**\nget 5",
    ),
    "tabs by their ids": (
        "<ul class=nav-tabs><li><a href=#b>B</a><li><a href=#a>A</a></ul>"
        "<div id=a>one</div><div id=b style=display:none>two</div>",
        "**A**\none\n**B**\ntwo",
    ),
    "a formula": (
        "<p>So <span class=katex><span><math><semantics><mi>x</mi><annotation encoding="
        "application/x-tex>x^2</annotation></semantics></math></span><span aria-hidden=true>x2"
        "</span></span> or <math><mfrac><mn>1</mn><msup><mi>n</mi><mn>2</mn></msup></mfrac></math>",
        "So $x^2$ or 1/(n^2)",
    ),
    "numbers of a list": ("<ol start=7><li>a<li value=10>b<li>c</ol>", "7. a\n10. b\n11. c"),
    "a sphinx signature": (
        "<dl class=py><dt class=sig id=kiln.fire><span class=descclassname>kiln.</span><span "
        "class=descname>fire</span>(<em>pot</em>, <em>*</em>, <em>**options</em>)<dd>Heats.</dl>",
        "## `kiln.fire` @kiln.fire\n```\nkiln.fire(pot, *, **options)\n```\nHeats.",
    ),
    "a version beside a member": (
        "<summary><section id=method.quench><span class=rightside><span class=since>2.5.0</span>"
        " · <a class=src href=s.html>Source</a></span>"
        "<h4 class=code-header>fn quench(&amp;self)</h4></section></summary><p>Cools.",
        "#### `fn quench(&self)` @method.quench\nSince 2.5.0\nCools.",
    ),
    "doxygen": (
        "<div class=header><div class=title>Tutorial</div></div><div class=fragment>"
        "<div class=line>if (cold)</div>\n<div class=line>    "
        "<a href=k.html>fire</a>(*pot);</div></div>"
        "<table class=memname><tr><td>void fire<td>(<td>Pot *<td><em>pot</em>,<tr><td><td><td>int"
        "<td><em>heat</em> )</table>",
        "# Tutorial @tutorial\n```\nif (cold)\n    fire(*pot);\n```\n"
        "```\nvoid fire(Pot *pot, int heat)\n```",
    ),
    "headings in a list": ("<ul><li><h3 id=f>fire</h3>Heats.</ul>", "### fire @f\nHeats."),
    "one card": (
        "<main><h1>A</h1><p>Text.</p><article><h2>Related</h2><p>Card text</p></article></main>",
        "# A @a\nText.\n## Related @related\nCard text",
    ),
    "menus": (
        "<div class=topNav><a href=a>Tree</a></div><h1>A</h1><p>Text.</p><div class=col-sidebar>"
        "<h3>Settings</h3></div><div class=search-results><h1>Nothing found</h1></div>",
        "# A @a\nText.",
    ),
    "text that is named as menus are": (
        f"<div class=has-sidebar><section id=search><p>Brief.</section>"
        f"<div class=sidebar><p>{LONG}",
        f"Brief.\n{LONG}",
    ),
    "a short page in a wrapper that is named as a search box is": (
        "<div class=search-noresults><h1>A</h1>Hi.</div><div class=search-results><h1>No results",
        "# A @a\nHi.",
    ),
    "text after the end": ("<p>a</p></body></html><p>b\0c", "a\nbc"),
    "base64": (
        f"<p>See <a href='data:text/plain;base64,{'A' * 80}'>this</a> or <a href='https://p.test/#"
        f"{'A' * 900}'>that</a><img src='data:image/png;base64,{'A' * 900}'>",
        "See this or that",
    ),
}


@pytest.mark.parametrize(("page", "read"), SHOWN.values(), ids=SHOWN)
def test_passages_say_what_a_reader_sees(page, read):
    assert as_read(page) == read


TITLES = {
    "the book's name above": (
        "<title>Cooling - Book</title><h1>Book</h1><main><h2>Cooling",
        "Cooling",
    ),
    "the site's name, linked": ("<h1><a href=/>Site</a></h1><h1>Cooling</h1>", "Cooling"),
    "an h1 for each section": ("<title>Cooling</title><h1>1. Why</h1><h1>2. How</h1>", "Cooling"),
    "an h1 outside": ("<title>Cooling | Site</title><h1>Cooling</h1><main>a</main>", "Cooling"),
    "no h1": ("<title>Kiln (API 2)</title><h2>Class Kiln</h2><h2>Fields</h2>", "Class Kiln"),
}


@pytest.mark.parametrize(("page", "title"), TITLES.values(), ids=TITLES)
def test_title(page, title):
    assert outline_of(page).title == title


@pytest.mark.parametrize(
    ("base", "address"),
    [
        ("", "https://kiln.test/guide/api/b%281%29.html"),
        ("/", "https://kiln.test/api/b%281%29.html"),
    ],
)
def test_links_lead_where_a_browser_would_go(base, address):
    page = f"<base href='{base}'><a href='api/b(1).html'>API</a> <a href=//far.test/>far</a>"
    url = "https://kiln.test/guide/a.html"
    assert outline_of(page, url).lines[0] == f"[API]({address}) [far](https://far.test/)"
    assert as_read(page, url) == "API [far](https://far.test/)"


def test_endless_nesting_is_refused():
    with pytest.raises(ValueError, match="nested too deeply"):
        convert(Original(b"<div>" * 5000 + b"a"))


def test_the_title_and_publication_date_are_read():
    page = b"<meta property=article:published_time content=2026-03-04><h1>A <a href=#a>#</a></h1>"
    assert convert(Original(page))[:2] == ("A", "2026-03-04")


def test_get_and_the_hook_give_what_the_page_shows(user):
    page = r"<h1>Zebra crossing</h1><p>A zebra crossing has 2<sup>8</sup> &lt;b&gt; in C:\a\_b."
    folder = write_files(user.home / "kiln", {"zebra.html": page})
    user.gemdocs("add", "kiln", folder)
    shown = r"A zebra crossing has 2^8 <b> in C:\a\_b."
    assert shown in user.gemdocs("get", "kiln/zebra").stdout
    assert shown in user.ask("kiln zebra crossing", env={"GEMDOCS_THRESHOLD": "0"})
