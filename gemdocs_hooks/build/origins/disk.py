"""A tree of files on this machine, and the repository or package that holds a folder."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gemdocs_hooks.build.folders import git_root
from gemdocs_hooks.build.origins import programs
from gemdocs_hooks.build.origins.git_folders import common_folder
from gemdocs_hooks.build.origins.ignoring import IGNORE_FILE, ignore_rules, verdict_of
from gemdocs_hooks.build.origins.tree import Node, Tree
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import read_bytes
from gemdocs_hooks.core.safety import child_environment

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

OuterRules = list[tuple[str, "GitIgnoreSpec"]]
"""Files of rules, the strongest first, each with a tree's root as seen from it."""


class DiskTree(Tree):
    def __init__(self, root: Path) -> None:
        super().__init__()
        self.root = os.path.realpath(root)
        self._children: dict[str, dict[str, Node]] = {}

    def children(self, real_folder: str) -> Mapping[str, Node]:
        if real_folder not in self._children:
            with os.scandir(self._path(real_folder)) as entries:
                self._children[real_folder] = {entry.name: _node_of(entry) for entry in entries}
        return self._children[real_folder]

    def link_target(self, real_link: str) -> str:
        target = Path(os.path.realpath(self._path(real_link)))
        if not target.is_relative_to(self.root):
            return "/"
        return "../" * real_link.count("/") + target.relative_to(self.root).as_posix()

    def size(self, real_file: str) -> int:
        return os.stat(self._path(real_file)).st_size

    def stamp(self, real_file: str) -> str:
        status = os.stat(self._path(real_file))
        # Installers and `cp -p` keep the modification time, but cannot keep the change time.
        return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"

    def load(self, real_file: str) -> bytes:
        return read_bytes(self._path(real_file))

    def is_ignored_from_above(self, name: str) -> bool:
        for prefix, rules in self._outer_rules:
            verdict = verdict_of(rules, prefix + name)
            if verdict is not None:
                return verdict
        return False

    @cached_property
    def _outer_rules(self) -> OuterRules:
        """None apply to an installed package, or to a folder that they ignore as a whole."""
        root = Path(self.root)
        top = git_root(root)
        if top is None:
            return []
        inner_name = root.relative_to(top).as_posix()
        if root != top and not DiskTree(top).is_shared(inner_name, is_folder=True):
            return []
        return _rules_above(root, top)

    def _path(self, real_name: str) -> str:
        return os.path.join(self.root, real_name)


def _node_of(entry: os.DirEntry[str]) -> Node:
    if entry.is_symlink() or (os.name == "nt" and _is_junction(entry)):
        return Node.LINK
    if entry.is_dir():
        return Node.FOLDER
    return Node.FILE if entry.is_file() else Node.OTHER


def _is_junction(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir() and os.path.realpath(entry) != entry.path


def _rules_above(root: Path, top: Path) -> OuterRules:
    files = [(up, up / IGNORE_FILE) for up in root.parents if up.is_relative_to(top)]
    files.append((top, common_folder(top) / "info" / "exclude"))
    files.append((top, _users_ignore_file(Path.home())))
    rules = []
    for folder, file in files:
        prefix = "".join(f"{part}/" for part in root.relative_to(folder).parts)
        if os.path.isfile(file):
            rules.append((prefix, ignore_rules(read_bytes(file))))
    return rules


@cache
def _users_ignore_file(home: Path) -> Path:
    command = ["git", "config", "--global", "--includes", "--path", "core.excludesFile"]
    with suppress(GemdocsError, OSError):  # there is no git, or no such setting
        named = programs.run(command, home, child_environment("GIT_CONFIG"))
        return Path(os.fsdecode(named).strip())
    return Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git", "ignore")
