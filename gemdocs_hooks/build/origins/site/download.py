"""Fetches the pages of a listing, and decides what a failure means for each."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import httpx

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.kinds import page_format
from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.base import HostBusyError
from gemdocs_hooks.build.origins.site import addresses
from gemdocs_hooks.build.origins.site.fetch import GONE, FetchError, Reply, validators_of
from gemdocs_hooks.build.origins.site.listing import Listed, Listing
from gemdocs_hooks.build.store.shelf import Page, digest_of

CONCURRENCY = 6
MAX_FAILURES_IN_A_ROW = 30
MIN_REPEATS = 3
LARGE_HTML = base.MB // 4


class Download:
    def __init__(self, listing: Listing, entries: list[Listed]) -> None:
        self.listing, self.visit, self.found = listing, listing.visit, listing.report
        self.entries = entries
        self.twin_form = self.visit.learnt.get("twin")
        self.fetched: dict[str, Page] = {}  # by the path that the listing gives
        self.gone: set[str] = set()
        self.failures: list[FetchError] = []
        self._failures_in_a_row = 0
        pages = self.visit.stored.values()
        self.stored = {name: page for page in pages for name in (page.path, *page.aliases)}

    async def run(self, deadline: float) -> None:
        """Fetch until done, or until that time on the loop's clock."""
        waiting = iter(self.entries)
        try:
            async with asyncio.timeout_at(deadline):
                if self.twin_form is None:
                    self.twin_form = await self._learn_twin_form()
                async with asyncio.TaskGroup() as group:
                    for _ in range(CONCURRENCY):
                        group.create_task(self._work(waiting))
        except TimeoutError:
            self.found.error = "The refresh reached its time limit. The next one goes on from here."
        except ExceptionGroup as errors:
            error = errors.exceptions[0]
            if not isinstance(error, HostBusyError | FetchError):
                raise error from None
            self.found.error = str(error)
            self.found.retry_after = error.seconds if isinstance(error, HostBusyError) else 0.0
        self._reject_repeats()
        if self.failures and not self.found.error:
            summary = (
                f"{len(self.failures)} of {len(self.entries)} pages failed. {self.failures[0]}"
            )
            if len(self.failures) * 2 > len(self.entries):
                self.found.error = summary
            elif any(error.passing for error in self.failures):
                self.found.warning = summary

    async def _work(self, waiting: Iterator[Listed]) -> None:
        for entry in waiting:
            try:
                self.fetched[entry.path] = await self._page(entry)
                self._failures_in_a_row = 0
            except FetchError as error:
                self._fail(entry, error)
                self._failures_in_a_row += error.passing
                if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
                    raise
            done = len(self.fetched) + len(self.gone) + len(self.failures)
            self.visit.progress(done, len(self.entries))

    def _fail(self, entry: Listed, error: FetchError) -> None:
        self.found.skip(entry.path, error.reason)
        if error.status in GONE:
            self.gone.add(entry.path)
        else:
            self.failures.append(error)

    async def _get(self, url: httpx.URL, known: Page | None = None) -> Reply:
        get, holds = self.listing.fetcher.get, self.listing.site.holds
        validators = validators_of(known.etag, known.last_modified) if known else None
        reply = await get(url, base.MAX_PAGE_BYTES, holds, validators)
        if reply.status == 304 and known and str(reply.url) != known.origin:
            return await self._get(url)  # those validators were another address's
        if "\0" in reply.text:
            raise FetchError(url, "it is not text")
        if addresses.is_twin(url) and reply.is_html:
            raise FetchError(url, "it is an HTML page, where Markdown was due")
        return reply

    async def _learn_twin_form(self) -> str:
        """How this site names the Markdown twin of a page, or "" if it has none."""
        plain = [entry.url for entry in self.entries if not addresses.is_twin(entry.url)]
        for form in addresses.TWIN_FORMS if plain else ():
            try:
                reply = await self._get(addresses.twin(plain[len(plain) // 2], form))
            except FetchError:
                continue
            if addresses.is_twin(reply.url) and reply.text.strip():
                return form
        return ""

    async def _page(self, entry: Listed) -> Page:
        stored = self.stored.get(entry.path)
        known = self.visit.known.get(stored.path) if stored else None
        if known and self.visit.fresh_since < known.fetched <= time.time():
            return known
        twin_gone = False
        if self.twin_form and not addresses.is_twin(entry.url) and not (known and known.converted):
            twin = addresses.twin(entry.url, self.twin_form)
            try:
                return await self._read(entry, twin, await self._get(twin, known), known)
            except FetchError as error:
                twin_gone = error.status in GONE
                if error.passing or (stored and stored.origin == str(twin) and not twin_gone):
                    raise
        reply = await self._get(entry.url, known)
        if stored and not stored.converted and reply.is_html and not twin_gone:
            raise FetchError(entry.url, "it is an HTML page, where Markdown was due")
        return await self._read(entry, entry.url, reply, known)

    async def _read(
        self, entry: Listed, asked: httpx.URL, reply: Reply, known: Page | None
    ) -> Page:
        summary = base.label(entry.summary)
        if known and reply.status == 304:
            title = base.label(entry.title) or known.title
            return replace(known, title=title, summary=summary, fetched=time.time())
        title, published, text = "", "", reply.text
        if reply.is_html:
            title, published, text = await _convert(reply)
        if not text.strip() and (reply.is_html or (known and known.digest != digest_of(b""))):
            raise FetchError(asked, "it has no text")
        moved = addresses.key_of(reply.url) != addresses.key_of(asked)
        page = Page(
            self.listing.site.names(reply.url)[0] if moved else entry.path,
            addresses.human(reply.url if moved or asked == entry.url else entry.url),
            entry.title or title,
            summary,
            origin=str(reply.url),
            etag=reply.headers.get("etag", ""),
            last_modified=reply.headers.get("last-modified", ""),
            converted=reply.is_html,
            published=published or entry.published,
        )
        return self.found.read(page, text)

    def _reject_repeats(self) -> None:
        """A login page or an app's empty shell is one body at many addresses."""
        groups: defaultdict[str, list[Listed]] = defaultdict(list)
        for entry in self.entries:
            if page := self.fetched.get(entry.path):
                groups[page.digest].append(entry)
        for digest, group in groups.items():
            if len(group) < MIN_REPEATS:
                continue
            was = Counter(self.stored[e.path].digest for e in group if e.path in self.stored)
            converted = self.fetched[group[0].path].converted
            most = len(group) * 2 > len(self.fetched) and (
                converted or len(group) > 2 * MIN_REPEATS
            )
            if digest not in was and (most or len(was) >= MIN_REPEATS):
                for entry in group:
                    del self.fetched[entry.path]
                    self._fail(entry, FetchError(entry.url, f"{len(group)} pages have one body"))


async def _convert(reply: Reply) -> tuple[str, str, str]:
    convert = page_format(".html").convert
    original = Original(reply.body, url=str(reply.url), charset=reply.response.charset_encoding)
    try:
        if len(reply.body) > LARGE_HTML:  # or the other requests would run out of time meanwhile
            return await asyncio.to_thread(convert, original)
        return convert(original)
    except ValueError as error:
        raise FetchError(reply.url, str(error)) from None
