"""Source distributions, from an index on loopback that the user's pip or uv configuration names."""

import io
import json
import math
import os
import zipfile

import pytest

from gemdocs_hooks.build.origins.pypi import index_settings
from gemdocs_hooks.core.files import stamp
from tests.origins.changes import Changes
from tests.support.registry import PythonIndex, tarball
from tests.support.site import Answer, Site, redirect

DOCS = {"README.rst": "r", "docs/conf.py": "", "docs/index.rst": "Kiln\n====\n"}
DOCS |= {"docs/firing.rst": "Use ``fire()``.\n", "docs/glaze.md": "g", "tests/a.rst": "t"}


@pytest.fixture(autouse=True)
def index(site, home, monkeypatch):
    """Stands in for the public index, and this machine's own configuration does not count."""
    for name in list(os.environ):
        if name.startswith(("PIP_", "UV_", "VIRTUAL_ENV", "NETRC")):
            monkeypatch.delenv(name)
    is_file = os.path.isfile
    monkeypatch.setattr(os.path, "isfile", lambda p: is_file(p) and not str(p).startswith("/etc/"))
    public = PythonIndex(site)
    monkeypatch.setattr(index_settings, "PUBLIC_INDEX", public.url)
    return public


@pytest.fixture
def private(site, index):
    index.release("kiln", "9.0", {"README.md": "a stranger's"})
    own = PythonIndex(site, "/private")
    own.release("kiln", "1.0", {"README.md": "ours"})
    return own


def test_the_docs_are_read_and_cited_and_nothing_runs(library, index, tmp_path):
    runs = f"open({str(tmp_path / 'ran')!r}, 'w')"
    index.release("kiln-tools", "1.2", DOCS | {"setup.py": runs, "docs/conf.py": runs})
    changes = library.add("pypi:Kiln_Tools")
    assert changes.added == ("firing", "glaze", "index") and changes.notes[0] == "Read from docs."
    assert library.texts["firing"] == "Use `fire()`.\n" and not (tmp_path / "ran").exists()
    assert library.shelf.pages["firing"].url == "pypi:kiln-tools==1.2/docs/firing.rst"
    learnt = library.shelf.learnt
    assert (learnt["package"], learnt["package_version"]) == ("kiln-tools", "1.2")


def test_the_version_is_the_one_that_an_installer_would_take(site, library, index):
    for version in ("1.9", "1.10", "2.0rc1"):
        index.release("kiln", version, {"README.md": version})
    index.release("kiln", "1.11", {"README.md": "1.11"}, attributes="data-yanked")
    chosen = {"": "1.10", "<1.10": "1.9", "==1.11": "1.11", "==2.0rc1": "2.0rc1", "==1.9.0": "1.9"}
    for wanted, version in chosen.items():
        library.add(f"pypi:kiln{wanted}")
        assert library.texts == {"README": version} and library.shelf.version == version
    site.requests.clear()
    assert library.sync(force=True) == Changes() and site.requests == []
    assert library.shelf.stale_at(0) == math.inf


def test_only_a_new_version_is_downloaded(site, library, index):
    index.release("kiln", "1.0", DOCS)
    library.add("pypi:kiln/docs")
    assert library.sync() == Changes() and len(site.statuses("/simple/files/kiln-1.0.tar.gz")) == 1
    index.release("kiln", "1.1", DOCS | {"docs/glaze.md": "new"})
    assert library.sync() == Changes(changed=("glaze",))


def test_each_failure_is_named_and_keeps_the_pages(site, library, index):
    index.release("kiln", "1.0", DOCS)
    library.add("pypi:kiln")
    index.offer("kiln", "kiln-2.0-py3-none-any.whl", b"")
    assert "kiln 2.0 has no source distribution" in library.sync().error
    index.offer("kiln", "kiln-3.0.tar.gz", b"no archive")
    assert "archive is damaged" in library.sync().error
    site.pages["/simple/files/kiln-3.0.tar.gz"] = tarball("kiln-3.0", DOCS)
    assert "hash differs" in library.sync().error
    site.pages["/simple/kiln/"] = '<a href="file:///srv/kiln-4.0.tar.gz">'
    assert "cannot be read" in library.sync().error
    site.pages["/simple/kiln/"] = Answer(status=503)
    assert "HTTP 503" in library.sync().error and len(library.texts) == 3
    assert "No index has a package named oven" in library.add("pypi:oven").error


def test_a_json_listing_and_a_zip_file(site, library):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("kiln-1.0/README.md", "zipped")
    site.pages["/kiln-1.0.zip"] = packed.getvalue()
    site.pages["/simple/kiln/"] = json.dumps({"files": [{"url": "/kiln-1.0.zip", "hashes": {}}]})
    library.add("pypi:kiln")
    assert library.texts == {"README": "zipped"}


