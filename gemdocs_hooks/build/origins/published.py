"""Surveys what a package or a repository has published: the step that npm, pypi and git share."""

from collections import Counter
from collections.abc import Callable

from gemdocs_hooks.build.origins import docs_finder, package_facts, page_files
from gemdocs_hooks.build.origins.base import Survey, Visit, label, shown
from gemdocs_hooks.build.origins.collecting import collect
from gemdocs_hooks.build.origins.location import EVERYTHING
from gemdocs_hooks.build.origins.selection import Selection
from gemdocs_hooks.build.origins.tree import Tree
from gemdocs_hooks.core.errors import GemdocsError

THIN_PAGES = 3
THIN_BYTES = 5000
# Docs are written in these too, and no format reads them.
_UNREAD = (".adoc", ".asciidoc", ".ipynb", ".qmd", ".rmd", ".pod", ".texi", ".org", ".sgml")


def select(tree: Tree, subfolder: str, *, or_readme: bool) -> Selection:
    selection = Selection(tree, "" if subfolder == EVERYTHING else subfolder)
    if not subfolder:
        selection.find_docs(or_readme=or_readme)
    return selection


def read(
    visit: Visit, selection: Selection, subfolder: str, cite: Callable[[str], str], found: Survey
) -> None:
    """Add the selected pages to the survey, and tell a user who chose no folder what was chosen."""
    if not selection.names and not subfolder:
        raise GemdocsError(f"{shown(visit.source.location)} has no docs.", advice(selection.tree))
    collect(visit, selection, cite, found, everything=subfolder == EVERYTHING)
    if not subfolder and found.pages and found.pages.keys() != visit.stored.keys():
        _describe_choice(visit, selection, found)


def _describe_choice(visit: Visit, selection: Selection, found: Survey) -> None:
    place = label(selection.top) or "its root, since no one folder holds the docs"
    found.notes.insert(0, f"Read from {place}.")
    if visit.stored or visit.source.include or visit.source.exclude:
        return
    if shortfall := _shortfall(selection, found):
        found.notes.append(f"This source is thin: {shortfall}. {advice(selection.tree)}")


def _shortfall(selection: Selection, found: Survey) -> str:
    suffixes = Counter(map(page_files.suffix_of, selection.files))
    unread = max(_UNREAD, key=suffixes.__getitem__)
    if suffixes[unread] > max(len(found.pages), THIN_PAGES):
        return f"{suffixes[unread]:,} of its files end in {unread}, which gemdocs does not read"
    if len(found.pages) < THIN_PAGES:
        return "it has only one page" if len(found.pages) == 1 else "it has only two pages"
    if sum(map(docs_finder.is_for_users, selection.names)) < THIN_PAGES:
        return "it has little but notes for contributors"
    if found.size < THIN_BYTES:
        return f"its pages have under {THIN_BYTES:,} characters in all"
    return ""


def advice(tree: Tree) -> str:
    """Where else the docs may be."""
    links = package_facts.links(tree)
    if links:
        return f"For fuller docs, try {' or '.join(links)}."
    return "For fuller docs, try its site or its repository, or name their subfolder."
