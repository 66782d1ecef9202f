"""Chooses which of a tree's pages a source stores, and counts what it leaves out."""

import posixpath
from collections import Counter
from collections.abc import Collection

from gemdocs_hooks.build.origins import docs_finder, page_files
from gemdocs_hooks.build.origins.base import Visit
from gemdocs_hooks.build.origins.editions import one_edition
from gemdocs_hooks.build.origins.tree import Node, Tree, below, folders_above, is_below

LONG_README_BYTES = 10_000


def _is_readme(name: str) -> bool:
    return posixpath.splitext(name)[0].lower() == "readme"


def _folder_with(paths: Collection[str], pages: list[str], otherwise: str) -> str:
    """The folder that holds most of these paths, if it has half. Its translations hold them too."""
    counts: Counter[str] = Counter()
    for name in pages:
        stem = posixpath.splitext(name)[0]
        counts.update(folder for folder in folders_above(name) if below(stem, folder) in paths)

    def likelihood(folder: str) -> tuple[int, bool, int]:
        is_docs = bool(docs_finder.DOCS_NAME.fullmatch(posixpath.basename(folder)))
        return counts[folder], is_docs, -len(folder)

    best = max(counts, key=likelihood, default=otherwise)
    return best if 2 * counts[best] >= len(paths) else otherwise


class Selection:
    """It starts as every page in a folder, or the one file named. Each step narrows it."""

    def __init__(self, tree: Tree, top: str) -> None:
        self.tree = tree
        self.top = top
        """The folder that the pages' paths start from, or the one file."""
        self._start = top
        self._is_named = True
        self.left_out: Counter[str] = Counter()
        self._skipped: dict[str, str] = {}
        real, node = tree.resolve(top)
        if node is Node.FILE:
            self.files = {top: real}
            self.names = list(filter(page_files.has_page_suffix, self.files))
        else:
            self.files = tree.files(top, self._skipped.__setitem__)
            self.names = page_files.pages_among(tree, self.files)
        self._pages_and_copies = self.names
        self._keep(page_files.without_copies(self.names), "as HTML copies of other pages")
        self._every_page = self.names

    def find_docs(self, *, or_readme: bool) -> None:
        """Narrow it to the user guide. `or_readme`: to the README, if there is nothing more."""
        if not self.names:
            return
        self._is_named = False
        top, names = docs_finder.find_docs(self.names, self.files)
        readmes = list(filter(_is_readme, names))
        if or_readme and readmes and not top and not docs_finder.has_more_than_the_usual(names):
            top = readmes[0]
            names = [top]
        elif top:
            names += self._leading_readme(top, names)
        self._keep_in_edition(names)
        self.top = top

    def keep_whole(self, paths: Collection[str]) -> None:
        """Every page of the folder that these stored paths start from, so that none is lost."""
        if self.names == [self.top] and self.by_path().keys() == set(paths):
            return  # a lone README, or the one file named
        if not self._is_named:
            self.top = _folder_with(paths, self._pages_and_copies, otherwise=self.top)
        originals = set(self._every_page)
        self.names = [name for name in self._pages_and_copies if is_below(name, self.top)]
        by_path = self.by_path().items()
        self.names = [name for path, name in by_path if name in originals or path in paths]
        self._every_page = self.names
        self._start = self.top
        self.left_out.clear()

    def keep_one_edition(self) -> None:
        """Whoever names a folder means its `blog` too, unless the folder is a whole website's."""
        with_blog = self._is_named and not docs_finder.is_website(self.top, self.files)
        by_inner_name = {self.inner_name(name): name for name in self.names}
        kept, left_out = one_edition(by_inner_name, with_blog=with_blog)
        self.names = [by_inner_name[name] for name in kept]
        self.left_out += left_out
        pages = [name for name in self.names if not page_files.only_forwards(self.tree, name)]
        self._keep(pages or self.names, "that only forward to another")

    def keep_included(self, visit: Visit) -> None:
        """Just what the filters name: in the chosen folder, or else in the nearest that has any."""
        self.left_out.clear()
        for folder in (self.top, *reversed(self._looked_through())):
            self.top = folder
            self.names = [name for name in self._every_page if is_below(name, folder)]
            self.keep_wanted(visit)
            if self.names:
                return

    def keep_wanted(self, visit: Visit) -> None:
        self.names = [name for name in self.names if visit.wants(*self._spellings(name))]

    def by_path(self) -> dict[str, str]:
        by_inner_name = {self.inner_name(name): name for name in self.names}
        paths = page_files.paths_of(by_inner_name)
        return {path: by_inner_name[inner_name] for path, inner_name in paths.items()}

    def inner_name(self, name: str) -> str:
        if name != self.top and is_below(name, self.top):
            return below(name, self.top)
        return posixpath.basename(name)

    def skipped(self) -> dict[str, str]:
        """Why each thing was not read that might have been one of the pages, or have held some."""
        skipped = {}
        for name, cause in self._skipped.items():
            may_be_page = page_files.has_page_suffix(name) or not page_files.suffix_of(name)
            is_docs = docs_finder.DOCS_NAME.fullmatch(posixpath.basename(name))
            if is_below(name, self.top) and may_be_page:
                skipped[self.inner_name(name)] = cause
            elif is_docs:
                skipped[name] = cause
        return skipped

    def _leading_readme(self, top: str, docs: list[str]) -> list[str]:
        """The README too, where it is the guide and the folder only adds to it."""
        if any(_is_readme(below(name, top)) for name in docs):
            return []  # the two would share a path
        least = max(LONG_README_BYTES, sum(map(self._size, docs)) // 2)
        return [name for name in self.names if _is_readme(name) and self._size(name) > least][:1]

    def _size(self, name: str) -> int:
        return self.tree.size(self.files[name])

    def _looked_through(self) -> list[str]:
        """The folders on the way to the chosen one."""
        return folders_above(self.top) if self.top != self._start else []

    def _spellings(self, name: str) -> list[str]:
        """A filter may start at the chosen folder, or at one on the way there."""
        starts = [up for up in self._looked_through() if is_below(name, up)]
        names = [self.inner_name(name), *(below(name, up) for up in starts)]
        return names + [posixpath.splitext(name)[0] for name in names]

    def _keep(self, names: list[str], reason: str) -> None:
        self.left_out += Counter({reason: len(self.names) - len(names)})
        self.names = names

    def _keep_in_edition(self, names: list[str]) -> None:
        """Keep these, and say of the others which are translations or old versions."""
        edition, left_out = one_edition(self.names)
        in_edition = set(edition)
        kept = [name for name in names if name in in_edition]
        if kept:
            self.names = edition
            self.left_out += left_out
        self._keep(kept or names, "elsewhere in it")
