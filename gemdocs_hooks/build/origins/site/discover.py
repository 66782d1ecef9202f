"""From the address that a user gave to the best way of listing the site's pages."""

import re
from collections.abc import AsyncIterator
from contextlib import suppress

import httpx

from gemdocs_hooks.build.origins.base import Visit, shown
from gemdocs_hooks.build.origins.site import addresses, listing_files
from gemdocs_hooks.build.origins.site.addresses import Site, folder_of, is_under, path_of
from gemdocs_hooks.build.origins.site.fetch import Fetcher, check_hop
from gemdocs_hooks.build.origins.site.html_page import HtmlPage
from gemdocs_hooks.build.origins.site.listing import Listing
from gemdocs_hooks.build.origins.site.listing_files import MAX_MANIFEST_BYTES, slug_of
from gemdocs_hooks.build.origins.site.reply import GONE, FetchError, HttpReply
from gemdocs_hooks.build.origins.site.robots import Robots
from gemdocs_hooks.core.errors import GemdocsError

MANIFESTS = ("llms.txt", "llms-full.txt", "sitemap.xml", "sitemap-index.xml", "sitemap_index.xml")
MAX_FOLDERS = 4

_ABSENT = (*GONE, 403)  # some hosts answer 403 for a file that they do not have


class Discovery:
    def __init__(self, visit: Visit, fetcher: Fetcher) -> None:
        self.visit = visit
        self.fetcher = fetcher
        self.robots = Robots(fetcher)
        self._failure: GemdocsError | None = None

    async def find_listing(self) -> Listing:
        if addresses.names_file(self.fetcher.entry):
            return await self._from_file()
        return await self._from_address()

    async def read(self, reply: HttpReply, base: httpx.URL) -> Listing:
        """Raises FetchError if the reply is no manifest."""
        listing = self._new_listing(base, reply.asked, reply.url)
        listing.confined = base != folder_of(reply.url)
        await listing_files.add(listing, reply)
        return listing

    def crawl_from(self, home: httpx.URL, base: httpx.URL) -> Listing:
        listing = self._new_listing(base, home, home)
        listing.is_crawl = True
        listing.home = home
        return listing

    async def home_page(self) -> HttpReply:
        """What a browser shows at the source's address."""
        entry = self.fetcher.entry
        reply = await self.fetcher.get(entry, MAX_MANIFEST_BYTES)
        forward = HtmlPage(reply).forward if reply.is_html else None
        if forward and forward != reply.url:
            with suppress(FetchError):
                await check_hop(entry, reply.url, forward, None)
                reply = await self.fetcher.get(forward, MAX_MANIFEST_BYTES)
        if addresses.leads_back(reply.url, entry):
            raise FetchError(entry, f"it redirects to {shown(reply.url)}, as if to sign in")
        return reply

    def place_of(self, home: HttpReply) -> tuple[httpx.URL, httpx.URL]:
        """Where a crawl starts, and its base. A redirect to a first page does not narrow a site."""
        entry = self.fetcher.entry
        given = addresses.with_path(home.url, path_of(addresses.as_folder(entry)))
        if is_under(home.url, given):
            return addresses.with_path(home.url, path_of(entry)), given
        return addresses.with_path(home.url, path_of(home.url)), folder_of(home.url)

    async def add_other_sitemaps(self, listing: Listing) -> None:
        """A site's pages may be shared out among several, which robots.txt then names."""
        if listing.invites or listing.start == self.fetcher.entry:
            return
        # Those of the last time too, in case it is robots.txt that is withheld now.
        earlier = map(httpx.URL, self.visit.learnt.get("sitemaps", "").split())
        for url in dict.fromkeys([*await self.robots.sitemaps(listing.site.base), *earlier]):
            count = len(listing.read)
            await listing_files.follow(listing, url)
            if len(listing.read) > count:
                listing.other_sitemaps.append(url)

    def _new_listing(self, base: httpx.URL, start: httpx.URL, found_at: httpx.URL) -> Listing:
        hosts = frozenset(map(addresses.site_name, (self.fetcher.entry, base, found_at)))
        return Listing(self.visit, self.fetcher, self.robots, Site(base, hosts), start)

    async def _from_file(self) -> Listing:
        """The named file, unless it lacks addresses that another has for the same pages."""
        reply = await self.fetcher.get(self.fetcher.entry, MAX_MANIFEST_BYTES)
        named = await self.read(reply, folder_of(reply.url))
        if named.addressed or len(named.entries) < 2:
            named.is_crawl = named.is_thin_sitemap
            return named
        async for listing in self._offers(folder_of(reply.url), reply.url, climb=False):
            if listing.addressed and _has_the_pages_of(listing, named):
                return listing
        return named

    async def _from_address(self) -> Listing:
        home = await self._home_if_any()
        base = self.place_of(home)[1] if home else addresses.as_folder(self.fetcher.entry)
        offers = []
        if home:
            # This may be a manifest, or a home page in Markdown that links to only some pages.
            with suppress(FetchError):
                offers.append(await self.read(home, folder_of(home.url)))
        async for listing in self._offers(base, home.url if home else base, climb=True):
            if _is_useful(listing, home):
                return listing
            offers.append(listing)
        return self._best_of_poor(offers, home, base)

    async def _home_if_any(self) -> HttpReply | None:
        """A site need not have a page at its base, or show it to programs."""
        try:
            return await self.home_page()
        except FetchError as error:
            if error.status not in _ABSENT:
                raise
        return None

    def _best_of_poor(
        self, offers: list[Listing], home: HttpReply | None, base: httpx.URL
    ) -> Listing:
        """Full text is better than a crawl, and a crawl better than a single page."""
        texts = [offer for offer in offers if offer.invites and offer.entries]
        best = max(texts, key=lambda offer: offer.size, default=None)
        if best and (best.size > 1 or not _unlisted_links(best, home)):
            return best
        crawl = self._crawl(offers, home)
        if crawl:
            return crawl
        cause = f"{shown(base)} offers no usable llms.txt or sitemap, and no page to crawl from."
        raise GemdocsError(
            f"{cause} {self._failure.cause}" if self._failure else cause,
            "Give the address of one, or add the docs from a package, a repository or a folder.",
        )

    def _crawl(self, offers: list[Listing], home: HttpReply | None) -> Listing | None:
        sitemap = next((offer for offer in offers if offer.entries and not offer.invites), None)
        if sitemap:
            sitemap.is_crawl = True
        if not home or not home.is_html:
            return sitemap
        start, base = self.place_of(home)
        # Where the address leads on to one version, the others in the sitemap are not wanted.
        if sitemap and addresses.as_folder(home.url) == sitemap.site.base:
            sitemap.home = start
            return sitemap
        return self.crawl_from(start, base)

    async def _offers(
        self, base: httpx.URL, tried: httpx.URL, climb: bool
    ) -> AsyncIterator[Listing]:
        """Each manifest that gives a page, the likeliest first."""
        for url in _usual_places(base, tried, climb):
            listing = await self._try(url, base, is_own=is_under(url, base))
            if listing:
                yield listing
        named = await self.robots.sitemaps(base)
        for url in named[: len(MANIFESTS)]:
            # A sitemap filed in some folder does not move the base.
            is_own = len(named) == 1 and url.path.endswith(MANIFESTS) and is_under(url, base)
            listing = await self._try(url, base, is_own)
            if listing:
                yield listing
                return

    async def _try(self, url: httpx.URL, base: httpx.URL, is_own: bool) -> Listing | None:
        try:
            reply = await self.fetcher.get(url, MAX_MANIFEST_BYTES)
            listing = await self.read(reply, folder_of(reply.url) if is_own else base)
            await self.add_other_sitemaps(listing)
        except FetchError as error:
            if error.status not in _ABSENT:
                self._failure = self._failure or error
            return None
        if listing.entries:
            return listing
        self._failure = self._failure or listing.error_for_no_page()
        return None


