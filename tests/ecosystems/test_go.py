import shutil

import platformdirs
import pytest

from gemdocs_hooks.build.ecosystems import go
from gemdocs_hooks.core.files import stamp
from tests.ecosystems.stacks import causes, versions
from tests.formats.packages import symbols_of, write_files

GO_MOD = """
    module example.com/app // ours

    go 1.22

    require github.com/Potter/kiln v1.2.0
    require (
    \t"example.com/clay/v2" v2.0.1
    \texample.com/sand v0.1.0 // indirect
    )
"""


@pytest.fixture
def cache(home, monkeypatch):
    for name in ("GOPATH", "GOMODCACHE", "GOENV", "GOWORK"):
        monkeypatch.delenv(name, raising=False)
    modules = ["github.com/!potter/kiln@v1.2.0", "github.com/!potter/kiln@v1.10.0"]
    modules += ["example.com/clay/v2@v2.0.1", "example.com/sand@v0.1.0"]
    return write_files(home / "go/pkg/mod", {f"{name}/a.go": "package a\n" for name in modules})


@pytest.fixture
def project(tmp_path, cache):
    return write_files(tmp_path / "app", {"go.mod": GO_MOD, ".git/HEAD": ""})


def kiln_of(project):
    return next(package for package in go.stack(project).packages if "kiln" in package.name)


def test_direct_requirements_are_read_from_the_module_cache(project, cache):
    stack = go.stack(project)
    assert versions(stack) == {"example.com/clay/v2": "v2.0.1", "github.com/Potter/kiln": "v1.2.0"}
    assert not stack.missing
    kiln = kiln_of(project)
    assert kiln.root == cache / "github.com/!potter/kiln@v1.2.0"
    assert go.neighbour(kiln, "example.com/sand/grain").version == "v0.1.0"
    assert go.neighbour(kiln, "example.com/sandy") is None
    assert go.neighbour(kiln, "net/http") is None


def test_a_module_is_found_from_above_or_below_and_as_saved_on_windows(tmp_path, cache):
    saved = b"\xef\xbb\xbf" + GO_MOD.replace("\n", "\r\n").encode()
    write_files(tmp_path, {".git/HEAD": "", "backend/go.mod": saved, "backend/cmd/a.go": ""})
    assert len(go.stack(tmp_path).packages) == len(go.stack(tmp_path / "backend/cmd").packages) == 2
    empty = go.stack(write_files(tmp_path / "web", {"index.js": ""}))
    assert not empty.packages and not empty.missing


def test_the_cache_is_where_gos_settings_say(project, cache, tmp_path, monkeypatch):
    fingerprint = kiln_of(project).fingerprint
    shutil.move(cache, tmp_path / "moved")
    settings = platformdirs.user_config_path(roaming=True)
    write_files(settings, {"go/env": f"GOMODCACHE={tmp_path / 'moved'}\n"})
    assert kiln_of(project).fingerprint == fingerprint
    monkeypatch.setenv("GOMODCACHE", str(tmp_path / "empty"))
    assert not go.stack(project).packages


def test_a_missing_module_has_a_cause_and_its_arrival_is_watched(project, cache):
    shutil.rmtree(cache / "example.com/clay")
    stack = go.stack(project)
    assert "Run `go mod download`" in causes(stack)["example.com/clay/v2"]
    before = list(map(stamp, stack.watched))
    write_files(cache, {"example.com/clay/v2@v2.0.1/a.go": ""})
    assert list(map(stamp, stack.watched)) != before


def test_replace_chooses_another_module_or_a_folder_in_the_project(project):
    replacements = """
    replace example.com/clay/v2 v2.0.1 => ./third/clay
    replace example.com/clay/v2 => example.com/never v1.0.0
    replace github.com/Potter/kiln => github.com/Potter/kiln v1.10.0
    """
    files = {"go.mod": GO_MOD + replacements, "third/clay/go.mod": "", "third/clay/a.go": ""}
    clay, kiln = go.stack(write_files(project, files)).packages
    assert (clay.root, kiln.version) == (project / "third/clay", "v1.10.0")
    write_files(project, {"third/clay/a.go": "package a"})
    assert go.stack(project).packages[0].fingerprint != clay.fingerprint


