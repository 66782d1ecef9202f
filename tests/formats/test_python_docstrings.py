import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gemdocs_hooks.build.formats.history import history_in
from gemdocs_hooks.build.formats.python.docstrings import read_docstring

EXPECTED = """\
Fire a `Pot`.

**Parameters**

- `heat` (int): How hot, in degrees.
- `cone`: Which cone.

**Examples**

```python
>>> fire(1)
2
```"""
STYLES = {
    "numpy": """Fire a ``Pot``.

    Parameters
    ----------
    heat : int
        How hot,
        in degrees.
    cone
        Which cone.

    Examples
    --------
    >>> fire(1)
    2
    """,
    "google": """Fire a [`Pot`][kiln.Pot].

    Parameters:
        heat (int): How hot,
            in degrees.
        cone: Which cone.

    Examples:
        >>> fire(1)
        2
    """,
    "sphinx": """
    Fire a :class:`Pot <kiln.Pot>`.

    :param int heat: How hot,
        in degrees.
    :param cone: Which cone.
    :type cone: str

    .. rubric:: Examples

    .. code-block:: python
        :linenos:

        >>> fire(1)
        2
    """,
}


@pytest.mark.parametrize("raw", STYLES.values(), ids=STYLES)
def test_every_style_gives_the_same_markdown(raw):
    doc = read_docstring(raw)
    assert doc.text == EXPECTED
    assert doc.summary == "Fire a `Pot`."
    assert doc.parameters == {"heat": "How hot, in degrees.", "cone": "Which cone."}


BLOCKS = {
    "\n.. note:: Mind the\n   heat.": "**Note:** Mind the heat.",
    '\n!!! warning "Hot"\n    Mind it.': "**Hot:** Mind it.",
    "\n.. versionadded:: 2.0": "Added in version 2.0.",
    "\n.. _target:\n\n.. autosummary::\n   fire\n\nText.": "Text.",
    "\nFor example::\n\n    fire(`a`)": "For example:\n\n```python\nfire(`a`)\n```",
    "See `the guide <https://kiln.example>`_.": "See [the guide](https://kiln.example).",
    "See :ref:`firing` and :meth:`~.Kiln.load` [1]_.": "See firing and `Kiln.load` [1].",
    "\n* one\n  more\n* two": "* one more\n* two",
    "\n```py\n.. note:: kept\n```": "```py\n.. note:: kept\n```",
    "\n:returns: A pot.\n:raises Crack: If wet.": (
        "**Returns:** A pot.\n\n**Raises**\n\n- `Crack`: If wet."
    ),
}


@pytest.mark.parametrize(("raw", "markdown"), BLOCKS.items())
def test_no_raw_markup_is_left(raw, markdown):
    assert read_docstring(raw).text == markdown


def test_the_summary_is_one_sentence():
    assert read_docstring("Fire, e.g. A pot. Then cool it.").summary == "Fire, e.g. A pot."


def test_a_signature_that_opens_a_docstring_is_code_and_no_summary():
    doc = read_docstring("fire(pot, cone=6) -> Pot\n\nFire a pot.")
    assert doc.text == "```python\nfire(pot, cone=6) -> Pot\n```\n\nFire a pot."
    assert doc.summary == "Fire a pot."


def test_history_names_the_parameter_that_took_over():
    doc = read_docstring("Fire.\n\n:param heat: Degrees.\n\n    Renamed from *temp*.\n")
    assert history_in(doc.text, doc.parameters) == {"temp": "`heat`: Renamed from *temp*."}


PIECES = [
    "\n",
    "\n\n",
    "    ",
    "Args:",
    "a: b",
    "---",
    ".. note::",
    "::",
    ">>> x",
    "```",
    ":param a:",
]
PIECES += ["Parameters", "* c", ".. code::", "`", "==  ==", "é", "\t", ".. "]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_docstring_leaves_what_follows_it_outside_its_fences(raw):
    tokens = MarkdownIt().parse(read_docstring(f"Fire.\n{raw}").text + "\n\nThe end")
    assert tokens[-2].content == "The end"
