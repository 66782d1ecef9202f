"""Go modules and crates go by the names that their code uses."""

import pytest

from tests.support.compiled import use_go_and_cargo


@pytest.fixture
def potter(user):
    user.env |= use_go_and_cargo(user.project, user.home)
    user.trust(user.project)
    user.gemdocs("sync")
    return user


def test_a_symbol_is_found_as_code_writes_it(potter):
    assert "Package kiln fires pots." in potter.gemdocs("get", "kiln").stdout
    assert "Fire heats it." in potter.gemdocs("get", "kiln.Fire").stdout
    assert "adds bentonite" in potter.gemdocs("get", "glaze.Thicken").stdout
    assert "'glaze.Thicken'" in potter.gemdocs("get", "glaze.Thickn", status=1).stderr
    assert "Throws a pot." in potter.gemdocs("get", "potters_wheel::throw!").stdout


def test_a_module_is_muted_by_its_packages_name(potter):
    question = "how do I stop a runny glaze from dripping with kiln.v3?"
    assert "bentonite" in potter.ask(question)
    potter.gemdocs("mute", "kiln")
    assert potter.ask(question) == ""
