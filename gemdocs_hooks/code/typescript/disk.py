"""Looks through the project's and the packages' files. Only a yes or a no ever comes of it."""

import os

from gemdocs_hooks.core import fastjson
from gemdocs_hooks.core.files import decode, read_bytes
from gemdocs_hooks.core.folders import entries_below

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

MOST_ENTRIES = 15_000
MOST_BYTES = 50_000_000
MOST_FILE_BYTES = 12_000_000
SCRIPTS = (".js", ".mjs", ".cjs", ".jsx")
TYPED = (".ts", ".tsx", ".mts", ".cts")


def folders_above(path: str) -> "Iterator[str]":
    folder = os.path.dirname(path)
    while folder != path:
        yield folder
        path = folder
        folder = os.path.dirname(path)


def nearest(path: str, name: str) -> str:
    """The file of this name in the nearest folder above a path that has one, or ""."""
    candidates = (os.path.join(folder, name) for folder in folders_above(path))
    return next(filter(os.path.isfile, candidates), "")


def package_folder(importer: str, name: str) -> str:
    manifest = nearest(importer, f"node_modules/{name}/package.json")
    return os.path.realpath(os.path.dirname(manifest)) if manifest else ""


def contents(path: str) -> bytes:
    """Empty for what is not a regular file of a reasonable size."""
    try:
        if os.path.isfile(path) and os.path.getsize(path) <= MOST_FILE_BYTES:
            return read_bytes(path)
    except (OSError, ValueError):
        pass
    return b""


def read_config(path: str) -> "dict[str, Any]":
    """A package.json or a tsconfig.json, which may have comments and trailing commas."""
    text = decode(contents(path))
    if not path.endswith("package.json"):
        text = "".join(fastjson.blank_comments(text).split()).replace(",}", "}").replace(",]", "]")
    try:
        value = fastjson.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def section(config: "dict[str, Any]", key: str) -> "dict[str, Any]":
    value = config.get(key)
    return value if isinstance(value, dict) else {}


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
