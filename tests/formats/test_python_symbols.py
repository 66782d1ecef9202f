"""Names, signatures and namespaces, of made-up packages and of real ones."""

import importlib
import inspect
import sysconfig

import pytest

from gemdocs_hooks.build.ecosystems import python
from gemdocs_hooks.build.formats.base import SymbolRequest
from gemdocs_hooks.build.formats.python.reader import read_symbols
from gemdocs_hooks.core.symbols import ADDED_NAMES
from tests.support.python_symbols import Library


@pytest.fixture
def module(tmp_path):
    return lambda source, **files: Library(
        tmp_path, {"kiln/__init__.py": source} | {f"kiln/{n}.py": text for n, text in files.items()}
    )


def test_a_doc_that_is_assigned_stays_with_its_own_modules_function(module):
    source = 'def write(): ...\nwrite.__doc__ = "Write {}."\n'
    table = module("", orc=source.format("ORC"), parquet=source.format("Parquet")).table
    assert table.get("kiln.orc.write").summary == "Write ORC."
    assert table.get("kiln.parquet.write").summary == "Write Parquet."


def test_of_two_paths_the_one_above_the_definition_is_the_name(tmp_path):
    files = {
        "kiln/__init__.py": "",
        "kiln/a/__init__.py": "from kiln.glazes import mix\n__all__ = ['mix']",
        "kiln/glazes/__init__.py": "from ._mixing import mix\n__all__ = ['mix']",
        "kiln/glazes/_mixing.py": "def mix(): ...",
    }
    assert Library(tmp_path, files).table.resolve("kiln.a.mix").name == "kiln.glazes.mix"


def test_a_shared_method_is_named_after_the_packages_main_class(module):
    heirs = "class Cluster(_Commands):\n  def join(self): ...\nclass Kiln(_Commands): ...\n"
    table = module(f"class _Commands:\n  def fire(self): ...\n{heirs}").table
    assert table.resolve("kiln.Cluster.fire").name == "kiln.Kiln.fire"


def test_each_thing_has_the_name_that_people_import(tmp_path):
    library = Library(
        tmp_path,
        {
            "kiln/__init__.py": """
                import os
                from typing import TYPE_CHECKING
                from ._core import Kiln, fire as burn
                from .glazes import *
                from clay import Clay as Clay, wedge
                from . import cool
                from .cool import cool
            """,
            "kiln/_core.py": """
                class _Base:
                    def load(self): ...
                class Kiln(_Base): ...
                def fire(): ...
                def helper(): ...
            """,
            "kiln/glazes.py": "__all__ = ['mix']\n__all__ += ['dip']\ndef mix(): ...\ndip = mix",
            "kiln/cool.py": "def cool(): ...",
            "kiln/tests/test_fire.py": "def test_fire(): ...",
            "kiln/_vendor/six.py": "def wraps(): ...",
        },
        clay={"clay/__init__.py": "class Clay:\n  def knead(self): ...\ndef wedge(): ..."},
    )
    expected = "Kiln Kiln.load burn mix dip glazes cool Clay Clay.knead wedge"
    assert library.public() == {"kiln", *(f"kiln.{name}" for name in expected.split())}
    assert library.table.resolve("kiln.glazes.mix").name == "kiln.mix"
    assert library.table.get("kiln").members["os"] == ""
    assert library.symbols["kiln.burn"].file == "kiln/_core.py"


def test_a_star_does_not_hide_a_submodule(tmp_path):
    files = dict.fromkeys(("kiln/core.py", "kiln/gas/__init__.py", "kiln/gas/core.py"), "")
    library = Library(tmp_path, files | {"kiln/__init__.py": "from .gas import *"})
    assert library.table.get("kiln").members["core"] == "kiln.core"


def test_signatures_are_compact(module):
    library = module('''
        from typing import Annotated, overload
        from dataclasses import dataclass
        async def fire(
            pot,  # the thing, (fired)
            /,
            heat: Annotated[int, Doc("How hot.")] = 900,
            *,
            cone: Literal[
                "a", "b",
            ] = "a",  # noqa: X
        ) -> "Pot": ...
        @overload
        def weigh(pot: int) -> int: ...
        @overload
        def weigh(pot: str, unit: str) -> str: ...
        def weigh(*args, **kwargs): ...
        @dataclass
        class Pot:
            size: int = 1
            """In litres."""
    ''')
    fire = library.symbols["kiln.fire"]
    assert fire.signature == (
        'async def fire(pot, /, heat: int = 900, *, cone: Literal["a", "b"] = "a") -> "Pot"'
    )
    assert fire.parameters == ["heat", "cone"]
    assert "- `heat`: How hot." in fire.doc
    assert library.symbols["kiln.weigh"].signature.splitlines() == [
        "def weigh(pot: int) -> int",
        "def weigh(pot: str, unit: str) -> str",
    ]
    assert library.symbols["kiln.Pot"].signature == "class Pot(size: int = 1)"
    assert library.symbols["kiln.Pot.size"].doc == "In litres."


