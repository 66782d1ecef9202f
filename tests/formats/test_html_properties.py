"""Pages are made from a known text, so what a reader sees of each is known too."""

import html
import itertools
import re

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.html import convert
from gemdocs_hooks.build.pages.passages import cut
from tests.formats.html_pages import as_read, outline_of
from tests.pages.reading import checked_text

LIKE_MARKUP = [
    *"\\`*_[](){}<>&#|!~$=+-.:/?\"' ",
    *["a", "b", "1", "1. ", "é", "```", "~~~", "**", "---", "<b>", "</b>", "<br>", "<Tab>", "<!--"],
    *["-->", "&amp;", "&#35;", "[a](b)", "![a](b)", "[a]: b.c", "{.a}", "{#a}", "[#a]", "[!NOTE]"],
    *["::: tip", "!!! note", "/// a", '=== "a"', "{% a %}", "{{< a >}}", "{/*", "*/}", "$$ "],
    *['import a from "b"', "export const a =", "<SYSTEM>", "[Section titled "],
]
scraps = st.lists(st.sampled_from(LIKE_MARKUP), max_size=6).map("".join)
texts = st.tuples(scraps, scraps).map("x".join).map(lambda text: " ".join(text.split()))
thorough = settings(max_examples=300)


@thorough
@given(st.lists(texts, min_size=1, max_size=3), st.sampled_from(["p", "div", "span"]))
def test_text_is_never_read_as_markup(lines, tag):
    assume(not any("\\```" in line or "\\~~~" in line for line in lines))
    page = "<br>".join(f"<{tag}>{html.escape(line)}</{tag}>" for line in lines)
    # Only a line that would open a fence keeps its backslash.
    assert as_read(page).replace("\\```", "```").replace("\\~~~", "~~~") == "\n".join(lines)


@thorough
@given(texts)
def test_a_heading_says_what_it_shows(text):
    section = outline_of(f"<h2>{html.escape(text)}</h2>").sections[-1]
    assert (section.level, section.trail[-1]) == (2, text)


@given(st.lists(st.tuples(st.sampled_from(["", "  ", "\t"]), texts).map("".join), min_size=1))
def test_code_keeps_every_character(lines):
    spans = (f'<div class="line"><span>{html.escape(line)}</span></div>' for line in lines)
    assert outline_of(f"<pre>{''.join(spans)}</pre>").lines[1:-2] == lines


def wrapped(templates, inner):
    return st.builds(str.replace, st.sampled_from(templates), st.just("@"), inner)


def several(parts):
    return st.lists(parts, min_size=1, max_size=3).map(" ".join)


INLINE = ["<b>@</b>", "<i>@</i>", "<code>@</code>", "<a href=a.html>@</a>", "<del>@</del>"]
INLINE += ["W<sup>@</sup>", "<x-tag>@</x-tag>", "@<br>", "<span hidden>secret</span>@"]
BLOCKS = ["<p>W</p>@", "<h2>W</h2>@", "<pre>W\n  W</pre>@", "<div>@</div>", "<a href=a>@</a>"]
BLOCKS += ["<ul><li>@</li><li>W</li></ul>", "<ol><li>W</li><li>@</li></ol>", "<del>@</del>"]
BLOCKS += ["<blockquote>@</blockquote>", "<dl><dt>W</dt><dd>@</dd></dl>", "<ul>@<li>W</li>W</ul>"]
BLOCKS += ["<table><tr><th>Name<th>Use<tr><td>W<td>@</td></table>", "<table><tr><td>@</td></table>"]
BLOCKS += ["<details><summary>W</summary>@</details>", "<script>secret</script>@"]
words = scraps.map(lambda text: f"{html.escape(text.replace('W', ''))} W")
phrases = st.recursive(words, lambda inner: wrapped(INLINE, several(inner)), max_leaves=4)
pages = st.recursive(phrases, lambda inner: wrapped(BLOCKS, several(inner)), max_leaves=8)


@thorough
@given(pages)
def test_every_word_that_is_shown_survives_in_order(template):
    numbers = itertools.count()
    page = re.sub("W", lambda _: f"w{next(numbers)}x", template)
    read = as_read(f"{page}<p>End.</p>")  # or a title and one link would be a moved page
    found = iter(re.findall(r"w\d+x", read))
    assert [word for word in re.findall(r"w\d+x", page) if word not in found] == []
    assert "secret" not in read


spans = st.tuples(st.integers(1, 3), st.integers(1, 3))


@given(st.lists(spans, min_size=16, max_size=16), st.booleans())
def test_every_value_stays_in_its_column(sizes, is_in_markdown):
    places = {}
    rows = ["<tr><th>A</th><th>B</th><th>C</th><th>D</th><th>E</th></tr>"]
    for row in range(4):
        cells = [f"<td>r{row}</td>"]
        for column in range(4):
            if (row, column) in places:
                continue
            height, width = sizes[row * 4 + column]
            taken = [other for other in range(column, 4) if (row, other) in places]
            columns = range(column, min(column + width, *taken, 4))
            name = f"v{row}{column}"
            places |= dict.fromkeys(itertools.product(range(row, row + height), columns), name)
            cells.append(f'<td rowspan="{height}" colspan="{len(columns)}">{name}</td>')
        rows.append(f"<tr>{''.join(cells)}</tr>")
    page = f"<table>{''.join(rows)}</table>"
    read = checked_text(page) if is_in_markdown else as_read(page)
    for row in range(4):
        assert f"| r{row} | {' | '.join(places[row, column] for column in range(4))} |" in read


TAG_SOUP = "<h1>|<h2 id=a>|</h1>|<pre>|<div>|</div>|<br>|<nav>|<main>|<a href=#>|<a href=//[>|<b>|x"
TAG_SOUP += "|<table>|<tr>|<th>|<td rowspan=0>|<td class=lineno>|<li>|<ol start=²>|<dl>|<dd>|&#1;"
TAG_SOUP += "|<dt class=sig>|<math>|<mfrac>|<p role=tab>|<p role=tabpanel>|<del>|<sup>|<code>|```"
TAG_SOUP += (
    "|<h4 class=code-header>|<div class=warning>|<summary>|<img alt=&#xffff;>|</html>|<base>"
)


@thorough
@given(st.lists(st.sampled_from(TAG_SOUP.split("|")), max_size=30).map("".join))
def test_any_html_gives_sound_passages(page):
    checked_text(convert(Original(page.encode())).markdown)
    assert not any("<" in passage.text for passage in cut(outline_of(page)))