def _usual_places(base: httpx.URL, tried: httpx.URL, climb: bool) -> list[httpx.URL]:
    folders = [path_of(base), path_of(folder_of(tried))]
    if climb:
        above = [folders[0][: slash.end()] for slash in re.finditer("/", folders[0])]
        folders += [*above[::-1][: MAX_FOLDERS - 1], "/"]
    places = []
    for folder in dict.fromkeys(folders):
        places += [addresses.with_path(base, folder + name) for name in MANIFESTS]
    return [url for url in places if url != tried]


def _has_the_pages_of(listing: Listing, text: Listing) -> bool:
    """Whether it has at least half of them, by their titles."""
    names = set()
    for entry in listing.entries.values():
        names |= {slug_of(entry.title), slug_of(addresses.last_segment(entry.url))}
    shared = [entry for entry in text.entries.values() if slug_of(entry.title) in names]
    return len(shared) * 2 >= len(text.entries)


def _is_useful(listing: Listing, home: HttpReply | None) -> bool:
    """A list of links is its author's choice. A sitemap may name only each version's home page."""
    if not listing.addressed or listing.size < 2:
        return False
    if listing.invites or not home:
        return True
    here = Site(addresses.as_folder(home.url), listing.site.hosts)
    listed = sum(here.is_below(entry.url) for entry in listing.entries.values())
    return _unlisted_links(listing, home) <= listed + listing.filtered


def _unlisted_links(listing: Listing, home: HttpReply | None) -> int:
    """How many pages below its own folder the home page links to that the listing lacks."""
    if not home or not home.is_html:
        return 0
    here = Site(addresses.as_folder(home.url), listing.site.hosts)
    html = HtmlPage(home)
    linked = set()
    for target in set(html.targets):
        url = here.page_linked_as(html.base, target)
        if url:
            linked.add(addresses.address_key(url))
    return len(linked - listing.entries.keys() - {addresses.address_key(home.url)})
