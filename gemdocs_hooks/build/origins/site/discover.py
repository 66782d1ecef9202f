"""From the address that a user gave to the best manifest that the site offers."""

import re
from collections.abc import AsyncIterator
from contextlib import suppress

import httpx
from protego import Protego

from gemdocs_hooks.build.origins.base import MAX_PAGE_BYTES, Visit, shown
from gemdocs_hooks.build.origins.site.addresses import Site, folder_of, host_of, path_of, with_path
from gemdocs_hooks.build.origins.site.fetch import GONE, Fetcher, FetchError, Reply, resolve_link
from gemdocs_hooks.build.origins.site.listing import MAX_MANIFEST_BYTES, Listing
from gemdocs_hooks.core.errors import GemdocsError

MANIFESTS = ("llms.txt", "llms-full.txt", "sitemap.xml", "sitemap-index.xml", "sitemap_index.xml")
MAX_FOLDERS = 4

_FILE = re.compile(r"\.(?:txt|xml|gz|mdx?)$", re.IGNORECASE)


async def discover(visit: Visit, fetcher: Fetcher) -> Listing:
    """Prefer any manifest that gives its pages' addresses to one that does not."""
    entry = fetcher.entry
    names_file = bool(_FILE.search(entry.path))
    reply: Reply | None = None
    try:
        reply = await fetcher.get(entry, MAX_MANIFEST_BYTES)
    except FetchError as error:
        # A site need not have a page at its base, or show it to programs.
        if names_file or error.status not in (*GONE, 403):
            raise
    final = reply.url if reply else entry
    fallback = None
    if reply and names_file:
        fallback = await read_manifest(visit, fetcher, reply, folder_of(final))
        if fallback.addressed or len(fallback.entries) < 2:
            return fallback
    elif reply:
        # This may be a manifest, or a home page in Markdown that links to only some pages.
        with suppress(FetchError):
            fallback = await read_manifest(visit, fetcher, reply, folder_of(final))
    base = folder_of(final) if names_file else _base(entry, final)
    failure: GemdocsError | None = None
    async for url in _candidates(fetcher, base, final, climb=not names_file):
        try:
            manifest = await fetcher.get(url, MAX_MANIFEST_BYTES)
            # A manifest above the base, or a sitemap filed in some folder, does not move the base.
            own = url.path.endswith(MANIFESTS) and _is_inside(url, base)
            start = folder_of(manifest.url) if own else base
            listing = await read_manifest(visit, fetcher, manifest, start)
        except FetchError as error:
            failure = failure or (None if error.status in (*GONE, 403) else error)
            continue
        if listing.addressed:
            return listing
        if not listing.entries:
            failure = failure or nothing_listed(listing)
        elif not fallback or len(listing.entries) > len(fallback.entries):
            fallback = fallback if names_file else listing
    if fallback and fallback.entries:
        return fallback
    raise GemdocsError(
        f"{shown(base)} offers no usable llms.txt, llms-full.txt or sitemap."
        + (f" {failure.cause}" if failure else ""),
        "Give the address of one, or add the docs from npm, git or a folder.",
    )


async def read_manifest(visit: Visit, fetcher: Fetcher, reply: Reply, base: httpx.URL) -> Listing:
    site = Site(base, frozenset(map(host_of, (fetcher.entry, base, reply.url))))
    listing = Listing(visit, fetcher, site, reply.asked, confined=base != folder_of(reply.url))
    await listing.add(reply)
    return listing


def nothing_listed(listing: Listing) -> GemdocsError:
    cause = f"{shown(next(iter(listing.read)))} gives no page."
    if listing.left_out:
        cause += f" All its {listing.left_out} links are outside {listing.site.base} or not pages."
    if listing.report.skipped:
        cause += f" {listing.report.skipped[0]}."
    return GemdocsError(cause, "Check the address, and the source's `include` and `exclude`.")


async def read_robots(fetcher: Fetcher, url: httpx.URL) -> Protego:
    """A host's robots.txt. One that is absent forbids nothing; one that is down raises."""
    try:
        reply = await fetcher.get(with_path(url, "/robots.txt"), MAX_PAGE_BYTES)
        return Protego.parse(reply.text)
    except FetchError as error:
        if error.passing:
            raise
        return Protego.parse("")


def _is_inside(url: httpx.URL, base: httpx.URL) -> bool:
    return path_of(url).startswith(path_of(base))


def _as_folder(url: httpx.URL) -> httpx.URL:
    if path_of(url).endswith(("/", ".html", ".htm")):
        return folder_of(url)
    return with_path(url, f"{path_of(url)}/")


def _base(entry: httpx.URL, final: httpx.URL) -> httpx.URL:
    """A redirect to a first page inside the site does not narrow it."""
    given = with_path(final, path_of(_as_folder(entry)))
    return given if _is_inside(_as_folder(final), given) else folder_of(final)


async def _candidates(
    fetcher: Fetcher, base: httpx.URL, final: httpx.URL, climb: bool
) -> AsyncIterator[httpx.URL]:
    paths = [path_of(base), path_of(folder_of(final))]
    if climb:
        above = [paths[0][: slash.end()] for slash in re.finditer("/", paths[0])][::-1]
        paths += [*above[: MAX_FOLDERS - 1], "/"]
    tried = {final}
    for path in dict.fromkeys(paths):
        for url in (with_path(base, path + name) for name in MANIFESTS):
            if url not in tried:
                tried.add(url)
                yield url
    try:
        named = list((await read_robots(fetcher, base)).sitemaps)
    except FetchError:
        return
    for link in filter(None, (resolve_link(base, link) for link in named[: len(MANIFESTS)])):
        if host_of(link) == host_of(base) and link not in tried:
            yield link.copy_with(scheme=base.scheme)
