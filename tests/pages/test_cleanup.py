import pytest

from gemdocs_hooks.build.pages.cleanup import clean, split_front_matter
from gemdocs_hooks.build.pages.outline import outline
from tests.pages.reading import checked_text, passages, texts

UNTOUCHED = {
    "generics": "Gives Array<Foo>, Promise<void> or Map<Key, Value>, where <T extends Base> holds.",
    "placeholders": "Run it with <name>, <Your Key>, <code>, <a>, <p> and <path/to/file>.",
    "comparison": "If a <b and c> d, or 1 < 2.",
    "autolink": "See <https://x.dev/a> or <me@x.dev>.",
    "code span": r"Write `<Tab>`, `&amp;`, `a\_b`, `{#if x}`, `<!-- x -->` or `[a](b)`.",
    "long code span": "Write `" + "x " * 300 + "<br> &lt;` there.",
    "double code span": "Write `` `<br>` &lt; `` there.",
    "fence": '```html\n<!-- a -->\n<Tab a="b">&amp; \\_ ${#list}\nimport a from "b"\n:::tip\n```',
    "brackets": "Match [a-z][0-9] or [x][y] there.",
    "an example of a note to the highlighter": "```md\na // [!code --]\n```",
    "windows path": r"Open C:\Users\me\.gemini now.",
    "unknown entity": "Pass a&notify; to it.",
    "index": "Read rows[0][1] and [x] first.",
    "prose about imports": "You can\nimport the file named 'a'",
    "unclosed comment": "An <!-- opens a comment.",
    "template": "Loop with {% for x in y %} there.",
    "comment marks in two paragraphs": "Open it with <!-- and so on.\n\nClose it with --> again.",
    "comment marks around a comment": "Open it with <!-- and so on.\n\n`<!-- a -->`",
    "braces": "Use {{.Name}}, ${.a}, {a=1} and {.b} there.",
    "formula": r"$$ a \\ b \{c\} $$",
    "a role as an example": "Write `` :class:`Pot` `` there.",
    "dots": "Wait .. and see a::b.",
    "footnote": "[^1]: docs/a.md",
}


@pytest.mark.parametrize("text", UNTOUCHED.values(), ids=UNTOUCHED)
def test_text_that_only_looks_like_markup_stays(text):
    assert clean(text) == text + "\n"
    assert " ".join(texts(text)).split() == text.split()