def test_stubs_compiled_code_and_attached_docs(tmp_path):
    library = Library(
        tmp_path,
        {
            "kiln/py.typed": "",
            "kiln/__init__.py": '''
                from ._fast import Pot, spin
                from ._quick import glaze
                def fire(heat=900):
                    """Fire it."""
                @copy_doc(fire)
                def refire(): ...
            ''',
            "kiln/__init__.pyi": "from ._fast import Pot\ndef fire(heat: int = ...) -> Pot: ...",
            "kiln/_fast.abi3.so": "",
            "kiln/_fast.pyi": "class Pot:\n  size: int\ndef spin(rate: int) -> None: ...",
            "kiln/_docs.py": 'add_newdoc("kiln", "spin", "spin(rate)\\n\\nSpin it.")',
            "kiln/_quick.abi3.so": "",
            "kiln/_quick.pyx": 'cimport x\ncdef int y\ninclude "glaze.pxi"\n',
            "kiln/glaze.pxi": 'def glaze(Pot pot not None, int coats=2):\n    """Glaze it."""\n',
        },
    )
    described = {name[5:]: (one.signature, one.doc) for name, one in library.symbols.items()}
    assert described["fire"] == ("def fire(heat=900) -> Pot", "Fire it.")
    assert described["refire"] == ("def refire()", "Fire it.")
    assert described["spin"] == ("def spin(rate: int) -> None", "Spin it.")
    assert described["glaze"] == ("def glaze(pot, coats=2)", "Glaze it.")
    assert library.symbols["kiln.fire"].value_type == "kiln.Pot"
    assert library.is_closed("kiln.Pot")


LAYOUTS = {
    "newer syntax": "type Size = int\nclass Pot[T]: ...\ndef fire[T](a: T):\n  f'{a['b']}'",
    "a string at the margin": 'def bake():\n  x = """\ndef no(): ...\n"""\ndef fire(a): ...',
    "brackets at the margin": "def bake():\n  x = [\n1,\n]\ndef fire(a): ...",
    "tabs and a form feed": "class Pot:\n\tdef no(self):\n\t\tpass\n\x0c\ndef fire(a): ...",
    "saved on Windows": "\ufeffdef bake():\r\n  '''Größe \\d'''\r\ndef fire(a):\r\n  pass",
}


@pytest.mark.parametrize("source", LAYOUTS.values(), ids=LAYOUTS)
def test_any_layout_is_read(module, source):
    library = module(source)
    assert library.symbols["kiln.fire"].parameters == ["a"]
    assert "kiln.no" not in library.symbols
    assert library.skipped == {}


def test_a_bad_file_costs_only_itself_and_nothing_is_run(module, tmp_path):
    chain = "".join(f"a{n} = a{n + 1}\n" for n in range(2000))
    source = f"open({str(tmp_path / 'ran')!r}, 'w')\nfrom .bad import *\ndef fire(): ..."
    library = module(source, bad="def (", deep=chain, loop="from .loop import *\nclass A(A): ...")
    assert sorted(library.skipped) == ["kiln/bad.py", "kiln/deep.py"]
    assert {"kiln.fire", "kiln.loop.A"} <= library.public()
    assert not library.is_closed("kiln")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", ["click", "httpx", "pydantic", "pyyaml", "rich"])
def test_real_packages_agree_with_importing_them(tmp_path, monkeypatch, name):
    (tmp_path / "requirements.txt").write_text(name)
    monkeypatch.setenv("VIRTUAL_ENV", sysconfig.get_path("data"))
    (package,) = python.stack(tmp_path).packages
    found = read_symbols(SymbolRequest(package, python.neighbour, lambda *why: pytest.fail(why[1])))
    symbols = {symbol.name: symbol for symbol in found}
    top = symbols[package.import_names[0]]
    real = importlib.import_module(top.name)
    assert top.is_closed
    assert _public(dir(real)) <= top.members.keys() | symbols[ADDED_NAMES].members.keys()
    compared = 0
    for member, target in top.members.items():
        symbol = symbols.get(target)
        is_current = symbol and not symbol.deprecation
        if is_current and symbol.parameters is not None and hasattr(real, member):
            assert _keywords(getattr(real, member)) <= set(symbol.parameters), target
            compared += 1
    assert compared > 3


def _public(names):
    return {name for name in names if not name.startswith("_")}


def _keywords(function):
    declared = inspect.signature(function).parameters.values()
    return {
        one.name for one in declared if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)
    }
