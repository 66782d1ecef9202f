import base64
import hashlib
import json
import shutil
import sysconfig
from pathlib import Path

import platformdirs
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gemdocs_hooks.build.ecosystems import python
from gemdocs_hooks.core.files import stamp
from tests.support.python_site import install, make_environment, write_files

PYPROJECT = '[project]\nname = "shop"\ndependencies = ["kiln>=1"]\n'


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


def names(project):
    return sorted(package.name for package in python.stack(project).packages)


def causes(project):
    return {missing.name: missing.cause for missing in python.stack(project).missing}


def only_package(project):
    (package,) = python.stack(project).packages
    return package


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


LAYOUTS = {
    ("_kiln", "kiln.py", "_kiln.cpython-312-x86_64-linux-gnu.so", "tests/a.py"): ("kiln", "_kiln"),
    ("pots/cloud/kiln/__init__.py", "pots/cloud/kiln/a.py", "k.libs/x.so"): ("pots.cloud.kiln",),
    ("PK/__init__.py", "../../../bin/kiln.py", "PK/__pycache__/x.pyc"): ("PK",),
}


@pytest.mark.parametrize(("files", "import_names"), LAYOUTS.items())
def test_import_names_come_from_the_record(project, site, files, import_names):
    install(site, "kiln", dict.fromkeys(files, ""))
    assert only_package(project).import_names == import_names


def test_an_old_style_namespace_is_shared_too(project, site):
    shared = "__path__ = __import__('pkgutil').extend_path(__path__, __name__)"
    install(site, "kiln", {"pots/__init__.py": shared, "pots/kiln/__init__.py": ""})
    assert only_package(project).import_names == ("pots.kiln",)


def test_stubs_join_the_package_that_they_describe(project, site):
    write_files(project, {"pyproject.toml": "", "requirements.txt": "types-kiln"})
    install(site, "kiln")
    install(site, "types-kiln", {"kiln-stubs/__init__.pyi": ""})
    package = only_package(project)
    assert package.name == "kiln"
    assert {"kiln/__init__.py", "kiln-stubs/__init__.pyi"} <= set(package.files)


def test_a_metapackage_stands_for_what_it_requires(project, site):
    needs = 'Requires-Dist: kiln-core\nRequires-Dist: clay; extra == "clay"\n'
    install(site, "kiln", {}, metadata=needs)
    install(site, "kiln_core")
    install(site, "clay")
    assert names(project) == ["kiln", "kiln-core"]


def test_no_link_or_record_entry_leads_out(project, site, home):
    write_files(home, {"secret.py": "KEY = 1", "notes/plan.md": "private", "more.txt": "hidden"})
    record = install(site, "kiln")
    (site / "kiln/linked.py").symlink_to(home / "secret.py")
    (site / "kiln/docs").symlink_to(home / "notes")
    way_up = "kiln/" + "../" * 30 + str(home / "secret.py").lstrip("/")
    with (record / "RECORD").open("a") as rows:
        rows.write(f"kiln/linked.py,,\nkiln/docs/plan.md,,\n{home}/secret.py,,\n{way_up},,\n")
    (project / "requirements.txt").write_text(f"-r {home}/more.txt")
    package = only_package(project)
    assert package.files == ("kiln/__init__.py", "kiln-1.0.dist-info/METADATA")
    assert list(causes(project)) == ["more.txt"]
    (record / "METADATA").rename(home / "METADATA")
    (record / "METADATA").symlink_to(home / "METADATA")
    assert names(project) == []


def test_the_fingerprint_follows_content_and_requirements_not_place(project, site, tmp_path):
    install(site, "kiln", metadata="Requires-Dist: clay\n")
    clay = install(site, "clay")
    first = only_package(project).fingerprint
    shutil.copytree(project, tmp_path / "twin")
    assert only_package(tmp_path / "twin").fingerprint == first
    shutil.rmtree(clay)
    install(site, "clay", version="2.0")
    second = only_package(project).fingerprint
    install(site, "kiln", {"kiln/__init__.py": "HEAT = 1"}, metadata="Requires-Dist: clay\n")
    assert len({first, second, only_package(project).fingerprint}) == 3


def test_a_watched_path_changes_at_an_install(project):
    for change in (make_environment, lambda prefix: install(next(prefix.glob("lib/*/*")), "kiln")):
        watched = python.stack(project).watched
        before = list(map(stamp, watched))
        change(project / ".venv")
        assert list(map(stamp, watched)) != before


def test_a_neighbour_and_the_version_of_any_installed_name(project, site):
    install(site, "kiln")
    install(site, "pots-wheel", {"pots/wheel/__init__.py": ""}, "4.2")
    install(site, "pots-tray", {"pots/tray/__init__.py": ""})
    assert python.neighbour(only_package(project), "pots.wheel.spin").name == "pots-wheel"
    assert python.neighbour(only_package(project), "os") is None
    assert python.wanted_versions(project, "pots-wheel") == "==4.2"
    assert python.wanted_versions(project, "absent") == ""


def test_pages_are_the_readme_and_the_shipped_prose(project, site):
    files = {
        "kiln/__init__.py": "",
        "kiln/README.md": "# Kiln\n\nFires pots.",
        "kiln/docs/firing.rst": "Firing\n======",
        "kiln/tests/case.md": "x",
        "kiln-1.0.dist-info/CHANGELOG": "## 1.0\n",
        "kiln-1.0.dist-info/LICENSE.md": "x",
    }
    readme = "Description-Content-Type: text/markdown\n\n# Kiln\n\nFires pots.\n"
    install(site, "kiln", files, metadata=readme)
    pages = python.pages(only_package(project))
    assert sorted(pages) == ["CHANGELOG.md", "README.md", "kiln/docs/firing.rst"]
    assert pages["README.md"] == b"# Kiln\n\nFires pots.\n"


def test_the_guide_is_at_the_installed_version(project, site):
    install(site, "kiln")
    assert python.guides(only_package(project)) == []
    record = install(site, "kiln", metadata="Project-URL: Docs, https://kiln.example/\n")
    assert python.guides(only_package(project)) == ["pypi:kiln", "https://kiln.example/"]
    origin = {"url": "https://code.example/kiln", "vcs_info": {"vcs": "git", "commit_id": "ab12"}}
    (record / "direct_url.json").write_text(json.dumps(origin))
    assert python.guides(only_package(project)) == ["git+https://code.example/kiln@ab12"]


def test_a_really_installed_package(project, monkeypatch):
    write_files(project, {"pyproject.toml": "", "requirements.txt": "PyYAML"})
    monkeypatch.setenv("VIRTUAL_ENV", sysconfig.get_path("data"))
    package = only_package(project)
    assert package.import_names[0] == "yaml"
    assert package.root == Path(sysconfig.get_path("platlib")).resolve()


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
