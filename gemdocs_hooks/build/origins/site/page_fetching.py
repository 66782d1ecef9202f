"""Fetches one page of a site, and gives its Markdown if its type is that of a page."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

import httpx

from gemdocs_hooks.build.formats.base import Converted, Original
from gemdocs_hooks.build.formats.kinds import page_format
from gemdocs_hooks.build.origins import base
from gemdocs_hooks.build.origins.site import addresses
from gemdocs_hooks.build.origins.site.fetch import MAX_HOPS, TOO_MANY_HOPS, check_hop, validators_of
from gemdocs_hooks.build.origins.site.html_page import HtmlPage
from gemdocs_hooks.build.origins.site.listing import Listing
from gemdocs_hooks.build.origins.site.reply import (
    GONE,
    EmptyPageError,
    FetchError,
    HttpReply,
    NotAPageError,
)
from gemdocs_hooks.build.origins.site.robots import FORBIDDEN
from gemdocs_hooks.build.store.shelf import Page

LARGE_HTML = base.MB // 4
MAX_ASKED_IF_GONE = 5
NO_SUCH_PAGE = "gemdocs-no-such-page"
HTML_FOR_MARKDOWN = "it is an HTML page, where Markdown was due"

_FOR_LINKS = {"Accept": "text/html, */*;q=0.5"}


@dataclass(frozen=True)
class Fetched:
    reply: HttpReply
    html: HtmlPage | None
    is_forwarded: bool  # by a redirect that is written in HTML

    async def converted(self) -> Converted:
        reply = self.reply
        if not self.html:
            return Converted("", "", reply.text)
        convert = page_format(".html").convert
        original = Original(reply.body, url=str(reply.url), charset=reply.charset)
        try:
            if len(reply.body) > LARGE_HTML:  # or the other requests would run out of time
                return await asyncio.to_thread(convert, original)
            return convert(original)
        except ValueError as error:
            raise FetchError(reply.url, str(error)) from None

    def check_type(self) -> None:
        """Raises NotAPageError if the reply is of a type that no page has."""
        asked = self.reply.asked
        if self.reply.is_binary:
            raise NotAPageError(asked, "it is not text")
        if self.reply.is_data:
            raise NotAPageError(asked, "it is JSON or XML, where a page was due")
        if not self.html:
            return
        if addresses.is_twin(asked):
            raise NotAPageError(asked, HTML_FOR_MARKDOWN)
        if self.html.is_sign_in:
            raise NotAPageError(asked, "it is an HTML page that asks for a password")
        if self.html.is_shell:
            raise EmptyPageError(asked, "it is an HTML page with next to no text of its own")


class PageReader:
    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self._usual = _FOR_LINKS if listing.is_crawl else {}

    async def get(self, url: httpx.URL, known: Page | None = None) -> Fetched:
        """The reply at the end of all redirects. It is a 304 if `known` is still right."""
        if known:
            validators = validators_of(known.etag, known.last_modified)
            fetched = await self._follow(url, self._usual | validators)
            # Validators hold for one address only.
            if fetched.reply.status != 304 or str(fetched.reply.url) == known.origin:
                return fetched
        return await self._follow(url, self._usual)

    async def text_at(self, url: httpx.URL) -> str:
        """The Markdown of a page that the site did not list, or "" if there is none to be had."""
        if await self._listing.robots.forbids(url):
            return ""
        return await self.text_again(url)

    async def text_again(self, url: httpx.URL) -> str:
        try:
            fetched = await self.get(url)
            fetched.check_type()
            return (await fetched.converted()).markdown
        except FetchError:
            return ""

    async def are_gone(self, urls: Collection[httpx.URL]) -> bool:
        """Whether the site says that these pages are no more. A few stand for all."""
        step = len(urls) // MAX_ASKED_IF_GONE + 1
        for url in list(urls)[::-step]:
            if not self._listing.invites and await self._listing.robots.forbids(url):
                return False
            try:
                await self.get(url)
            except FetchError as error:
                if error.status in GONE:
                    continue
            return False
        return True

    async def _follow(self, asked: httpx.URL, headers: Mapping[str, str]) -> Fetched:
        """Follows the redirects that are written in HTML too."""
        objection = partial(self._objection, asked)
        url = asked
        is_temporary = False
        for _ in range(MAX_HOPS + 1):
            reply = await self._listing.fetcher.get(url, base.MAX_PAGE_BYTES, objection, headers)
            is_temporary = is_temporary or reply.is_temporary
            reply = replace(reply, asked=asked, is_temporary=is_temporary)
            html = HtmlPage(reply) if reply.is_html else None
            forward = html.forward if html else None
            if forward is None or forward == reply.url:
                return Fetched(reply, html, is_forwarded=url != asked)
            url = self._listing.site.adopt(forward)
            await check_hop(asked, reply.url, url, objection)
        raise NotAPageError(asked, TOO_MANY_HOPS)

    async def _objection(self, asked: httpx.URL, target: httpx.URL) -> str:
        listing = self._listing
        reason = await listing.objection(target)
        if reason:
            return reason
        # A list of links invites its reader to its pages, however their addresses are spelt.
        is_invited = (
            addresses.address_key(target) == addresses.address_key(asked) and listing.invites
        )
        if not is_invited and await listing.robots.forbids(target):
            return f"it redirects to {target.path}, and {FORBIDDEN}"
        return ""


def missing_neighbour(url: httpx.URL) -> httpx.URL:
    """An address of the same form, at which no site has a page."""
    name = addresses.last_segment(url, escaped=True)
    path = addresses.path_of(url)
    if not name:
        return addresses.with_path(url, f"/{NO_SUCH_PAGE}{path}")
    before, _, after = path.rpartition(f"/{name}")
    return addresses.with_path(url, f"{before}/{NO_SUCH_PAGE}{after}")
