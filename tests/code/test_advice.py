import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.build.indexing.table_writer import write_table
from gemdocs_hooks.code import advice
from gemdocs_hooks.code.likeness import MissingName
from gemdocs_hooks.core.symbols import Symbol, SymbolTable, table_entries, words_of
from gemdocs_hooks.search.code_check import remark


def symbol(name, kind="function", **fields):
    made = Symbol(name, kind)
    vars(made).update(fields)
    return made


@pytest.fixture
def table(tmp_path):
    members = [
        symbol("kiln.fire", parameters=["pot", "max_heat", "hours", "temp"]),
        symbol("kiln.bake", deprecation="Use `fire()` instead."),
        symbol("kiln.cumulative_weight"),
        symbol("kiln.quench", history={"dunk": "It was formerly called `dunk`."}),
        symbol("kiln.remove_glaze"),
        symbol("kiln.errors", "module", members={"Crack": "kiln.errors.Crack"}),
    ]
    members[0].deprecated_parameters = {"temp": "Use `max_heat` instead."}
    root = symbol("kiln", "module", members={one.last_name: one.name for one in members})
    root.removed_members = {"burn": "Use `kiln.fire` instead."}
    door = symbol("kiln.Door", "class", members={"open": "kiln.Door.open"})
    oven = symbol("kiln.Oven", "class", members={"door": "kiln.Oven.door"})
    symbols = [root, *members, door, oven, symbol("kiln.errors.Crack", "class")]
    symbols += [symbol("kiln.Door.open", "method"), symbol("kiln.v1.fired")]
    symbols += [symbol("kiln.Oven.door", "property", value_type="kiln.Door")]
    symbols += [symbol("kiln.Jar", "class"), symbol("kiln.Jar.seal", "method")]
    write_table(str(tmp_path / "table"), [table_entries("kiln", "2.0", symbols)])
    opened = SymbolTable(str(tmp_path / "table"))
    yield opened
    opened.close()


FIXES = {
    "burn": ("kiln.fire", True),
    "Crack": ("kiln.errors.Crack", True),
    "dunk": ("kiln.quench", False),
    "cumweight": ("kiln.cumulative_weight", False),
    "deleteGlaze": ("kiln.remove_glaze", False),
}


@pytest.mark.parametrize("name", FIXES)
def test_a_missing_name_gets_its_fix_first(table, name):
    misuse = advice.missing_member(table, 3, table.get("kiln"), name)
    assert (misuse.instead[0].name, misuse.is_fix_known) == FIXES[name]
    assert misuse.cause.startswith(f"kiln 2.0 has no `kiln.{name}`")
    assert (misuse.line, misuse.name) == (3, f"kiln.{name}")


def test_a_deprecated_name_is_never_suggested(table):
    assert "`bake`" not in advice.missing_member(table, 1, table.get("kiln"), "baked").cause


def test_the_present_api_comes_before_what_is_kept_for_old_code(table):
    misuse = advice.missing_member(table, 1, table.get("kiln"), "fired")
    assert misuse.cause.index("`fire`") < misuse.cause.index("`kiln.v1.fired`")
    assert misuse.instead[0].name == "kiln.fire"


def test_a_namesake_counts_only_in_a_related_class(table):
    oven = table.get("kiln.Oven")
    assert "It has `kiln.Door.open`" in advice.missing_member(table, 1, oven, "open").cause
    assert "Jar" not in advice.missing_member(table, 1, oven, "seal").cause


def test_a_name_may_have_become_several_steps(table):
    misuse = advice.missing_member(table, 1, table.get("kiln.Oven"), "open_door")
    assert "Nearest: `door.open`" in misuse.cause


def test_unlike_names_are_listed_unless_one_differs_only_in_spelling(table):
    assert "`quench`" in advice.missing_member(table, 1, table.get("kiln"), "stoke").cause
    assert "`quench`" not in advice.missing_member(table, 1, table.get("kiln"), "removeGlaze").cause


def test_a_deprecation_quotes_the_package(table):
    misuse = advice.deprecated(table, 1, table.get("kiln.bake"))
    assert misuse.cause == "kiln 2.0 deprecates `kiln.bake`: Use `fire()` instead."
    assert [one.name for one in misuse.instead] == ["kiln.fire"]


def test_a_notice_that_names_a_module_leads_to_the_name_there(table):
    old = symbol("kiln.Crack", "class", deprecation="Import it from `kiln.errors`.")
    assert [one.name for one in advice.deprecated(table, 1, old).instead] == ["kiln.errors.Crack"]


def test_a_missing_module_says_where_its_names_are(table):
    misuse = advice.missing_module(table, 1, "kiln.error", table.get("kiln"), ["Crack"])
    assert misuse.cause == "kiln 2.0 has no module `kiln.error`. It has `kiln.errors.Crack`."


def test_a_function_that_is_imported_as_a_module_is_called_a_function(table):
    misuse = advice.missing_module(table, 1, "kiln.fire", table.get("kiln"), [])
    assert misuse.cause.endswith("`fire` is a function, which is imported from `kiln`.")


def test_a_deprecated_module_says_where_its_names_are(table):
    old = symbol("kiln.faults", "module", deprecation="Deprecated.")
    misuse = advice.deprecated_module(table, 1, old, old.name, ["Crack"])
    assert misuse.cause == "kiln 2.0 deprecates `kiln.faults`. It has `kiln.errors.Crack`."


def test_the_keyword_that_a_notice_advises_comes_with_its_type(table):
    cool = symbol("kiln.cool", signature="def cool(hours: int, span: Span)")
    cool.parameters = ["hours", "span"]
    cool.deprecated_parameters = {"hours": "hours is deprecated, use span instead."}
    assert advice.deprecated_keyword(table, 1, cool, "hours").cause.endswith("takes `span: Span`.")


def test_keywords_are_listed_nearest_first(table):
    fire = table.get("kiln.fire")
    misuse = advice.missing_keyword(table, 1, fire, "heat")
    assert misuse.name == "kiln.fire(heat=)"
    assert misuse.cause.endswith("takes no `heat`. It takes `max_heat`, `pot`, `hours`.")
    assert advice.deprecated_keyword(table, 1, fire, "temp").is_fix_known


@pytest.mark.parametrize("room", [60, 150, 220, 2000])
def test_a_remark_keeps_to_its_room_and_starts_with_the_cause(table, room):
    misuse = advice.missing_member(table, 1, table.get("kiln"), "fired")
    text = remark(misuse, room)
    assert text.startswith("- Line 1: kiln 2.0 has no `kiln.fired`")
    assert len(text) <= room + len("- Line 1:  …")
    assert ("\n  kiln.fire:" in text) == (room >= len(misuse.cause) + 25)


def test_words_do_not_depend_on_the_style_of_a_name():
    assert words_of("readCSVFile") == words_of("READ_CSV_FILE") == ["read", "csv", "file"]


@given(st.text("abAB_1é-", max_size=12), st.text("abAB_1é-", max_size=12))
def test_no_name_is_more_alike_than_the_name_itself(one, other):
    assert 0 <= MissingName(one).likeness(other) <= MissingName(one).likeness(one)
