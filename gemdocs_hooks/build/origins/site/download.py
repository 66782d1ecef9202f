"""Fetches the pages of a listing, and keeps what became of each."""

import asyncio
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.site import addresses, twins
from gemdocs_hooks.build.origins.site.arrival import CUT_SHORT, Arrival, is_cut_short
from gemdocs_hooks.build.origins.site.html_page import HtmlPage
from gemdocs_hooks.build.origins.site.listing import Listed, Listing
from gemdocs_hooks.build.origins.site.page_fetching import Fetched, PageReader
from gemdocs_hooks.build.origins.site.reply import (
    GONE,
    EmptyPageError,
    FetchError,
    HttpReply,
    NotAPageError,
)
from gemdocs_hooks.build.origins.site.sketch import Sketch, unpack_sketches
from gemdocs_hooks.build.store.shelf import Page, digest_of

CONCURRENCY = 6
MAX_FAILURES_IN_A_ROW = 30


class Download:
    """Everything here goes by the path that the listing gives, also for a page that has moved."""

    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.visit = listing.visit
        self.reader = PageReader(listing)
        self.entries: dict[str, Listed] = {}
        self.fetched: dict[str, Page] = {}
        self.arrivals: dict[str, Arrival] = {}  # the texts that differ from the stored ones
        self.failures: dict[str, FetchError] = {}
        self.sketches = unpack_sketches(self.visit.learnt.get("sketches", ""))  # by digest
        self.twin_form = "" if listing.is_crawl else self.visit.learnt.get("twin")
        self.wanted_whole: set[str] = set()
        self.on_html: Callable[[Listed, HtmlPage], None] = lambda entry, html: None
        self.stored: dict[str, Page] = {}
        for page in self.visit.stored.values():
            self.stored |= dict.fromkeys((page.path, *page.aliases), page)
        self._failures_in_a_row = 0

    async def fetch(self, entries: list[Listed]) -> None:
        """Raises HostBusyError or FetchError if the site is in no state to go on."""
        self.entries |= {entry.path: entry for entry in entries}
        if self.twin_form is None:
            self.twin_form = await twins.learn_form(self.reader, entries)
        waiting = iter(entries)
        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(CONCURRENCY):
                    group.create_task(self._work(waiting))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    def fail(self, path: str, error: FetchError) -> None:
        self.forget(path)
        self.failures[path] = error

    def forget(self, path: str) -> None:
        self.fetched.pop(path, None)
        self.arrivals.pop(path, None)
        self.failures.pop(path, None)

    def take(self, entry: Listed, page: Page, reply: HttpReply, stored: Page | None) -> None:
        """Take in a page whose text was just read."""
        data = self.listing.found.texts[page.digest]
        self.fetched[entry.path] = page
        if not stored or stored.digest != page.digest:
            self.arrivals[entry.path] = Arrival(
                path=entry.path,
                page=page,
                data=data,
                asked=reply.asked,
                url=reply.url,
                is_temporary=reply.is_temporary,
                names=_names(entry, stored),
                stored=stored,
                sketch=self.sketch_of(stored),
            )
        if page.digest not in self.sketches:
            self.sketches[page.digest] = Sketch.of(data.decode())

    def sketch_of(self, page: Page | None) -> Sketch | None:
        return self.sketches.get(page.digest) if page else None

    async def _work(self, waiting: Iterator[Listed]) -> None:
        for entry in waiting:
            self.forget(entry.path)
            try:
                await self._fetch_page(entry)
                self._failures_in_a_row = 0
            except FetchError as error:
                self.fail(entry.path, error)
                if error.passing:
                    self._failures_in_a_row += 1
                if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
                    raise
            self.visit.progress(len(self.fetched) + len(self.failures), len(self.entries))

    async def _fetch_page(self, entry: Listed) -> None:
        stored = self.stored.get(entry.path)
        known = self._known(entry, stored)
        if known and self.visit.fresh_since < known.fetched <= time.time():
            self.fetched[entry.path] = known
            return
        if self._has_twin(entry, stored) and await self._read_twin(entry, stored, known):
            return
        await self._read(entry, await self.reader.get(entry.url, known), stored)

    def _known(self, entry: Listed, stored: Page | None) -> Page | None:
        """The stored page, if a 304 would do. One with no sketch is read whole, to make one."""
        if not stored or not self.sketch_of(stored) or entry.path in self.wanted_whole:
            return None
        return self.visit.known.get(stored.path)

    def _has_twin(self, entry: Listed, stored: Page | None) -> bool:
        if stored and stored.converted:
            return False
        return bool(self.twin_form) and not addresses.is_twin(entry.url)

    async def _read_twin(self, entry: Listed, stored: Page | None, known: Page | None) -> bool:
        """False if the page itself is to be read."""
        twin = addresses.twin(entry.url, self.twin_form or "")
        if await self.listing.robots.forbids(twin):
            return False
        try:
            await self._read(entry, await self.reader.get(twin, known), stored)
        except FetchError as error:
            was_there = stored is not None and stored.origin == str(twin)
            if error.passing or (was_there and error.status not in GONE):
                raise
            return False
        return True

    async def _read(self, entry: Listed, fetched: Fetched, stored: Page | None) -> None:
        reply = fetched.reply
        if stored and reply.status == 304:
            self.fetched[entry.path] = _renewed(stored, entry)
            return
        if fetched.html:
            self.on_html(entry, fetched.html)
        title, published, text = await fetched.converted()
        if not stored or stored.digest != digest_of(text.encode(errors="replace")):
            self._check(fetched, text, stored)
        page = replace(
            self._locate(entry, reply, stored),
            title=entry.title or title,
            summary=entry.summary,
            published=published or entry.published,
        )
        if fetched.is_forwarded and not self.sketch_of(stored):
            stored = None  # an earlier release stored the words "Redirecting..." for this page
        self.take(entry, self.listing.found.read(page, text), reply, stored)

    def _check(self, fetched: Fetched, text: str, stored: Page | None) -> None:
        reply = fetched.reply
        fetched.check_type()
        if not text.strip() and (reply.is_html or stored):
            raise EmptyPageError(reply.asked, "it has no text")
        sketch = self.sketch_of(stored)
        # With no sketch to compare, a missing length is too odd where the listing had one.
        is_odd = not (sketch or reply.is_framed or reply.is_html or self.listing.may_be_cut)
        if is_cut_short(reply, text, sketch) or (stored and is_odd):
            raise NotAPageError(reply.asked, CUT_SHORT)

    def _locate(self, entry: Listed, reply: HttpReply, stored: Page | None) -> Page:
        """The page's id and addresses, which are new ones if it has moved."""
        path = entry.path
        cited = entry.url
        if stored and stored.origin == str(reply.url) and stored.path != entry.path:
            path = stored.path
            cited = reply.url
        elif addresses.is_elsewhere(reply.url, reply.asked):
            path = self.listing.site.names(reply.url)[0]
            cited = reply.url
        elif reply.asked == entry.url and reply.url.query == entry.url.query:
            cited = reply.url
        return Page(
            path,
            addresses.human(cited),
            origin=str(reply.url),
            etag=reply.headers.get("etag", ""),
            last_modified=reply.headers.get("last-modified", ""),
            converted=reply.is_html,
        )


def _renewed(page: Page, entry: Listed) -> Page:
    title = base.label(entry.title) or page.title
    return replace(page, title=title, summary=base.label(entry.summary), fetched=time.time())


def _names(entry: Listed, stored: Page | None) -> tuple[str, ...]:
    names = [stored.title] if stored else []
    if entry.addressed:  # or else its title is only its own heading
        names += [entry.title, addresses.last_segment(entry.url)]
    return tuple(filter(None, names))
