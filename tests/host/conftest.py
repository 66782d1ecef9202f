import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.support.copies import offline_pip
from tests.support.packages import CLI_VERSION, ROOT, cli_executable
from tests.support.rig import Rig


@pytest.fixture(scope="session")
def pip_env():
    return offline_pip()


@pytest.fixture
def new_rig():
    """Makes a rig with an empty home, for a version of the CLI."""
    with ExitStack() as stack:
        yield lambda version=CLI_VERSION: stack.enter_context(Rig(cli_executable(version)))


@pytest.fixture
def gemdocs():
    """Runs the checkout's command as a rig's user."""

    def run(rig, *arguments, status=0):
        done = subprocess.run(
            [sys.executable, "-I", ROOT / "gemdocs_hooks/__main__.py", *arguments],
            env=rig.env | {"GEMDOCS_CLI_PATH": rig.gemini},
            cwd=rig.project, capture_output=True, text=True, timeout=300,
        )  # fmt: skip
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def rig(new_rig, gemdocs, _real_state):
    """The newest CLI with gemdocs installed. A copy of an index saves building one."""
    rig = new_rig()
    rig.env["XDG_DATA_HOME"] = str(shutil.copytree(_real_state / "data", rig.home / "data"))
    gemdocs(rig, "install")
    (rig.project / ".geminiignore").write_text("dist/\n")
    return rig
