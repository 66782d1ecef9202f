"""The real npm, against a registry on loopback; and the docs of installed packages."""

import json
import math
import os
import sys
import tarfile

import pytest

from gemdocs_hooks.build.origins import npm_detect as detect
from gemdocs_hooks.build.origins import tree
from gemdocs_hooks.build.store import shelf as shelves
from gemdocs_hooks.build.store.refresh import Changes
from tests.support.registry import Registry

DOCS = {"README.md": "readme", "docs/a.md": "a", "docs/b.mdx": "b", "docs/api/c.md": "c"}


@pytest.fixture
def release(site, home):
    return Registry(site, home).release


def test_a_range_follows_new_versions_and_an_outage_keeps_the_pages(site, library, release):
    release("@acme/kiln", "1.0.0", DOCS)
    assert library.add("npm:@acme/kiln@^1").added == ("a", "api/c", "b")
    release("@acme/kiln", "1.1.0", DOCS | {"docs/a.md": "new"})
    assert library.sync() == Changes(changed=("a",)) and library.shelf.version == "1.1.0"
    site.pages.clear()
    assert "404" in library.sync().error and len(library.texts) == 3


def test_a_pinned_version_is_fetched_once(site, library, release):
    release("kiln", "1.0.0", DOCS)
    release("kiln", "2.0.0", {})
    assert library.add("npm:kiln@1.0.0/docs/api").added == ("c",)
    site.requests.clear()
    assert library.sync(force=True) == Changes() and site.requests == []
    assert (library.shelf.version, library.shelf.stale_at(0)) == ("1.0.0", math.inf)


def test_a_pinned_version_is_read_once_more_for_a_newer_conversion(
    site, library, release, monkeypatch
):
    release("kiln", "1.0.0", DOCS)
    library.add("npm:kiln@1.0.0")
    fetched = library.shelf.pages["a"].fetched
    monkeypatch.setattr(shelves, "CONVERSION", shelves.CONVERSION + 1)
    assert library.sync(ttl_hours=24, background=True) == Changes()
    assert library.shelf.pages["a"].fetched > fetched and library.shelf.stale_at(0) == math.inf


def test_only_regular_members_inside_the_package_are_read(library, release, tmp_path):
    link = tarfile.TarInfo("package/docs/link.md")
    link.type, link.linkname = tarfile.SYMTYPE, "a.md"
    hostile = {"docs/../../up.md": "x", str(tmp_path / "absolute.md"): "x", "docs/..\\b.md": "x"}
    release("kiln", "1.0.0", DOCS | hostile, [link])
    changes = library.add("npm:kiln")
    assert changes.added == ("a", "api/c", "b") and len(changes.skipped) == 4
    assert list(tmp_path.iterdir()) == [library.folder]


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for npm is a shell script")
def test_nothing_from_an_untrusted_project_or_the_package_runs(
    site, library, release, tmp_path, write, monkeypatch
):
    touch = f"touch {tmp_path}/ran"
    release("kiln", "1.0.0", DOCS, scripts=dict.fromkeys(("prepack", "prepare", "install"), touch))
    fakes = dict.fromkeys(("npm", "node_modules/.bin/npm"), f"#!/bin/sh\n{touch}")
    settings = {".npmrc": f"registry={site.url}/project/", "tmp/x": ""}
    settings["package.json"] = '{"workspaces": ["tmp/*"]}'
    project = write(tmp_path / "project", fakes | settings)
    for name in fakes:
        (project / name).chmod(0o755)
    monkeypatch.chdir(project)
    monkeypatch.setattr("tempfile.tempdir", str(project / "tmp"))
    monkeypatch.setenv("PATH", f".:{project}/node_modules/.bin:{os.environ['PATH']}")
    assert library.add("npm:kiln").error == ""
    assert not (tmp_path / "ran").exists() and site.statuses("/project/kiln") == []


def test_a_trusted_projects_registry_gets_its_token_but_never_the_models_key(
    site, library, release, tmp_path, write, monkeypatch
):
    release("kiln", "1.0.0", DOCS)
    site.pages["/team/kiln"] = site.pages.pop("/kiln")
    token = site.url.removeprefix("http:") + "/team/:_authToken=${TEAM_TOKEN}-${GEMINI_API_KEY}"
    files = {".npmrc": f"registry={site.url}/team/\n{token}", "package.json": "{}"}
    project = write(tmp_path / "project", files)
    monkeypatch.setenv("TEAM_TOKEN", "team")
    monkeypatch.setenv("GEMINI_API_KEY", "model")
    assert library.add("npm:kiln", project=project).error == ""
    assert site.requests[0].headers["authorization"] == "Bearer team-${GEMINI_API_KEY}"
    assert sorted(path.name for path in project.iterdir()) == sorted(files)


def test_a_missing_npm_is_named(library, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "needs npm" in library.add("npm:kiln").error


@pytest.mark.parametrize(
    ("names", "root"),
    [
        ("README.md lib/x.md", "README.md"),
        ("README.md dist/docs/a.md dist/docs/b.md dist/docs/docs/c.md", "dist/docs"),
        (".docs/a.md .docs/b.md .docs/c.md", ".docs"),
        ("README.md docs/api.md", "."),
        ("docs/a.md docs/b.md docs/c.md guides/d.md", "."),
        ("CHANGELOG.md", ""),
    ],
)
def test_where_a_packages_docs_are(names, root):
    assert tree.find_docs(names.split()) == root


@pytest.mark.parametrize("files", [DOCS, {"README.md": "r"}, {"README.md": "r", "doc/a.md": "a"}])
def test_an_installed_package_gives_the_same_pages(library, release, tmp_path, write, files):
    release("kiln", "1.0.0", files)
    assert library.add("npm:kiln").error == ""
    packed = library.texts
    package = write(tmp_path / "node_modules/kiln", files | {"package.json": "{}"})
    assert detect.installed_package(tmp_path / "apps/web", "kiln") == package
    assert library.add(detect.docs_folder(package)) == Changes() and library.texts == packed


def test_direct_dependencies_with_real_docs_are_detected(tmp_path, write):
    wanted = {"dependencies": {"@acme/kiln": "1", "bare": "1", "absent": "1", "../up": "1"}}
    write(tmp_path, {"package.json": "\ufeff" + json.dumps(wanted | {"devDependencies": None})})
    manifest = {"package.json": '{"version": "1.2.3"}'}
    for name in ("@acme/kiln", "indirect", "../up"):
        write(tmp_path / "node_modules" / name, DOCS | manifest)
    write(tmp_path / "node_modules/bare", {"README.md": "r"} | manifest)
    assert detect.dependencies_with_docs(tmp_path) == [
        detect.Dependency("@acme/kiln", "acme-kiln", "1.2.3", "npm:@acme/kiln", 3)
    ]
    write(tmp_path / "node_modules/bare", {"docs/one.md": "# One"})
    assert [found.name for found in detect.dependencies_with_docs(tmp_path)][1:] == ["bare"]
