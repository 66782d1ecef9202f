"""Docs that a Python package copies or fills in as it is imported, and its minor modules."""

import pytest

from tests.support.python_symbols import Library

HEAT = '"""\nheat : int\n    Degrees to reach.\n"""'
DOC = "Fire it.\n\n    Parameters\n    ----------\n    {}\n    "
FILLED = "Fire it.\n\n**Parameters**\n\n- `heat` (int): Degrees to reach."


def symbols_of(tmp_path, source):
    return Library(tmp_path, {"kiln/__init__.py": source}).table


TEMPLATES = {
    "registered elsewhere": (
        f'@fill\ndef fire(heat):\n    """{DOC.format("%(heat_doc)s")}"""',
        f"registry.add(heat_doc={HEAT})",
    ),
    "in a table": (
        f'@fill\ndef fire(heat):\n    """{DOC.format("%(heat)s")}"""',
        f'_heat = {HEAT}\ntable = {{"heat": _heat}}',
    ),
    "by a path": (
        "def fire(heat): ...\n"
        f'fire.__doc__ = """{DOC.format("{parts.core.heat}")}""".format(parts=P)',
        f'_core_parts = dict(heat={HEAT})\n_other = dict(heat="heat : str\\n    Wrong.")',
    ),
    "from a table that grows": (
        f"D = dict(heat={HEAT})\nD.update(more)\ndef fire(heat): ...\n"
        f'fire.__doc__ = """{DOC.format("{heat}")}""".format(**D)',
        "",
    ),
}


@pytest.mark.parametrize(("source", "docs"), TEMPLATES.values(), ids=TEMPLATES)
def test_a_placeholder_gets_the_piece_of_its_name(tmp_path, source, docs):
    files = {"kiln/__init__.py": source, "kiln/_docs.py": docs}
    assert Library(tmp_path, files).symbols["kiln.fire"].doc == FILLED


@pytest.mark.parametrize(
    "docs",
    [
        'a = dict(heat="heat : int\\n  One.")\nb = dict(heat="heat : int\\n  Other.")',
        'a = dict(heat="%(heat)s\\n%(heat)s")',
        'a = dict(heat="hot")',
    ],
    ids=["two", "itself", "a value"],
)
def test_a_placeholder_with_no_one_piece_is_left_out(tmp_path, docs):
    source = 'def fire(heat):\n    """Fire it.\n\n    %(heat)s\n    """'
    files = {"kiln/__init__.py": source, "kiln/_docs.py": docs}
    assert Library(tmp_path, files).symbols["kiln.fire"].doc == "Fire it."


LENDERS = '''
class _Door:
    def fire(self):
        """Heats it."""
class _Firing:
    """Heats it."""
def _get_fire():
    """Heats it."""
def _copied(function):
    function.__doc__ = getattr(_Door, function.__name__).__doc__
    return function
'''
MEMBERS = {
    "assigned": "def fire(self): ...\n    fire.__doc__ = _Door.fire.__doc__",
    "wrapped": "fire = checked()(as_method(_Door.fire))",
    "a property": "fire = property(_get_fire)",
    "an accessor": 'fire = Accessor("fire", _Firing)',
    "an argument": 'fire = field("fire", """\n    Heats it.\n    """)',
    "a keyword": 'fire = field(doc="Heats it.")',
    "by a factory": 'fire = _copied("door", "fire")',
    "by a decorator": "@_copied\n    def fire(self): ...",
}


@pytest.mark.parametrize("member", MEMBERS.values(), ids=MEMBERS)
def test_a_member_has_the_doc_that_it_is_given(tmp_path, member):
    table = symbols_of(tmp_path, f"{LENDERS}class Kiln:\n    {member}")
    assert table.get("kiln.Kiln.fire").summary == "Heats it."


@pytest.mark.parametrize("value", ["Column(_Firing)", 'compile("""a\nb""")', "cached(_get_fire)"])
def test_a_plain_value_has_no_doc_from_its_arguments(tmp_path, value):
    table = symbols_of(tmp_path, f"{LENDERS}class Kiln:\n    size = {value}")
    assert table.get("kiln.Kiln.size").summary == ""


def test_an_override_has_its_bases_doc_but_not_its_deprecation(tmp_path):
    source = f'''{LENDERS}
class _Old(_Door):
    def bake(self):
        """Deprecated: use `fire`."""
class Kiln(_Old):
    def fire(self): ...
    def bake(self): ...
'''
    table = symbols_of(tmp_path, source)
    assert table.get("kiln.Kiln.fire").summary == "Heats it."
    bake = table.get("kiln.Kiln.bake")
    assert (bake.summary, bake.deprecation) == ("", "")


FIRE = 'def fire_pots():\n    """Fires them."""\n'
MODULES = {
    "kiln/gas.py": (FIRE, False),
    "kiln/mypy.py": (FIRE, True),
    "kiln/v1/gas.py": (FIRE, True),
    "kiln/v2/gas.py": (FIRE, False),
    "kiln/loading.py": (f'"""Helpers, for internal use."""\n{FIRE}', True),
    "kiln/private_keys.py": (f'"""Private keys."""\n{FIRE}', False),
    "kiln/testing.py": (FIRE, False),
    "kiln/testing/__init__.py": (FIRE, True),
    "kiln/test/__init__.py": (f"__all__ = ['fire_pots']\n{FIRE}", False),
}


@pytest.mark.parametrize("file", MODULES)
def test_what_is_not_meant_for_users_is_minor_and_not_suggested(tmp_path, file):
    source, is_minor = MODULES[file]
    table = Library(tmp_path, {"kiln/__init__.py": "", file: source}).table
    (symbol,) = table.namesakes("fire_pots")
    assert symbol.is_minor == is_minor
    assert bool(table.names_with_word("pots")) != is_minor
