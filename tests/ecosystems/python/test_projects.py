"""What a project's manifests declare, and which environment is its own."""

import base64
import hashlib
import json

import platformdirs
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gemdocs_hooks.build.ecosystems import python
from tests.ecosystems.python.support import causes, names, only_package
from tests.support.python_site import install, make_environment, write_files

MANIFESTS = {
    "extras and groups": {
        "pyproject.toml": """
            [project]
            name = "shop"
            optional-dependencies = {hot = ["Kiln[gas] ~= 1.0"], all = ["shop[hot]"]}
            [dependency-groups]
            dev = ["glaze_mix", {include-group = "other"}]
        """
    },
    "poetry": {
        "pyproject.toml": """
            [tool.poetry.dependencies]
            python = "^3.11"
            Kiln = {version = "^1", extras = ["gas"]}
            [tool.poetry.group.test.dependencies]
            "glaze.mix" = "*"
        """
    },
    "uv workspace": {
        "pyproject.toml": """
            [project]
            name = "shop"
            dependencies = ["till"]
            [tool.uv]
            dev-dependencies = ["kiln"]
            workspace = {members = ["parts/*"], exclude = ["parts/old"]}
        """,
        "parts/till/pyproject.toml": '[project]\nname = "till"\ndependencies = ["glaze-mix"]',
        "parts/old/pyproject.toml": '[project]\nname = "old"\ndependencies = ["clay"]',
    },
    "requirements": {
        "requirements.txt": """
            --index-url https://index.example/simple
            -r more/base.txt  # shared
            -c more/limits.txt
            -e ./till[dev]
            tray; sys_platform == "plan9"
            old; python_version < "3.12"
        """,
        "more/base.txt": "kiln==1.0 \\\n    --hash=sha256:00\n-r ../requirements.txt\n",
        "more/limits.txt": "clay<2\n",
        "till/pyproject.toml": '[project]\nname = "till"\ndependencies = ["glaze-mix"]',
    },
    "addresses": {
        "requirements/dev.txt": """
            git+https://code.example/k.git@v1#egg=kiln
            ./wheels/glaze_mix-1.0-py3-none-any.whl
        """
    },
    "compiled": {
        "requirements.txt": """
            clay==1.0
                # via kiln
            glaze-mix==1.0
                # via shop (pyproject.toml)
            kiln==1.0
                # via
                #   -r wishes.in
                #   glaze-mix
        """
    },
    "compiled from": {"requirements.in": "kiln\nglaze-mix\n", "requirements.txt": "clay==1.0\n"},
    "conda": {"environment.yml": "dependencies: [python=3.12, main::kiln>=1, pip: [glaze-mix]]"},
    "pipenv": {"Pipfile": '[packages]\nkiln = "*"\n[dev-packages]\nglaze-mix = {version = "*"}'},
    "setuptools": {"setup.cfg": "[options]\ninstall_requires =\n  kiln\n  glaze-mix>=1.*.x\n"},
}


@pytest.mark.parametrize("files", MANIFESTS.values(), ids=MANIFESTS)
def test_each_manifest_gives_its_direct_dependencies(project, site, files):
    (project / "pyproject.toml").unlink()
    write_files(project, files)
    for name in ("kiln", "glaze_mix", "clay"):
        install(site, name)
    assert names(project) == ["glaze-mix", "kiln"]
    assert causes(project) == {}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(project, site, encoding):
    (project / "requirements.txt").write_bytes("clay==1.0 \\\r\n --hash=x\r\n".encode(encoding))
    install(site, "clay")
    assert names(project) == ["clay"]


def test_what_setup_py_asks_for_is_known_from_its_install(project, site):
    (project / "pyproject.toml").rename(project / "setup.py")
    record = install(site, "shop", {}, metadata="Requires-Dist: kiln\n")
    (record / "direct_url.json").write_text(json.dumps({"url": project.as_uri()}))
    install(site, "kiln")
    assert names(project) == ["kiln"]


def test_a_folder_without_python_has_nothing(tmp_path):
    found = python.stack(tmp_path)
    assert (found.packages, found.missing) == ([], [])


