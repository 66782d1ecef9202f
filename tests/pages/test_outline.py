import pytest

from gemdocs_hooks.build.pages.outline import outline
from tests.pages.reading import checked_text, texts


def headings(markdown):
    return [(s.trail[-1], s.anchor) for s in outline(markdown, "file-name").sections[1:]]


@pytest.mark.parametrize(
    ("page", "title"),
    [
        ("---\ntitle: A\n---\n# B", "A"),
        ("text\n\n# B\n\n# C", "B"),
        ("B\n===\n", "B"),
        ('<h1 align="center">Brand</h1>\n\n## B\n\n### C', "B"),
        ('<h1 align="center">\n  B\n</h1>\ntext', "B"),
        ("## B\n\n## C", "file-name"),
        ("### B", "file-name"),
        ("", "file-name"),
    ],
)
def test_title(page, title):
    assert outline(page, "file-name").title == title


@pytest.mark.parametrize(
    "code",
    [
        "```sh\n# a\n```",
        "~~~\n# a\n```\n# b\n~~~",
        "````md\n```\n# a\n```\n# b\n````",
        "```\n```js\n# a\n```",
        "```\n> ```\n# a\n```",
        "text\n        ```sh\n# a\n        ```",
        "- item\n  ```\n# a\n  ```",
        "```md\n- item\n\n    ```sh\n    x\n    ```\n\n# a\n```",
        "1. ```\n   # a\n   ```",
        "> ```\n> # a\n> ```",
        "> ```\n> # a",
        "text\n\n    # a",
    ],
)
def test_a_comment_in_code_is_no_heading(code):
    page = f"{code}\n\n## After\n\ntext"
    assert headings(page) == [("After", "after")]
    assert "# a" in texts(page)[0]


def test_an_unclosed_fence_is_closed_where_the_page_ends():
    assert texts("~~~~py\n# a\n") == ["~~~~py\n# a\n~~~~"]


@pytest.mark.parametrize(
    ("page", "heading"),
    [
        ("## Modes [#m]", ("Modes", "m")),
        ("## Modes {#m}", ("Modes", "m")),
        ("## Modes { #m .wide }", ("Modes", "m")),
        ("## Modes {.wide}", ("Modes", "modes")),
        ('## <a name="m"></a>Modes', ("Modes", "m")),
        ('## Modes\n<a id="m"></a>\n\ntext', ("Modes", "m")),
        ("<a id=m></a>\n\n## Modes", ("Modes", "m")),
        ('<h2 id="m">Modes</h2>', ("Modes", "m")),
        ('## Modes\n\n[Section titled "Modes"](#modes)', ("Modes", "modes")),
        ("## Fix [#12](https://x.dev/12) ##", ("Fix #12", "fix-12")),
        ("## `{#if}` in C#", ("`{#if}` in C#", "if-in-c")),
        ("## **Pass** `**a` and `**b`", ("Pass `**a` and `**b`", "pass-a-and-b")),
        ("Two\nlines\n" + "-" * 60, ("Two lines", "two-lines")),
        ("## Режимы работы", ("Режимы работы", "режимы-работы")),
    ],
)
def test_heading_and_anchor(page, heading):
    assert headings(page) == [heading]
    assert texts(page) in ([], ["text"])


def test_repeated_headings_get_anchors_of_their_own():
    found = headings("## Usage\n## Usage\n## Usage 1\n## Usage")
    assert [anchor for _, anchor in found] == ["usage", "usage-1", "usage-1-1", "usage-2"]


def test_trails_and_first_lines():
    page = outline("# T\n```\na\n```\n### A\n| a |\n|-|\n## B\n#### C", "")
    assert [(s.trail, page.lines[s.start]) for s in page.sections[1:]] == [
        (["T"], "# T"),
        (["T", "A"], "### A"),
        (["T", "B"], "## B"),
        (["T", "B", "C"], "#### C"),
    ]


def test_the_end_of_a_very_long_heading_can_be_found():
    assert "last" in checked_text("## " + "word " * 100 + "last")


@pytest.mark.parametrize(
    "nested",
    [
        "".join(f"{'  ' * depth}- w{depth}.\n" for depth in range(300)),
        "".join(f"{chr(9) * depth}- w{depth}.\n" for depth in range(300)),
        "".join(f"{'>' * depth} w{depth}.\n" for depth in range(300)),
    ],
    ids=["list", "list with tabs", "quote"],
)
def test_deep_nesting_loses_nothing(nested):
    page = nested + "\n## After\n"
    text = checked_text(page)
    assert [depth for depth in range(300) if f"w{depth}." not in text.replace("…\n", "")] == []
    assert headings(page) == [("After", "after")]
