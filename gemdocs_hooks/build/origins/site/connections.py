"""Which address a request goes to, whether it may, and through which proxy."""

import asyncio
import os
import socket
import ssl
import urllib.request
from functools import cache, cached_property
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import certifi
import httpx

CONNECT_TIMEOUT = 10
_CA_VARIABLES = ("NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE")
_NAT64 = ip_network("64:ff9b::/96")


class RefusedError(Exception):
    """A request that must not be made."""


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def open_transport(tls: ssl.SSLContext, proxy: str | None) -> httpx.AsyncBaseTransport:
    return httpx.AsyncHTTPTransport(verify=tls, proxy=proxy)


class Routes:
    """Connections for one source. A host is resolved once, and reached at the checked addresses."""

    def __init__(self, entry: httpx.URL, private: bool | None) -> None:
        self.entry = entry
        self.private = private  # None until the entry's own addresses have decided it
        self._proxy_for = cache(_proxy_for)
        self._addresses: dict[str, list[str]] = {}
        self._transports: dict[tuple[str, bytes], httpx.AsyncBaseTransport] = {}

    async def send(self, url: httpx.URL, headers: dict[str, str]) -> httpx.Response:
        proxy = self._proxy_for(url.scheme, url.netloc.decode())
        addresses = await self._checked_addresses(url, proxied=bool(proxy))
        transport = self._transport(url, proxy)
        if proxy:
            return await transport.handle_async_request(httpx.Request("GET", url, headers=headers))

        async def send_to(address: str) -> httpx.Response:
            request = httpx.Request(
                "GET",
                url.copy_with(host=address),
                headers=headers | {"Host": url.netloc.decode()},
                extensions={
                    "sni_hostname": url.raw_host.decode(),
                    "timeout": {"connect": CONNECT_TIMEOUT},
                },
            )
            return await transport.handle_async_request(request)

        *others, last = addresses
        for address in others:
            try:
                return await send_to(address)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                addresses.sort(key=address.__eq__)  # the next request tries this one last
        return await send_to(last)

    async def close(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()

    async def _checked_addresses(self, url: httpx.URL, proxied: bool) -> list[str]:
        host = url.raw_host.decode()
        if host not in self._addresses:
            try:
                found = await resolve(host)
            except OSError:
                if not proxied:
                    raise
                found = []  # behind a proxy, often only the proxy can resolve names
            if self.private is None:
                self.private = bool(found) and not any(_plain(a).is_global for a in found)
            for address in map(_plain, found):
                near = self.private and (url.host == self.entry.host or not address.is_link_local)
                if not (address.is_global or near):
                    raise RefusedError(f"{url.host} is at the private address {address}")
            self._addresses[host] = found
        return self._addresses[host]

    def _transport(self, url: httpx.URL, proxy: str | None) -> httpx.AsyncBaseTransport:
        # One for each host, or a connection verified for one name would serve its neighbours.
        key = (url.scheme, url.netloc)
        if key not in self._transports:
            unused = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # spares loading the authorities
            self._transports[key] = open_transport(
                self._tls if url.scheme == "https" else unused, proxy
            )
        return self._transports[key]

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        """Trusts the system's authorities (or SSL_CERT_FILE), certifi's, and a company's own."""
        context = ssl.create_default_context()
        for bundle in (certifi.where(), *filter(None, map(os.environ.get, _CA_VARIABLES))):
            if os.path.isfile(bundle):
                context.load_verify_locations(bundle)
        return context


def _plain(text: str) -> IPv4Address | IPv6Address:
    """The address, or the IPv4 address that it wraps."""
    address = ip_address(text)
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _proxy_for(scheme: str, host: str) -> str | None:
    proxies = urllib.request.getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
