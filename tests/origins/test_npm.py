"""The real npm, against a registry on loopback; and the docs of installed packages."""

import base64
import hashlib
import json
import math
import os
import sys
import tarfile

import pytest

from gemdocs_hooks.build.config.settings import Source
from gemdocs_hooks.build.origins import network
from gemdocs_hooks.build.plan import plan_source
from gemdocs_hooks.build.store import shelf as shelves
from gemdocs_hooks.core.files import stamp
from tests.origins.changes import Changes
from tests.support.registry import Registry, tarball
from tests.support.site import Answer, Site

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
    link.type, link.linkname = tarfile.SYMTYPE, "../../../outside.md"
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
    ("files", "place"),
    [
        (DOCS, "docs"),
        ({"README.md": "r", "CHANGELOG.md": "c"}, "README.md"),
        ({"README.md": "r", "doc/a.md": "a", "test/fixture.md": "t"}, ""),
    ],
)
def test_an_installed_package_gives_the_same_pages(library, release, tmp_path, write, files, place):
    release("kiln", "1.0.0", files)
    assert library.add("npm:kiln").error == ""
    packed = (library.texts, [page.url for page in library.shelf.pages.values()])
    manifest = {"package.json": '{"name": "kiln", "version": "1.0.0"}'}
    package = write(tmp_path / "node_modules/kiln", files | manifest)
    assert library.add("npm:kiln", project=write(tmp_path / "web", {"a": ""})).error == ""
    assert library.planned.source.location == str(package / place)
    assert (library.texts, [page.url for page in library.shelf.pages.values()]) == packed


def test_a_page_is_cited_by_package_version_and_path(library, release):
    release("@acme/kiln", "1.2.0", DOCS)
    library.add("npm:@acme/kiln@1")
    assert library.shelf.pages["api/c"].url == "npm:@acme/kiln@1.2.0/docs/api/c.md"
    assert library.shelf.learnt == {"package": "@acme/kiln", "package_version": "1.2.0"}


def test_a_package_with_only_a_readme_says_what_to_try(library, release):
    links = {"homepage": "https://kiln.test/", "repository": "acme/kiln", "main": "index.js"}
    release("kiln", "1.0.0", {"README.md": "r"}, **links)
    assert library.add("npm:kiln").notes == (
        "Read from README.md.",
        "This source is thin: it has only one page. For fuller docs, try https://kiln.test/ or "
        "git+https://github.com/acme/kiln.",
    )


def manifest(**fields):
    return json.dumps(fields)


@pytest.mark.parametrize("root", [manifest(workspaces=["packages/*"]), "{}"])
def test_a_members_dependency_is_followed_before_and_after_an_install(
    library, release, tmp_path, write, root
):
    for version in ("1.0.0", "1.5.0", "2.0.0"):
        release("lib", version, {"README.md": version})
    app = manifest(dependencies={"lib": "^1"})
    project = write(tmp_path / "p", {"package.json": root, "packages/app/package.json": app})
    library.add("npm:lib", project=project)
    assert library.texts == {"README": "1.5.0"}
    watched = library.planned.watched
    for folder, version in ((project / "packages/app", "1.0.0"), (project, "2.0.0")):
        files = {"package.json": manifest(name="lib", version=version), "README.md": version}
        write(folder / "node_modules/lib", files)
    assert any(stamp(path) != known for path, known in watched.items())
    library.sync()
    assert library.texts == {"README": "1.0.0"} and library.planned.installed_version == "1.0.0"


@pytest.mark.parametrize(
    ("wanted", "location"),
    [
        ("npm:real@1", "npm:real@1"),
        ("npm:@acme/real", "npm:@acme/real@latest"),
        ("npm:1.2.3", "npm:nick@1.2.3"),
        ("npm:^1.2", "npm:nick@^1.2"),
        ("catalog:", "npm:nick@1.10"),
        ("catalog:old", "npm:real@^0.1"),
        ("*", "npm:nick"),
    ],
)
def test_before_an_install_the_declared_package_and_range_count(tmp_path, write, wanted, location):
    catalogues = "catalog:\n  nick: 1.10\ncatalogs:\n  old:\n    nick: npm:real@^0.1\n"
    write(tmp_path, {"pnpm-workspace.yaml": catalogues})
    write(tmp_path, {"package.json": manifest(dependencies={"nick": wanted})})
    planned = plan_source("nick", Source(location="npm:nick"), str(tmp_path))
    assert planned.source.location == location


