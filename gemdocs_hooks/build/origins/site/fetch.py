"""Polite HTTP with limits on time, size, redirects and tries."""

import asyncio
import base64
import gzip
import io
import re
import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass, replace
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property

import httpx

from gemdocs_hooks.build.origins.base import HostBusyError, label, shown, too_large
from gemdocs_hooks.build.origins.site.connections import RefusedError, Routes
from gemdocs_hooks.build.store.shelf import MAX_WAIT
from gemdocs_hooks.core.errors import GemdocsError

USER_AGENT = "gemdocs (documentation indexer for Gemini CLI)"
REQUEST_DEADLINE = 30.0
MAX_HOPS = 5
TRIES = 3
FIRST_PAUSE = 0.25
MAX_SLEEP = 10.0
GONE = (404, 410)

_HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/markdown, text/plain;q=0.9, text/html;q=0.8, */*;q=0.5",
    "Accept-Encoding": "gzip",
}
_HTML = re.compile(
    r"(?:\s|<\?xml[^>]*>|<!--(?>.*?-->))*+<(?:!doctype html|html)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


class FetchError(GemdocsError):
    """A request that failed. A `passing` failure may well be over by the next try."""

    def __init__(self, url: object, reason: str, status: int = 0, passing: bool = False) -> None:
        remedy = "Check the network, and try again." if passing else "Check the address."
        super().__init__(f"{shown(url)} cannot be read: {label(reason)}.", remedy)
        self.reason, self.status, self.passing = reason, status, passing


@dataclass(frozen=True)
class Reply:
    url: httpx.URL  # after redirects
    status: int
    headers: httpx.Headers
    body: bytes
    asked: httpx.URL

    @cached_property
    def response(self) -> httpx.Response:
        kind = [pair for pair in self.headers.raw if pair[0].lower() == b"content-type"]
        return httpx.Response(200, headers=kind, content=self.body)

    @cached_property
    def text(self) -> str:
        try:
            return self.response.text.removeprefix("\ufeff").replace("\r\n", "\n")
        except (TypeError, ValueError, AssertionError):  # codecs such as "hex" make no text
            raise FetchError(self.url, "its charset is not one for text") from None

    @cached_property
    def is_html(self) -> bool:
        """Whether it is an HTML page. Markdown too may begin with a tag."""
        if _HTML.match(self.text):
            return True
        text = self.text.strip()
        if text[:1] + text[-1:] != "<>" or re.search(r"\n\n#+ ", text):
            return False
        # The outer tags are optional.
        return "html" in self.headers.get("content-type", "") or "</body>" in text.lower()


class Fetcher:
    def __init__(self, entry: httpx.URL, was_public: bool, public_only: bool) -> None:
        self._login = f"{entry.username}:{entry.password}" if entry.userinfo else ""
        self.entry = entry.copy_with(userinfo=b"", fragment=None)
        self.routes = Routes(self.entry, was_public, public_only)
        self._paused_until: dict[bytes, float] = {}

    async def get(
        self,
        url: httpx.URL,
        limit: int,
        allowed: Callable[[httpx.URL], bool] = lambda url: True,
        validators: Mapping[str, str] | None = None,
    ) -> Reply:
        """A 200 reply, or a 304 to `validators`. Redirects are followed where `allowed`."""
        asked = url
        for _ in range(MAX_HOPS + 1):
            reply = await self._persist(url, limit, validators or {})
            if reply.status == 200 or (reply.status == 304 and validators):
                return replace(reply, asked=asked)
            if reply.status not in (301, 302, 303, 307, 308) or "location" not in reply.headers:
                raise FetchError(asked, f"HTTP {reply.status}", reply.status)
            target = resolve_link(url, reply.headers["location"])
            if target is None:
                raise FetchError(asked, "it redirects to something other than an http(s) URL")
            if (url.scheme, target.scheme) == ("https", "http"):
                raise FetchError(asked, "it redirects from https to http")
            if not allowed(target):
                raise FetchError(asked, f"it redirects to another host, {target.netloc.decode()}")
            url = target
        raise FetchError(asked, f"more than the limit of {MAX_HOPS} redirects")

    async def _persist(self, url: httpx.URL, limit: int, validators: Mapping[str, str]) -> Reply:
        for attempt in range(TRIES):
            await asyncio.sleep(FIRST_PAUSE * (2**attempt - 1))
            await self._wait_for(url.netloc)
            try:
                async with asyncio.timeout(REQUEST_DEADLINE):
                    reply = await self._request(url, limit, validators)
            except TimeoutError:
                reason = f"no whole answer within the limit of {REQUEST_DEADLINE:g} seconds"
                break
            except (httpx.TransportError, OSError) as error:
                reason = str(error) or type(error).__name__
                continue
            except (RefusedError, ValueError, ImportError) as error:  # or an unusable proxy
                raise FetchError(url, str(error)) from None
            if reply.status < 500 and reply.status not in (408, 429):
                return reply
            reason = f"HTTP {reply.status}"
            until = time.monotonic() + _retry_after(reply.headers.get("retry-after", ""))
            self._paused_until[url.netloc] = max(until, self._paused_until.get(url.netloc, 0))
        await self._wait_for(url.netloc)
        raise FetchError(url, reason, passing=True)

    async def _wait_for(self, host: bytes) -> None:
        while (pause := self._paused_until.get(host, 0) - time.monotonic()) > 0:
            if pause > MAX_SLEEP:
                raise HostBusyError(host.decode(), pause)
            await asyncio.sleep(pause)

    async def _request(self, url: httpx.URL, limit: int, validators: Mapping[str, str]) -> Reply:
        headers = {**_HEADERS, **validators}
        # The redirect rules forbid a downgrade, so the same host and port is the same origin.
        if self._login and url.netloc == self.entry.netloc and url.scheme >= self.entry.scheme:
            headers["Authorization"] = f"Basic {base64.b64encode(self._login.encode()).decode()}"
        body = bytearray()
        async with aclosing(await self.routes.send(url, headers)) as response:
            # Raw, because httpx would inflate a whole chunk before we could count it.
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > limit:
                    break
        data = _inflate(url, bytes(body), limit) if response.status_code == 200 else b""
        return Reply(url, response.status_code, response.headers, data, url)


def resolve_link(base: httpx.URL, link: str) -> httpx.URL | None:
    """The http(s) address that a link means, with no fragment or login."""
    try:
        url = base.join(link.strip().partition("#")[0])
        if (
            url.scheme not in ("http", "https")
            or not url.host
            or (url.port or 0) not in range(65536)
        ):
            return None
        return url.copy_with(userinfo=b"") if url.userinfo else url
    except (httpx.InvalidURL, ValueError):
        return None


def validators_of(etag: str, last_modified: str) -> dict[str, str]:
    both = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    return {name: value for name, value in both.items() if value and value.isascii()}


def _inflate(url: httpx.URL, data: bytes, limit: int) -> bytes:
    for _ in ("a compressed transfer", "of a .gz file"):
        if data.startswith(b"\x1f\x8b") and len(data) <= limit:
            try:
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
            except (OSError, EOFError, zlib.error):
                raise FetchError(url, "its gzip data is damaged", passing=True) from None
    if len(data) > limit:
        raise FetchError(url, too_large(limit))
    return data


def _retry_after(value: str) -> float:
    """Seconds to wait. A value that is neither a number nor a date asks for none."""
    try:
        date = parsedate_tz(value)
        seconds = mktime_tz(date) - time.time() if date else int(value)
    except (ValueError, OverflowError):
        return 0.0
    return min(max(seconds, 0), MAX_WAIT)
