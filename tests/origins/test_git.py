import subprocess

import pytest

from gemdocs_hooks.build.origins import network
from tests.origins.changes import Changes
from tests.support.rig import serve_git
from tests.support.site import Answer, redirect


def git(repository, *arguments):
    identity = ["-c", "user.name=Ann", "-c", "user.email=ann@kiln.test"]
    return subprocess.check_output(["git", "-C", repository, *identity, *arguments], text=True)


@pytest.fixture
def repository(tmp_path, write):
    files = {"README.md": "r", "docs/a.md": "old", "docs/é b.md": "b\n\n", "docs/x/c.md": ""}
    folder = write(tmp_path / "repository", files)
    (folder / "docs/link.md").symlink_to("../README.md")
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "One")
    git(folder, "tag", "-am", "One", "release/1.0")
    write(folder, {"docs/a.md": "new"})
    git(folder, "commit", "-qam", "Two")
    return folder


@pytest.fixture
def url(repository):
    with serve_git(repository) as address:
        yield address


def test_a_subdirectory_at_a_tag(library, url):
    library.add(f"git+{url}@release/1.0#subdirectory=docs")
    assert library.texts == {"a": "old", "é b": "b\n\n", "link": "r", "x/c": ""}
    assert library.shelf.version == "release/1.0"


def test_the_default_branch_is_followed(library, repository, url, write):
    library.add(f"git+{url}")
    assert library.texts["a"] == "new" and library.sync() == Changes()
    write(repository, {"docs/a.md": "newer"})
    git(repository, "commit", "-qam", "Three")
    assert library.sync() == Changes(changed=("a",))
    commit = git(repository, "rev-parse", "HEAD").strip()
    assert library.shelf.version == commit[:12]
    assert library.add(f"git+{url}@{commit}").error == "" and library.texts["a"] == "newer"


def test_a_wrong_ref_or_subdirectory_is_named(library, url):
    assert "v9" in library.add(f"git+{url}@v9").error
    assert "manual has no file" in library.add(f"git+{url}#subdirectory=manual").error


def test_no_hook_runs_and_the_users_repository_is_untouched(
    library, repository, url, tmp_path, home, write, monkeypatch
):
    write(home, {"hooks/reference-transaction": f"#!/bin/sh\ntouch {tmp_path}/ran"})
    (home / "hooks/reference-transaction").chmod(0o755)
    write(home, {".gitconfig": f"[core]\nhooksPath = {home}/hooks"})
    monkeypatch.setenv("GIT_SHALLOW_FILE", str(repository / ".git/shallow"))
    monkeypatch.setenv("GIT_WORK_TREE", str(repository))
    assert library.add(f"git+{url}").error == ""
    assert not (tmp_path / "ran").exists() and not (repository / ".git/shallow").exists()


def test_a_login_is_neither_asked_for_nor_shown(site, library, tmp_path, write, monkeypatch):
    write(tmp_path, {"ask": f"#!/bin/sh\ntouch {tmp_path}/asked"})
    (tmp_path / "ask").chmod(0o755)
    monkeypatch.setenv("GIT_ASKPASS", str(tmp_path / "ask"))
    site.pages["*"] = Answer(status=401, headers={"WWW-Authenticate": "Basic"})
    assert "git failed" in library.add(f"git+{site.url}/r.git").error
    assert not (tmp_path / "asked").exists()
    error = library.add(f"git+{site.url.replace('//', '//ann:hunter2@')}/r.git").error
    assert "git failed" in error and "hunter2" not in error


@pytest.mark.parametrize("tag", ["@acme/kiln@1.0.0", "kiln@1.0.0", "v1.0+build.5", "版本=1"])
def test_any_tag_that_git_allows_is_read(library, repository, url, tag):
    git(repository, "tag", tag, "HEAD~")
    assert library.add(f"git+{url}@{tag}").error == ""
    assert library.texts["a"] == "old" and library.shelf.version == tag


def test_a_short_hash_names_its_commit(library, repository, url):
    short = git(repository, "rev-parse", "--short", "HEAD~").strip()
    assert library.add(f"git+{url}@{short.upper()}").error == ""
    assert library.texts["a"] == "old"
    assert "has no branch, tag or commit named 0000000" in library.add(f"git+{url}@0000000").error


def test_a_repository_with_sha_256_hashes(library, tmp_path, write):
    repository = write(tmp_path / "repository", {"a.md": "a"})
    git(repository, "init", "-q", "--object-format=sha256")
    git(repository, "add", ".")
    git(repository, "commit", "-qm", "One")
    commit = git(repository, "rev-parse", "HEAD").strip()
    with serve_git(repository) as url:
        for location in (url, f"{url}@{commit}", f"{repository.as_uri()}@{commit[:8]}"):
            assert library.add(f"git+{location}").error == "" and library.texts == {"a": "a"}


@pytest.mark.parametrize("scheme", ["http", "ssh", "git"])
def test_a_source_that_must_be_public_does_not_contact_a_private_host(site, library, scheme):
    changes = library.add(f"git+{site.url.replace('http', scheme)}/r.git", public_only=True)
    assert library.shelf.is_private and "private address 127.0.0.1" in changes.error
    assert site.requests == []
    library.sync(ttl_hours=24, background=True, public_only=True)
    assert library.shelf.is_private


def test_each_redirect_of_a_source_that_must_be_public_is_checked(site, library, url, monkeypatch):
    public = [site.url]
    check = network.public_addresses
    monkeypatch.setattr(
        network,
        "public_addresses",
        lambda asked: ["127.0.0.1"] if asked.startswith(tuple(public)) else check(asked),
    )
    site.pages["*"] = redirect(f"{url}/info/refs?service=git-upload-pack")
    library.add(f"git+{site.url}/r.git", public_only=True)
    assert library.shelf.is_private and library.texts == {}
    public.append(url)
    assert library.sync(public_only=True).error == "" and library.texts["a"] == "new"
    assert not library.shelf.is_private
