"""Lists and reads an installed package's source files, and nothing of the user's beside them."""

import os
import stat
from collections.abc import Callable, Iterator

from gemdocs_hooks.build.ecosystems.base import Package

MAX_SOURCE_BYTES = 12_000_000
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class SourceFiles:
    """One package's files. A name is relative to the package's root, with `/` between its parts.

    A link counts only if it ends inside the root. `skip` is told once of each file that is asked
    for and is there, but cannot be read.
    """

    def __init__(self, package: Package, skip: Callable[[str, str], None]) -> None:
        self._root = os.path.realpath(package.root)
        self._listed = frozenset(package.files)
        self._skip = skip
        self._skipped: set[str] = set()
        self._real_folders = {"": self._root}

    def names(
        self, suffixes: tuple[str, ...], enters: Callable[[str], bool] = lambda folder: True
    ) -> list[str]:
        """The files with these endings, sorted. `enters` is asked about each folder: `a`, `a/b`.

        A link to a folder is not entered: its files are listed under their real names.
        """
        found = self._among_listed(enters) if self._listed else self._walk(enters)
        return sorted(name for name in found if name.endswith(suffixes))

    def has(self, name: str) -> bool:
        """Whether something other than a folder has this name. `read` may still refuse it."""
        if not _is_plain(name):
            return False
        if self._listed:
            return name in self._listed
        path = os.path.join(self._root, name)
        return os.path.lexists(path) and not os.path.isdir(path)

    def read(self, name: str) -> bytes | None:
        """The file's bytes, with no byte order mark and with `\\n` ending each line, or None."""
        if not self.has(name):
            return None
        try:
            data = _read_regular(self._real_path(name))
        except OSError as error:
            self.refuse(name, error.strerror or str(error))
            return None
        return data.removeprefix(_BYTE_ORDER_MARK).replace(b"\r\n", b"\n")

    def refuse(self, name: str, cause: str) -> None:
        """Report a file that is left out, unless it has been reported already."""
        if name not in self._skipped:
            self._skipped.add(name)
            self._skip(name, cause)

    def _real_path(self, name: str) -> str:
        folder, _, last = name.rpartition("/")
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(os.path.join(self._root, folder))
        path = os.path.join(self._real_folders[folder], last)
        if os.path.islink(path):
            path = os.path.realpath(path)
        inside = os.path.join(self._root, "")
        if not path.startswith(inside):
            raise OSError("it is a link to a place outside the package")
        if self._listed and path[len(inside) :].replace(os.sep, "/") not in self._listed:
            raise OSError("it is a link to a file that is not the package's")
        return path

    def _among_listed(self, enters: Callable[[str], bool]) -> Iterator[str]:
        for name in self._listed:
            if all(map(enters, _folders_of(name))):
                yield name

    def _walk(self, enters: Callable[[str], bool]) -> Iterator[str]:
        for folder, folders, files in os.walk(self._root):
            prefix = os.path.join(folder, "")[len(self._root) + 1 :].replace(os.sep, "/")
            folders[:] = [name for name in folders if enters(prefix + name)]
            for name in files:
                yield prefix + name


def _folders_of(name: str) -> Iterator[str]:
    """For `a/b/c.py`: `a`, then `a/b`."""
    end = name.find("/")
    while end >= 0:
        yield name[:end]
        end = name.find("/", end + 1)


def _is_plain(name: str) -> bool:
    """Whether the name stays below the root on every platform. Packages write these names."""
    if any(mark in name for mark in "\\:\0"):
        return False
    return not {"", ".", ".."}.intersection(name.split("/"))


def _read_regular(path: str) -> bytes:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
        raise OSError("it is not a regular file")
    if status.st_size > MAX_SOURCE_BYTES:
        raise OSError(f"it is larger than {MAX_SOURCE_BYTES // 1_000_000} MB")
    with open(path, "rb") as file:
        return file.read(status.st_size)
