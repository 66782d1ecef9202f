"""A stale write and a failed run each reach the model, in the real CLI."""

import sys

from tests.host.turns import CODING, YOLO
from tests.support.pottery import make_pottery
from tests.support.rig import call, text_of

CODE = 'from kiln import Kiln\n\nKiln().fire("wet")\nKiln().bake("jug")\n'


def test_a_stale_write_and_a_failed_run_get_their_fixes(rig, gemdocs):
    site = make_pottery(rig.project)
    rig.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    gemdocs(rig, "sync")
    write = call("write_file", file_path="app.py", content=CODE)
    run = call("run_shell_command", command=f"PYTHONPATH='{site}' '{sys.executable}' -B app.py")
    before, after_write, after_run = map(text_of, rig.prompt(CODING, [write, run], YOLO).requests)
    assert "deprecates `kiln.Kiln.bake`" in after_write and "deprecates" not in before
    assert "Warm it overnight first" in after_run and "overnight" not in after_write
