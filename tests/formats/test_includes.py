import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.kinds import page_format
from tests.formats.repositories import Files, converted, markdown, rst

FILES = {
    "src/five.py": "a\nb\nc\nd\ne\n",
    "src/marked.py": """
        class A:
            # --8<-- [start:body]
            x = 1
            # --8<-- [start:inner]
            y = 2
            # --8<-- [end:inner]
            # --8<-- [end:body]
    """,
    "src/main.rs": "zero();\n// ANCHOR: all\none();\n// ANCHOR: b\ntwo();\n// ANCHOR_END: all\n}",
    "src/pot.py": "import os\n\nclass Pot:\n    @hot\n    def fire(self):\n        pass\n\n# end\n",
    "docs/snippets/a.js": "x\n  // #region r\n  y\n  // #endregion\nz\n",
    "docs/part.md": "---\ntitle: T\n---\n## One\nfirst\n## Two {#own}\nsecond\n",
    "docs/conf.py": "",
    "docs/plan.svg": "<svg><path d='M0 0'/></svg>",
}
IN_A_FENCE = {
    '--8<-- "src/five.py:2:3"': "b\nc",
    '--8<-- "src/five.py:4"': "d\ne",
    '--8<-- "src/five.py::1,-2:-2"': "a\nd",
    "-8<- 'src/marked.py:body'": "    x = 1\n    y = 2",
    '--8<-- "src/marked.py"': "class A:\n    x = 1\n    y = 2",
    "--8<--\nsrc/five.py:1:1\n; src/pot.py\nsrc/five.py:5\n--8<--": "a\ne",
    "{!> ../src/five.py [ln:1-2,5] !}": "a\nb\ne",
    "{!src/five.py!lines=1 3-4}": "a\nc\nd",
    "{{#include ../src/five.py:2}}": "b",
    "{{#include ../src/five.py::2}}": "a\nb",
    "{{ #include ../src/five.py:4: }}": "d\ne",
    "{{#rustdoc_include ../src/main.rs:all}}": "one();\ntwo();",
    "<!--@include: ./snippets/a.js{5,}-->": "z",
}
IN_PROSE = {
    "{* ../src/five.py hl[2] *}": "```python\na\nb\nc\nd\ne\n```",
    '{* src/five.py ln[1:2,5] title["x.py"] *}': "```python\na\nb\n\n# ...\n\ne\n```",
    "<<< @/snippets/a.js#r{1 js} [A title]": "```js\ny\n```",
    "- <<< ./snippets/a.js#r": "- ```js\n  y\n  ```",
    '--8<-- "docs/part.md"': "## One\nfirst\n## Two {#own}\nsecond",
    "<!--@include: ./part.md#one-->": "first",
    "<!-- @include: @/part.md#own -->": "second",
    "{{#playground ../src/main.rs:all}}": "```rust\none();\ntwo();\n```",
    '{%\n  include-markdown "./part.md"\n  start="## One"\n  end="## Two"\n%}': "first",
    'A\n--8<-- "docs/plan.svg"\nB': "A\nB",
    "It is {{#include ../src/five.py:3}}.": "It is c.",
    '=== "Tab"\n\n    ```py\n    --8<-- "src/five.py:4"\n    ```': (
        '=== "Tab"\n\n    ```py\n    d\n    e\n    ```'
    ),
    "```{literalinclude} /../src/five.py\n---\nlines: 2\n---\n```": "```python\nb\n```",
}
LITERAL = {
    ":lines: 1,4-": "a\nd\ne",
    ":start-after: b\n   :end-before: e": "c\nd",
    ":start-at: b\n   :end-at: c\n   :prepend: # top": "# top\nb\nc",
}


@pytest.mark.parametrize(("directive", "code"), IN_A_FENCE.items())
def test_a_fence_gets_the_lines_that_its_generator_shows(directive, code):
    assert markdown(f"```py\n{directive}\n```\n", FILES) == f"```py\n{code}\n```"


@pytest.mark.parametrize(("directive", "expected"), IN_PROSE.items())
def test_prose_gets_what_its_generator_shows(directive, expected):
    assert markdown(f"{directive}\n", FILES) == expected


@pytest.mark.parametrize("directive", [*IN_A_FENCE, *list(IN_PROSE)[:3]])
def test_an_include_that_leads_nowhere_leaves_nothing(directive):
    assert markdown(f"Before.\n{directive}\nAfter.\n") == "Before.\nAfter."


@pytest.mark.parametrize("directive", IN_A_FENCE)
def test_a_fence_with_nothing_left_in_it_goes_too(directive):
    assert markdown(f"Before.\n```py\n{directive}\n```\nAfter.\n") == "Before.\nAfter."