def test_each_absence_has_its_cause(project):
    assert "No virtual or conda environment" in causes(project)["kiln"]
    site = make_environment(project / ".venv")
    assert "is not installed in" in causes(project)["kiln"]
    record = install(site, "kiln", {})
    (record / "direct_url.json").write_text('{"dir_info": {"editable": true}}')
    assert "editable" in causes(project)["kiln"]


def test_a_bad_manifest_costs_only_itself(project, site):
    write_files(project, {"pyproject.toml": "[project", "requirements.txt": "clay\n-r gone.txt"})
    install(site, "clay")
    assert names(project) == ["clay"]
    assert sorted(causes(project)) == ["gone.txt", "pyproject.toml"]


def _poetry_prefix(project):
    digest = base64.urlsafe_b64encode(hashlib.sha256(bytes(project)).digest()).decode()
    return platformdirs.user_cache_path("pypoetry") / f"virtualenvs/shop-{digest[:8]}-py3.12"


@pytest.mark.parametrize("place", ["any name", "windows", "VIRTUAL_ENV", "CONDA_PREFIX", "poetry"])
def test_the_environment_is_found(project, tmp_path, monkeypatch, place):
    if place == "any name":
        site = make_environment(project / "py312")
    elif place == "windows":
        site = make_environment(project / "venv", "Lib/site-packages")
    elif place == "poetry":
        site = make_environment(_poetry_prefix(project))
    else:
        site = make_environment(tmp_path / "elsewhere")
        monkeypatch.setenv(place, str(tmp_path / "elsewhere"))
    install(site, "kiln", version="2.5")
    assert only_package(project).version == "2.5"


def test_the_projects_own_environment_beats_an_active_one(project, site, tmp_path, monkeypatch):
    install(site, "kiln", version="1.0")
    install(make_environment(tmp_path / "other"), "kiln", version="2.0")
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "other"))
    assert only_package(project).version == "1.0"


def test_a_start_above_or_below_the_project_finds_it(project, site):
    install(site, "kiln")
    (project / "src").mkdir()
    assert names(project / "src") == names(project.parent) == ["kiln"]


def test_a_named_conda_environment_with_condas_own_names(project, home):
    conda_file = "name: pots\ndependencies: [pykiln, glaze, nodejs]"
    write_files(project, {"pyproject.toml": "", "environment.yml": conda_file})
    prefix = home / "miniforge3/envs/pots"
    site = prefix / "lib/python3.12/site-packages"
    install(site, "kiln")
    old_style = {"PKG-INFO": "Name: glaze\nVersion: 3.0\n", "top_level.txt": "glaze\n"}
    write_files(site / "glaze-3.0-py3.12.egg-info", old_style)
    write_files(site, {"glaze/__init__.py": ""})
    records = {
        "pykiln-1.0-py_0": {"files": ["lib/python3.12/site-packages/kiln-1.0.dist-info/RECORD"]},
        "glaze-3.0-0": {"files": [], "depends": ["glaze-base >=3", "pykiln"]},
        "glaze-base-3.0-0": {"files": ["site-packages/glaze-3.0-py3.12.egg-info/PKG-INFO"]},
        "nodejs-20-0": {"files": ["bin/node"]},
    }
    write_files(prefix / "conda-meta", {f"{n}.json": json.dumps(r) for n, r in records.items()})
    found = python.stack(project)
    assert [package.import_names for package in found.packages] == [("kiln",), ("glaze",)]
    assert found.missing == []


PIECES = [
    "-r ",
    "-e ",
    "kiln",
    "/",
    "..",
    "\0",
    "\n",
    "#",
    ";",
    "[",
    "]",
    "=",
    '"',
    ": ",
    "- ",
    "*",
]
PIECES += ["dependencies", "pip", "[tool.uv.workspace]\nmembers", "name", "\\", "file:", "é" * 300]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_manifest_loses_the_other_dependencies(project, site, text):
    install(site, "clay")
    for name in ("pyproject.toml", "requirements.txt", "environment.yml", "setup.cfg"):
        (project / name).write_text(text, encoding="utf-8")
    (project / "requirements-dev.txt").write_text("clay")
    assert names(project) == ["clay"]
