import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.kinds import page_format
from gemdocs_hooks.build.pages.outline import outline
from tests.formats.repositories import converted, markdown, rst
from tests.pages.reading import checked_text

INLINE = {
    "``a`b`` and *c* and **d**": "`` a`b `` and *c* and **d**",
    r"``C:\new`` and \*args": r"`C:\new` and *args",
    ":func:`~kiln.fire`, :class:`.Pot`s, :meth:`!Pot.glaze`": "`fire()`, `Pot`s, `Pot.glaze()`",
    ":py:class:`a pot <kiln.Pot>` and :envvar:`KILN`": "`a pot` and `KILN`",
    r"2\ :sup:`32` - 1 and 2\ :sup:`n+1`": "2^32 - 1 and 2^(n+1)",
    ":pep:`8`, :rfc:`2616`, :issue:`12`": "PEP 8, RFC 2616, #12",
    ":own:`words` and :own:`title <target>`": "words and title",
    ":menuselection:`&File --> Save`": "File → Save",
    "**see :func:`fire`**": "**see `fire()`**",
    "`Site <https://a.test/x_(1)>`_": "[Site](https://a.test/x_%281%29)",
    "`The  site`_ and b__\n\n.. _the site: https://a.test\n__ https://b.test": (
        "[The site](https://a.test) and [b](https://b.test)"
    ),
    "pass from_ and *args": "pass from_ and *args",
    "|Name| |c|\n\n.. |name| replace:: **Kiln**\n.. |c| unicode:: U+A9 .. sign": "**Kiln** ©",
    "Hot [1]_\n\n.. [1] Very.": "Hot [^1]\n\n[^1]: Very.",
    ".. role:: py(code)\n\n:py:`a < b`": "`a < b`",
}
BLOCKS = {
    "Run::\n\n    a\n      b": "Run:\n\n```\na\n  b\n```",
    "Quoted::\n\n> a\n> b": "Quoted:\n\n```\n> a\n> b\n```",
    ".. highlight:: c\n\n::\n\n  f();": "```c\nf();\n```",
    ".. code-block:: md\n   :caption: a.md\n\n   ```\n   x": "a.md:\n\n````md\n```\nx\n````",
    ">>> 1\n1": "```pycon\n>>> 1\n1\n```",
    "3. a\n4. b\n\n   - c": "3. a\n\n4. b\n\n   - c",
    "heat : int\n    In degrees.": "- heat : int: In degrees.",
    "-v, --verbose  Say more.": "- `-v, --verbose`: Say more.",
    ":orphan:\n\n.. a comment\n\nText": "Text",
    ".. warning:: Hot,\n   very.\n\n   Wait.": "**Warning:** Hot, very.\n\nWait.",
    ".. admonition:: Mind ``x``\n   :class: tip\n\n   Do.": "**Mind `x`**\n\nDo.",
    ".. deprecated:: 2.0\n   Use :func:`bake`.": "**Deprecated since version 2.0:** Use `bake()`.",
    ".. versionchanged:: 1.1 Now\n   hotter.": "**Changed in version 1.1:** Now hotter.",
    ".. versionadded:: 0.3": "**Added in version 0.3.**",
    ".. tabs::\n\n   .. tab:: A\n\n      a\n\n   .. code-tab:: c\n\n      b": (
        "**A**\n\na\n\n**c**\n\n```c\nb\n```"
    ),
    ".. toctree::\n\n   a\n\n.. only:: latex\n\n   Print.\n\n.. only:: html\n\n   Web.": "Web.",
    ".. parsed-literal::\n\n   pip install ``kiln``\n     now": "```\npip install kiln\n  now\n```",
    ".. availability:: Unix, *not* WASI.": "**Availability:** Unix, *not* WASI.",
    ".. change::\n    :tags: orm\n    :class: x\n\n  Fixed ``a``.": (
        "**Change (tags: orm):** Fixed `a`."
    ),
    ".. own::\n\n   Now:\n\n   .. code:: c\n\n      a();\n      b();\n      c();": (
        "**Own:** Now:\n\n```c\na();\nb();\nc();\n```"
    ),
    ".. console::\n\n   $ a\n   $ b": "```\n$ a\n$ b\n```",
    ".. own:example::\n\n   @go\n   def f():\n       pass": "```\n@go\ndef f():\n    pass\n```",
}
TABLES = {
    "+---+-----+\n| a | b   |\n+===+=====+\n| x | 45  |\n+---+     +\n| y |     |\n+---+-----+": (
        "| a | b |\n| --- | --- |\n| x | 45 |\n| y | 45 |"
    ),
    "=====  =======\nx      ``a|b``\n=====  =======": "|  |  |\n| --- | --- |\n| x | `a\\|b` |",
    ".. list-table:: T\n   :header-rows: 1\n\n   * - a\n     - b\n   * -\n     - :func:`f`": (
        "**T**\n\n| a | b |\n| --- | --- |\n|  | `f()` |"
    ),
    '.. csv-table::\n   :header: "a", "b"\n\n   "1, 2", *3*': (
        "| a | b |\n| --- | --- |\n| 1, 2 | *3* |"
    ),
    ".. list-table::\n   :header-rows: 1\n\n   * - Use\n   * - ::\n\n         a\n          b": (
        "- **Use:**\n\n  ```\n  a\n   b\n  ```"
    ),
    "==  ==\n:func:`too_wide`  x\n==  ==": "```\n==  ==\ntoo_wide()  x\n==  ==\n```",
}
CASES = INLINE | BLOCKS | TABLES