@pytest.mark.parametrize("folder", ["../private", "./link"])
def test_a_replacement_outside_the_project_is_not_read(project, folder):
    write_files(project.parent, {"private/go.mod": ""})
    (project / "link").symlink_to(project.parent / "private")
    write_files(project, {"go.mod": f"{GO_MOD}replace example.com/clay/v2 => {folder}\n"})
    assert "outside the project" in causes(go.stack(project))["example.com/clay/v2"]


@pytest.mark.parametrize("line", ["require ../../x v1.0.0", "require a.b/c", "replace a.b/c"])
def test_a_bad_go_mod_is_named_with_its_line(project, line):
    write_files(project, {"go.mod": f"module a\n{line}\n"})
    assert causes(go.stack(project))["go.mod"].startswith("Line 2 of ")


def test_a_workspace_takes_the_highest_version_and_leaves_out_its_own_modules(project, monkeypatch):
    tool = "module a/tool\nrequire example.com/app v0.0.0\nrequire github.com/Potter/kiln v1.10.0\n"
    write_files(project, {"go.work": "use (\n\t.\n\t./tool\n)\n", "tool/go.mod": tool})
    assert versions(go.stack(project / "tool")) == {"github.com/Potter/kiln": "v1.10.0"}
    assert (kiln_of(project).version, go.stack(project).missing) == ("v1.10.0", [])
    monkeypatch.setenv("GOWORK", "off")
    assert kiln_of(project).version == "v1.2.0"


def test_vendor_comes_first_and_a_module_inside_another_is_not_its_own(project):
    listing = """
        # github.com/Potter/kiln v1.2.0
        ## explicit; go 1.22
        github.com/Potter/kiln/pots
        # github.com/Potter/kiln/extra v0.1.0
        github.com/Potter/kiln/extra
    """
    write_files(project, {"vendor/modules.txt": listing})
    files = {"pots/a.go": "package pots\n", "extra/a.go": "package extra\n", "README.md": "Hi"}
    write_files(project / "vendor/github.com/Potter/kiln", files)
    kiln = kiln_of(project)
    assert list(symbols_of(kiln)) == ["github.com/Potter/kiln/pots", "pots"]
    assert go.pages(kiln) == {"README.md": b"Hi"}


def test_pages_are_the_readme_changelog_and_guides(project):
    kiln = kiln_of(project)
    assert go.guides(kiln) == ["git+https://github.com/Potter/kiln@v1.2.0"]
    names = ["README", "CHANGELOG.md", "docs/use.md", "LICENSE.md", "CONTRIBUTING.md", "a/b.md"]
    write_files(kiln.root, dict.fromkeys(names, "text"))
    (kiln.root / "link.md").symlink_to(project / "go.mod")
    assert sorted(go.pages(kiln)) == ["CHANGELOG.md", "README.md", "docs/use.md"]
    assert go.guides(kiln) == []


@pytest.mark.parametrize(
    ("path", "version", "location"),
    [
        ("github.com/a/b/v2", "v2.1.0", "git+https://github.com/a/b@v2.1.0"),
        ("github.com/a/b/c/v3", "v3.0.0", "git+https://github.com/a/b@c/v3.0.0"),
        (
            "github.com/a/b",
            "v0.0.0-20240101000000-0123456789ab",
            "git+https://github.com/a/b@0123456789ab",
        ),
        ("example.com/b", "v1.0.0", ""),
    ],
)
def test_the_guide_is_the_repository_at_the_modules_tag(project, cache, path, version, location):
    write_files(cache, {f"{path}@{version}/a.go": ""})
    write_files(project, {"go.mod": f"require {path} {version}\n"})
    assert go.guides(go.stack(project).packages[0]) == location.split()
