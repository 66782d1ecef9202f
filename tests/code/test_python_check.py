import subprocess
import sys
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.code.python import misuses
from tests.support.packages import ROOT
from tests.support.python_symbols import Library

KILN = {
    "kiln/__init__.py": """
        from contextlib import contextmanager
        from typing import Iterator, Self
        import clay
        from .errors import Crack
        class Field: ...
        class Column:
            def __get__(self, row, owner): ...
        def stack(tall=False, **others):
            if tall:
                raise ValueError("tall=True is no longer allowed.")
        class ShinyMixin: ...
        class Pot:
            field = Field()
            lid: Field
            def dip(self, **options): return self.glaze(**options)
            def __init__(self, size=1): self.weight = size
            def glaze(self, colour="white") -> Self: ...
            @deprecated("Use `glaze` instead.")
            def paint(self): ...
        class Vase(Pot):
            lid: "Loose"
            def fill(self): ...
        @register_pot_method
        def crackle(pot): ...
        class Kiln:
            def __init__(self, max_heat=900): ...
            def __enter__(self): return self
            async def unload(self) -> Pot: ...
            @contextmanager
            def shelf(self) -> Iterator["Pot"]: ...
        class Shelf:
            def __array__(self): ...
            def __getattr__(self, name): return self[name]
        class Loose:
            def __getattr__(self, name): return make(name)
        def throw(size=1, wet=False) -> Pot:
            if wet:
                warn("wet=True is deprecated", DeprecationWarning)
        def adopt(pot): pot.owner = 1
        def tune(): clay.setting = 1
        def anything(**options): print(options)
        @deprecated("Use `throw` instead.")
        def make_pot(): ...
    """,
    "kiln/plugins/__init__.py": "__path__ = extend_path(__path__, __name__)\nclass Plugin: ...",
    "kiln/errors.py": "class Crack(Exception): ...\nclass Warp(Exception): ...",
    "kiln/cool/__init__.py": "from .slowly import slowly",
    "kiln/cool/slowly.py": "def slowly(): ...\ndef rate(): ...",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    clay = {"clay/__init__.py": "\ndef wedge(): ..."}
    return Library(tmp_path_factory.mktemp("project"), KILN, clay=clay)


def check(library, source, file="app.py"):
    return misuses(dedent(source), str(library.project / file), library.table_for)


# For each: what is reported, and a word of the fix.
STALE = {
    "from kiln import Warp": ("kiln.Warp", "kiln.errors.Warp"),
    "from kiln.error import Crack": ("kiln.error", "kiln.Crack"),
    "from kiln.throw import throw": ("kiln.throw", "no module"),
    "from kiln import wedge": ("kiln.wedge", "clay.wedge"),
    "from kiln.cool.slowly import rates": ("kiln.cool.slowly.rates", "rate"),
    "from kiln.wedging import wedge": ("kiln.wedging", "clay.wedge"),
    "from kiln.plugins import Plugins": ("kiln.plugins.Plugins", "Plugin"),
    "import kiln\nkiln.problems.Warp": ("kiln.problems", "kiln.errors.Warp"),
    "from kiln import Faults\nFaults.Warp": ("kiln.Faults", "kiln.errors.Warp"),
    "from kiln import owner": ("kiln.owner", "has no"),
    "import kiln\nkiln.WARP_LIMIT": ("kiln.WARP_LIMIT", "kiln.errors.Warp"),
    "import kiln\nkiln.stack(tall=True)": ("kiln.stack(tall=)", "no longer allowed"),
    "import kiln as k\nk.make_pot()": ("kiln.make_pot", "throw"),
    "import kiln\nkiln.Kiln(heat=1)": ("kiln.Kiln(heat=)", "max_heat=900"),
    "import kiln\nkiln.throw(wet=True)": ("kiln.throw(wet=)", "wet=True"),
    "import kiln\nkiln.throw().glaze().glaze(color=1)": ("kiln.Pot.glaze(color=)", "colour"),
    "import kiln\nwith kiln.Kiln() as k, k.shelf() as p:\n  p.weigh": ("kiln.Pot.weigh", "weight"),
    "from kiln import Kiln\nasync def f(k: Kiln | None):\n  (await k.unload()).paint()": (
        "kiln.Pot.paint",
        "glaze",
    ),
    "import kiln\nclass Jug(kiln.Pot): ...\nJug().paint()": ("kiln.Pot.paint", "glaze"),
    "import kiln\nclass Jug(kiln.Pot):\n  def __init__(self):\n    super().__init__(sise=1)": (
        "kiln.Pot(sise=)",
        "size",
    ),
    "import kiln\nclass A:\n  def f(self):\n    self.pot = kiln.Pot()\n"
    "  def g(self):\n    self.pot.glazed()": ("kiln.Pot.glazed", "glaze"),
    "import kiln\ndef f():\n  pot.glazed()\npot = kiln.Pot()": ("kiln.Pot.glazed", "glaze"),
    "import kiln\npot = kiln.Pot()\nfor x in y:\n  pot = pot.glazed()": (
        "kiln.Pot.glazed",
        "glaze",
    ),
    "import kiln\nkiln.Pot().dip(color=1)": ("kiln.Pot.dip(color=)", "colour"),
    "import kiln\nkiln.Shelf().append(1)": ("kiln.Shelf.append", "has no"),
    "import kiln\ntry:\n  kiln.thrown()\nexcept Exception as error:\n  log(error)": (
        "kiln.thrown",
        "throw",
    ),
    "\ufeffimport kiln\r\nkiln.thrown('\\d')\r\n": ("kiln.thrown", "throw"),
}


@pytest.mark.parametrize(("source", "expected"), STALE.items())
def test_stale_code_gets_its_fix(library, source, expected):
    (misuse,) = check(library, source)
    assert misuse.name == expected[0]
    assert "kiln 2.0" in misuse.cause
    assert expected[1] in misuse.cause


VALID = [
    "import kiln\nkiln.throw(size=2, wet=False).glaze(colour='red').weight",
    "import kiln\nkiln.anything(at='all')\nkiln.Loose().whatever()\nkiln.Shelf().column",
    "import kiln\nkiln.throw().fill()\nkiln.Pot().owner",
    "import kiln\ndef f(pot: kiln.Pot):\n  return pot.label",
    "import kiln\npot = kiln.Pot()\npot.label = 1\npot.label",
    "import kiln\ndef f(kiln):\n  kiln.gone\n[kiln.gone for kiln in x]\nlambda kiln: kiln.gone",
    "import kiln\npot = kiln.Pot()\npot = other()\npot.gone()",
    "import kiln\npot = kiln.Pot()\nif x:\n  pot = other()\npot.gone()",
    "import kiln\npot = kiln.Pot()\ndef f():\n  global pot\n  pot = 1\ndef g():\n  pot.gone()",
    "try:\n  from kiln import gone\nexcept ImportError:\n  from kiln import make_pot as gone",
    "import kiln\nif hasattr(kiln, 'gone'):\n  kiln.gone()",
    "import kiln\nOLD = kiln.__version__ < '2'\nx = kiln.gone if OLD else kiln.throw",
    "import kiln\ndef f():\n  if VERSION > 1:\n    return kiln.throw()\n  return kiln.gone()",
    "import kiln\nwith pytest.raises(TypeError):\n  kiln.throw(gone=1)",
    "import kiln\ndef f(pot: kiln.Pot):\n  if isinstance(pot, Jug):\n    pot.pour()",
    "import kiln\nclass Jug(kiln.Pot):\n  def __init__(self, spout): ...\n"
    "  def paint(self): ...\nJug(spout=1).paint()",
    "import kiln\nclass A:\n  kiln = 1\n  x = kiln.gone",
    "from .kiln import gone\nimport kiln._private\ntext = 'kiln.gone'",
    "import kiln\npot = kiln.Pot()\nfor x in y:\n  if x:\n    pot.gone()\n  pot = other()",
    "import kiln\nclass A(kiln.ShinyMixin):\n  def f(self):\n    super().polish()",
    "import kiln\nif installed('kiln<2'):\n  kiln.gone()",
    "import kiln\ndef f(pot: kiln.Pot):\n  pot.lid.twist()\n  pot.crackle()",
    "import kiln\nclass Jug(kiln.Pot):\n  def glaze(self, coats): ...\nJug().dip(coats=2)",
    "import kiln\nkiln.Pot().field.upper()",
    "from kiln import Pot\nfrom mine import *\nPot(gone=1)",
    "from kiln.plugins import anothers\nfrom kiln import setting",
    "import kiln\npot = kiln.throw()\nif is_jug(pot):\n  pot.pour()",
    "import kiln\ndef test(mocked_kiln):\n  assert kiln.throw().calls",
    "import kiln\nclass A:\n  name: kiln.Column[str]\n  def f(self):\n    self.name.split()",
    "import kiln, potplot.kiln\nkiln.Pot().potplot()",
    "import kiln\nkiln.stack(tall=False)",
    "import kiln\ntry:\n  from kiln import Cone\nexcept ImportError:\n  Cone = None\n"
    "def f():\n  if Cone is not None:\n    kiln.throw(cone=1)",
    "import kiln\nkiln.gone(",
]


@pytest.mark.parametrize("source", VALID)
def test_nothing_is_said_without_proof(library, source):
    assert [misuse.cause for misuse in check(library, source)] == []


def test_each_use_has_its_line(library):
    found = check(library, "from kiln import (\n  Pot,\n  make_pot,\n)\n\nmake_pot()")
    assert [(one.line, one.name) for one in found] == [(3, "kiln.make_pot"), (6, "kiln.make_pot")]
    assert [symbol.name for symbol in found[1].instead] == ["kiln.throw"]


def test_the_projects_own_module_hides_a_dependency(library):
    for folder, files in {"scripts": ["kiln.py"], "app": ["kiln.py", "__init__.py"]}.items():
        (library.project / folder).mkdir()
        for name in files:
            (library.project / folder / name).touch()
    assert not check(library, "from kiln import gone", "scripts/run.py")
    assert check(library, "from kiln import gone", "app/kiln.py")


def test_a_hook_can_afford_the_imports(library):
    program = f"""
        import sys
        sys.path.append({str(ROOT)!r})
        from gemdocs_hooks.code.python import misuses
        from gemdocs_hooks.core.symbols import SymbolTable
        table = SymbolTable({library.table._table._table.path!r})
        for source in ("import kiln\\nkiln.throw('\\\\d')", "import kiln\\nkiln.thrown()"):
            found = misuses(source, "/app.py", lambda path: table)
            heavy = {{"re", "ast", "typing", "gemdocs_hooks.code.advice"}} & sys.modules.keys()
            print(len(found), *heavy)
        table.close()
    """
    command = [sys.executable, "-I", "-S", "-Wd", "-c", dedent(program)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("0\n1 gemdocs_hooks.code.advice\n", "")


RIGHT = st.recursive(
    st.sampled_from(["kiln.throw()", "kiln.Pot(size=2)", "pot", "other"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["{}.glaze()", "({} if x else {})", "[{} for pot in {}]", "(pot := {})"]),
        inner,
        inner,
    ),
    max_leaves=4,
)
STATEMENTS = ["pot = {}", "{}.weight", "for pot in {}: pass", "def f(pot): return {}", "del pot"]


@given(st.lists(st.builds(str.format, st.sampled_from(STATEMENTS), RIGHT), max_size=6))
def test_right_uses_stay_right_however_they_are_combined(library, lines):
    assert not check(library, "\n".join(["import kiln", *lines]))
