"""Objects whose class is known only in part, and what may explain a name that they seem to lack."""

import pytest

from gemdocs_hooks.code.python import misuses
from gemdocs_hooks.core.symbols import AUGMENTATIONS
from tests.support.python_site import write_files
from tests.support.python_symbols import Library

SHARED = "".join(f"    def step_{number}(self): ...\n" for number in range(12))
KILN = f'''
from typing import TYPE_CHECKING, AsyncIterator, Generic, Iterator, dataclass_transform

def register_pot_accessor(name):
    """Adds to every pot."""

@dataclass_transform()
class _Meta(type):
    def __new__(mcs, name, bases, body):
        body["fields"] = collect(body)
        return super().__new__(mcs, name, bases, body)
class Model(metaclass=_Meta):
    if not TYPE_CHECKING:
        def __getattr__(self, name): return self._extra[name]
class Order(Model):
    due_date: str
    def invoke(self): ...
class Proxy(Model):
    def __getattr__(self, name): return getattr(self._target, name)

class Pot:
{SHARED}    def glaze(self, colour) -> "Pot": ...
class Tile:
{SHARED}    def glaze(self, colour, coats): ...
    def lay(self): ...
class Door:
    def open(self): ...
class Shelf(Generic[T]):
    pots: list[Pot]
    def __iter__(self) -> Iterator[Pot]: ...
    async def unload(self) -> list[Pot]: ...
    async def watch(self) -> AsyncIterator[Pot]:
        yield Pot()
_Empty = Shelf[
    None
]
def empty() -> "_Empty": ...
def throw():
    pot = Pot()
    pot.step_1()
    return pot
def mislabelled() -> Pot:
    return Tile()
def load(path):
    """:rtype: :class:`kiln.Pot`
    """
    return read(path)
def load_either(path):
    """:rtype: Pot or Door
    """
    return read(path)
def warned(**notes) -> Callable[[_F], _F]:
    return lambda function: rebuilt(function, notes)
@warned(size="Gone soon")
def mould(size=1) -> Pot: ...
def as_task(**options) -> Callable[[_F], Task]: ...
@as_task()
def later() -> Pot: ...
class Cracked(Exception):
    def place(self): ...
class Rack:
    def count_pots(self):
        """How many it holds."""
    def lock_rails(self): ...
class Studio:
    rack: Rack
class Yard:
    @property
    def spare_shelf(self) -> Shelf: ...
def pick():
    pot = Pot()
    if late:
        pot = other()
    return pot
'''


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return Library(tmp_path_factory.mktemp("project"), {"kiln/__init__.py": KILN})


def names(library, source, additions=set):
    path = str(library.project / "app.py")
    found = misuses(f"import kiln\n{source}", path, library.table_for, additions)
    return [misuse.name for misuse in found]


STALE = {
    "kiln.Order().run()": "kiln.Order.run",
    "kiln.Order().dueDate": "kiln.Order.dueDate",
    "class Mine(kiln.Order): ...\ndef f(order: Mine): order.invoked()": "kiln.Order.invoked",
    "class Mine(kiln.Door):\n  def f(self): self.opened()": "kiln.Door.opened",
    "for pot in kiln.Shelf(): pot.gone()": "kiln.Pot.gone",
    "[pot.gone() for pot in kiln.Shelf().pots]": "kiln.Pot.gone",
    "kiln.Shelf().pots[-1].gone()": "kiln.Pot.gone",
    "async def f():\n  for pot in await kiln.Shelf().unload(): pot.gone()": "kiln.Pot.gone",
    "async def f():\n  async for pot in kiln.Shelf().watch(): pot.gone()": "kiln.Pot.gone",
    "def f(pots: list[kiln.Pot]): pots[0].gone()": "kiln.Pot.gone",
    "kiln.empty().gone()": "kiln.Shelf.gone",
    "kiln.throw().gone()": "kiln.Pot.gone",
    "kiln.load(1).gone()": "kiln.Pot.gone",
    "kiln.mould().gone()": "kiln.Pot.gone",
    "def f(door: kiln.Door): door.spare_shelf.unload()": "kiln.Door.spare_shelf",
    "try: f()\nexcept kiln.Cracked as error: error.where()": "kiln.Cracked.where",
    "def f(door: kiln.Door):\n  @door.on_knock\n  def answer(): ...": "kiln.Door.on_knock",
    "kiln.Pot().lay()": "kiln.Pot.lay",
    "def f(pot: kiln.Pot): pot.open()": "kiln.Pot.open",
}