def anchors(page):
    return {section.anchor: section.trail for section in outline(page, "page").sections}


@pytest.mark.parametrize(("source", "expected"), CASES.items())
def test_a_page_says_what_sphinx_shows(source, expected):
    assert rst(source) == expected


def test_an_object_is_a_section_with_its_real_anchor():
    page = rst("""
        API
        ===
        .. module:: kiln

        .. function:: fire(pot, \\*, heat=900, **options)

           :param pot: What to fire.
           :type pot: :class:`Pot`
           :param int heat: Degrees.
           :raises ValueError: If cracked.
           :returns: The pot.

        .. class:: Pot(size)

           .. method:: glaze(colour)
              :async:

        .. attribute:: Pot.size
           :type: int
    """)
    assert "```\nkiln.fire(pot, *, heat=900, **options)\n```" in page
    assert "**Parameters:**\n\n- `pot` (`Pot`): What to fire.\n\n- `heat` (int): Degrees." in page
    assert "**Raises:**\n\n- `ValueError`: If cracked.\n\n**Returns:** The pot." in page
    assert "async glaze(colour)" in page
    assert "Pot.size: int" in page
    assert anchors(page)["kiln.Pot.glaze"] == ["API", "`kiln.Pot`", "`Pot.glaze`"]
    assert anchors(page)["kiln.fire"] == ["API", "`kiln.fire`"]
    assert "kiln.Pot.size" in anchors(page)


@pytest.mark.parametrize(
    ("source", "anchor"),
    [
        (".. program:: kiln fire\n.. option:: --heat <n>, -H\n\n   x", "cmdoption-kiln-fire-heat"),
        (".. option:: pot\n\n   x", "cmdoption-arg-pot"),
        (".. envvar:: KILN_HOME\n\n   x", "envvar-KILN_HOME"),
        (".. confval:: max_heat\n   :default: 9\n\n   x", "confval-max_heat"),
        (".. setting:: OVENS-SIZE\n\n``SIZE``\n--------\n\nx", "std-setting-OVENS-SIZE"),
        (".. fixture:: oven\n\noven\n----\n\nx", "std-fixture-oven"),
        (".. ownthing:: for\n\n``for``\n-------\n\nx", "std-ownthing-for"),
        (".. c:function:: int *fire(Pot *pot)\n\n   x", "c.fire"),
        (".. glossary::\n\n   raw clay\n   greenware\n      x", "term-raw-clay"),
        ("What's ``new``?\n===============\n\nx", "what-s-new"),
        ("Use\n===\n\n.. _second-use:\n\nUse\n===\n\nx", "second-use"),
    ],
)
def test_anchors_are_those_of_the_built_site(source, anchor):
    assert list(anchors(rst(source)))[-1] == anchor


def test_references_show_their_targets_titles():
    others = {
        "docs/conf.py": "",
        "docs/guide/heat.rst": "=====\nHeat!\n=====\n\n.. _Cool Down:\n\n``cool`` it\n----\n",
        "docs/more.md": "# More\n\n(in-myst)=\n## In MyST\n",
    }
    source = ":ref:`cool down`, :doc:`/guide/heat`, :doc:`more`, :ref:`in-myst`, :ref:`gone`"
    assert rst(source, others) == "`cool` it, Heat!, More, In MyST, gone"


