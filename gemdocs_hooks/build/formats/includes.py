"""The files that a page takes text from: where they are, and how much of them it may take."""

import posixpath
import re
import weakref
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from gemdocs_hooks.build.formats.base import Original, Repository
from gemdocs_hooks.build.formats.decoding import text_of

MAX_DEPTH = 10
MAX_TAKEN = 5_000_000
MAX_READ = 50_000_000
_COST_OF_A_LOOK = 1000
_RANGE = re.compile(r"(\d{0,9})(?:([-:])(\d{0,9}))?")
_LANGUAGES = {"py": "python", "pyi": "python", "rs": "rust", "txt": "text"}

Fact = TypeVar("Fact")
_facts: weakref.WeakKeyDictionary[Repository, dict[object, Any]] = weakref.WeakKeyDictionary()


class File(NamedTuple):
    path: str
    lines: list[str]

    @property
    def language(self) -> str:
        suffix = posixpath.splitext(self.path)[1][1:].lower()
        return _LANGUAGES.get(suffix, suffix) if suffix.isalnum() else ""


class Includes:
    """What one page has taken so far. A `chain` is the page, then each file included on the way."""

    def __init__(self, original: Original) -> None:
        self.page = original.path
        self.repository = original.repository
        self._taken = 0
        self._read = 0

    def find(self, target: str, folders: Iterable[str], avoided: Iterable[str] = ()) -> File | None:
        """The file of this name in the first of the folders that has one."""
        if self.repository is None:
            return None
        for folder in folders:
            path = posixpath.normpath(posixpath.join(folder, target.replace("\\", "/")))
            if path.startswith(("/", "../")) or path in avoided:
                continue
            data = self.repository.read(path)
            self._count_read(len(data or b""))
            if data is not None:
                return File(path, editor_lines(text_or_nothing(data)))
        return None

    def take(self, lines: list[str]) -> list[str]:
        """Count the lines against the page's limit, and hand them back."""
        self._taken += sum(map(len, lines)) + len(lines)
        if self._taken > MAX_TAKEN:
            raise ValueError(f"what it includes is larger than {MAX_TAKEN // 1_000_000} MB")
        return lines

    def _count_read(self, size: int) -> None:
        self._read += size + _COST_OF_A_LOOK
        if self._read > MAX_READ:
            raise ValueError(f"its includes read more than {MAX_READ // 1_000_000} MB")


def text_or_nothing(data: bytes | None) -> str:
    """A file that is missing or binary must not cost the page that names it."""
    try:
        return text_of(Original(data or b""))
    except ValueError:
        return ""


def editor_lines(text: str) -> list[str]:
    """Unlike `splitlines`, this counts lines as an editor does: a form feed ends none."""
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def folders_upwards(path: str) -> list[str]:
    """For `a/b/c.md`: `a/b`, `a`, and the root, which is ""."""
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in reversed(range(len(parts)))]


def nearest_file(repository: Repository | None, path: str, names: Iterable[str]) -> str:
    """The file with one of these names in the nearest folder above `path`, or ""."""
    if repository is None:
        return ""
    for folder in folders_upwards(path):
        for name in names:
            if posixpath.join(folder, name) in repository.names():
                return posixpath.join(folder, name)
    return ""


def in_ranges(lines: list[str], ranges: Iterable[str]) -> list[list[str]]:
    """The lines in each of `3`, `3-5`, `3:5`, `3-` and `-5`, counted from 1, both ends included."""
    parts: list[list[str]] = []
    room = len(lines)
    for text in ranges:
        match = _RANGE.fullmatch(text.strip())
        if not match or not match[0] or room <= 0:
            continue
        first = int(match[1] or 1)
        last = int(match[3] or len(lines)) if match[2] else first
        parts.append(lines[max(first - 1, 0) : last])
        room -= len(parts[-1])
    return parts


def remembered(repository: Repository, learn: Callable[..., Fact], *arguments: str) -> Fact:
    """`learn(repository, *arguments)`, worked out once for all of a repository's pages."""
    facts = _facts.setdefault(repository, {})
    key = (learn, arguments)
    if key not in facts:
        # A fact that held the repository itself would keep it in memory for ever.
        facts[key] = learn(weakref.proxy(repository), *arguments)
    fact: Fact = facts[key]
    return fact
