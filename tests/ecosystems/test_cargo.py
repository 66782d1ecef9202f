import shutil

import pytest

from gemdocs_hooks.build.ecosystems import cargo
from gemdocs_hooks.core.files import stamp
from tests.ecosystems.stacks import causes, versions
from tests.formats.packages import symbols_of, write_files

REGISTRY = "registry+https://registry.test/index"
COMMIT = "0123456789abcdef0123456789abcdef01234567"


def locked(name, version, source=REGISTRY, uses=()):
    origin = f'source = "{source}"\n' if source else ""
    head = f'[[package]]\nname = "{name}"\nversion = "{version}"\n'
    return f"{head}{origin}dependencies = {list(uses)}\n"


def crate(folder, name, version, more="", code=""):
    manifest = f'[package]\nname = "{name}"\nversion = "{version}"\n{more}'
    return write_files(folder, {"Cargo.toml": manifest, "src/lib.rs": code})


@pytest.fixture
def registry(home, monkeypatch):
    monkeypatch.delenv("CARGO_HOME", raising=False)
    folder = home / ".cargo/registry/src/registry.test-1234"
    more = '[dependencies.inner]\npackage = "clay"\nversion = "0.1"\n'
    crate(folder / "kiln-rs-1.2.0", "kiln-rs", "1.2.0", more, "pub use inner::*;")
    for version in ("0.1.0", "0.1.9", "0.2.0"):
        crate(folder / f"clay-{version}", "clay", version, code=f"/// {version}\npub struct Clay;")
    return folder


@pytest.fixture
def project(tmp_path, registry):
    more = '[dependencies]\nkiln-rs = "1"\n'
    more += '[dev-dependencies]\nmud = { package = "clay", version = "0.2" }\n'
    lock = locked("app", "0.1.0", "", ["kiln-rs", "clay 0.2.0"])
    lock += locked("kiln-rs", "1.2.0", uses=["clay 0.1.0"])
    lock += locked("clay", "0.1.0") + locked("clay", "0.2.0")
    crate(tmp_path / "app", "app", "0.1.0", more)
    return write_files(tmp_path / "app", {"Cargo.lock": lock, ".git/HEAD": ""})


def test_dependencies_are_read_at_their_locked_versions_under_their_import_names(project):
    stack = cargo.stack(project / "src")
    assert versions(stack) == {"kiln-rs": "1.2.0", "clay": "0.2.0"}
    assert [package.import_names for package in stack.packages] == [("kiln_rs",), ("clay", "mud")]
    assert not stack.missing


def test_a_facade_gets_the_version_that_the_lock_gives_it(project):
    kiln = cargo.stack(project).packages[0]
    assert symbols_of(kiln, cargo.neighbour)["kiln_rs.Clay"].doc == "0.1.0"
    assert cargo.neighbour(kiln, "absent") is None


def test_a_folder_without_cargo_has_an_empty_stack(tmp_path):
    stack = cargo.stack(tmp_path)
    assert not stack.packages and not stack.missing


def test_a_workspace_gives_its_members_dependencies_and_not_the_members(project):
    root = """
        [workspace]
        members = ["crates/*"]
        [workspace.dependencies]
        mud = { package = "clay", version = "0.1" }
        b = { path = "crates/b" }
    """
    crate(
        project / "crates/a",
        "a",
        "0.1.0",
        "[dependencies]\nmud.workspace = true\nb.workspace = true",
    )
    crate(project / "crates/b", "b", "0.1.0", '[target."cfg(unix)".dependencies]\nkiln-rs = "1"')
    lock = locked("a", "0.1.0", "", ["b", "clay"]) + locked("b", "0.1.0", "", ["kiln-rs"])
    lock += locked("clay", "0.1.9") + locked("kiln-rs", "1.2.0")
    write_files(project, {"Cargo.toml": root, "Cargo.lock": lock})
    stack = cargo.stack(project)
    assert (versions(stack), stack.missing) == ({"kiln-rs": "1.2.0", "clay": "0.1.9"}, [])
    assert versions(cargo.stack(project / "crates/b")) == {"kiln-rs": "1.2.0"}


