import os

import pytest

from tests.library.support import KILN
from tests.support.registry import Registry
from tests.support.user import write_files


@pytest.fixture(autouse=True)
def as_the_user(user, registry, monkeypatch):
    """The API in this process sees what the user's commands see, and nothing but loopback."""
    for name in list(user.env):
        if name.lower().endswith("_proxy") or name.lower().startswith("npm_"):
            del user.env[name]
    user.env["GEMDOCS_CLI_DOCS_URL"] = f"{registry.site.url}/no-cli-docs/llms.txt"
    for name in os.environ.keys() - user.env.keys():
        monkeypatch.delenv(name)
    for name, value in user.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(user.project)


@pytest.fixture
def registry(site, home):
    return Registry(site, home)


@pytest.fixture
def kiln(home):
    """A folder of docs, not yet added."""
    return write_files(home / "kiln", {f"{name}.md": text for name, text in KILN.items()})


@pytest.fixture
def served(user, site):
    """The same docs, added from a site as `kiln`."""
    user.gemdocs("add", "kiln", site.publish(KILN))
    site.requests.clear()
    return site
