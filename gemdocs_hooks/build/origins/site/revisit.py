"""Lists a site's pages in the way that was found the first time, which keeps their ids stable."""

import httpx

from gemdocs_hooks.build.origins.site import addresses
from gemdocs_hooks.build.origins.site.addresses import folder_of, path_of
from gemdocs_hooks.build.origins.site.discover import Discovery
from gemdocs_hooks.build.origins.site.fetch import validators_of
from gemdocs_hooks.build.origins.site.listing import Listing
from gemdocs_hooks.build.origins.site.listing_files import MAX_MANIFEST_BYTES
from gemdocs_hooks.build.origins.site.reply import GONE, FetchError, HttpReply


async def find_listing(discovery: Discovery) -> Listing | None:
    """None if the one file that holds every page is unchanged."""
    learnt = discovery.visit.learnt
    if learnt.get("crawl") == "alone":
        return await _crawl_again(discovery)
    reply = await _manifest_again(discovery) if "manifest" in learnt else None
    if reply is None:
        listing = await discovery.find_listing()
        listing.is_stand_in = "manifest" in learnt
    elif reply.status == 304:
        return None
    else:
        listing = await _read_again(discovery, reply)
    _check(listing)
    return listing


def lessons(listing: Listing) -> dict[str, str]:
    """What `find_listing` needs. The entry is left out, since its query may hold a token."""
    entry = listing.fetcher.entry
    base = listing.site.base
    learnt = {
        "manifest": "" if listing.start == entry else str(listing.start),
        "base": str(base) if listing.confined else "",
        "lists": " ".join(map(str, list(listing.read)[1:])),
        "sitemaps": " ".join(map(str, listing.other_sitemaps)),
        "addressed": "yes" if listing.addressed else "",
        "crawl": "with a sitemap" if listing.is_crawl else "",
        "home": path_of(listing.home) if listing.home else "",
    }
    if not listing.read:
        learnt["crawl"] = "alone"
        # Where the entry redirects, it may lead to a new release the next time.
        learnt["base"] = str(base) if base == addresses.as_folder(entry) else ""
    return learnt


async def _crawl_again(discovery: Discovery) -> Listing:
    learnt = discovery.visit.learnt
    if not learnt.get("base"):
        return discovery.crawl_from(*discovery.place_of(await discovery.home_page()))
    base = httpx.URL(learnt["base"])
    return discovery.crawl_from(addresses.with_path(base, learnt["home"]), base)


async def _manifest_again(discovery: Discovery) -> HttpReply | None:
    """None if it is gone, and another may be looked for."""
    fetcher = discovery.fetcher
    manifest = discovery.visit.learnt["manifest"]
    etag, _, last_modified = discovery.visit.validator.partition("\n")
    url = httpx.URL(manifest) if manifest else fetcher.entry
    try:
        return await fetcher.get(url, MAX_MANIFEST_BYTES, None, validators_of(etag, last_modified))
    except FetchError as error:
        if error.status not in GONE or url == fetcher.entry:
            raise
    return None


async def _read_again(discovery: Discovery, reply: HttpReply) -> Listing:
    learnt = discovery.visit.learnt
    base = httpx.URL(learnt["base"]) if learnt.get("base") else folder_of(reply.url)
    listing = await discovery.read(reply, base)
    await discovery.add_other_sitemaps(listing)
    was_thin = listing.is_thin_sitemap and len(discovery.visit.stored) == 1
    listing.is_crawl = not listing.invites and (was_thin or bool(learnt.get("crawl")))
    if learnt.get("home"):
        listing.home = addresses.with_path(base, learnt["home"])
    return listing


def _check(listing: Listing) -> None:
    if listing.is_crawl and listing.home:
        return
    if not listing.entries:
        raise listing.error_for_no_page()
    if listing.visit.learnt.get("addressed") and not listing.addressed:
        raise FetchError(listing.manifest, "it no longer lists the site's pages")
