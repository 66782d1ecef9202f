"""What a page may include or link to, and when it is converted again."""

import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gemdocs_hooks.build.origins import conversion
from gemdocs_hooks.build.origins.disk import DiskTree
from tests.origins.changes import Changes
from tests.support.registry import Registry, commit

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")


def including(*paths):
    return "# Page\n\n" + "".join(f"{{* {path} *}}\n\n" for path in paths)


@pytest.fixture
def repository(tmp_path, write):
    files = {"src/fire.py": "heat = 900\n", "docs/a.md": including("../src/fire.py")}
    return commit(write(tmp_path / "repository", files | {"docs/b.md": "b", "docs/c.md": "c"}))


def test_a_folder_includes_from_its_repository_and_follows_changes(library, repository, write):
    library.add(repository / "docs")
    assert "heat = 900" in library.texts["a"] and library.sync(ttl_hours=24) == Changes()
    assert list(library.shelf.watched) == [str(repository / "src/fire.py")]
    write(repository, {"src/fire.py": "heat = 1200\n"})
    assert library.sync(ttl_hours=24) == Changes(changed=("a",))
    assert "heat = 1200" in library.texts["a"]
    write(repository, {".gitignore": "fire.py\n"})
    assert library.sync().changed == ("a",) and "heat" not in library.texts["a"]
    write(repository, {".gitignore": ""})
    assert library.sync().changed == ("a",) and "heat" in library.texts["a"]


def test_a_commit_includes_from_itself_and_follows_changes(library, repository, write):
    library.add(f"git+{repository.as_uri()}")
    assert "heat = 900" in library.texts["a"]
    commit(write(repository, {"src/fire.py": "heat = 1200\n"}))
    assert library.sync() == Changes(changed=("a",)) and "heat = 1200" in library.texts["a"]


def test_a_package_includes_from_itself(site, home, library):
    files = {"docs/a.md": including("../fire.js", "../.key"), "fire.js": "heat()", ".key": "secret"}
    Registry(site, home).release("kiln", "1.0.0", files)
    library.add("npm:kiln/docs")
    assert "heat()" in library.texts["a"] and "secret" not in library.texts["a"]


def test_nothing_hidden_ignored_or_outside_is_included_or_linked(library, repository, home, write):
    secrets = [".env", "local.py", "src/keys/a.py", "excluded.py", "global.py", "../outside.py"]
    write(repository, dict.fromkeys(secrets, "secret"))
    write(repository, {".gitignore": "/local.py\n", "src/.gitignore": "keys/\n!a.py\n"})
    write(repository, {".git/info/exclude": "excluded.py\n"})
    write(home, {".gitconfig": "[core]\nexcludesFile = ~/ignored\n", "ignored": "global.py\n"})
    links = []
    for number, secret in enumerate([*secrets, "src/keys"]):
        links.append(f"link{number}.md")
        (repository / "docs" / links[-1]).symlink_to(f"../{secret}")
    asked = [*(f"../{secret}" for secret in secrets), *links, f"{links[-1]}/a.py"]
    write(repository, {"docs/a.md": including(*asked, "../src/fire.py")})
    assert len(library.add(repository / "docs").skipped) == len(links)
    assert "heat" in library.texts["a"] and "secret" not in "".join(library.texts.values())


def test_a_projects_source_includes_nothing_from_above_the_project(library, repository, write):
    page = including("../../src/fire.py", "../own.py", "../local.py")
    project = write(repository / "app", {"docs/a.md": page, "own.py": "own", "local.py": "secret"})
    write(repository, {".gitignore": "app/local.py\n"})
    library.add("./docs", project=project)
    assert "own" in library.texts["a"]
    assert "heat" not in library.texts["a"] and "secret" not in library.texts["a"]


def test_with_no_repository_the_package_or_the_folder_is_the_limit(library, home, write):
    page = including("near.py", "../far.py", "../../notes.py")
    files = {"kiln/docs/a.md": page, "kiln/docs/near.py": "near", "kiln/far.py": "far"}
    commit(write(home, files | {"notes.py": "secret"}))  # a repository of dotfiles
    library.add(home / "kiln/docs")
    assert "near" in library.texts["a"] and "far" not in library.texts["a"]
    write(home, {"kiln/pyproject.toml": ""})
    library.sync(force=True)
    assert "far" in library.texts["a"] and "secret" not in library.texts["a"]


@pytest.mark.parametrize("by_git", [False, True])
def test_links_to_elsewhere_in_the_repository_are_read(library, tmp_path, write, by_git):
    pages = {f"misc/stuff/{name}.md": name for name in "abc"}
    repository = write(tmp_path / "repository", pages | {"NEWS.md": "news", "api/d.md": "d"})
    (repository / "docs").symlink_to("misc/stuff")
    links = {"news.md": "../../NEWS.md", "api": "../../api", "up": "../..", "loop": "loop"}
    for name, target in links.items():
        (repository / "misc/stuff" / name).symlink_to(target)
    commit(repository)
    library.add(f"git+{repository.as_uri()}" if by_git else repository / "docs")
    assert library.texts == {"a": "a", "b": "b", "c": "c", "news": "news", "api/d": "d"}


def test_workers_give_the_same_pages(library, repository, write, monkeypatch):
    write(repository, {f"docs/{n}.md": including("../src/fire.py") + str(n) for n in range(12)})
    commit(write(repository, {"docs/binary.md": b"\x89PNG\0\0\0\1\2\0\0"}))
    alone = library.add(repository / "docs")
    texts = library.texts
    monkeypatch.setattr(conversion, "SECONDS_ALONE", 0)
    monkeypatch.setattr(conversion.Converter, "__call__", None)  # in this process only
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    for location in (f"git+{repository.as_uri()}", repository / "docs"):
        assert library.add(location).skipped == alone.skipped and library.texts == texts
    assert "src/fire.py" in library.shelf.learnt["included"]


FILES = ["a.py", "b.md", "x/a.py", "x/b.md", "x/y/a.py", "x/y/b.md", "y/a.py"]
PATTERNS = ["*", "*.py", "a.py", "/a.py", "x", "x/", "y/", "x/*", "x/**", "**/y", "*/", "y/a.py"]
RULES = st.lists(st.sampled_from([*PATTERNS, *(f"!{p}" for p in PATTERNS), "!", "\\"]), max_size=4)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(RULES, RULES)
def test_nothing_that_git_ignores_is_shared(repository, write, outer, inner):
    write(repository, dict.fromkeys(FILES, ""))
    write(repository, {".gitignore": "\n".join(outer), "x/.gitignore": "\r\n".join(inner)})
    command = ["git", "-C", repository, "check-ignore", *FILES]
    ignored = subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()
    shared = set(filter(DiskTree(repository).is_shared, FILES))
    assert shared == set(FILES) - set(ignored)
