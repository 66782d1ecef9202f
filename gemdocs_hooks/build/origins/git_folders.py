"""Where git keeps a repository on this machine, by gitrepository-layout(5)."""

import os
from pathlib import Path
from urllib.request import url2pathname

from gemdocs_hooks.build.folders import real_path
from gemdocs_hooks.core.files import walk_files

MAX_POINTER_BYTES = 100_000


def common_folder(work_tree: Path) -> Path:
    """The folder with its refs and objects. A submodule or a linked work tree only names it."""
    folder = work_tree / ".git"
    for named in _named_in(folder, work_tree):
        folder = named
    return next(iter(_named_in(folder / "commondir", folder)), folder)


def places_read(url: str) -> tuple[str, ...]:
    """The outermost real paths that git may read for a `file:` URL.

    git ignores the URL's host, and tries its path with a few endings. What it finds there can
    borrow another repository's content, by a link or by a file that names it.
    """
    path = url2pathname("/" + url.split("/", 3)[3]).rstrip(os.sep)
    others = [path + ending for ending in ("/.git", ".git/.git", ".git")]
    found = _real([path or os.sep, *filter(os.path.exists, others)])
    for place in found:  # which grows
        found += [borrowed for borrowed in _real(_borrowed_by(place)) if borrowed not in found]
    return tuple(str(place) for place in found if set(place.parents).isdisjoint(found))


def _borrowed_by(place: Path) -> list[Path]:
    if os.path.isfile(place):
        return _named_in(place, place.parent) if _text_of(place).startswith("gitdir:") else []
    borrowed = _named_in(place / "commondir", place)
    for store in (place, place / "objects"):
        borrowed += _named_in(store / "info" / "alternates", store)
    if any(os.path.lexists(place / name) for name in ("HEAD", "objects", "pack", "heads")):
        borrowed += [Path(file) for file in walk_files(str(place)) if file.is_symlink()]
    return borrowed


def _named_in(file: Path, start: Path) -> list[Path]:
    """A quoted path may hold escapes, and so may lead anywhere."""
    lines = [line.removeprefix("gitdir:").strip() for line in _text_of(file).splitlines()]
    return [Path(start.anchor) if line[0] == '"' else start / line for line in lines if line]


def _text_of(file: Path) -> str:
    if not os.path.isfile(file) or not os.access(file, os.R_OK):
        return ""
    with open(file, "rb") as opened:
        return os.fsdecode(opened.read(MAX_POINTER_BYTES)).partition("\0")[0]


def _real(paths: "list[str] | list[Path]") -> list[Path]:
    return list(dict.fromkeys(real_path(Path(path)) for path in paths))
