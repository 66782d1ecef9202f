"""Searches the project's and the packages' files for a name. Only a yes or a no comes of it."""

import os

from gemdocs_hooks.core.files import read_bytes
from gemdocs_hooks.core.folders import entries_below

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

MOST_ENTRIES = 15_000
MOST_BYTES = 50_000_000
MOST_FILE_BYTES = 12_000_000
NOT_SOURCE = {
    *("node_modules", ".git", ".venv", "venv", "site-packages", "__pycache__"),
    *(".next", ".cache", "coverage", "target"),
}


def folders_above(path: str) -> "Iterator[str]":
    folder = os.path.dirname(path)
    while folder != path:
        yield folder
        path = folder
        folder = os.path.dirname(path)


def contents(path: str) -> bytes:
    """Empty for what is not a regular file of a reasonable size."""
    try:
        if os.path.isfile(path) and os.path.getsize(path) <= MOST_FILE_BYTES:
            return read_bytes(path)
    except (OSError, ValueError):
        pass
    return b""


def any_file(
    folders: "Iterable[str]",
    suffixes: tuple[str, ...],
    passed_over: set[str],
    holds: "Callable[[bytes], bool]",
) -> bool | None:
    """Whether it holds of some file. None if there is more than a hook has time to read."""
    walk = Walk(folders, suffixes, passed_over)
    if any(map(holds, walk.further())):
        return True
    return None if walk.is_too_long else False


class Walk:
    """The contents of the files below some folders, for as long as a hook has time."""

    def __init__(
        self, folders: "Iterable[str]", suffixes: tuple[str, ...], passed_over: set[str]
    ) -> None:
        self._entries = entries_below(folders, passed_over)
        self._suffixes = suffixes
        self._count = 0
        self._size = 0

    @property
    def is_too_long(self) -> bool:
        return self._count > MOST_ENTRIES or self._size > MOST_BYTES

    def further(self) -> "Iterator[bytes]":
        while not self.is_too_long and (entry := next(self._entries, None)):
            self._count += 1
            if entry.name.endswith(self._suffixes) and entry.is_file(follow_symlinks=False):
                data = contents(entry.path)
                self._size += len(data)
                yield data


def occurrences(data: bytes, name: str) -> "Iterator[tuple[bytes, bytes]]":
    """For each time that a name stands as a whole word, the text just before and just after."""
    word = name.encode()
    at = data.find(word)
    while at >= 0:
        before = data[max(at - 40, 0) : at]
        at += len(word)
        after = data[at : at + 100]
        if not _is_in_word(before[-1:]) and not _is_in_word(after[:1]):
            yield before.rstrip(b" \t"), after.lstrip()
        at = data.find(word, at)


def is_assigned(before: bytes, after: bytes) -> bool:
    """As in `a.name = 1`."""
    return before.endswith(b".") and after.startswith(b"=") and not after.startswith(b"==")


def is_quoted(before: bytes, after: bytes) -> bool:
    return before.endswith((b'"', b"'")) and after[:1] == before[-1:]


def _is_in_word(character: bytes) -> bool:
    return character.isalnum() or character in (b"_", b"$")


class FileSearch:
    def __init__(self, words: "Iterable[str]") -> None:
        """It reads each file once for all names. A file with none of `words` is of no interest."""
        self._words = {word.encode(errors="replace") for word in words}
        self._begun: dict[tuple[str, ...], tuple[Walk, list[bytes]]] = {}

    def any_file(
        self,
        folders: list[str],
        suffixes: tuple[str, ...],
        passed_over: set[str],
        holds: "Callable[[bytes], bool]",
    ) -> bool | None:
        """As `any_file`. It goes on from where the last search of these folders stopped."""
        key = (*folders, *suffixes, *sorted(passed_over))
        walk, kept = self._begun.setdefault(key, (Walk(folders, suffixes, passed_over), []))
        if any(map(holds, kept)):
            return True
        for data in walk.further():
            if any(word in data for word in self._words):
                kept.append(data)
                if holds(data):
                    return True
        return None if walk.is_too_long else False
