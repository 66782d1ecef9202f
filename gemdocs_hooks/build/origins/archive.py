"""A tree of files from a tarball, a zip file or a commit. All lie in one scratch file.

Nothing is unpacked under its own name, so no name can lead anywhere.
"""

import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, TypeVar

from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.tree import Node, Skip, Tree
from gemdocs_hooks.build.store.shelf import digest_of
from gemdocs_hooks.core.errors import GemdocsError

MAX_UNPACKED_BYTES = 2048 * base.MB
MAX_FILES = 500_000
MAX_NAME_PARTS = 64
MAX_LINK_BYTES = 4096
Member = TypeVar("Member")
_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, lzma.LZMAError, zlib.error),
    *(EOFError, NotImplementedError),
)


class Archive(Tree):
    def __init__(self, contents: Path) -> None:
        super().__init__()
        self.contents = contents
        self._children: dict[str, dict[str, Node]] = {"": {}}
        self._links: dict[str, str] = {}
        self._files: dict[str, tuple[int, int, str]] = {}

    def add_file(self, name: str, offset: int, size: int, stamp: str) -> None:
        """A file over the limit of a page need not be in `contents`, since it is never loaded."""
        self._files[name] = (offset, size, stamp)
        self._enter(name, Node.FILE)

    def add_link(self, name: str, target: str) -> None:
        self._links[name] = target
        self._enter(name, Node.LINK)

    def _enter(self, name: str, node: Node) -> None:
        while name:
            folder, _, child = name.rpartition("/")
            is_known = folder in self._children
            self._children.setdefault(folder, {})[child] = node
            name = "" if is_known else folder
            node = Node.FOLDER

    def children(self, real_folder: str) -> Mapping[str, Node]:
        return self._children[real_folder]

    def link_target(self, real_link: str) -> str:
        return self._links[real_link]

    def size(self, real_file: str) -> int:
        return self._files[real_file][1]

    def stamp(self, real_file: str) -> str:
        return self._files[real_file][2]

    def load(self, real_file: str) -> bytes:
        offset, size, _ = self._files[real_file]
        with self.contents.open("rb") as contents:
            contents.seek(offset)
            return contents.read(size)


def is_plain(name: str) -> bool:
    parts = name.split("/")
    return len(parts) <= MAX_NAME_PARTS and "\\" not in name and not {"", ".", ".."} & set(parts)


def check_limits(files: int, size: int) -> None:
    remedy = "Add its docs from its site, or from a folder."
    if size > MAX_UNPACKED_BYTES:
        raise GemdocsError(f"Unpacked, the source is {base.too_large(MAX_UNPACKED_BYTES)}.", remedy)
    if files > MAX_FILES:
        raise GemdocsError(f"The source has more than the limit of {MAX_FILES:,} files.", remedy)


def unpack(package: Path, skip: Skip) -> Archive:
    """A package's files, by their names below its one folder. Their contents go beside it."""
    archive = Archive(package.with_name("contents"))
    with archive.contents.open("wb") as contents:
        unpacker = _Unpacker(archive, contents, skip)
        try:
            if package.suffix == ".zip":
                unpacker.take_zip(package)
            else:
                unpacker.take_tar(package)
        except _DAMAGE as error:
            cause = f"The package's archive is damaged: {base.label(str(error))}."
            raise GemdocsError(cause, "Try another version.") from None
    return archive


class _Unpacker:
    def __init__(self, archive: Archive, contents: IO[bytes], skip: Skip) -> None:
        self._archive = archive
        self._contents = contents
        self._skip = skip
        self._members = 0
        self._size = 0

    def take_tar(self, package: Path) -> None:
        with tarfile.open(package) as tar:
            for member in tar:
                self._count(member.size)
                if member.isreg():
                    self._take_file(member.name, member.size, tar.extractfile, member)
                elif member.issym():
                    self._take_link(member.name, member.linkname)
                elif member.islnk():  # its target starts at the top of the tarball
                    up = "../" * _inner_name(member.name).count("/")
                    self._take_link(member.name, up + _inner_name(member.linkname))

    def take_zip(self, package: Path) -> None:
        with zipfile.ZipFile(package) as packed:
            for member in packed.infolist():
                self._count(member.file_size)
                is_encrypted = member.flag_bits & 1
                if not member.is_dir() and not is_encrypted:
                    self._take_file(member.filename, member.file_size, packed.open, member)

    def _count(self, size: int) -> None:
        self._members += 1
        self._size += size
        check_limits(self._members, self._size)

    def _take_file(
        self,
        name: str,
        size: int,
        open_member: Callable[[Member], IO[bytes] | None],
        member: Member,
    ) -> None:
        if not self._is_inside(name):
            return
        content = open_member(member) if size <= base.MAX_PAGE_BYTES else None
        data = content.read(size) if content else b""
        self._archive.add_file(_inner_name(name), self._contents.tell(), size, digest_of(data))
        self._contents.write(data)

    def _take_link(self, name: str, target: str) -> None:
        if self._is_inside(name):
            self._archive.add_link(_inner_name(name), target)

    def _is_inside(self, name: str) -> bool:
        if not is_plain(name.removeprefix("./")):
            self._skip(name, "its name leads out of the package")
            return False
        return bool(_inner_name(name))


def _inner_name(name: str) -> str:
    return name.removeprefix("./").partition("/")[2]
