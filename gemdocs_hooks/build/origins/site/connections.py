"""Which address a request goes to, whether it may, and through which proxy."""

import asyncio
import socket
import ssl
import urllib.request
from contextlib import suppress
from functools import cache, cached_property
from ipaddress import ip_address

import httpx
from socksio import SOCKSError

from gemdocs_hooks.build.origins.network import is_private_name, refusal, tls_context, unwrapped

CONNECT_TIMEOUT = 10
_PROXY_KINDS = ("http", "https", "socks5", "socks5h")


class RefusedError(Exception):
    """A request that must not be made."""


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def open_transport(tls: ssl.SSLContext, proxy: str | None) -> httpx.AsyncBaseTransport:
    return httpx.AsyncHTTPTransport(verify=tls, proxy=proxy)


class Routes:
    """Connections for one source. A host is resolved once, and reached at the checked addresses."""

    def __init__(self, entry: httpx.URL, was_public: bool, public_only: bool) -> None:
        self.entry = entry
        self.public_only = public_only
        # None until the entry's own addresses have decided it. A source that was public stays so,
        # whatever its name resolves to later.
        self.private: bool | None = False if was_public or public_only else None
        self._proxy_for = cache(_proxy_for)
        self._addresses: dict[str, list[str]] = {}
        self._transports: dict[tuple[str, bytes], httpx.AsyncBaseTransport] = {}

    async def send(self, url: httpx.URL, headers: dict[str, str]) -> httpx.Response:
        proxy = self._proxy_for(url.scheme, url.netloc.decode())
        addresses = await self._checked_addresses(url, proxied=bool(proxy))
        transport = self._transport(url, proxy)
        if proxy:
            return await _send_by_proxy(transport, httpx.Request("GET", url, headers=headers))
        *others, last = addresses
        for address in others:
            try:
                return await transport.handle_async_request(_request_to(address, url, headers))
            except (httpx.ConnectError, httpx.ConnectTimeout):
                addresses.sort(key=address.__eq__)  # the next request tries this one last
        return await transport.handle_async_request(_request_to(last, url, headers))

    async def close(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()

    async def _checked_addresses(self, url: httpx.URL, proxied: bool) -> list[str]:
        host = url.raw_host.decode()
        if host not in self._addresses:
            addresses = await _addresses_of(host, proxied)
            if self.public_only and not addresses and is_private_name(host):
                raise self._refusal(url, f"{url.host} is a name in a private network")
            self._check(url, addresses)
            self._addresses[host] = addresses
        return self._addresses[host]

    def _check(self, url: httpx.URL, addresses: list[str]) -> None:
        private = [address for address in map(unwrapped, addresses) if not address.is_global]
        if self.private is None:
            self.private = bool(private) and len(private) == len(addresses)
        for address in private:
            is_near = url.host == self.entry.host or not address.is_link_local
            if not (self.private and is_near):
                raise self._refusal(url, f"{url.host} is at the private address {address}")

    def _refusal(self, url: httpx.URL, reason: str) -> Exception:
        if self.public_only and url.host == self.entry.host:
            return refusal(self.entry, reason)
        return RefusedError(reason)

    def _transport(self, url: httpx.URL, proxy: str | None) -> httpx.AsyncBaseTransport:
        # One for each host, or a connection verified for one name would serve its neighbours.
        key = (url.scheme, url.netloc)
        if key not in self._transports:
            unused = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # spares loading the authorities
            tls = self._tls if url.scheme == "https" else unused
            self._transports[key] = open_transport(tls, proxy)
        return self._transports[key]

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return tls_context()


async def _send_by_proxy(
    transport: httpx.AsyncBaseTransport, request: httpx.Request
) -> httpx.Response:
    """A failure names the proxy, or the user would look for it in the site."""
    try:
        return await transport.handle_async_request(request)
    except (httpx.ConnectError, httpx.ProxyError, SOCKSError) as error:
        raise httpx.ProxyError(f"the proxy failed ({error})") from None


def _request_to(address: str, url: httpx.URL, headers: dict[str, str]) -> httpx.Request:
    return httpx.Request(
        "GET",
        url.copy_with(host=address),
        headers=headers | {"Host": url.netloc.decode()},
        extensions={"sni_hostname": url.raw_host.decode(), "timeout": {"connect": CONNECT_TIMEOUT}},
    )


async def _addresses_of(host: str, proxied: bool) -> list[str]:
    """None at all if only the proxy can resolve the name, as is usual behind one."""
    name = host.rstrip(".")
    with suppress(ValueError):
        return [str(ip_address(name))]
    try:
        return await resolve(host)
    except OSError:
        if name.rpartition(".")[2] == "localhost":
            return ["127.0.0.1"]  # as a browser or a proxy takes it (RFC 6761)
        if proxied:
            return []
        raise


def _proxy_for(scheme: str, host: str) -> str | None:
    proxies = urllib.request.getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(host):
        return None
    kind, found, address = proxy.partition("://")
    if not found:
        return f"http://{proxy}"
    if kind == "socks":  # as GNOME's settings write it
        return f"socks5://{address}"
    if kind.lower() not in _PROXY_KINDS:
        raise RefusedError(f"the proxy is {kind}://, and not one of {', '.join(_PROXY_KINDS)}")
    return proxy
