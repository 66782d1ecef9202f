"""A package's source files are read, and nothing that lies beside them."""

import os

import pytest

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.formats.source_files import MAX_SOURCE_BYTES, SourceFiles


@pytest.fixture
def root(tmp_path):
    (tmp_path / "notes.py").write_text("private")
    root = tmp_path / "kiln"
    (root / "src" / "tests").mkdir(parents=True)
    (root / "src" / "fire.py").write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\n")
    (root / "src" / "tests" / "test_fire.py").write_text("test")
    (root / "README.md").write_text("readme")
    return root


def opened(root, files=()):
    skipped = []
    package = Package("python", "kiln", "1.0", "python", root, ("kiln",), "", files)
    return SourceFiles(package, lambda *report: skipped.append(report)), skipped


@pytest.mark.parametrize("listed", [(), ("README.md", "src/fire.py", "src/tests/test_fire.py")])
def test_names_are_chosen_by_suffix_and_folder(root, listed):
    files, _ = opened(root, listed)
    assert files.names((".py",)) == ["src/fire.py", "src/tests/test_fire.py"]
    assert files.names((".py", ".md"), lambda name: name != "src/tests") == [
        "README.md",
        "src/fire.py",
    ]


def test_a_file_saved_on_windows_reads_as_a_clean_one(root):
    files, _ = opened(root)
    assert files.read("src/fire.py") == b"one\ntwo\n"


@pytest.mark.parametrize("name", ["absent.py", "src", "../notes.py", "src/../README.md", "a\0", ""])
def test_what_is_not_a_file_of_the_package_is_absent_without_a_word(root, name):
    files, skipped = opened(root)
    assert not files.has(name)
    assert files.read(name) is None
    assert files.read(str(root.parent / "notes.py")) is None
    assert skipped == []


def test_a_link_is_followed_only_inside_the_package(root):
    (root / "inside.py").symlink_to("src/fire.py")
    (root / "outside.py").symlink_to("../notes.py")
    (root / "up").symlink_to("..")
    files, skipped = opened(root)
    assert files.read("inside.py") == b"one\ntwo\n"
    assert [files.read(name) for name in ("outside.py", "outside.py", "up/notes.py")] == [None] * 3
    cause = "it is a link to a place outside the package"
    assert skipped == [("outside.py", cause), ("up/notes.py", cause)]
    assert "up/notes.py" not in files.names((".py",))


def test_a_shared_root_gives_only_the_listed_files(root):
    (root / "link.py").symlink_to("README.md")
    files, skipped = opened(root, ("src/fire.py", "link.py"))
    assert files.read("README.md") is None
    assert files.read("link.py") is None
    assert [name for name, _ in skipped] == ["link.py"]


def test_a_pipe_and_a_huge_file_are_refused_with_their_causes(root):
    os.mkfifo(root / "pipe.py")
    with (root / "huge.py").open("wb") as file:
        file.truncate(MAX_SOURCE_BYTES + 1)
    files, skipped = opened(root)
    assert files.read("pipe.py") is None
    assert files.read("huge.py") is None
    assert dict(skipped) == {
        "pipe.py": "it is not a regular file",
        "huge.py": "it is larger than 12 MB",
    }