@pytest.mark.parametrize("wanted", ["workspace:*", "file:../nick", "acme/nick#v1", "catalog:none"])
def test_a_dependency_from_elsewhere_is_not_taken_for_its_namesake(
    site, library, release, tmp_path, write, wanted
):
    release("nick", "1.0.0", DOCS)
    project = write(tmp_path / "p", {"package.json": manifest(dependencies={"nick": wanted})})
    assert "is not installed" in library.add("npm:nick", project=project).error
    assert site.requests == []


def test_no_version_is_guessed_while_the_manifest_is_broken(
    site, library, release, tmp_path, write
):
    project = write(tmp_path / "p", {"package.json": '{"dependencies": {"nick": "npm:real",}}'})
    assert "is not a JSON object" in library.add("npm:nick", project=project).error
    assert site.requests == []


def test_a_project_that_insists_on_another_package_manager(library, release, tmp_path, write):
    release("kiln", "1.0.0", DOCS)
    engines = {"packageManager": {"name": "pnpm", "onFail": "error"}}
    project = write(tmp_path / "p", {"package.json": manifest(devEngines=engines)})
    assert library.add("npm:kiln@1", project=project).error == ""


KILN = tarball("package", DOCS | {"package.json": '{"name": "kiln", "version": "1.10.0"}'})
INTEGRITY = f"sha512-{base64.b64encode(hashlib.sha512(KILN).digest()).decode()}"


@pytest.fixture
def from_projects_registry(site, home, library, tmp_path, write, monkeypatch):
    """Adds a package whose newest release has this `dist`. Only `site` passes for public."""
    check = network.public_addresses
    monkeypatch.setattr(
        network,
        "public_addresses",
        lambda asked: ["127.0.0.1"] if asked.startswith(f"{site.url}/") else check(asked),
    )
    files = {".npmrc": f"registry={site.url}/", "package.json": "{}"}
    project = write(tmp_path / "project", files)

    def add(**dist):
        versions = {
            version: {"name": "kiln", "version": version, "dist": its_dist}
            for version, its_dist in [("1.10.0", dist), ("1.9.0", {"tarball": f"{site.url}/old"})]
        }
        listing = {"name": "kiln", "dist-tags": {"latest": "1.10.0"}, "versions": versions}
        site.pages["/kiln"] = Answer(json.dumps(listing))
        return library.add("npm:kiln@^1", project=project, public_only=True)

    return add


@pytest.mark.parametrize(
    "stated", [{"integrity": INTEGRITY}, {"shasum": hashlib.sha1(KILN).hexdigest()}]
)
def test_a_projects_public_registry_needs_no_approval(site, from_projects_registry, stated):
    site.pages["/a.tgz"] = KILN
    assert len(from_projects_registry(tarball=f"{site.url}/a.tgz", **stated).added) == 3


def test_a_projects_registry_names_no_private_tarball_unapproved(library, from_projects_registry):
    with Site({"/a.tgz": KILN}) as private:
        changes = from_projects_registry(tarball=f"{private.url}/a.tgz", integrity=INTEGRITY)
        assert "private address" in changes.error and private.requests == []
        assert library.shelf.is_private and len(library.sync().added) == 3


def test_a_projects_registry_names_no_local_folder(
    library, from_projects_registry, tmp_path, write
):
    folder = write(tmp_path / "own", DOCS | {"package.json": '{"name": "a", "version": "1.0.0"}'})
    assert "no web address" in from_projects_registry(tarball=f"file:{folder}").error
    assert library.texts == {}


def test_a_redirect_brings_nothing_that_a_projects_registry_does_not_know(
    site, library, from_projects_registry
):
    with Site({"/a.tgz": KILN}) as private:
        site.pages["/a.tgz"] = Answer(status=302, headers={"Location": f"{private.url}/a.tgz"})
        assert "no hash" in from_projects_registry(tarball=f"{site.url}/a.tgz").error
    assert library.texts == {}


def test_a_thin_package_with_no_stated_entry_point_still_names_its_repository(library, release):
    release("kiln", "1.0.0", {"README.md": "r", "index.js": ""}, repository="github:acme/kiln")
    assert "try git+https://github.com/acme/kiln" in library.add("npm:kiln").notes[-1]
