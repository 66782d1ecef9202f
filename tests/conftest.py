import os
import shutil

import pytest
from filelock import FileLock
from hypothesis import settings

from tests.support.packages import cli_package
from tests.support.site import Site
from tests.support.user import User

settings.register_profile("quick", max_examples=100, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home, so that no test sees or changes the user's own files."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("GEMDOCS_", "GEMINI_", "XDG_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    # With no CLI in reach a sync falls back to the site, and no test may leave this machine.
    monkeypatch.setenv("GEMDOCS_CLI_DOCS_URL", User.NO_SITE)
    return folder


@pytest.fixture
def user(home):
    """Someone with a stand-in CLI package of a few small pages, who has not run gemdocs yet."""
    return User.with_small_cli(home)


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture(scope="session")
def _real_state(tmp_path_factory, worker_id):
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "real-docs"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            User(folder, cli_package()).gemdocs("sync")
    return folder


@pytest.fixture
def real_user(home, _real_state):
    """Someone who has synced the real CLI's docs."""
    shutil.copytree(_real_state, home, symlinks=True, dirs_exist_ok=True)
    user = User(home, cli_package())
    (user.fixed / "state-folder").write_text(str(user.state))
    return user
