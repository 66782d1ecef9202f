"""The docs of a Go module and of a crate reach the model in the real CLI, with no command."""

from tests.host.turns import CODING
from tests.support.background import wait_for_background
from tests.support.compiled import use_go_and_cargo


def test_the_first_start_reads_go_modules_and_crates(rig):
    rig.env |= use_go_and_cargo(rig.project, rig.home)
    rig.prompt(CODING)
    wait_for_background(rig.root)
    assert "bentonite" in rig.prompt("what does glaze.Thicken do in kiln.v3?").seen
    assert "left-handed" in rig.prompt("what does reverse_spin do in potters-wheel?").seen
