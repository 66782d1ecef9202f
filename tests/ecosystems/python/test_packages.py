"""An installed distribution's files, import names, pages and guides."""

import json
import shutil
import sysconfig
from pathlib import Path

import pytest

from gemdocs_hooks.build.ecosystems import python
from gemdocs_hooks.core.files import stamp
from tests.ecosystems.python.support import causes, names, only_package
from tests.support.python_site import install, make_environment, write_files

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