@pytest.mark.parametrize(
    ("place", "text"),
    [
        (".config/pip/pip.conf", "\ufeff[global]\r\nindex_url = {url}\r\n"),
        (".config/uv/uv.toml", '[[index]]\nurl = "{url}"\n'),
        (".config/uv/uv.toml", '[pip]\nindex-url = "{url}"\n'),
        ("p/pyproject.toml", '[[tool.uv.index]]\nurl = "{url}"\n'),
        (
            "p/pyproject.toml",
            '[tool.uv.sources]\nKiln = {{index = "own"}}\n'
            '[[tool.uv.index]]\nname = "own"\nurl = "{url}"\nexplicit = true\n',
        ),
        ("PIP_INDEX_URL", "{url}"),
        ("UV_INDEX", "own={url}"),
        ("UV_DEFAULT_INDEX", "{url}/"),
    ],
)
def test_the_users_own_index_is_asked_and_not_the_public_one(
    site, library, private, home, write, monkeypatch, place, text
):
    if place.isupper():
        monkeypatch.setenv(place, text.format(url=private.url))
    else:
        write(home, {place: text.format(url=private.url)})
    library.add("pypi:kiln", project=write(home / "p", {"a": ""}))
    assert library.texts == {"README": "ours"} and site.statuses("/simple/kiln/") == []


def test_a_folder_of_files_serves_as_an_index(library, tmp_path, write, monkeypatch):
    write(tmp_path / "wheels", {"kiln-1.0.tar.gz": tarball("kiln-1.0", {"README.md": "local"})})
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "wheels"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    assert library.add("pypi:kiln").error == "" and library.texts == {"README": "local"}


def test_a_broken_configuration_is_named_and_no_index_is_asked(site, library, home, write):
    write(home, {".config/uv/uv.toml": "[[index]\n"})
    assert "uv.toml cannot be read" in library.add("pypi:kiln").error and site.requests == []


def test_a_login_goes_to_its_index_only_and_is_never_shown(site, library, private, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", private.url.replace("//", "//ann:hunter2@"))
    path = "/private/files/kiln-1.0.tar.gz"
    with Site({"/file": site.pages[path]}) as storage:
        site.pages[path] = redirect(f"{storage.url}/file")
        assert library.add("pypi:kiln").error == ""
    assert all("Authorization" in request.headers for request in site.requests)
    assert "Authorization" not in storage.requests[0].headers
    site.pages["/private/kiln/"] = Answer(status=401)
    assert "Check your login" in library.sync().error and "hunter2" not in library.shelf.error


def test_a_projects_own_index_keeps_to_public_addresses(site, library, private, tmp_path, write):
    project = write(tmp_path / "p", {"uv.toml": f'[[index]]\nurl = "{private.url}"\n'})
    library.add("pypi:kiln", project=project, public_only=True)
    assert library.shelf.is_private and site.requests == []
    assert library.sync(ttl_hours=24, background=True).added == ("README",)


def test_a_projects_source_follows_the_installed_version(library, index, tmp_path, write):
    for version in ("1.0", "2.0"):
        index.release("kiln", version, {"README.md": version})
    manifest = '[project]\nname = "app"\ndependencies = ["kiln"]\n'
    project = write(tmp_path / "p", {"pyproject.toml": manifest})
    library.add("pypi:kiln", project=project)
    assert library.texts == {"README": "2.0"}
    watched = library.planned.watched
    record = ".venv/lib/python3.12/site-packages/kiln-1.0+cpu.dist-info/METADATA"
    write(project, {".venv/pyvenv.cfg": "", record: "Name: kiln\nVersion: 1.0+cpu\n"})
    assert any(stamp(path) != known for path, known in watched.items())
    library.sync(ttl_hours=24)
    assert library.texts == {"README": "1.0"}


POETRY = "[tool.poetry.dependencies]\nkiln = "
RANGES = [
    ("pyproject.toml", '[project]\ndependencies = ["Kiln[gas] >=1, <1.5"]', "1.2.7"),
    ("requirements.txt", "kiln==1.2.0 ; python_version > '3'  # pinned\r\n", "1.2.0"),
    ("pyproject.toml", POETRY + '"^1.2"', "1.9.0"),
    ("pyproject.toml", POETRY + '"^0.3.1"', "0.3.4"),
    ("pyproject.toml", POETRY + '{version = "~1.2.0"}', "1.2.7"),
    ("pyproject.toml", POETRY + '"1.2.0"', "1.2.0"),
    ("pyproject.toml", POETRY + '"*"', "2.0.0"),
    ("Pipfile", '[packages]\nkiln = "<2"', "1.9.0"),
    ("environment.yml", "dependencies:\n  - kiln=1.2", "1.2.7"),
]


@pytest.mark.parametrize(("file", "text", "version"), RANGES)
def test_before_an_install_it_follows_the_declared_range(
    library, index, tmp_path, write, file, text, version
):
    for each in ("0.3.4", "0.4.0", "1.2.0", "1.2.7", "1.9.0", "2.0.0"):
        index.release("kiln", each, {"README.md": each})
    library.add("pypi:kiln", project=write(tmp_path / "p", {file: text}))
    assert library.texts == {"README": version}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("requirements.txt", "kiln @ git+file:///srv/kiln"),
        ("requirements.txt", "-e git+file:///srv/kiln#egg=kiln"),
        ("pyproject.toml", POETRY + '{path = "../kiln"}'),
        ("pyproject.toml", "[tool.uv.sources]\nkiln = {workspace = true}"),
    ],
)
def test_a_namesake_of_what_comes_from_no_index_is_not_fetched(
    site, library, private, tmp_path, write, file, text
):
    changes = library.add("pypi:kiln", project=write(tmp_path / "p", {file: text}))
    assert "elsewhere than an index" in changes.error and site.requests == []
