"""Which hosts are public, and whose certificates are trusted."""

import os
import socket
import ssl
import urllib.request
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import unquote

import certifi

from gemdocs_hooks.build.origins.base import PrivateAddressError, label, shown
from gemdocs_hooks.build.origins.location import host_of
from gemdocs_hooks.core.errors import GemdocsError

_CA_VARIABLES = ("NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE")
_NAT64 = ip_network("64:ff9b::/96")
_PRIVATE_DOMAINS = (".localhost", ".local", ".internal", ".home.arpa")


def tls_context(*more_bundles: str) -> ssl.SSLContext:
    """Trusts the system's authorities (or SSL_CERT_FILE), certifi's, and a company's own."""
    context = ssl.create_default_context()
    named = [os.environ.get(variable, "") for variable in _CA_VARIABLES]
    for bundle in filter(os.path.isfile, (certifi.where(), *named, *more_bundles)):
        context.load_verify_locations(bundle)
    return context


def public_addresses(url: str) -> list[str]:
    """The addresses of a URL's host, or none if only a proxy can resolve its name.

    Raises PrivateAddressError if one of them is private.
    """
    host = unquote(host_of(url))
    addresses = addresses_of(host)
    for address in map(unwrapped, addresses):
        if not address.is_global:
            raise refusal(url, f"{label(host)} is at the private address {address}")
    if addresses:
        return addresses
    if is_private_name(host):
        raise refusal(url, f"{label(host)} is a name in a private network")
    if url.lower().startswith("http") and urllib.request.getproxies().keys() - {"no"}:
        return []
    raise GemdocsError(
        f"The host {label(host)} cannot be found.",
        "Check the network. If only your own configuration knows the name, add the source again.",
    )


def addresses_of(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def refusal(url: object, reason: str) -> PrivateAddressError:
    return PrivateAddressError(
        f"{shown(url)} was not contacted: {reason}.", "This source may use public addresses only."
    )


def is_private_host(host: str) -> bool:
    """As far as shows without looking the name up."""
    try:
        return not unwrapped(host.strip("[]")).is_global
    except ValueError:
        return is_private_name(host)


def is_private_name(host: str) -> bool:
    name = host.rstrip(".")
    last_label = name.rpartition(".")[2]
    is_number = last_label.isdigit() or last_label.startswith("0x")  # an address such as 127.1
    return "." not in name or is_number or name.endswith(_PRIVATE_DOMAINS)


def unwrapped(text: str) -> IPv4Address | IPv6Address:
    """The address, or the IPv4 address that it wraps."""
    address = ip_address(text)
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
