"""A folder of Markdown, MDX or HTML on this machine, or one such file."""

import os
import stat
from dataclasses import replace
from functools import partial

from gemdocs_hooks.build.origins import tree
from gemdocs_hooks.build.origins.base import Planned, Survey, Visit, label
from gemdocs_hooks.build.origins.location import absolute_path, portable_path
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import read_bytes
from gemdocs_hooks.core.paths import is_within


def as_recorded(location: str, project: str) -> str:
    if not os.path.exists(os.path.expanduser(location)):
        raise GemdocsError(f"{label(location)} does not exist.", "Nothing was added.")
    return portable_path(location, project)


def plan(planned: Planned) -> Planned:
    folder = absolute_path(planned.source.location, planned.project)
    local_paths = (os.path.realpath(folder),)
    return replace(planned.located_at(folder), is_local=True, local_paths=local_paths)


def survey(visit: Visit) -> Survey:
    root, found = visit.source.location, Survey()
    if not os.path.exists(root):
        raise GemdocsError(f"The folder {label(root)} does not exist.", "Check the location.")
    return tree.collect(visit, list_files(root, found), found, root)


def list_files(root: str, found: Survey) -> dict[str, tree.File]:
    """The regular files that may be pages and resolve inside the root, by name."""
    if os.path.isfile(root):
        name = os.path.basename(root)
        return {name: _file(root, os.stat(root))} if tree.is_page(name) else {}
    real_root, files, waiting = os.path.realpath(root), {}, [(root, "")]
    while waiting:
        folder, prefix = waiting.pop()
        for entry in _entries(folder, prefix, found):
            name = prefix + entry.name
            try:
                if entry.is_dir(follow_symlinks=False):
                    waiting.append((entry.path, f"{name}/"))
                elif entry.is_symlink() and not is_within(os.path.realpath(entry), real_root):
                    if tree.is_page(name) or entry.is_dir():
                        found.skip(name, "a link that leads out of the folder")
                elif tree.is_page(name) and stat.S_ISREG((status := entry.stat()).st_mode):
                    files[name] = _file(entry.path, status)
                elif tree.is_page(name):
                    found.skip(name, "not a regular file")
            except OSError as error:
                found.skip(name, error.strerror or str(error))
    return files


def _entries(folder: str, prefix: str, found: Survey) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if not tree.is_passed_over(entry.name)]
    except OSError as error:
        if not prefix:
            raise
        found.skip(prefix, error.strerror or str(error))
        return []


def _file(path: str, status: os.stat_result) -> tree.File:
    # Installers and `cp -p` keep the modification time, but cannot keep the change time.
    stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
    return tree.File(status.st_size, stamp, partial(read_bytes, path), path)
