"""Turns a tree's pages into Markdown, on all cores if that takes long."""

import gc
import os
import posixpath
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice

from gemdocs_hooks.build.formats.base import Converted, Original
from gemdocs_hooks.build.formats.kinds import page_format
from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.tree import Node, Tree

SECONDS_ALONE = 0.5
MOST_WORKERS = 8
PAGES_PER_WORKER = 4
_OBJECTS_BETWEEN_COLLECTIONS = 100_000

Outcome = Converted | OSError | ValueError


class Includable(Collection[str]):
    """A tree as the formats see it (`formats.base.Repository`). It notes what they ask about."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._real_names: dict[str, str] = {}
        self.consulted: dict[str, str] = {}
        """The stamp of each path that was asked about, from before it was read."""

    def names(self) -> Collection[str]:
        return self

    def read(self, path: str) -> bytes | None:
        if path not in self:
            return None
        return self._tree.read_small(self._real_names[path], base.MAX_PAGE_BYTES)

    def stamp(self, path: str) -> str:
        """Empty for a path that no page may include."""
        with suppress(OSError):
            if real := self._real_name(path):
                return self._tree.stamp(real)
        return ""

    def __contains__(self, path: object) -> bool:
        if not isinstance(path, str):
            return False
        if path not in self.consulted:
            self.consulted[path] = self.stamp(path)
        return bool(self.consulted[path])

    def __iter__(self) -> Iterator[str]:
        return iter(self._every_name)

    def __len__(self) -> int:
        return len(self._every_name)

    def __bool__(self) -> bool:
        return True  # or a test of its truth would walk the whole tree

    @cached_property
    def _every_name(self) -> list[str]:
        return sorted(filter(self._real_name, self._tree.shared_files()))

    def _real_name(self, path: str) -> str:
        if path not in self._real_names:
            real, node = self._tree.resolve(path)
            is_file = node is Node.FILE and path == posixpath.normpath(path).lstrip("/")
            is_shared = is_file and all(map(self._tree.is_shared, {path, real}))
            self._real_names[path] = real if is_shared else ""
        return self._real_names[path]


class Converter:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._includable = Includable(tree)
        self._reported = 0

    def __call__(self, name: str) -> tuple[Outcome, dict[str, str]]:
        """A page or why there is none, and what was consulted for the first time on its way."""
        outcome: Outcome
        try:
            outcome = self._convert(name)
        except OSError as error:
            outcome = OSError(error.strerror or str(error))
        except ValueError as error:
            outcome = ValueError(str(error))  # a subclass may not survive the way from a worker
        consulted = self._includable.consulted
        news = dict(islice(reversed(consulted.items()), len(consulted) - self._reported))
        self._reported = len(consulted)
        return outcome, news

    def _convert(self, name: str) -> Converted:
        real = self._tree.resolve(name)[0]
        if self._tree.size(real) > base.MAX_PAGE_BYTES:
            raise ValueError(base.too_large(base.MAX_PAGE_BYTES))
        original = Original(self._tree.load(real), name, self._includable)
        return page_format(posixpath.splitext(name)[1]).convert(original)


def convert_all(tree: Tree, names: list[str]) -> Iterator[tuple[Outcome, dict[str, str]]]:
    """What `Converter` gives for each name, in order. Workers start only when they will pay."""
    converter = Converter(tree)
    deadline = time.monotonic() + SECONDS_ALONE
    for done, name in enumerate(names):
        workers = min(os.cpu_count() or 1, (len(names) - done) // PAGES_PER_WORKER, MOST_WORKERS)
        if workers > 1 and time.monotonic() >= deadline:
            from gemdocs_hooks.build.workers import parallel_map

            yield from parallel_map(partial(_new_worker, tree), names[done:], workers)
            return
        yield converter(name)


def _new_worker(tree: Tree) -> Converter:
    # A parsed page is full of cycles, which only the collector frees.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    return Converter(tree)
