"""A prompt finds a package by its short name, and an option by the function that takes it."""

import pytest

from gemdocs_hooks import api
from gemdocs_hooks.search.index import Index
from tests.library.support import install_npm
from tests.support.python_site import install, make_environment
from tests.support.user import write_files

DECLARATIONS = """
interface Shared { coolingMinutes?: number }
type FiringPlan = Partial<Shared & { soakMinutes: number }>;
interface GlazingPlan { soakMinutes?: number }
interface Report { crackedPots: number }
/** Fires the pots. */
export declare function fireBatch(plan: FiringPlan, done: (report: Report) => void): void;
/** Glazes the pots. */
export declare function glazeBatch(plan: GlazingPlan): void;
"""
README = "# Pots\n\nPTK fires pots. PTK glazes them. Use PTK with POT, POT, POT and XQZ, XQZ, XQZ."


@pytest.fixture
def potter(user):
    user.trust(user.project)
    install_npm(user, **{"pot-toolkit": {"index.d.ts": DECLARATIONS, "README.md": README}})
    return user


def found(query):
    return [result.id for result in api.search(query, source="pot-toolkit")]


def names_of(user, source):
    with Index(str(user.project)) as index:
        return [" ".join(name) for name in index.named(source)[0]["names"]]


def test_an_option_and_a_field_with_no_doc_are_found(potter):
    assert found("cooling minutes")[0].endswith(".coolingMinutes")
    assert found("cracked pots")[0].endswith(".crackedPots")


@pytest.mark.parametrize(
    ("function", "holder"), [("fireBatch", "Firing"), ("glazeBatch", "Glazing")]
)
def test_of_two_options_that_of_the_named_function_comes_first(potter, function, holder):
    options = [name for name in found(f"soak minutes in {function}()") if "soak" in name]
    assert holder in options[0]


def test_an_acronym_names_the_package_only_if_it_shortens_its_name(potter):
    assert {"ptk", "xqz"} & set(names_of(potter, "pot-toolkit")) == {"ptk"}


def test_the_name_under_which_its_examples_import_it_names_a_package(user):
    user.trust(user.project)
    example = '"""Fire a pot.\n\n>>> import kilnworks as kx\n>>> import other as ot\n"""'
    code = "".join(f"def fire_{cone}(pot):\n    {example}\n" for cone in "abc")
    site = make_environment(user.project / ".venv")
    install(site, "kilnworks", {"kilnworks/__init__.py": code})
    write_files(user.project, {"requirements.txt": "kilnworks"})
    user.gemdocs("sync")
    assert {"kx", "ot"} & set(names_of(user, "kilnworks")) == {"kx"}
    assert "kilnworks.fire_a" in user.ask("what does kx.fire_a do with my pot?")
