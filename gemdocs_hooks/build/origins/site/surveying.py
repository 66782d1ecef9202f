"""Surveys a site: finds its listing, fetches what that names, and judges what arrives."""

import asyncio
import time
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx

from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.base import HostBusyError, Survey, Visit
from gemdocs_hooks.build.origins.site import (
    addresses,
    edition,
    held,
    outcome,
    remarks,
    revisit,
    sketch,
)
from gemdocs_hooks.build.origins.site.crawl import Crawl
from gemdocs_hooks.build.origins.site.discover import Discovery
from gemdocs_hooks.build.origins.site.download import Download
from gemdocs_hooks.build.origins.site.fetch import Fetcher
from gemdocs_hooks.build.origins.site.listing import Listing
from gemdocs_hooks.build.origins.site.losses import Losses
from gemdocs_hooks.build.origins.site.reply import FetchError
from gemdocs_hooks.core.errors import GemdocsError

REFRESH_DEADLINE = 900.0


def survey(visit: Visit) -> Survey:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # the Python API was called from async code, and loops do not nest
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(survey, visit).result()
    return asyncio.run(_survey(visit))


async def _survey(visit: Visit) -> Survey:
    location = visit.source.location.partition("#")[0].strip()
    if addresses.resolve_link(httpx.URL(), location) is None:
        raise FetchError(location, "it is not a valid URL")
    fetcher = Fetcher(httpx.URL(location), bool(visit.learnt.get("public")), visit.public_only)
    deadline = asyncio.get_running_loop().time() + REFRESH_DEADLINE
    try:
        async with asyncio.timeout_at(deadline):
            listing = await revisit.find_listing(Discovery(visit, fetcher))
        if listing is None:
            pages = {path: replace(page, fetched=time.time()) for path, page in visit.known.items()}
            return Survey(pages, validator=visit.validator, learnt=dict(visit.learnt))
        return await _read_site(listing, deadline)
    except TimeoutError:
        raise GemdocsError(
            f"Listing the pages took longer than the limit of {REFRESH_DEADLINE:g} seconds.",
            base.NARROW,
        ) from None
    finally:
        await fetcher.routes.close()


async def _read_site(listing: Listing, deadline: float) -> Survey:
    found = listing.found
    download = Download(listing)
    crawl = Crawl(download) if listing.is_crawl else None
    if crawl:
        await _until(deadline, crawl.run(), found)
        crawl.keep_the_right_pages()
    else:
        listing.entries = edition.right_pages(listing, listing.entries)
        entries = await listing.permitted(list(listing.entries.values()))
        listing.make_distinct(entries)
        held.read_pages(download, entries)
        linked = [entry for entry in entries if entry.text is None]
        await _until(deadline, download.fetch(linked), found)
    await outcome.refuse_notices(download)
    held.check_verdict(download)
    outcome.report_failures(download)
    outcome.gather_pages(download)
    doubted = "" if found.error else await Losses(download).check()
    _remember(download)
    found.learnt["doubted"] = doubted
    found.learnt["links"] = crawl.record() if crawl else ""
    found.notes += remarks.on(listing)
    return found


async def _until(deadline: float, fetching: Awaitable[None], found: Survey) -> None:
    """Fetch until done, or until that time on the loop's clock. What has arrived is kept."""
    try:
        async with asyncio.timeout_at(deadline):
            await fetching
    except TimeoutError:
        found.error = "The refresh reached its time limit. The next one goes on from here."
    except HostBusyError as error:
        found.error = str(error)
        found.retry_after = error.seconds
    except FetchError as error:
        found.error = str(error)


def _remember(download: Download) -> None:
    listing = download.listing
    found = listing.found
    found.validator = "" if download.entries else _validator(listing)
    # A site in trouble must not teach us another way to read it.
    if not (found.error and listing.is_stand_in):
        found.learnt = revisit.lessons(listing)
    found.learnt["public"] = "" if listing.fetcher.routes.private else "yes"
    found.learnt["sketches"] = sketch.pack_sketches(_sketches_to_keep(download))
    if download.twin_form is not None:
        found.learnt["twin"] = download.twin_form
    if not found.error:
        found.learnt["ends"] = "\n".join(last.path for _, last in listing.last_entries)
        found.learnt["folder"] = str(listing.site.base)


def _validator(listing: Listing) -> str:
    """That of the one file that holds every page."""
    if len(listing.seen) != 1 or not listing.invites:
        return ""
    headers = listing.read[listing.manifest]
    return f"{headers.get('etag', '')}\n{headers.get('last-modified', '')}"


def _sketches_to_keep(download: Download) -> dict[str, sketch.Sketch]:
    """Those of the stored pages too, since a survey may be stored without its removals."""
    pages = {**download.visit.stored, **download.listing.found.pages}
    digests = {page.digest for page in pages.values()}
    return {digest: download.sketches[digest] for digest in digests & download.sketches.keys()}
