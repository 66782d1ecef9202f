import pytest

from tests.ecosystems.python.support import PYPROJECT
from tests.support.python_site import make_environment, write_files


@pytest.fixture(autouse=True)
def _no_active_environment(monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT", "POETRY_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path / "shop", {"pyproject.toml": PYPROJECT, ".git/HEAD": ""})
    return tmp_path / "shop"


@pytest.fixture
def site(project):
    return make_environment(project / ".venv")
