"""A project's npm dependencies, in the layouts that npm, pnpm and Yarn leave."""

import json
import sys

import pytest

from gemdocs_hooks.build.ecosystems import npm
from gemdocs_hooks.build.ecosystems.guides import GuideOffer, dependencies_with_guides
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import stamp
from tests.support.user import write_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
DOCS = {"README.md": "r", "docs/a.md": "a", "docs/b.md": "b", "docs/c.md": "c"}


def declare(folder, files=None, **fields):
    return write_files(folder, {"package.json": json.dumps(fields)} | (files or {}))


def install(importer, name, version="1.0.0", files=None, folder="", **fields):
    place = importer / "node_modules" / (folder or name)
    return declare(place, files, name=name, version=version, **fields)


def link(place, target):
    place.parent.mkdir(parents=True, exist_ok=True)
    place.symlink_to(target)


def found(project):
    stack = npm.stack(project)
    releases = sorted(f"{package.name}@{package.version}" for package in stack.packages)
    return releases, {missing.name: missing.cause for missing in stack.missing}


@pytest.fixture
def project(tmp_path):
    return write_files(tmp_path / "project", {".git/HEAD": ""})


def test_direct_dependencies_are_found_and_the_absent_are_named(project):
    declare(
        project,
        dependencies={"kiln": "1", "nick": "npm:@acme/real@2", "absent": "1", "../up": "1"},
        devDependencies=None,
        optionalDependencies={"fsevents": "2"},
    )
    install(project, "kiln")
    install(project, "indirect")
    install(project, "@acme/real", "2.0.0", folder="nick")
    releases, missing = found(write_files(project / "src", {"a.js": ""}))
    assert releases == ["@acme/real@2.0.0", "kiln@1.0.0"] and list(missing) == ["absent"]
    assert [package.import_names for package in npm.stack(project).packages] == [
        ("kiln",),
        ("nick",),
    ]


def test_a_project_of_another_language_has_none(project):
    assert found(project) == ([], {})


@pytest.mark.parametrize(
    "root",
    [
        {"package.json": {"workspaces": ["./{apps,libs}/*/", "!apps/old"]}},
        {"package.json": {"workspaces": {"packages": ["apps/web", "libs/**"]}}},
        {"pnpm-workspace.yaml": {"packages": ["!**/old/**", "apps/*", "libs/*"]}},
    ],
)
def test_a_workspace_from_its_root_and_from_a_member(project, root):
    manifest = root.get("package.json", {}) | {"devDependencies": {"tool": "1"}}
    for name, fields in (root | {"package.json": manifest}).items():
        write_files(project, {name: "\ufeff" + json.dumps(fields)})
    web = declare(project / "apps/web", dependencies={"kiln": "2", "ui": "*"})
    declare(project / "libs/ui", name="ui", dependencies={"kiln": "1"})
    declare(project / "apps/old", dependencies={"gone": "1"})
    link(project / "node_modules/ui", "../libs/ui")
    install(project, "tool")
    install(project, "kiln")
    install(web, "kiln", "2.0.0")
    assert found(project) == (["kiln@1.0.0", "kiln@2.0.0", "tool@1.0.0"], {})
    assert found(web) == (["kiln@2.0.0", "tool@1.0.0"], {})


def test_a_frontend_with_an_install_of_its_own_counts(project):
    install(declare(project / "frontend", dependencies={"kiln": "1"}), "kiln")
    declare(project / "examples/basic", dependencies={"absent": "1"})
    assert found(project) == (["kiln@1.0.0"], {})


def test_pnpms_links_are_followed_and_no_others(project, home):
    declare(project, dependencies={"kiln": "1", "planted": "1", "theirs": "1"})
    store = project / "node_modules/.pnpm"
    kiln = install(store / "kiln@1.0.0", "kiln", files=DOCS)
    link(project / "node_modules/kiln", kiln)
    link(kiln.with_name("clay"), install(store / "clay@3.0.0", "clay", "3.0.0"))
    notes = declare(home / "notes", {"README.md": "secret"}, name="planted")
    link(project / "node_modules/planted", notes)
    link(project / "node_modules/theirs", install(home / "other", "theirs"))
    link(kiln.with_name("planted"), notes)
    link(kiln / "docs/secret.md", notes / "README.md")
    releases, missing = found(project)
    assert releases == ["kiln@1.0.0"] and list(missing) == ["planted", "theirs"]
    assert "a link out of the project" in missing["planted"]
    (package,) = npm.stack(project).packages
    assert package.root == kiln and npm.neighbour(package, "clay/glaze").version == "3.0.0"
    assert npm.neighbour(package, "planted") is npm.neighbour(package, "../../x") is None
    assert sorted(npm.pages(package)) == sorted(DOCS)


