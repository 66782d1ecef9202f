"""Finds the pages of a site that does not list them, by following its links.

A page that answers 304 shows no links, so each crawl records the addresses that it first found
on each page. That is one entry for each address, however many menus repeat it.
"""

from collections.abc import Iterable
from dataclasses import replace

import httpx

from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.site import addresses, edition
from gemdocs_hooks.build.origins.site.addresses import address_key, path_of
from gemdocs_hooks.build.origins.site.download import Download
from gemdocs_hooks.build.origins.site.html_page import HtmlPage
from gemdocs_hooks.build.origins.site.listing import Listed, with_tail
from gemdocs_hooks.build.origins.site.page_fetching import MAX_ASKED_IF_GONE
from gemdocs_hooks.build.origins.site.reply import GONE
from gemdocs_hooks.core.errors import GemdocsError

MAX_CRAWLED = 5000
MAX_STEPS = 200

LinksByPage = dict[str, list[str]]
"""By the path of a page's address, the paths that were first found on it."""


class Crawl:
    def __init__(self, download: Download) -> None:
        self._download = download
        self._listing = download.listing
        self._site = download.listing.site
        self._visit = download.visit
        self._recorded = _unpack(self._visit.learnt.get("links", ""))
        self._links: LinksByPage = {}
        self._met: dict[str, Listed] = {}  # by key
        self._ids: set[str] = set()
        self._handled: set[str] = set()  # keys
        self._unread: list[Listed] = []  # pages whose links are only the recorded ones
        self._contents: set[int] = set()
        self._resolved: set[tuple[str, str]] = set()
        download.on_html = self._take_links

    async def run(self) -> None:
        if self._listing.home:
            self._meet(self._listing.home)
        for entry in self._listing.entries.values():
            self._meet(entry.url, entry.published)
        await self._spread()
        if self._unread and await self._may_be_linked_elsewhere():
            await self._read(self._unread[:], whole=True)
            await self._spread()

    def keep_the_right_pages(self) -> None:
        """Drop those that were read only for their links, or before their kind was plain."""
        download = self._download
        kept = {}
        for key, entry in edition.right_pages(self._listing, self._met).items():
            if not self._listing.is_wanted(entry):
                self._listing.filtered += 1
            elif self._is_broken_link(entry):
                self._listing.broken_links.append(entry.path)
            elif entry.path in download.entries and not self._has_left(entry):
                kept[key] = entry
        for path in download.entries.keys() - {entry.path for entry in kept.values()}:
            download.forget(path)
            del download.entries[path]
        self._listing.entries = kept

    def record(self) -> str:
        """For the next crawl. A page that was withheld keeps the links that it had."""
        links = self._links
        if self._listing.found.error:
            links = self._recorded | links
        for path in self._download.failures.keys() & self._download.entries.keys():
            page = path_of(self._download.entries[path].url)
            links[page] = self._recorded.get(page, [])
        return "\n".join(" ".join([page, *found]) for page, found in sorted(links.items()))

    async def _spread(self) -> None:
        for _ in range(MAX_STEPS):
            waiting = self._waiting()
            if not waiting:
                return
            await self._read(await self._listing.permitted(waiting))
        for entry in self._waiting():
            self._listing.found.skip(entry.path, f"it is past the limit of {MAX_STEPS} links deep")

    def _waiting(self) -> list[Listed]:
        chosen = edition.right_pages(self._listing, self._met)
        # The pages that `include` leaves out may lead to those that it wants.
        source = self._visit.source.model_copy(update={"include": []})
        is_allowed = replace(self._visit, source=source).wants
        waiting = []
        for key, entry in chosen.items():
            is_start = not self._handled
            if key not in self._handled and (is_start or is_allowed(*self._site.names(entry.url))):
                waiting.append(entry)
        self._handled.update(chosen)
        if len(self._download.entries) + len(waiting) > MAX_CRAWLED:
            cause = f"A crawl of {self._site.base} passes the limit of {MAX_CRAWLED:,} pages."
            raise GemdocsError(cause, base.NARROW)
        return waiting

    async def _read(self, entries: list[Listed], whole: bool = False) -> None:
        for entry in entries:
            if whole or path_of(entry.url) not in self._recorded:
                self._download.wanted_whole.add(entry.path)
        await self._download.fetch(entries)
        for entry in entries:
            if path_of(entry.url) not in self._links and not self._is_gone(entry):
                self._unread.append(entry)
                self._note(entry, map(self._at, self._recorded.get(path_of(entry.url), ())))

    def _take_links(self, entry: Listed, html: HtmlPage) -> None:
        # A site that has one answer for every address would lead on without end.
        is_repeat = html.content in self._contents
        self._contents.add(html.content)
        urls = [] if is_repeat or html.is_sign_in else self._new_links(html)
        # Where a site links to a page and to its twin, the page has the further links.
        self._note(entry, sorted(urls, key=addresses.is_twin))

    def _new_links(self, html: HtmlPage) -> list[httpx.URL]:
        """Menus repeat on every page, and it is slow to resolve each of their links again."""
        folder = str(addresses.folder_of(html.base))
        urls = []
        for target in html.targets:
            target = target.partition("#")[0].partition("?")[0].strip()
            place = ("" if target.startswith(("/", "http:", "https:")) else folder, target)
            if target and place not in self._resolved:
                self._resolved.add(place)
                urls.append(self._site.page_linked_as(html.base, target))
        return list(filter(None, urls))

    def _note(self, page: Listed, urls: Iterable[httpx.URL]) -> None:
        first_found = self._links.setdefault(path_of(page.url), [])
        for url in urls:
            if self._site.is_below(url) and self._meet(url):
                first_found.append(path_of(url))

    def _meet(self, url: httpx.URL, published: str = "") -> bool:
        """False if the address was met before."""
        if address_key(url) in self._met:
            return False
        entry = Listed(url, self._site.names(url)[0], published=published, invited=False)
        if entry.path in self._ids or self._is_anothers_id(entry):
            entry.path = with_tail(entry)
        self._ids.add(entry.path)
        self._met[address_key(url)] = entry
        return True

    def _is_anothers_id(self, entry: Listed) -> bool:
        owner = self._visit.stored.get(entry.path)
        if not owner or not self._listing.is_newcomer(entry):
            return False
        return self._site.is_below(httpx.URL(owner.url))

    async def _may_be_linked_elsewhere(self) -> bool:
        """Whether an address that has lost its recorded link may have one on an unchanged page."""
        paths = {path for found in self._recorded.values() for path in found}
        reached = {page.path for page in self._download.fetched.values()}
        for page in self._visit.stored.values():
            if page.path not in reached:
                paths.add(path_of(httpx.URL(page.origin)))
        lost = [url for url in map(self._at, sorted(paths)) if address_key(url) not in self._met]
        return len(lost) >= MAX_ASKED_IF_GONE or not await self._download.reader.are_gone(lost)

    def _is_gone(self, entry: Listed) -> bool:
        failure = self._download.failures.get(entry.path)
        return failure is not None and failure.status in GONE

    def _is_broken_link(self, entry: Listed) -> bool:
        return self._is_gone(entry) and entry.path not in self._download.stored

    def _has_left(self, entry: Listed) -> bool:
        """Whether a new link only leads on to a page that is not below the base."""
        arrival = self._download.arrivals.get(entry.path)
        return arrival is not None and not arrival.stored and not self._site.is_below(arrival.url)

    def _at(self, path: str) -> httpx.URL:
        return addresses.with_path(self._site.base, path)


def _unpack(record: str) -> LinksByPage:
    links = {}
    for line in record.splitlines():
        page, *found = line.split(" ")
        links[page] = found
    return links
