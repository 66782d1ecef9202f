"""Which of a tree's files are pages, and the path that each page gets."""

import posixpath
import re
from collections.abc import Collection, Iterable
from functools import cache, partial

from gemdocs_hooks.build.formats.kinds import PAGE_FORMATS
from gemdocs_hooks.build.origins.tree import Tree, folders_above

PLAIN_TEXT = ".txt"
MAX_CONFIGURATION_BYTES = 1_000_000
MAX_FORWARDER_BYTES = 4000
_FORWARD = re.compile(rb"<meta\b(?=[^<>]*refresh)[^<>]*\burl ?=", re.IGNORECASE)
_TEXT_AS_SOURCE = re.compile(rb"""^source_suffix *=[^=#]{0,300}["']\.txt["']""", re.MULTILINE)
_TOOLS_TEXT = re.compile(r"(?:^|[/_-])(?:requirements|constraints|robots|wordlist)[\w-]*\.txt$")


def suffix_of(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def is_html(name: str) -> bool:
    return PAGE_FORMATS.get(suffix_of(name)) == PAGE_FORMATS[".html"]


def has_page_suffix(name: str) -> bool:
    return suffix_of(name) in PAGE_FORMATS


def pages_among(tree: Tree, files: Iterable[str]) -> list[str]:
    """Any text file ends in `.txt`, so one is a page only where Sphinx takes it for one."""
    takes_text = cache(partial(_sphinx_takes_text, tree))
    pages = []
    for name in sorted(filter(has_page_suffix, files)):
        is_text = suffix_of(name) == PLAIN_TEXT
        if is_text and _TOOLS_TEXT.search(name):
            continue
        if not is_text or any(map(takes_text, folders_above(name))):
            pages.append(name)
    return pages


def _sphinx_takes_text(tree: Tree, folder: str) -> bool:
    configuration = tree.read_small(posixpath.join(folder, "conf.py"), MAX_CONFIGURATION_BYTES)
    if configuration is None:
        return False
    front_pages = [posixpath.join(folder, name + PLAIN_TEXT) for name in ("index", "contents")]
    has_front_page = any(tree.resolve(name)[1] for name in front_pages)
    return has_front_page or bool(_TEXT_AS_SOURCE.search(configuration))


def without_copies(names: Collection[str]) -> list[str]:
    """The pages, but for the HTML that was built from one of the others."""
    written = {_tail(name) for name in names if not is_html(name)}
    return [name for name in names if not (is_html(name) and _tail(name) in written)]


def only_forwards(tree: Tree, name: str) -> bool:
    """Whether it is what a generator leaves at the old place of a page that has moved."""
    data = tree.read_small(name, MAX_FORWARDER_BYTES) if is_html(name) else None
    return bool(data and _FORWARD.search(data))


def _tail(name: str) -> tuple[str, ...]:
    """A built copy mirrors the tree of its original: output/commands/ls, content/commands/ls."""
    return tuple(posixpath.splitext(name)[0].removesuffix("/index").split("/")[-2:])


def paths_of(names: Iterable[str]) -> dict[str, str]:
    """Each page's file by the page's path. Of `a.md` and `a.mdx`, the second keeps its suffix."""
    formats = list(PAGE_FORMATS.values())
    by_path: dict[str, str] = {}
    for name in sorted(names, key=lambda n: (formats.index(PAGE_FORMATS[suffix_of(n)]), n)):
        path, suffix = posixpath.splitext(name)
        while path in by_path:
            path += suffix
        by_path[path] = name
    return by_path