def test_of_two_versions_the_one_under_its_own_name_answers(project):
    more = '[dependencies]\nold = { package = "clay", version = "0.1" }\nclay = "0.2"\n'
    crate(project, "app", "0.1.0", more)
    lock = locked("app", "0.1.0", "", ["clay 0.1.0", "clay 0.2.0"])
    write_files(project, {"Cargo.lock": lock + locked("clay", "0.1.0") + locked("clay", "0.2.0")})
    stack = cargo.stack(project)
    assert versions(stack) == {"clay": "0.2.0"}
    assert "also uses 0.1.0" in causes(stack)["clay"]


def test_a_missing_crate_has_a_cause_and_its_arrival_is_watched(project, registry):
    shutil.move(registry / "clay-0.2.0", project.parent / "aside")
    stack = cargo.stack(project)
    assert "Run `cargo fetch`" in causes(stack)["clay"]
    assert str(registry) in stack.watched
    (project / "Cargo.lock").unlink()
    stack = cargo.stack(project)
    assert "Cargo.lock" in causes(stack)["kiln-rs"]
    before = list(map(stamp, stack.watched))
    write_files(project, {"Cargo.lock": "version = 4"})
    assert list(map(stamp, stack.watched)) != before


def test_a_bad_manifest_is_named_and_one_saved_on_windows_is_read(project):
    manifest = project / "Cargo.toml"
    manifest.write_bytes(b"\xef\xbb\xbf" + manifest.read_bytes().replace(b"\n", b"\r\n"))
    assert len(cargo.stack(project).packages) == 2
    manifest.write_text("[package")
    assert "not valid TOML" in causes(cargo.stack(project))["Cargo.toml"]
    manifest.write_text("package = 1\ndependencies = [2]\nworkspace = 3\ntarget = { a = 4 }")
    assert not cargo.stack(project).packages


def test_a_vendor_folder_comes_first_if_it_is_inside_the_project(project, registry):
    fingerprint = cargo.stack(project).packages[1].fingerprint
    for folder in ("third", "../outside"):
        crate(project / folder / "clay", "clay", "0.2.0")
    write_files(project, {".cargo/config.toml": '[source.v]\ndirectory = "third"'})
    clay = cargo.stack(project).packages[1]
    assert (clay.root, clay.fingerprint) == (project / "third/clay", fingerprint)
    write_files(project, {".cargo/config.toml": '[source.v]\ndirectory = "../outside"'})
    assert cargo.stack(project).packages[1].root == registry / "clay-0.2.0"


def test_a_patch_is_read_only_inside_the_project(project):
    write_files(project, {"Cargo.lock": locked("clay", "0.2.1", "")})
    for folder in ("fork", "../fork"):
        crate(project / folder, "clay", "0.2.1")
    more = '[dependencies]\nclay = "0.2"\n[patch.crates-io]\nclay.path = "{}"'
    assert (
        versions(cargo.stack(crate(project, "app", "0.1.0", more.format("fork"))))["clay"]
        == "0.2.1"
    )
    stack = cargo.stack(crate(project, "app", "0.1.0", more.format("../fork")))
    assert "outside the project" in causes(stack)["clay"]


def test_a_git_dependency_is_read_from_its_checkout(project, home):
    folder = crate(home / ".cargo/git/checkouts/all-99/0123456/crates/clay", "clay", "0.2.0")
    source = f"git+https://git.test/a/all.git?branch=main#{COMMIT}"
    write_files(project, {"Cargo.lock": locked("clay", "0.2.0", source)})
    (clay,) = cargo.stack(project).packages
    assert clay.root == folder
    assert cargo.guides(clay) == [f"git+https://git.test/a/all@{COMMIT}"]


def test_the_guide_is_the_repository_at_the_published_commit(project):
    clay = cargo.stack(project).packages[1]
    assert cargo.guides(clay) == []
    crate(clay.root, "clay", "0.2.0", 'repository = "https://git.test/a/clay.rs/tree/main/clay"')
    files = {".cargo_vcs_info.json": f'{{"git": {{"sha1": "{COMMIT}"}}}}', "README.md": "Hi"}
    write_files(clay.root, files)
    assert cargo.guides(clay) == [f"git+https://git.test/a/clay.rs@{COMMIT}"]
    assert cargo.pages(clay) == {"README.md": b"Hi"}