@pytest.mark.parametrize(
    "page",
    [
        '```markdown\n--8<-- "your-file.md"\n```\n',
        "Write `{{#include}}`:\n\n```\n{{#include file.rs}}\n```\n",
        "Write `{!src/five.py!}` or `<<< @/snippets/a.js`.\r\n",
        "```\n<<< @/snippets/a.js\n{* src/five.py *}\n```",
        "<<<<<<< HEAD\ncat <<< file.txt\n{!! $html !!} {* a comment *} {!open && <A />}\n",
        "::: tip\nHot.\n:::\n\n```{python}\nx = 1\n```\n\n```py\nunclosed",
    ],
)
def test_examples_and_lookalikes_stay_byte_for_byte(page):
    assert converted("page.md", page.encode(), FILES) == page


def test_an_escaped_include_is_shown_as_its_generator_shows_it():
    page = '```\n;--8<-- "src/five.py"\n\\{{#include ../src/five.py}}\n```'
    assert markdown(page, FILES) == '```\n--8<-- "src/five.py"\n{{#include ../src/five.py}}\n```'


def test_mkdocs_settings_give_the_base_path_and_dedent():
    settings = """
        markdown_extensions:
          - pymdownx.emoji: {emoji_index: !!python/name:material.twemoji }
          - pymdownx.snippets:
              base_path: [src]
              dedent_subsections: true
    """
    page = markdown('--8<-- "marked.py:inner"', {**FILES, "mkdocs.yml": settings})
    assert page == "```python\ny = 2\n```"


def test_a_fence_in_included_code_does_not_end_the_block():
    page = markdown("```md\n{!a.md!}\n```", {"a.md": "```\nx\n```\n"})
    assert page == "````md\n```\nx\n```\n````"


def test_includes_nest_and_a_circle_ends():
    files = {"docs/a/b.md": "b\n{{#include c.md}}", "docs/a/c.md": "c\n{{#include ../page.md}}"}
    assert markdown("top\n{{#include a/b.md}}", files) == "top\nb\nc"
    files = {"docs/a.rst": "a\n\n.. include:: a.rst\n   :start-line: 0\n"}
    assert rst(".. include:: a.rst", files).split() == ["a"] * 10


def test_a_page_that_includes_too_much_is_refused():
    files = {f"{n}.md": f"{{!{n + 1}.md!}}\n" * 30 for n in range(5)} | {"5.md": "x" * 100_000}
    with pytest.raises(ValueError, match="larger than 5 MB"):
        markdown("{!0.md!}", files)


def test_no_path_outside_the_repository_is_asked_for():
    repository = Files({})
    page = b'--8<-- "../../x"\n{{#include /etc/hosts}}\n<<< @/../../../x.js\n{!..\\..\\x.md!}\n'
    assert page_format(".md").convert(Original(page, "docs/a.md", repository)).markdown == ""
    assert repository.asked == []


def test_files_saved_on_windows_read_the_same_and_binary_ones_are_left_out():
    files = {"a.py": b"\xef\xbb\xbfa\r\nb\r\n", "b.png": b"\x89PNG" + bytes(200)}
    page = b"```py\r\n{!a.py[ln:1]!}\r\n```\r\n{!b.png!}\r\n"
    assert converted("page.md", page, files) == "```py\na\n```\n"


@pytest.mark.parametrize(("options", "code"), LITERAL.items())
def test_literalinclude_takes_the_lines_asked_for(options, code):
    page = rst(f".. literalinclude:: ../src/five.py\n   {options}\n", FILES)
    assert page == f"```python\n{code}\n```"


def test_literalinclude_takes_a_python_object_and_dedents_it():
    page = rst(".. literalinclude:: /../src/pot.py\n   :pyobject: Pot.fire\n   :dedent:", FILES)
    assert page == "```python\n@hot\ndef fire(self):\n    pass\n```"


def test_included_rst_shares_the_pages_titles_and_definitions():
    files = {"NEWS.rst": "skip\n.. go\n\nOne\n---\n\n.. |v| replace:: 2.0\n\n.. stop\nskip\n"}
    source = """
        News |v|
        ========

        .. include:: ../NEWS.rst
           :start-after: .. go
           :end-before: .. stop

        .. include:: gone.rst
        .. literalinclude:: gone.py
           :caption: Gone
    """
    assert rst(source, files) == "# News 2.0 [#news-v]\n\n## One [#one]"


MARKS = [
    "--8<--",
    "{*",
    "{!",
    "{{#",
    "<<<",
    ":::",
    "```",
    "`",
    "{",
    "}",
    "\r\n",
    "\n",
    " ",
    "é",
    "#",
]


@given(st.lists(st.sampled_from(MARKS)).map("".join))
def test_a_page_with_no_directive_is_unchanged(page):
    assert converted("page.md", page.encode(), FILES) == page
