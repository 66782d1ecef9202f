"""Walks through a project or a package, for a hook that looks for a file."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Iterator


def entries_below(
    roots: "Iterable[str]", passed_over: "Container[str]", most_folders: int = sys.maxsize
) -> "Iterator[os.DirEntry[str]]":
    """The nearest first. It follows no link, and leaves out a folder that cannot be read."""
    folders = list(roots)
    for folder in folders:
        try:
            entries = list(os.scandir(folder))
        except OSError:
            continue
        for entry in entries:
            is_searched = len(folders) < most_folders and entry.name not in passed_over
            if is_searched and entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
            yield entry