REWRITTEN = {
    "escapes": (r"max\_size is \<n\> &#x20;&amp; more", "max_size is <n>  & more"),
    "comments": ("a <!-- b\nc --> d {/* e */}f\n<!-- g\n\nh -->", "a  d f"),
    "fence in a comment": ("a\n\n<!--\n```\nb\n```\n-->\n\nc", "a\nc"),
    "imports": ('import A, {\n  B,\n} from "x";\nimport "y"\n\ntext', "text"),
    "export": ("export const meta = {\n  a: 1,\n}\n\ntext", "text"),
    "callout": (":::tip[Be quick]\nRun it.\n:::", "**Be quick** Run it."),
    "hint": ('{% hint style="info" %}\nRun it.\n{% endhint %}', "Run it."),
    "admonition": ('!!! note "Mind"\n\n    Run it.', "**Mind**\nRun it."),
    "admonition with no space": ("!!!warning\n\n    Run it.", "**Warning:**\nRun it."),
    "callout with a bare title": (":::caution Old\nRun it.\n:::", "**Caution: Old** Run it."),
    "directives": (
        ".. column::\n    :class: wide\n\n    .. danger:: Hot\n\n        Run it.\n\n"
        "    ```py\n    a\n    ```",
        "**Danger:** Hot\nRun it.\n```py\na\n```",
    ),
    "references to objects": (
        "A [pot][kiln.Pot], [`fire`][kiln.fire] or [`int`][].",
        "A pot, `fire` or `int`.",
    ),
    "a footnote": ('Up to 100<sup><a href="#n">2</a></sup>', "Up to 100[2]"),
    "marks of layout": ("[TOC]\n\n{{< steps >}}\nRun it.\n{{< /steps >}}", "Run it."),
    "notes to the highlighter": (
        "```js\n// highlight-next-line\na // [!code focus]\nb // [!code --]\nc // [!code ++]\n```",
        "```js\na\n- b\n+ c\n```",
    ),
    "a role": ("Give a :class:`~kiln.Pot` back.", "Give a `kiln.Pot` back."),
    "a module's name": ("::: package.module", "package.module"),
    "alert": ("> [!NOTE]\n> Run it.", "> Run it."),
    "html": ("<p>Use <code>a&lt;b</code></p><p>or <b>c</b><br>d</p>", "Use `a<b` or c d"),
    "raised": (
        "2<sup>31</sup>, x<SUB>i+1</SUB> <sub>small print</sub>",
        "2^31, x_(i+1) small print",
    ),
    "a name below a picture": ('<img src="a.png"><br><sub><b>Ann Lee</b></sub>', "Ann Lee"),
    "an included file": ('a {{% include "b.md" %}}', "a"),
    "struck": ("Pass <del>--legacy</del> --new.", "Pass ~~--legacy~~ --new."),
    "backslashes": (r"C:\\kiln\\\_logs \* \[a\](b)", r"C:\kiln\_logs * [a](b)"),
    "warning alert": ("> [!CAUTION]\n> Run it.", "> **Caution:** Run it."),
    "warning callout": (":::deprecated\nRun it.\n:::", "**Deprecated:** Run it."),
    "titled warning": ('!!! danger "Mind"\n\n    Run it.', "**Danger: Mind**\nRun it."),
    "warning component": ('<Callout type="warn">Run it.</Callout>', "**Warn:** Run it."),
    "warning hint": ('{% hint style="danger" %}\nRun it.\n{% endhint %}', "**Danger:** Run it."),
    "warning shortcode": ("{{< caution >}}\nRun it.\n{{< /caution >}}", "**Caution:** Run it."),
    "block": ("/// warning\nSlow.\n///", "**Warning:** Slow."),
    "blocks in blocks": (
        "//// tab | Linux\n\n/// details | Why\n    type: danger\n\nHot.\n///\n////",
        "**Linux**\n**Danger: Why**\nHot.",
    ),
    "attribute lists": (
        "[a](b.md){.button target=_blank} `c`{: .d } e\n{ .note }\n\n![f](g.png){width=50%}",
        "a `c` e",
    ),
    "code in a shortcode": (
        '{{< code-toggle file=a >}}\ntitle = "A"\n# b\n{{< /code-toggle >}}',
        '```\ntitle = "A"\n# b\n```',
    ),
    "code in a liquid tag": ("{% highlight rb %}\na\nb\n{% endhighlight %}", "```rb\na\nb\n```"),
    "shortcodes in a line": (
        'See [a]({{< ref "b" >}}), {{< term text="pods" id=p >}} {{< new-in 0.9 />}}',
        "See a, pods (new-in 0.9)",
    ),
    "pictures in cells": (
        '| a | b |\n|-|-|\n| ![yes](t.png) | <img src="i/no.svg"> |',
        "| yes | no |",
    ),
    "merged cells": (
        "<table><tr><th>a<th>b<tr><td rowspan={2}>x<td>30<tr><td>45</table>",
        "| x | 30 |\n| x | 45 |",
    ),
    "base64": (
        f"![](data:image/png;base64,{'A' * 9000}) [a](https://x.dev/#{'A' * 9000}) [b][c]\n"
        f"https://x.dev/#{'A' * 900}\n```\nurl(data:a/b;base64,{'A' * 900})\n```\n"
        f"[c]: https://x.dev/#{'A' * 900}",
        "a b https://x.dev/#…\n```\nurl(data:a/b;base64,…)\n```",
    ),
    "html list": ("<ul><li>one</li><li>two</li></ul>", "- one\n- two"),
    "pre": ("<pre><code>a &lt; b\n  # c</code></pre>", "```\na < b\n  # c\n```"),
    "style": ("<style>\np { color: red }\n</style>\n\ntext", "text"),
    "tick": ("Works: <Check size={18} />", "Works: <Check />"),
    "snippet": ('<Snippet text={`npm i "x"`} dark />', '`npm i "x"`'),
    "generic named as a component": ("<Tab>a</Tab>\n\nList<Tab>", "a\nList<Tab>"),
    "badge": ("[![CI](https://x.dev/a.svg)](https://x.dev) text", "text"),
    "links": ("[a](./a.md) [b](https://x.dev/b_(c))", "a [b](https://x.dev/b_(c))"),
    "reference links": (
        'See [a][One], [two] and [three].\n\n[one]: https://x.dev "T"\n[two]: ./two.md',
        "See [a](https://x.dev), two and [three].",
    ),
    "indented code": (
        "Run:\n\n    a\\_b &lt; <br>\n    # c",
        "Run:\n```\na\\_b &lt; <br>\n# c\n```",
    ),
    "indented text of an item": ("1.  One\n\n    a\\_b", "1.  One\n    a_b"),
    "tabs": (
        '<Tabs>\n  <TabItem label="npm">\n    Run:\n    ```sh\n    # a\n      b\n    ```\n'
        "  </TabItem>\n</Tabs>",
        "**npm**  Run:\n```sh\n# a\n  b\n```",
    ),
    "opening note": ("> Index: https://x.dev/llms.txt\n> Fetch it.\n\n# T\n\ntext", "text"),
    "note after a summary": ("# T\n\n> About.\n\n> See /llms.txt\n\ntext", "> About.\ntext"),
    "a quote about llms.txt": ("# T\n\n> Add an llms.txt.\n\ntext", "> Add an llms.txt.\ntext"),
    "a query parameter": ("# T\n\ntext\n\n# Query\n\nGET /a?ask=b\n", "text\nGET /a?ask=b"),
    "closing note": ("# T\n\ntext\n\n# Agents\n\nSend:\n\n```\nGET /a?ask=b\n```\n", "text"),
    "a comment is no closing note": (
        "a\n\n```\n# b\nGET /?ask=c\n```",
        "a\n```\n# b\nGET /?ask=c\n```",
    ),
}


