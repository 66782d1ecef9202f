"""Polite HTTP with limits on time, size, redirects and tries."""

import asyncio
import base64
import gzip
import io
import time
import zlib
from collections.abc import Awaitable, Callable, Mapping
from contextlib import aclosing
from dataclasses import replace
from email.utils import mktime_tz, parsedate_tz

import httpx

from gemdocs_hooks.build.origins.base import HostBusyError, too_large
from gemdocs_hooks.build.origins.site.addresses import is_elsewhere, leads_back, resolve_link
from gemdocs_hooks.build.origins.site.connections import RefusedError, Routes
from gemdocs_hooks.build.origins.site.reply import FetchError, HttpReply, NotAPageError
from gemdocs_hooks.build.store.shelf import MAX_WAIT

AGENT_NAME = "gemdocs"
REQUEST_DEADLINE = 30.0
MAX_HOPS = 5
TOO_MANY_HOPS = f"more than the limit of {MAX_HOPS} redirects"
TRIES = 3
FIRST_PAUSE = 0.25
MAX_SLEEP = 10.0

Objection = Callable[[httpx.URL], Awaitable[str]]
"""Says why a redirect to an address must not be followed, or gives "" if it may."""

_WHOLE = (200, 203)  # with 203, a proxy says that it has handled the body
_PERMANENT = (301, 308)
_TEMPORARY = (302, 303, 307)
_HEADERS = {
    "User-Agent": f"{AGENT_NAME} (documentation indexer for Gemini CLI)",
    "Accept": "text/markdown, text/plain;q=0.9, text/html;q=0.8, */*;q=0.5",
    "Accept-Encoding": "gzip",
}


class Fetcher:
    def __init__(self, entry: httpx.URL, was_public: bool, public_only: bool) -> None:
        self._login = f"{entry.username}:{entry.password}" if entry.userinfo else ""
        self.entry = entry.copy_with(userinfo=b"", fragment=None)
        self.routes = Routes(self.entry, was_public, public_only)
        self._cookies = httpx.Cookies()
        self._paused_until: dict[bytes, float] = {}

    async def get(
        self,
        url: httpx.URL,
        limit: int,
        objection: Objection | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> HttpReply:
        """A whole reply, or a 304 to the validators among the `headers`."""
        asked = url
        headers = headers or {}
        is_temporary = False
        for _ in range(MAX_HOPS + 1):
            reply = await self._persist(url, limit, headers)
            if _is_final(reply, headers):
                return replace(reply, asked=asked, is_temporary=is_temporary)
            is_temporary = is_temporary or reply.status in _TEMPORARY
            url = _redirect_target(asked, reply)
            await check_hop(asked, reply.url, url, objection)
        raise NotAPageError(asked, TOO_MANY_HOPS)

    async def _persist(self, url: httpx.URL, limit: int, headers: Mapping[str, str]) -> HttpReply:
        for attempt in range(TRIES):
            await asyncio.sleep(FIRST_PAUSE * (2**attempt - 1))
            await self._wait_for(url.netloc)
            try:
                async with asyncio.timeout(REQUEST_DEADLINE):
                    reply = await self._request(url, limit, headers)
            except TimeoutError:
                reason = f"no whole answer within the limit of {REQUEST_DEADLINE:g} seconds"
                break
            except (httpx.TransportError, OSError) as error:
                reason = str(error) or type(error).__name__
                continue
            except (RefusedError, ValueError) as error:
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

    async def _request(self, url: httpx.URL, limit: int, headers: Mapping[str, str]) -> HttpReply:
        request = httpx.Request("GET", url, cookies=self._cookies or None)
        headers = {**_HEADERS, **headers, **self._credentials(request)}
        body = bytearray()
        async with aclosing(await self.routes.send(url, headers)) as response:
            if "set-cookie" in response.headers:
                response.request = request  # cookies go by the host's name, not by its address
                self._cookies.extract_cookies(response)
            # Raw, because httpx would inflate a whole chunk before we could count it.
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > limit:
                    break
        data = _inflate(url, bytes(body), limit) if response.status_code in _WHOLE else b""
        return HttpReply(url, response.status_code, response.headers, data, url)

    def _credentials(self, request: httpx.Request) -> dict[str, str]:
        headers = {}
        if "cookie" in request.headers:
            headers["Cookie"] = request.headers["cookie"]
        # The redirect rules forbid a downgrade, so the same host and port is the same origin.
        url = request.url
        if self._login and url.netloc == self.entry.netloc and url.scheme >= self.entry.scheme:
            headers["Authorization"] = f"Basic {base64.b64encode(self._login.encode()).decode()}"
        return headers


async def check_hop(
    asked: httpx.URL, source: httpx.URL, target: httpx.URL, objection: Objection | None
) -> None:
    """Raises NotAPageError unless the request for `asked` may go on from `source` to `target`."""
    if source.scheme == "https" and target.scheme == "http":
        raise NotAPageError(asked, "it redirects from https to http")
    reason = await objection(target) if objection else ""
    if reason:
        raise NotAPageError(asked, reason)


def validators_of(etag: str, last_modified: str) -> dict[str, str]:
    both = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    return {name: value for name, value in both.items() if value and value.isascii()}


def _is_final(reply: HttpReply, sent: Mapping[str, str]) -> bool:
    if reply.status == 304:
        return "If-None-Match" in sent or "If-Modified-Since" in sent
    return reply.status in _WHOLE


def _redirect_target(asked: httpx.URL, reply: HttpReply) -> httpx.URL:
    if reply.status not in _PERMANENT + _TEMPORARY or "location" not in reply.headers:
        raise _error_for(asked, reply)
    target = resolve_link(reply.url, reply.headers["location"])
    if target is None:
        raise NotAPageError(asked, "it redirects to something other than an http(s) URL")
    return target


def _error_for(asked: httpx.URL, reply: HttpReply) -> FetchError:
    reason = f"HTTP {reply.status}"
    is_turned_away = reply.status == 401 and is_elsewhere(reply.url, asked)
    if is_turned_away or leads_back(reply.url, asked):
        # Whatever a sign-in page answers says nothing of the page that was asked for.
        return NotAPageError(asked, f"it redirects to {reply.url.path}, which answers {reason}")
    if reply.status < 300:  # such as the 202 of a check for robots
        return NotAPageError(asked, reason, reply.status)
    return FetchError(asked, reason, reply.status)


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
