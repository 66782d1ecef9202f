"""What the robots.txt of a site's hosts allows. Each is read once, and only when it is needed."""

import asyncio
from contextlib import suppress

import httpx
from protego import Protego

from gemdocs_hooks.build.origins.base import MAX_PAGE_BYTES
from gemdocs_hooks.build.origins.site.addresses import resolve_link, site_name, with_path
from gemdocs_hooks.build.origins.site.fetch import AGENT_NAME, Fetcher
from gemdocs_hooks.build.origins.site.reply import FetchError

FORBIDDEN = "robots.txt forbids it"


class Robots:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._by_host: dict[bytes, Protego | FetchError] = {}
        self._reading = asyncio.Lock()

    async def allows(self, url: httpx.URL) -> bool:
        """Raises FetchError while the file is down, which forbids a crawl (RFC 9309)."""
        rules = await self._rules(url)
        return rules.can_fetch(str(url), AGENT_NAME)

    async def forbids(self, url: httpx.URL) -> bool:
        """Whether the file can be read, and says so."""
        with suppress(FetchError):
            return not await self.allows(url)
        return False

    async def sitemaps(self, base: httpx.URL) -> list[httpx.URL]:
        """Those that the file names on its own host."""
        try:
            rules = await self._rules(base)
        except FetchError:
            return []
        named = []
        for link in rules.sitemaps:
            url = resolve_link(base, link)
            if url and site_name(url) == site_name(base):
                named.append(url.copy_with(scheme=base.scheme))
        return named

    async def _rules(self, url: httpx.URL) -> Protego:
        async with self._reading:
            if url.netloc not in self._by_host:
                self._by_host[url.netloc] = await self._read(url)
        rules = self._by_host[url.netloc]
        if isinstance(rules, FetchError):
            raise rules
        return rules

    async def _read(self, url: httpx.URL) -> Protego | FetchError:
        try:
            reply = await self._fetcher.get(with_path(url, "/robots.txt"), MAX_PAGE_BYTES)
            return Protego.parse(reply.text)
        except FetchError as error:
            return error if error.passing else Protego.parse("")
