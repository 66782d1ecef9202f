import subprocess

import pytest

from gemdocs_hooks.build.store.refresh import Changes
from tests.support.rig import serve_git
from tests.support.site import Answer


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
    assert library.texts == {"a": "old", "é b": "b\n\n", "x/c": ""}
    assert library.shelf.version == "release/1.0"


def test_the_default_branch_is_followed(library, repository, url, write):
    library.add(f"git+{url}")
    assert library.texts["a"] == "new" and library.sync() == Changes()
    write(repository, {"docs/a.md": "newer"})
    git(repository, "commit", "-qam", "Three")
    assert library.sync() == Changes(changed=("a",))
    commit = git(repository, "rev-parse", "HEAD").strip()
    assert library.shelf.version == commit[:12]
    assert library.add(f"git+{url}@{commit}") == Changes()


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
