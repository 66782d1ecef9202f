"""The one file from which a hook loads its modules."""

import pytest

from gemdocs_hooks.core.bundle import PLACE
from gemdocs_hooks.setup.bundling import renew_bundle
from tests.hooks.events import ANSWER, PROMPT, QUESTION, replies
from tests.support.copies import copy_of_gemdocs
from tests.support.user import context_of


@pytest.fixture
def package(synced):
    found = copy_of_gemdocs(synced.home / "copy") / "gemdocs_hooks"
    renew_bundle(found)
    return found


def answer(user, package):
    return context_of(replies(user, PROMPT, [{"prompt": QUESTION}], extension=package.parent)[0])


def test_hooks_load_their_modules_from_it(synced, package):
    bundle = package / PLACE
    bundle.write_bytes(bundle.read_bytes().replace(b"End of reference", b"End of REFERENCE"))
    assert "End of REFERENCE" in answer(synced, package)


def test_a_module_that_has_changed_is_loaded_from_its_source(synced, package):
    source = package / "search" / "extracts.py"
    source.write_text(source.read_text().replace("End of reference", "That is all"))
    assert "That is all" in answer(synced, package)


@pytest.mark.parametrize("kept", [0, 2, 500, 100_000])
def test_one_that_is_cut_short_is_passed_over_and_then_renewed(synced, package, kept):
    bundle = package / PLACE
    whole = bundle.read_bytes()
    bundle.write_bytes(whole[:kept])
    assert ANSWER in answer(synced, package)
    renew_bundle(package)
    assert bundle.stat().st_size > len(whole) / 2
