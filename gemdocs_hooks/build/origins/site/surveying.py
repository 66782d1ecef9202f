"""Surveys a site: finds its manifest, then fetches what that lists."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx

from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.base import Survey, Visit
from gemdocs_hooks.build.origins.site import addresses, discover
from gemdocs_hooks.build.origins.site.download import Download
from gemdocs_hooks.build.origins.site.fetch import (
    GONE,
    USER_AGENT,
    Fetcher,
    FetchError,
    resolve_link,
    validators_of,
)
from gemdocs_hooks.build.origins.site.listing import MAX_MANIFEST_BYTES, Listed, Listing
from gemdocs_hooks.build.store.shelf import Page, digest_of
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
    if resolve_link(httpx.URL(), location) is None:
        raise FetchError(location, "it is not a valid URL")
    fetcher = Fetcher(httpx.URL(location), bool(visit.learnt.get("public")), visit.public_only)
    deadline = asyncio.get_running_loop().time() + REFRESH_DEADLINE
    try:
        async with asyncio.timeout_at(deadline):
            listing = await _find_listing(visit, fetcher)
        if listing is None:
            pages = {path: replace(page, fetched=time.time()) for path, page in visit.known.items()}
            return Survey(pages, validator=visit.validator, learnt=dict(visit.learnt))
        return await _read_pages(listing, deadline)
    except TimeoutError:
        raise GemdocsError(
            f"Listing the pages took longer than the limit of {REFRESH_DEADLINE:g} seconds.",
            base.NARROW,
        ) from None
    finally:
        await fetcher.routes.close()


async def _find_listing(visit: Visit, fetcher: Fetcher) -> Listing | None:
    """None if the one file that holds every page is unchanged."""
    listing, learnt = None, visit.learnt
    if "manifest" in learnt:  # keeping to it keeps the ids stable
        etag, _, last_modified = visit.validator.partition("\n")
        url = httpx.URL(learnt["manifest"]) if learnt["manifest"] else fetcher.entry
        try:
            validators = validators_of(etag, last_modified)
            reply = await fetcher.get(url, MAX_MANIFEST_BYTES, validators=validators)
        except FetchError as error:
            if error.status not in GONE or url == fetcher.entry:
                raise
        else:
            if reply.status == 304:
                return None
            start = httpx.URL(learnt["base"]) if learnt["base"] else addresses.folder_of(reply.url)
            listing = await discover.read_manifest(visit, fetcher, reply, start)
    listing = listing or await discover.discover(visit, fetcher)
    if not listing.entries:
        raise discover.nothing_listed(listing)
    if learnt.get("addressed") and not listing.addressed:
        raise FetchError(next(iter(listing.read)), "it no longer lists the site's pages")
    return listing


async def _read_pages(listing: Listing, deadline: float) -> Survey:
    found, entries = listing.report, await _permitted(listing)
    _make_distinct(entries, listing.visit)
    for entry in entries:
        if entry.text is not None and len(entry.text) > base.MAX_PAGE_BYTES:
            found.skip(entry.path, base.too_large(base.MAX_PAGE_BYTES))
        elif entry.text is not None:
            url = addresses.human(entry.url) if entry.addressed else base.shown(entry.url)
            page = Page(entry.path, url, entry.title, entry.summary, origin=url)
            found.pages[entry.path] = found.read(page, entry.text)
    download = Download(listing, [entry for entry in entries if entry.text is None])
    await download.run(deadline)
    _gather(download, found)
    _remember(listing, download)
    return found


async def _permitted(listing: Listing) -> list[Listed]:
    """A link list invites its reader to its pages; a sitemap's are subject to robots.txt."""
    entries, robots = [], {}
    for entry in listing.entries.values():
        host = entry.url.netloc
        if entry.crawled and host not in robots:
            robots[host] = await discover.read_robots(listing.fetcher, entry.url)
        if entry.crawled and not robots[host].can_fetch(str(entry.url), USER_AGENT.split()[0]):
            listing.report.skip(entry.path, "robots.txt forbids it")
        else:
            entries.append(entry)
    return entries


def _make_distinct(entries: list[Listed], visit: Visit) -> None:
    """Where two pages would share an id, the one that already has it keeps it."""

    def is_newcomer(entry: Listed) -> bool:
        page = visit.stored.get(entry.path)
        return not page or addresses.key_of(httpx.URL(page.url)) != addresses.key_of(entry.url)

    taken: set[str] = set()
    for entry in sorted(entries, key=is_newcomer):
        marked = f"{entry.path}~{digest_of(addresses.key_of(entry.url).encode())[:6]}"
        if entry.path in taken:
            entry.path = marked if marked not in taken else f"{marked}-{len(taken)}"
        taken.add(entry.path)


def _gather(download: Download, found: Survey) -> None:
    """Add each fetched page, or else its stored copy. One that has moved gains an alias."""
    outcomes = {
        entry.path: download.fetched.get(entry.path) or download.stored.get(entry.path)
        for entry in download.entries
        if entry.path not in download.gone
    }
    found.pages |= {path: page for path, page in outcomes.items() if page and page.path == path}
    for path, page in outcomes.items():
        if page and page.path != path:
            target = found.pages.get(page.path, page)
            found.pages[page.path] = replace(target, aliases=(*target.aliases, path))


def _remember(listing: Listing, download: Download) -> None:
    found, entry = listing.report, listing.fetcher.entry
    manifest, headers = next(iter(listing.read.items()))
    if len(listing.seen) == 1 and not download.entries:
        found.validator = f"{headers.get('etag', '')}\n{headers.get('last-modified', '')}"
    found.learnt = {
        "manifest": "" if listing.start == entry else str(listing.start),
        "base": str(listing.site.base) if listing.confined else "",
        "lists": " ".join(map(str, list(listing.read)[1:])),
        "addressed": "yes" if listing.addressed else "",
        "public": "" if listing.fetcher.routes.private else "yes",
    }
    if download.twin_form is not None:
        found.learnt["twin"] = download.twin_form
    if manifest.netloc != entry.netloc or (manifest != entry and not listing.visit.learnt):
        moved = "has moved to" if manifest.netloc != entry.netloc else "is read through"
        found.notes.append(f"{base.shown(entry)} {moved} {base.shown(manifest)}.")
    if listing.left_out:
        found.notes.append(f"Left out {listing.left_out} links to other places than its pages.")