def test_conf_is_read_and_not_run(tmp_path):
    conf = f"""
        open({str(tmp_path / "ran")!r}, "w")
        release = "2.1"
        rst_epilog = ".. |kiln| replace:: *Kiln*"
        extlinks = {{"ticket": (base + "%s", "ticket %s")}}
        def setup(app):
            app.add_object_type("kiln-admin", "admin")
            app.add_directive("kiln-option", Cmdoption)
    """
    source = """
        |kiln| |release|, :ticket:`7`, :admin:`fire`

        .. kiln-admin:: fire [pot]

        .. kiln-option:: --fast
    """
    page = rst(source, {"docs/conf.py": conf})
    assert page.startswith("*Kiln* 2.1, ticket 7, `fire`")
    assert list(anchors(page))[1:] == ["kiln-admin-fire", "cmdoption-fire-fast"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "source",
    [
        ".. include:: {}",
        ".. literalinclude:: {}",
        ".. raw:: html\n   :file: {}",
        ".. csv-table::\n   :file: {}",
        "|a|\n\n.. |a|\n   include:: {}",
    ],
)
def test_no_directive_reads_from_the_disk(source, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hunter2")
    assert "hunter2" not in rst(source.format(secret))


@pytest.mark.parametrize("text", ["# of retries", "a <b>tag</b> &amp; <!-- c -->", "{% if a %}"])
def test_text_that_looks_like_markdown_stays_text(text):
    page = rst(f"{text}\n")
    assert list(anchors(page)) == [""]
    assert text in checked_text(page).replace("\\", "")


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_txt_page_reads_the_same_however_it_was_saved(line_end):
    source = "Títle\n=====\n\n.. note::\n\n\tHot ``x``.\n"
    saved = b"\xef\xbb\xbf" + source.replace("\n", line_end).encode()
    assert converted("a.TXT", saved) == "# Títle [#title]\n\n**Note:** Hot `x`.\n"


def test_a_page_needs_no_repository():
    source = b".. _a:\n\nTitle\n=====\n\n:ref:`a`\n\n.. autoclass:: b.C\n.. include:: d.rst\n"
    assert page_format(".rst").convert(Original(source)).markdown.endswith("]\n\nTitle\n")


def test_a_long_page_is_converted_as_its_parts_are():
    part = "Words::\n\n  code\n\n#. a\n#. b\n\n"
    part += "==  ==\na   b\n\nc   d\n==  ==\n\nterm\n  text\n\nEnd\n\n"
    assert rst(part * 200) == "\n\n".join([rst(part)] * 200)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("".join(f"{' ' * depth}a\n\n" for depth in range(80)), "nested too deeply"),
        ("|a|\n\n.. |a| replace:: " + "|a| " * 200, "larger than 5 MB"),
    ],
    ids=["nesting", "substitutions"],
)
def test_a_page_past_a_limit_is_refused(source, cause):
    with pytest.raises(ValueError, match=cause):
        rst(source)


def test_myst_directives_and_roles_are_converted():
    source = """
        (start)=
        # Start

        Call {func}`~kiln.fire`, see {ref}`start`, and keep `{id}` and `b`.

        ````{warning}
        Hot: {class}`Pot`.

        ```python
        fire()
        ```
        ````

        - :::{versionadded} 2.0
          :::

        ```{eval-rst}
        .. function:: cool()
        ```
    """
    assert re.sub(r"\n{3,}", "\n\n", markdown(source)) == (
        "# Start\n\nCall `fire()`, see Start, and keep `{id}` and `b`.\n\n"
        "**Warning:** Hot: `Pot`.\n\n```python\nfire()\n```\n\n- **Added in version 2.0.**\n\n"
        "## `cool` [#cool]\n\n```\ncool()\n```"
    )


PIECES = [*CASES, "Title\n=====", ".. class::", ".. option::", ".. glossary::", ".. deprecated::"]
LINES = sorted({line for piece in PIECES for line in piece.split("\n")})


@given(st.lists(st.tuples(st.sampled_from(["", "", "\n", "   ", "\n   "]), st.sampled_from(LINES))))
def test_any_mixture_of_markup_gives_a_sound_page_that_keeps_its_end(lines):
    source = "\n".join(margin + line for margin, line in lines)
    page = converted("a.rst", f"{source}\n\n..\n\nThe end.\n".encode())
    assert "The end." in checked_text(page)


@pytest.mark.parametrize(
    ("conf", "shown"),
    [('default_role = "py:obj"', "`Pot` and `fire`"), ("", "`.Pot` and `~kiln.fire`")],
)
def test_bare_backticks_follow_the_default_role(conf, shown):
    assert rst("`.Pot` and `~kiln.fire`", {"docs/conf.py": conf}).strip() == shown
