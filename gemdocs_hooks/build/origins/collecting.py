"""Makes a survey's pages from a tree's files, converting only those that have changed."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.formats.base import Converted
from gemdocs_hooks.build.formats.kinds import PAGE_FORMATS
from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.base import Survey, Visit
from gemdocs_hooks.build.origins.conversion import Includable, convert_all
from gemdocs_hooks.build.origins.editions import left_out_note
from gemdocs_hooks.build.origins.page_files import PLAIN_TEXT, is_html
from gemdocs_hooks.build.origins.selection import Selection
from gemdocs_hooks.build.origins.tree import Tree
from gemdocs_hooks.build.store.shelf import Page
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.safety import visible

_INCLUDED = "included"


def collect(
    visit: Visit,
    selection: Selection,
    cite: Callable[[str], str],
    found: Survey,
    *,
    everything: bool = False,
) -> None:
    """Add the selected pages to the survey: one edition of them, unless more was asked for."""
    if not selection.names:
        raise _no_pages(visit, selection)
    _narrow(visit, selection, everything)
    base.check_count(len(selection.names))
    for name, cause in selection.skipped().items():
        found.skip(name, cause)
    _add_pages(visit, selection, cite, found)
    if selection.left_out and found.pages.keys() != visit.stored.keys():
        found.notes.append(f"{left_out_note(selection.left_out)} `--include` chooses others.")


def _narrow(visit: Visit, selection: Selection, everything: bool) -> None:
    if visit.kept:
        selection.keep_whole(visit.kept)
    if visit.source.include:
        selection.keep_included(visit)
        return
    if visit.source.exclude:
        selection.keep_wanted(visit)
    if not everything and not visit.kept:
        selection.keep_one_edition()


def _no_pages(visit: Visit, selection: Selection) -> GemdocsError:
    suffixes = [suffix for suffix in PAGE_FORMATS if suffix != PLAIN_TEXT]
    where = base.shown(visit.source.location)
    skipped = [f"Skipped {name}: {cause}." for name, cause in selection.skipped().items()]
    return GemdocsError(
        f"{where} has no file that ends in {', '.join(suffixes)}.",
        base.label(skipped[0]) if skipped else "Check the location and its subfolder.",
    )


def _add_pages(
    visit: Visit, selection: Selection, cite: Callable[[str], str], found: Survey
) -> None:
    tree = selection.tree
    included = included_files(visit.learnt)
    includable = Includable(tree)
    # Formats share what they learn among pages, so nobody can tell which pages a file has shaped.
    is_current = all(includable.stamp(path) == stamp for path, stamp in included.items())
    if not is_current:
        included = {}
    unread = {}
    for path, name in selection.by_path().items():
        if not _is_printable(name + cite(name)):
            found.skip(
                selection.inner_name(name), "its name holds control characters or is not UTF-8"
            )
            continue
        page = Page(path, cite(name), etag=_stamp(tree, name), converted=is_html(name))
        if is_current and _is_as_known(page, visit.known.get(path)):
            found.pages[path] = visit.known[path]
        else:
            unread[name] = page
    included |= _read(visit, selection, unread, found)
    if included:
        found.learnt[_INCLUDED] = json_bytes.dumps(dict(sorted(included.items()))).decode()


def _read(
    visit: Visit, selection: Selection, unread: Mapping[str, Page], found: Survey
) -> dict[str, str]:
    """Convert the pages, and give the stamps of the files that were consulted."""
    included: dict[str, str] = {}
    outcomes = zip(unread.items(), convert_all(selection.tree, list(unread)), strict=True)
    for done, ((name, page), (outcome, consulted)) in enumerate(outcomes, 1):
        included |= {path: stamp for path, stamp in consulted.items() if _is_printable(path)}
        if isinstance(outcome, Converted):
            titled = replace(page, title=outcome.title, published=outcome.published)
            found.pages[page.path] = found.read(titled, outcome.markdown)
        else:
            found.skip(selection.inner_name(name), str(outcome))
            if page.path in visit.stored:  # a page is replaced only by a page
                found.pages[page.path] = replace(visit.stored[page.path], etag="")
        visit.progress(done, len(unread))
    return included


def included_files(learnt: Mapping[str, str]) -> dict[str, str]:
    """The stamp of each path that the formats have asked about; "" where there was no file."""
    try:
        return dict(json_bytes.loads(learnt.get(_INCLUDED, "{}")))
    except (ValueError, TypeError):
        return {"": "damaged"}  # no path has that stamp, so every page is read again


def _stamp(tree: Tree, name: str) -> str:
    try:
        return tree.stamp(tree.resolve(name)[0])
    except OSError:
        return ""  # reading it will name the cause


def _is_as_known(page: Page, known: Page | None) -> bool:
    return bool(known and page.etag and (known.etag, known.url) == (page.etag, page.url))


def _is_printable(text: str) -> bool:
    return visible(text).replace("\n", "") == text
