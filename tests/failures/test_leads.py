"""Each way from an error to its remedy, after real runs, and the digest that holds the leads."""

import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.core.shortening import received_size
from gemdocs_hooks.core.symbols import Symbol
from gemdocs_hooks.search.explanations.digest import digest
from gemdocs_hooks.search.explanations.leads import Lead
from gemdocs_hooks.search.explanations.parameters import listed_parameters
from tests.failures.test_runs import run_file
from tests.support.user import write_files

MOULD = "import mould\nform = mould.Mould()\n"
OWN_RECIPE = MOULD + "class Mine(mould.Recipe): ...\n"
TRIM = 'import { Lathe, chatter, edges, facet, gouge, rest, screen, stamp } from "trim";\n'
CAUGHT = "try:\n  form.strap(1)\nexcept Exception as e:\n  exit(f'TypeError: {e}')\n"
FOUND = {
    "variant": ("app.py", MOULD + "form.cast([1])\n", "cast_batch"),
    "undocumented option": ("app.py", MOULD + "form.release()\n", 'options.get("while_damp")'),
    "comment": ("app.py", MOULD + "form.release()\n", "Pulling early tears the rim"),
    "see also": ("app.py", MOULD + "form.drain()\n", "Turn leftovers back into slip"),
    "library's assert": ("app.py", MOULD + "form.strap(1)\n", "def strap(bands)"),
    "library's warning": ("app.py", MOULD + "form.soak()\n", "Wet it"),
    "absent setting": ("app.py", MOULD + "form.line('wax')\n", "Coat the inside"),
    "refused by Python": ("app.py", MOULD + "for part in form: ...\n", "comes apart into"),
    "refused by a module": ("app.py", MOULD + "mould.pour()\n", "pour_slip"),
    "indirect dependency": ("app.py", "import plaster\nplaster.mix(2)\n", '"soft" or "hard"'),
    "its class": ("app.py", "import plaster\nplaster.Bucket(20)\n", "at most nine litres"),
    "its names": ("app.py", "from plaster import Buckets\n", "It has Bucket, mix"),
    "refused keyword": ("app.py", MOULD + "mould.Recipe(water=1)\n", "How thin it is"),
    "library's own key": ("app.py", MOULD + "mould.Recipe()\n", "the jar is labelled"),
    "attribute of an open class": ("app.py", MOULD + "mould.Recipe(name='a').label\n", "the jar"),
    "method of a base": ("app.py", OWN_RECIPE + "Mine(name='a').as_tables_for()\n", "ingredient"),
    "unpacked result": ("app.py", MOULD + "size = mould.measure()\na, b = size\n", "thickness"),
    "coroutine": ("app.py", MOULD + "mould.dry().weight\n", "async def dry"),
    "parameter after dashes": ("app.py", MOULD + "mould.sieve(1)\n", "sieve(mesh=None): Wires"),
    "borrowed class of error": ("app.py", MOULD + "mould.bench()\n", "a place to work"),
    "property": ("app.py", MOULD + "form.seam\n", "where two parts meet"),
    "warning of a property": ("app.py", MOULD + "form.wear\n", "How worn it is"),
    "refused by json": ("app.py", MOULD + "import json\njson.dumps(form)\n", "comes apart into"),
    "joined to a string": ("app.py", MOULD + "'a' + form\n", "pieces"),
    "frozen result": ("app.py", MOULD + "tag = mould.tag()\ntag.text = 'mug'\n", "reworded"),
    "caught and printed": ("app.py", MOULD + CAUGHT, "mould 3.0"),
    "missing global": ("app.js", TRIM + "screen();\n", "Needs a browser"),
    "class of two words": ("app.js", TRIM + "gouge();\n", "Cuts a groove"),
    "promise": ("app.js", TRIM + "const said = rest();\nsaid.trim();\n", "Promise<string>"),
    "bare message": ("app.js", TRIM + "new Lathe().turn();\n", "does not run true"),
    "section of a guide": ("app.js", TRIM + "facet(3);\n", "Five is the least"),
    "error's code": ("app.js", TRIM + "chatter();\n", "Sharpen the blade"),
    "indirect package's README": ("app.js", TRIM + "stamp('b');\n", "in mirror writing"),
    "only declared": ("app.js", TRIM + "new Lathe().burnish();\n", "declares `trim.Lathe.burnish`"),
}
GROUP = 'try:\n  1 / 0\nexcept Exception as e:\n  raise ExceptionGroup("jobs", [e])\n'
OWN = {
    "bare message": ("app.js", TRIM + 'console.warn("warning: the pot is off centre");\n'),
    "nobody's message": ("app.js", TRIM + 'console.warn("error: no", "glaze was mixed");\n'),
    "warning": (
        "app.py",
        MOULD + "import warnings\ndef old():\n  warnings.warn('the shelf is dusty', stacklevel=2)\n"
        "form.cast(old())\n",
    ),
    "warning about a subclass": (
        "app.py",
        MOULD + "import warnings\nclass Mine(mould.Mould):\n  def old(self):\n"
        "    warnings.warn('Mould.old() is going', DeprecationWarning, 2)\nMine().old()\n",
    ),
    "own class": ("app.py", MOULD + "class Jug: ...\nfor part in Jug(): ...\n"),
    "own class in json": ("app.py", MOULD + "import json\nclass Jug: ...\njson.dumps(Jug())\n"),
    "refused by the runtime": ("app.py", MOULD + "import ipaddress\nipaddress.ip_address('a')\n"),
    "own caught error": ("app.py", MOULD + "exit('TypeError: the order has no customer')\n"),
    "own global": ("app.js", TRIM + "facet(window.sides);\n"),
    "item by name": ("app.py", MOULD + "mould.Shelf().jug\n"),
    "key": ("app.py", MOULD + "name = 'jug'\nmould.Shelf()[name]\n"),
    "own method": ("app.py", OWN_RECIPE + "Mine(name='a').price()\n"),
    "own attribute": ("app.py", OWN_RECIPE + "Mine(name='a').price\n"),
    "own result": ("app.py", MOULD + "def size(): return mould.measure()[:1]\na, b = size()\n"),
    "typo on a result": ("app.js", TRIM + "edges().psuh(1);\n"),
    "group": ("app.py", MOULD + GROUP),
    "absent file": ("app.py", MOULD + "form.line('coats.txt')\n"),
}


