import re

from tests.formats.repositories import markdown, rst

CODE = {
    "src/kiln/__init__.py": '''
        """Fires pots.

        Safety
        ======

        Wear gloves.
        """
        from ._pots import *
        from .firing import fire as fire
        from .circle import nothing
        raise SystemExit("this must not run")
    ''',
    "src/kiln/circle.py": "from kiln import nothing",
    "src/kiln/broken.py": "def (",
    "src/kiln/firing.py": '''
        @overload
        def fire(pot: int) -> int: ...
        @deprecated("Use `bake`.")
        async def fire(pot: "Pot", /, *, heat: Annotated[int, Doc("Degrees.")] = 900, **options):
            """Fire a pot.

            Args:
                pot (Pot): What to
                    fire.
            """
    ''',
    "src/kiln/_pots.py": '''
        class Ware:
            def __init__(self, size=1):
                self.size = size
            def wash(self):
                """Wash it."""
            def glaze(self):
                """Glaze it."""

        class Pot(Ware):
            """A pot."""
            #: How wide it is.
            width: int = 3
            def glaze(self, colour): ...
            @property
            def is_hot(self) -> bool:
                """Whether it burns."""
            @is_hot.setter
            def is_hot(self, value): ...
            def undocumented(self): ...
            def _private(self):
                """Hidden."""

        @dataclass
        class Shelf:
            """A shelf."""
            height: int = 2
    ''',
    "tests/kiln.py": '"""Not this one."""',
}


def anchors(page):
    return re.findall(r"\[#(\S+)\]", page)


def test_autofunction_gives_the_signature_and_docstring_by_the_public_name():
    assert rst(".. currentmodule:: kiln\n.. autofunction:: fire\n\n   More.", CODE) == (
        "# `kiln.fire` [#kiln.fire]\n\n"
        "```\nasync kiln.fire(pot: Pot, /, *, heat: int = 900, **options)\n```\n\n"
        "**Deprecated:** Use `bake`.\n\nFire a pot.\n\n**Args:**\n\n"
        "- `pot` (Pot): What to fire.\n\n"
        "**Parameters:**\n\n- `heat`: Degrees.\n\nMore."
    )


def test_autoclass_lists_the_documented_public_members():
    page = rst(".. autoclass:: kiln.Pot\n   :members:", CODE)
    assert anchors(page) == ["kiln.Pot", "kiln.Pot.width", "kiln.Pot.glaze", "kiln.Pot.is_hot"]
    assert "class kiln.Pot(size=1)" in page
    assert "width: int = 3\n```\n\nHow wide it is." in page
    assert "glaze(colour)\n```\n\nGlaze it." in page
    assert "property is_hot: bool\n```\n\nWhether it burns." in page


def test_autodoc_options_choose_the_members():
    options = ":members:\n   :inherited-members:\n   :undoc-members:\n   :exclude-members: width"
    page = rst(f".. autoclass:: kiln.Pot\n   {options}", CODE)
    names = [anchor.rpartition(".")[2] for anchor in anchors(page)]
    assert names == ["Pot", "glaze", "is_hot", "undocumented", "wash"]
    page = rst(".. autoclass:: kiln.Pot\n\n   .. automethod:: wash(gently)", CODE)
    assert "[#kiln.Pot.wash]\n\n```\nwash(gently)\n```\n\nWash it." in page


def test_a_modules_docstring_has_sections_below_the_pages():
    page = rst("API\n===\n\n.. automodule:: kiln\n\n.. autoclass:: Shelf", CODE)
    assert "Fires pots.\n\n## Safety [#safety]\n\nWear gloves.\n\n## `kiln.Shelf`" in page
    assert "class kiln.Shelf(height: int = 2)" in page


def test_autosummary_gives_each_summary():
    page = rst(".. autosummary::\n   :toctree: x\n\n   kiln.Pot\n   other.Thing", CODE)
    assert page == "- `kiln.Pot`: A pot.\n- `other.Thing`"


def test_an_object_that_is_not_found_gives_nothing():
    for name in ("kiln.nothing", "kiln.broken.f", "other.Thing"):
        assert rst(f".. autoclass:: {name}\n   :members:", CODE) == ""
        assert markdown(f"::: {name}\n    options:\n      members: [a]\n\nEnd.", CODE) == "End."


def test_mkdocstrings_gives_the_objects_docs_and_not_its_options():
    block = "::: kiln.Pot\n    options:\n      heading_level: 3\n      members:\n        - wash\n"
    assert markdown(block, CODE) == (
        "### `kiln.Pot` [#kiln.Pot]\n\n```\nclass kiln.Pot(size=1)\n```\n\nA pot.\n\n"
        "#### `Pot.wash` [#kiln.Pot.wash]\n\n```\nPot.wash()\n```\n\nWash it."
    )


def test_mkdocstrings_follows_references_and_keeps_headings_inside_the_object():
    code = {"oven.py": '"""See [`Pot`][kiln.Pot] and `a[0][b]`.\n\n# Use\n```py\n# go\n"""'}
    assert markdown("::: oven\n", code) == (
        "## `oven` [#oven]\n\nSee `Pot` and `a[0][b]`.\n\n**Use**\n```py\n# go\n```"
    )


def test_inherited_members_alone_lists_the_members_as_sphinx_does():
    page = rst(".. autoclass:: kiln.Pot\n   :inherited-members:", CODE)
    assert {"kiln.Pot.glaze", "kiln.Pot.wash"} <= set(anchors(page))