@pytest.mark.parametrize(("source", "name"), STALE.items())
def test_a_missing_member_is_found(library, source, name):
    assert names(library, source) == [name]


def test_a_method_that_moved_is_offered_on_its_attribute_only_if_it_is_documented(library):
    def cause(method):
        path = str(library.project / "app.py")
        return misuses(f"import kiln\nkiln.Studio().{method}()", path, library.table_for)[0].cause

    assert "There is `rack.count_pots`." in cause("count_pots")
    assert "rack.lock_rails" not in cause("lock_rails")


VALID = [
    "kiln.Order().note; kiln.Proxy().run()",
    "kiln.Shelf().pots.append(1); kiln.Shelf().pots[1:].sort(); kiln.Shelf().pots[at].gone()",
    "class Mine(kiln.Door):\n  def f(self): self.still_to_be_written()",
    "kiln.pick().gone(); kiln.load_either(1).open()",
    "class BaseDoor(kiln.Door):\n  def f(self): self.opened()",
    "class A(kiln.Door):\n  def f(self): self.opened()\nclass B(A): ...",
    "kiln.later().gone()",
    "def f(door: kiln.Door): door.painted_in",
    "def f(pot: kiln.Pot): pot.lay()",
    "kiln.mislabelled().lay(); kiln.mislabelled().glaze(1, coats=2)",
    "def f(pot: kiln.Pot): pot.glaze(1).lay()",
    "def f(pot: kiln.Pot): pot.glaze(1, coats=2)",
    "def f(pot: kiln.Pot): pot.gone()  # type: ignore",
]


@pytest.mark.parametrize("source", VALID)
def test_what_may_work_gets_nothing(library, source):
    assert names(library, source) == []


PLUGINS = {
    "registered": '@kiln.register_pot_accessor("paint")\nclass Paint: ...',
    "set": "def install():\n    kiln.Pot.paint = make()",
}


@pytest.mark.parametrize("code", PLUGINS.values(), ids=PLUGINS)
def test_a_plugin_counts_without_being_imported(library, tmp_path, code):
    plugin = Library(tmp_path, {"kiln/__init__.py": f"import kiln\n{code}"})
    added = set(plugin.table.get(AUGMENTATIONS).members)
    source = "kiln.Pot().paint(); kiln.Pot().gone()"
    assert names(library, source) == ["kiln.Pot.paint", "kiln.Pot.gone"]
    assert names(library, source, lambda: added) == ["kiln.Pot.gone"]


OWN_FILES = {
    PLUGINS["registered"]: "kiln.Pot().paint()",
    PLUGINS["set"]: "kiln.Pot().paint()",
    "@register_pot_method\n@renames(tint='colour', layers='coats')\ndef paint(pot): ...": (
        "kiln.Pot().paint()"
    ),
    "class Red(A):\n  def opens(self): ...": "class A(kiln.Door):\n  def f(self): self.opens()",
}


@pytest.mark.parametrize(("other", "source"), OWN_FILES.items())
def test_another_file_of_the_project_may_supply_the_name(tmp_path, other, source):
    library = Library(tmp_path, {"kiln/__init__.py": KILN})
    assert len(names(library, source)) == 1
    write_files(tmp_path, {"lib/extras.py": other})
    assert names(library, source) == []