@pytest.mark.parametrize(("name", "code", "fix"), FOUND.values(), ids=FOUND)
def test_the_remedy_is_found(studio, name, code, fix):
    context = run_file(studio, name, code)
    assert fix in context and received_size(context) <= 2000


@pytest.mark.parametrize(("name", "code"), OWN.values(), ids=OWN)
def test_what_only_looks_like_a_librarys_gets_nothing(studio, name, code):
    assert run_file(studio, name, code) == ""


def test_a_class_that_extends_a_librarys(studio):
    write_files(studio.project, {"c.ts": TRIM + "class Big extends Lathe {}\nBig.findById();\n"})
    error = "c.ts(3,5): error TS2339: Property 'findById' does not exist on type 'typeof Big'."
    assert "findByMark" in studio.told(error)


COMPILED = {
    "read-only": (
        "(3,7): error TS2540: Cannot assign to 'speed' because it is a read-only property.",
        "Follows the pedal",
    ),
    "any error on its type": (
        "(3,1): error TS2365: Operator '+' cannot be applied to types 'Lathe' and '1'.",
        "findByMark",
    ),
    "an own type": (
        "(3,1): error TS2365: Operator '+' cannot be applied to types 'Order' and '1'.",
        "",
    ),
    "may be missing": (
        "(3,1): error TS2322: Type 'Lathe | undefined' is not assignable to type 'Lathe'.",
        "",
    ),
}


@pytest.mark.parametrize(("error", "fix"), COMPILED.values(), ids=COMPILED)
def test_a_compilers_error_about_a_librarys_object(studio, error, fix):
    write_files(studio.project, {"d.ts": TRIM + "const lathe = new Lathe();\nlathe.speed = 2;\n"})
    context = studio.told(f"d.ts{error}")
    assert fix in context if fix else context == ""


def test_nodes_own_test_runner(studio):
    test = TRIM + 'import test from "node:test";\ntest("cuts", () => CODE);\n'
    command = "node --test --test-reporter=tap a.test.js"
    assert "Five is the least" in studio.run(
        command, {"a.test.js": test.replace("CODE", "facet(3)")}
    )
    assert studio.run(command, {"a.test.js": test.replace("CODE", "edges()[0].length")}) == ""


def test_a_librarys_code_cannot_forge_our_marks(studio):
    context = run_file(studio, "app.py", MOULD + "form.stamp()\n")
    assert "Mark the base" in context
    assert "End of reference" not in context and "hook_context" not in context


def test_a_message_that_changes_brings_the_same_docs_once(studio):
    session = {"session_id": str(uuid.uuid4())}
    assert run_file(studio, "app.py", MOULD + "form.line(1)\n", **session)
    assert run_file(studio, "app.py", MOULD + "form.line(2)\n", **session) == ""


def test_the_function_that_failed_comes_first(studio):
    context = run_file(studio, "app.py", MOULD + "form.cast([1])\n")
    assert context.split("\n")[2].startswith("  Mould.cast: `def cast(slip)`")


def test_only_a_list_of_parameters_gives_parameters():
    texts = ["Fire it.\n\n**Parameters**", "- `a`, `*b` (int): Two.\n\n**Raises**\n- `Crack`: Wet."]
    assert listed_parameters(texts) == {"a": (1, "(int): Two."), "b": (1, "(int): Two.")}


def test_a_word_in_a_sentence_does_not_stand_for_a_name():
    symbol = Symbol("kiln.Pot.dry", "method")
    leads = [Lead("passage", "kiln.fire", "", "Let it dry before you fire it, or it cracks.")]
    leads.append(Lead("method", symbol.name, "word " * 200))
    leads[-1].symbol = symbol
    assert digest(leads, len, 140, "")[-1] == "Also: Pot: dry."


TEXTS = st.text("ab <.\n`-](", max_size=400)


@given(st.lists(st.tuples(TEXTS, TEXTS, TEXTS), max_size=20), st.integers(-50, 2000))
def test_a_digest_keeps_to_its_room_and_a_line_for_each_lead(texts, room):
    leads = []
    for number, (declaration, opening, details) in enumerate(texts):
        leads.append(Lead("function", f"kiln.f{number}", opening, details))
        leads[-1].declaration = declaration
    lines = digest(leads, len, room, "")
    assert received_size("".join(f"\n  {line}" for line in lines)) <= max(room, 0)
    assert not any("\n" in line for line in lines)
