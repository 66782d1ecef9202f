"""The files of a folder, package or repository. A name starts at its root, and has `/` in it."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import TYPE_CHECKING

from gemdocs_hooks.build.origins.ignoring import IGNORE_FILE, ignore_rules, verdict_of

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

MAX_LINKS = 16
MAX_IGNORE_BYTES = 1_000_000
INSTALL_FOLDERS = ("node_modules", "site-packages")

Skip = Callable[[str, str], None]
"""Is told the name of something that is left out, and why."""


class Node(Enum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()
    OTHER = auto()


def is_passed_over(name: str) -> bool:
    """Whether it is, or lies in, something hidden or somebody else's package."""
    for part in name.split("/"):
        if part in INSTALL_FOLDERS or (part.startswith(".") and part != ".docs"):
            return True
    return False


def is_below(name: str, folder: str) -> bool:
    return not folder or name == folder or name.startswith(f"{folder}/")


def below(name: str, folder: str) -> str:
    """The name as seen from a folder that holds it."""
    return name[len(folder) :].lstrip("/")


def folders_above(name: str) -> list[str]:
    """For `a/b/c`: the root, which is "", then `a`, then `a/b`."""
    parts = name.split("/")
    return ["/".join(parts[:end]) for end in range(len(parts))]


class Tree(ABC):
    """A subclass knows where the bytes are. A real name is one with no link in it."""

    def __init__(self) -> None:
        self._ignore_rules: dict[str, GitIgnoreSpec | None] = {}

    @abstractmethod
    def children(self, real_folder: str) -> Mapping[str, Node]:
        """Raises OSError if the folder cannot be listed."""

    @abstractmethod
    def link_target(self, real_link: str) -> str:
        """As seen from the link's folder."""

    @abstractmethod
    def size(self, real_file: str) -> int: ...

    @abstractmethod
    def stamp(self, real_file: str) -> str:
        """Text that changes when the content does."""

    @abstractmethod
    def load(self, real_file: str) -> bytes: ...

    def is_ignored_from_above(self, name: str) -> bool:
        """Whether git ignores it by a rule that is in none of the tree's own files."""
        return False

    def resolve(self, name: str) -> tuple[str, Node | None]:
        """The real name and what is there. None if that is nothing, or is outside the tree.

        Each part must be spelt as it is listed, so no other spelling gets past an ignore rule.
        """
        real = ""
        node: Node | None = Node.FOLDER
        waiting = name.split("/")[::-1]
        links = 0
        while waiting and node is Node.FOLDER:
            real, node = self._step(real, waiting.pop())
            if node is Node.LINK and links < MAX_LINKS:
                links += 1
                target = self.link_target(real)
                waiting += target.split("/")[::-1]
                real = posixpath.dirname(real)
                node = None if target.startswith("/") else Node.FOLDER
        return real, None if waiting or node is Node.LINK else node

    def _step(self, real_folder: str, part: str) -> tuple[str, Node | None]:
        if part in ("", "."):
            return real_folder, Node.FOLDER
        if part == "..":
            return posixpath.dirname(real_folder), Node.FOLDER if real_folder else None
        try:
            node = self.children(real_folder).get(part)
        except OSError:
            node = None
        return posixpath.join(real_folder, part), node

    def read_small(self, name: str, limit: int) -> bytes | None:
        """None unless it is a regular file within the limit that can be read."""
        real, node = self.resolve(name)
        try:
            return self.load(real) if node is Node.FILE and self.size(real) <= limit else None
        except OSError:
            return None

    def is_shared(self, name: str, is_folder: bool = False) -> bool:
        """Whether it is neither hidden nor ignored by git, as a secret would be."""
        if is_passed_over(name):
            return False
        # git does not look inside an ignored folder, whatever the rules say of its files.
        steps = [f"{folder}/" for folder in folders_above(name)[1:]]
        steps.append(f"{name}/" if is_folder else name)
        return not any(map(self._is_ignored, steps))

    def _is_ignored(self, step: str) -> bool:
        for folder in reversed(folders_above(step.rstrip("/"))):  # the nearest rule wins
            if folder not in self._ignore_rules:
                data = self.read_small(posixpath.join(folder, IGNORE_FILE), MAX_IGNORE_BYTES)
                self._ignore_rules[folder] = ignore_rules(data) if data else None
            rules = self._ignore_rules[folder]
            verdict = verdict_of(rules, below(step, folder)) if rules else None
            if verdict is not None:
                return verdict
        return self.is_ignored_from_above(step)

    def files(self, folder: str, skip: Skip) -> dict[str, str]:
        """The real name of each regular file below a folder, but for what is passed over."""
        top, node = self.resolve(folder)
        if node is not Node.FOLDER:
            return {}
        return _TreeWalk(self, top, skip).files(folder)

    def shared_files(self) -> dict[str, str]:
        """The same for the whole tree, without a look into what git ignores."""
        return _TreeWalk(self, None, lambda name, cause: None).files("")


class _TreeWalk:
    """`top` is the real folder that is read whole. Of the rest, only what is shared is."""

    def __init__(self, tree: Tree, top: str | None, skip: Skip) -> None:
        self._tree = tree
        self._top = top
        self._skip = skip
        self._found: dict[str, str] = {}
        self._followed: set[tuple[str, bool]] = set()
        self._waiting: list[tuple[str, str]] = []

    def files(self, folder: str) -> dict[str, str]:
        self._take_children(folder, self._top or "")
        while self._waiting:
            name, real = self._waiting.pop()
            try:
                self._take_children(name, real)
            except OSError as error:
                self._skip(f"{name}/", error.strerror or str(error))
        return self._found

    def _take_children(self, folder: str, real_folder: str) -> None:
        for child, node in sorted(self._tree.children(real_folder).items()):
            real = posixpath.join(real_folder, child)
            if self._may_take(real, node):
                self._take(posixpath.join(folder, child), real, node)

    def _take(self, name: str, real: str, node: Node) -> None:
        if node is Node.FILE:
            self._found[name] = real
        elif node is Node.FOLDER:
            self._waiting.append((name, real))
        elif node is Node.LINK:
            self._follow(name, real)
        else:
            self._skip(name, "not a regular file")

    def _follow(self, name: str, link: str) -> None:
        real, node = self._tree.resolve(link)
        # Once directly and once from within another link, so that links cannot multiply the work.
        way = (real, name == link)
        if node is None:
            self._skip(name, "a link that leads out of the source, or nowhere")
        elif node is Node.FOLDER and (is_below(link, real) or way in self._followed):
            return  # its files are found under another name
        elif not self._may_take(real, node):
            self._skip(name, "a link to something hidden or ignored by git")
        else:
            self._followed.add(way)
            self._take(name, real, node)

    def _may_take(self, real: str, node: Node) -> bool:
        if self._top is not None and is_below(real, self._top):
            return not is_passed_over(below(real, self._top))
        return self._tree.is_shared(real, node is Node.FOLDER)