def test_a_package_and_its_types_are_one_dependency(project):
    declare(project, workspaces=["app"])
    types = ["@types/acme__kiln", "@types/node", "@types/estree"]
    app = declare(project / "app", dependencies=dict.fromkeys(["@acme/kiln", *types], "1"))
    install(project, "@acme/kiln")
    install(project, "@types/acme__kiln", "0.9.0")
    install(app, "@types/acme__kiln", "1.0.7")
    install(project, "@types/estree")
    modules = {"fs.d.ts": 'declare module "fs" {}\ndeclare module "node:fs" {}\n'}
    install(project, "@types/node", files=modules)
    kiln, node, estree = npm.stack(app).packages
    assert (kiln.name, kiln.language) == ("@acme/kiln", "typescript")
    assert npm.neighbour(kiln, "@types/acme__kiln").version == "1.0.7"
    assert (node.import_names, estree.import_names) == (("fs", "node:fs"), ("estree",))
    install(app, "@types/acme__kiln", "1.0.8")
    assert npm.stack(app).packages[0].fingerprint != kiln.fingerprint


def test_equal_installs_have_one_fingerprint_and_a_patched_one_has_another(tmp_path):
    fingerprints = []
    for name, text in (("a", "let a: 1"), ("b", "let a: 1"), ("c", "let a: 2")):
        project = declare(tmp_path / name, dependencies={"kiln": "1"})
        install(project, "kiln", files={"index.d.ts": text})
        fingerprints.append(npm.stack(project).packages[0].fingerprint)
    assert fingerprints[0] == fingerprints[1] != fingerprints[2]


def test_an_install_and_an_upgrade_change_a_watched_path(project):
    declare(project, dependencies={"@acme/kiln": "*"})
    for version in ("1.0.0", "1.10.0"):
        before = {path: stamp(path) for path in npm.stack(project).watched}
        install(project, "@acme/kiln", version)
        assert any(stamp(path) != known for path, known in before.items())


def test_plug_and_play_and_a_broken_manifest_are_named(project):
    declare(project, {".pnp.cjs": ""}, dependencies={"kiln": "1"})
    assert "Plug'n'Play" in found(project)[1]["kiln"]
    write_files(project, {"package.json": '{"dependencies": {,}}'})
    assert "not a JSON object" in found(project)[1][str(project / "package.json")]
    with pytest.raises(GemdocsError, match="not a JSON object"):
        dependencies_with_guides(project)


def test_the_pages_are_the_readme_the_changelog_and_the_docs(project):
    others = ["LICENSE.md", "test/a.md", "lib/README.md", "docs/ja/a.md", "README.zh-CN.md"]
    wanted = DOCS | {"CHANGELOG.md": "c"}
    install(declare(project, dependencies={"kiln": "1"}), "kiln", files=wanted)
    write_files(project / "node_modules/kiln", dict.fromkeys(others, "no"))
    (package,) = npm.stack(project).packages
    assert npm.pages(package) == {name: text.encode() for name, text in wanted.items()}


@pytest.mark.parametrize(
    ("files", "fields", "guide"),
    [
        (DOCS, {"homepage": "https://kiln.test"}, "npm:kiln"),
        ({}, {"homepage": "https://kiln.test", "repository": "a/b"}, "https://kiln.test"),
        ({}, {"homepage": "https://github.com/a/b#readme"}, "git+https://github.com/a/b@v1.0.0"),
        (
            {},
            {"repository": {"url": "git+ssh://git@gitlab.com/a/b.git"}, "gitHead": "c" * 40},
            f"git+https://gitlab.com/a/b@{'c' * 40}",
        ),
        ({}, {"homepage": "file:///home", "repository": "~/"}, ""),
    ],
)
def test_where_the_guide_is(project, files, fields, guide):
    install(declare(project, dependencies={"kiln": "1"}), "kiln", files=files, main="a", **fields)
    assert npm.guides(npm.stack(project).packages[0])[:1] == guide.split()


def test_dependencies_with_more_than_a_readme_are_offered(project):
    declare(project, dependencies={"@acme/kiln": "1", "bare": "1"})
    install(project, "@acme/kiln", "1.2.3", DOCS)
    bare = install(project, "bare", files={"README.md": "r"})
    offered = GuideOffer("@acme/kiln", "acme-kiln", "1.2.3", "npm:@acme/kiln", 4)
    assert dependencies_with_guides(project) == [offered]
    write_files(bare, {f"docs/{name}.md": "# One" for name in "abc"})
    assert [dependency.name for dependency in dependencies_with_guides(project)][1:] == ["bare"]


def test_a_list_of_members_that_cannot_be_read_is_named(project):
    write_files(declare(project), {"pnpm-workspace.yaml": "packages:\n\t- apps/*\n"})
    (missing,) = npm.stack(project).missing
    assert missing.name.endswith("pnpm-workspace.yaml") and "not valid YAML" in missing.cause