@pytest.mark.parametrize(("written", "read"), REWRITTEN.values(), ids=REWRITTEN)
def test_markup_goes_and_its_text_stays(written, read):
    found = "\n".join(texts(written)).split("\n")
    assert [line.split() for line in found] == [line.split() for line in read.split("\n")]


def test_code_in_a_component_keeps_its_own_indent():
    assert texts("<Tab>\n    ```py\n    if a:\n        b\n    ```\n</Tab>") == [
        "```py\nif a:\n    b\n```"
    ]


def test_a_parameter_component_defines_its_name():
    page = '<ParamField path="--port" type="number" default="80">\n  Where.\n</ParamField>'
    assert [(p.names, p.text) for p in passages(page)] == [
        (("--port",), "- `--port` (number, default: 80): Where.")
    ]


def test_a_table_of_properties_given_as_data_becomes_a_list():
    page = """<Properties
      content={[
        { name: 'retry', type: 'Array<Rule>', description: "Don't stop at }.",
          properties: [{ name: 'wait', description: 'Seconds.' }] },

        { name: 'seed', description: (<>Any <code>int</code>.</>) },
      ]}
    />"""
    assert texts(page) == [
        "- `retry` (`Array<Rule>`): Don't stop at }.\n  - `wait`: Seconds.",
        "- `seed`: Any `int`.",
    ]


def test_an_html_table_is_cut_like_any_other():
    page = (
        "<table>\n<thead><tr><th>Flag</th><th>Use</th></tr></thead>\n"
        "<tr>\n  <td><code>-a</code></td>\n  <td>x | y</td>\n</tr>\n</table>"
    )
    assert [(p.lead, p.text, p.names) for p in passages(page)] == [
        ("| Flag | Use |\n|-|-|", "| `-a` | x \\| y |", ("-a",))
    ]


FRONT_MATTER = {
    "plain": ("---\ntitle: A\n---\n", "A"),
    "bom and crlf": ("\ufeff---\r\ntitle: A\r\n---\r\n", "A"),
    "old mac": ("---\rtitle: A\r---\r", "A"),
    "blank lines": ("\n---\n\n# note\ntitle: A\n\nslug: b\n---  \n", "A"),
    "folded": ("---\ntitle: >-\n  A\n  B\n---\n", "A B"),
    "quoted": ("---\ntitle: 'It''s \"a\"'\n---\n", 'It\'s "a"'),
    "dashes in a value": ("---\ntitle: --a --- b\n---\n", "--a --- b"),
    "invalid yaml": ("---\ntitle: a: [b\nwrapped line\n---\n", "a: [b"),
    "toml": ('+++\ntitle = "A"\n+++\n', "A"),
    "dots": ("---\nTitle: A\n...\n", "A"),
    "empty": ("---\n---\n", None),
}


@pytest.mark.parametrize(("written", "title"), FRONT_MATTER.values(), ids=FRONT_MATTER)
def test_front_matter(written, title):
    fields, body = split_front_matter(written + "text\n")
    assert (fields.get("title"), body) == (title, "text\n")


@pytest.mark.parametrize(
    "page",
    [
        "---\nKept words\n\n---\nmore",
        "---\n# Kept\n---\nmore",
        "---\n- = Kept\n---\n",
        "---\nNote: Kept\n\nand more words\n\n---\n",
        "---\ntitle: Kept\nand never closed",
    ],
)
def test_text_after_an_opening_rule_is_no_front_matter(page):
    assert "Kept" in checked_text(page)


def test_invisible_characters_go_and_joiners_stay():
    page = outline(
        "# a\x1b[31mb\n\nc\u202ed\u200be\U000e0041&#x202e;&#27; 👩\u200d💻 می\u200cرود", ""
    )
    assert page.title == "ab"
    assert page.lines[2] == "cde 👩\u200d💻 می\u200cرود"


def test_a_heading_may_have_a_no_break_space():
    sections = outline("# Kiln\n\na\n\n##\xa0Firing\n\nb", "").sections
    assert sections[-1].trail == ["Kiln", "Firing"]
