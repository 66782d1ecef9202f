"""What a location means: its spelling, its shelf, and what reading it touches."""

import pytest

from gemdocs_hooks.build.config.settings import Source
from gemdocs_hooks.build.origins import git, npm
from gemdocs_hooks.build.plan import plan_source
from gemdocs_hooks.core.errors import GemdocsError


def plan(location, project="", **options):
    return plan_source("kiln", Source(location=location, **options), str(project))


def test_locations_are_taken_apart():
    assert npm.parse("npm:@a/b@>=1 <3/dist/docs/") == ("@a/b", ">=1 <3", "dist/docs")
    assert npm.parse("npm:a/.docs") == ("a", "", ".docs")
    parts = git.parse("git+ssh://git@x.test/r.git@v1/2#egg=r&subdirectory=a/b")
    assert parts == ("ssh://git@x.test/r.git", "v1/2", "a/b")


@pytest.mark.parametrize(
    ("location", "host", "package", "is_local"),
    [
        ("HTTPS://ann:pw@X.test:8443/docs", "x.test", "", False),
        ("git+ssh://git@x.test/r", "x.test", "", False),
        ("git+ssh://near.test%2f@x.test/r", "near.test", "", False),
        ("git+file:///srv/r", "", "", False),
        ("npm:@a/b@1", "", "@a/b", False),
        ("C:\\docs", "", "", True),
        ("./a:b", "", "", True),
    ],
)
def test_each_origin_fills_the_plan(location, host, package, is_local):
    planned = plan(location)
    hosts = "".join(planned.addresses.values())
    assert (hosts, planned.package, planned.is_local) == (host, package, is_local)


@pytest.mark.parametrize(
    "location",
    [
        *("ftp://x.test/a", "git@x.test:a/b", "https://", "npm:", "npm:-g", "npm:../a"),
        *("npm:a@file:b", "npm:a@github:b/c", "npm:a@.", "npm:a@b.tgz", "npm:a/../b", "npm:a;b"),
        *("git+ext::sh -c id", "git+--upload-pack=id", "git+ssh://-oProxyCommand=id/r"),
        *("git+https://x.test/r@--all", "git+https://x.test/r@a:b", "git+https://x.test/r#sub=a"),
        *("git+https://x.test/r@%2Dx", "git+https://x.test/r@v*", "http://[x/"),
    ],
)
def test_a_location_that_could_mean_something_else_is_refused(location):
    with pytest.raises(GemdocsError):
        plan(location)


def test_shelves_keep_the_names_that_the_first_release_gave_them():
    assert plan("https://kiln.test/docs").shelf_name == "user/kiln-b4fc6692"
    assert plan("npm:kiln@1", "/srv/app").shelf_name == "project-fcc31fdc/kiln-cbab92c8"


def test_the_paths_that_a_source_touches_are_given_with_links_resolved(tmp_path, write):
    outside = write(tmp_path / "outside", {"asks.tsv": "", "kiln/README.md": "r"})
    write(outside, {"kiln/package.json": '{"name": "kiln", "version": "1.0.0"}'})
    project = write(tmp_path / "my project", {"package.json": "{}"})
    for link in ("docs", "node_modules", "vendored.git"):
        (project / link).symlink_to(outside)
    planned = plan("./docs", project, phrasings="docs/asks.tsv")
    assert planned.local_paths == (str(outside), str(outside / "asks.tsv"))
    assert plan(f"git+{outside.as_uri()}@v1", project).local_paths == (str(outside),)
    assert str(outside) in plan(f"git+{project.as_uri()}/vendored", project).local_paths
    assert plan("npm:kiln", project).local_paths == (str(outside / "kiln"),)
    assert plan("npm:kiln@1", project).local_paths == plan("https://kiln.test").local_paths == ()
