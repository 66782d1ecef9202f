"""Errors in a prompt, guides that were added, and what the usual paths import."""

import json
import subprocess

import pytest

from tests.hooks.events import ANSWER, DELIVERY, PROMPT, QUESTION, call
from tests.support.background import wait_for_background
from tests.support.pottery import make_pottery
from tests.support.python_site import install
from tests.support.user import registered, write_files

FROM_ANOTHER_MACHINE = """it broke again
Traceback (most recent call last):
  File "C:\\work\\shop.py", line 9, in <module>
    oven.fire(pot)
  File "C:\\work\\env\\Lib\\site-packages\\kiln\\__init__.py", line 29, in fire
    raise CrackError("the pot burst")
kiln.CrackError: the pot burst
"""
OWN_ERROR = """Traceback (most recent call last):
  File "shop.py", line 9, in total
    return kiln.fire(pots[cone])
KeyError: 'cone'
"""
FAULTS = """# Faults

Start with `pip install kiln`.

## E6

The door is open.

## E7

The thermocouple has come loose. Push it back in.
"""


def test_a_pasted_traceback_is_explained_without_its_files(studio):
    context = studio.user.ask(FROM_ANOTHER_MACHINE)
    assert "def fire(pot" in context and "Dry it for longer" in context


def test_a_pasted_last_line_is_enough_for_a_missing_name(studio):
    assert "kiln.Kiln" in studio.user.ask("ImportError: cannot import name 'Kilns' from 'kiln'")


def test_a_pasted_error_of_ones_own_leaves_the_question_to_the_gate(studio):
    assert studio.user.ask(OWN_ERROR) == ""
    assert ANSWER in studio.user.ask(OWN_ERROR + "\n" + QUESTION, env={"GEMDOCS_THRESHOLD": "0"})


def test_an_address_leads_to_its_section_of_an_added_guide(user, site):
    make_pottery(user.project)
    user.trust(user.project)
    user.gemdocs("add", "kiln", site.publish({"faults": FAULTS}))
    page = user.json("get", "kiln/faults")
    address = next(value for value in page.values() if str(value).startswith(site.url))
    error = FROM_ANOTHER_MACHINE.replace("the pot burst\n", f"see {address}#e7\n")
    context = user.ask(error)
    wait_for_background(user.home)
    assert "thermocouple" in context and "door" not in context


@pytest.mark.parametrize(
    ("command", "output", "refreshes"),
    [
        ("cd . && .venv/bin/python -m pip install -q clay", "", True),
        ("make setup", "Successfully installed clay-1.0", True),
        ("pip list", "clay 1.0", False),
    ],
)
def test_an_installation_starts_a_refresh(user, command, output, refreshes):
    site = make_pottery(user.project)
    user.trust(user.project)
    user.gemdocs("sync")
    install(site, "clay", {"clay.py": 'def wedge():\n    """Knead it."""\n'})
    write_files(user.project, {"requirements.txt": "clay\n"})
    user.hook(*DELIVERY, call("run_shell_command", f"Output: {output}", command=command))
    wait_for_background(user.home)
    missing = call("run_shell_command", "Output: ImportError: cannot import name 'w' from 'clay'")
    assert bool(user.hook(*DELIVERY, missing)) == refreshes


def failed(output):
    return call("run_shell_command", f"Output: {output}\nExit Code: 1", command="make")


@pytest.mark.parametrize(
    ("hook", "payload", "unwanted"),
    [
        (PROMPT, {"prompt": "rename fetchUser and fix the callers"}, ("failure",)),
        (DELIVERY, failed("2 tests failed"), ("search.index", "failures.python")),
        (DELIVERY, failed(OWN_ERROR), ("search.index",)),
        (DELIVERY, failed(FROM_ANOTHER_MACHINE), ()),
    ],
)
def test_each_path_loads_only_what_it_needs(studio, hook, payload, unwanted):
    user = studio.user
    script = registered(*hook)["env"]["GEMDOCS_HOOK"]
    done = subprocess.run(
        [user.fixed / "python", "-I", "-S", "-X", "importtime", script],
        input=json.dumps(payload), cwd=user.project, env=user.env, capture_output=True, text=True,
    )  # fmt: skip
    modules = [line.rpartition("|")[2].strip() for line in done.stderr.splitlines()]
    assert "gemdocs_hooks.hook.wire" in modules and "re" not in modules
    assert not [module for module in modules if any(part in module for part in unwanted)]
