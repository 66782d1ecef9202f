"""Turns what a download brought into a survey: each page, or else its stored copy and why."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from gemdocs_hooks.build.origins.base import HostBusyError
from gemdocs_hooks.build.origins.site.download import Download
from gemdocs_hooks.build.origins.site.reply import GONE, EmptyPageError, FetchError, NotAPageError
from gemdocs_hooks.build.origins.site.stand_ins import StandIns
from gemdocs_hooks.build.store.shelf import Page

MAX_NAMED = 5
IF_IT_LASTS = (
    "Try again later. If the site is meant to be so, `exclude` such pages, "
    "or remove the source and add it again."
)


async def refuse_notices(download: Download) -> None:
    """Count as failures the replies that are not their pages."""
    unchanged = {
        page.digest for path, page in download.fetched.items() if path not in download.arrivals
    }
    headed = sum(bool(download.sketches[digest].heading) for digest in unchanged)
    notices = StandIns(download.listing, list(download.arrivals.values()), unchanged, headed)
    notices.compare()
    with suppress(HostBusyError):
        await notices.ask_the_site()
    for arrival, reason in notices.reasons.items():
        download.fail(arrival.path, NotAPageError(arrival.asked, reason))


def report_failures(download: Download) -> None:
    found = download.listing.found
    failed = {}
    for path in download.entries:
        error = download.failures.get(path)
        if error:
            found.skip(path, error.reason)
        if error and not _is_absent(error, path in download.stored):
            failed[path] = error
    if failed and not found.error:
        _weigh(download, failed)


def gather_pages(download: Download) -> None:
    """A page that has moved gains an alias."""
    pages = download.listing.found.pages
    moved = {}
    for path in download.entries:
        page = download.fetched.get(path) or _stored_copy(download, path)
        if page and page.path == path:
            pages[path] = page
        elif page:
            moved[path] = page
    for path, page in moved.items():
        target = pages.get(page.path, page)
        pages[page.path] = replace(target, aliases=(*target.aliases, path))


def _is_absent(error: FetchError, is_stored: bool) -> bool:
    """Whether the site has no page there, as opposed to withholding one."""
    return error.status in GONE or (isinstance(error, EmptyPageError) and not is_stored)


def _weigh(download: Download, failed: dict[str, FetchError]) -> None:
    found = download.listing.found
    withheld = {
        path: error
        for path, error in failed.items()
        if isinstance(error, NotAPageError) and path in download.stored
    }
    if withheld:
        first = next(iter(withheld.values()))
        found.error = f"{_count(download, withheld)} {first.cause} {IF_IT_LASTS}"
        return
    summary = f"{_count(download, failed)} {next(iter(failed.values()))}"
    if len(failed) * 2 > len(download.entries):
        found.error = summary
    elif any(error.passing for error in failed.values()):
        found.warning = summary


def _count(download: Download, failed: Mapping[str, FetchError]) -> str:
    names = ", ".join(list(failed)[:MAX_NAMED])
    more = ", …" if len(failed) > MAX_NAMED else ""
    return f"{len(failed)} of {len(download.entries)} pages failed ({names}{more})."


def _stored_copy(download: Download, path: str) -> Page | None:
    page = download.stored.get(path)
    error = download.failures.get(path)
    if not page or (error and error.status in GONE):
        return None
    if page.path in download.visit.known:
        return page
    # It was due to be read whole, and no 304 may spare it that.
    return replace(page, etag="", last_modified="", fetched=0.0)
