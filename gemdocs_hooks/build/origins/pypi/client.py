"""Asks indexes for a package's files, and downloads one."""

import hashlib
import io
import netrc
import os
import re
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, Self
from urllib.parse import urlsplit
from urllib.request import url2pathname

import httpx
from packaging.specifiers import SpecifierSet

from gemdocs_hooks.build.origins import network
from gemdocs_hooks.build.origins.base import MB, Visit, label, shown, too_large
from gemdocs_hooks.build.origins.programs import DEADLINE
from gemdocs_hooks.build.origins.pypi import index_settings, listings
from gemdocs_hooks.build.origins.pypi.index_settings import PackageIndex
from gemdocs_hooks.build.origins.pypi.listings import Release
from gemdocs_hooks.core.errors import GemdocsError

MAX_LISTING_BYTES = 64 * MB
MAX_SDIST_BYTES = 512 * MB
MAX_REDIRECTS = 5
SILENCE_TIMEOUT = 60
_ACCEPT = "application/vnd.pypi.simple.v1+json, text/html;q=0.5, */*;q=0.1"
_HASH = re.compile(r"#(?P<name>sha256|sha384|sha512)=(?P<digest>[0-9a-fA-F]+)$")
_WEB = ("https://", "http://")


class _AbsentError(GemdocsError):
    """The index does not have what was asked for."""


class Client:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._pip = index_settings.pip_settings()
        self._deadline = time.monotonic() + DEADLINE
        tls = network.tls_context(os.path.expanduser(self._pip.get("cert", "")))
        try:
            proxy = self._pip.get("proxy") or None
            self._http = httpx.Client(verify=tls, proxy=proxy, timeout=SILENCE_TIMEOUT)
        except (ValueError, httpx.InvalidURL) as error:
            cause = f"The proxy cannot be used: {label(str(error))}."
            raise GemdocsError(cause, "Check its address.") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._http.close()

    def find_sdist(self, package: str, wanted: SpecifierSet, is_pinned: bool) -> Release:
        indexes = index_settings.indexes(package, self._pip, self._visit.cwd)
        releases: list[Release] = []
        for index in indexes:
            with suppress(_AbsentError):
                releases += self._releases(index, package)
            if releases and index.is_final:
                break
        if not releases:
            asked = ", ".join(shown(index.url) for index in indexes) or "none is set up"
            raise GemdocsError(f"No index has a package named {package} ({asked}).", "Check it.")
        return listings.choose(releases, package, wanted, is_pinned)

    def download(self, sdist: Release, folder: Path) -> Path:
        is_zip = urlsplit(sdist.url).path.endswith(".zip")
        path = folder / ("package.zip" if is_zip else "package.tar")
        with path.open("w+b") as file:
            self._copy(sdist.url, sdist.listed_by, file, MAX_SDIST_BYTES)
            file.seek(0)
            listed = _HASH.search(sdist.url)
            digest = hashlib.file_digest(file, listed["name"]).hexdigest() if listed else ""
        if listed and digest != listed["digest"].lower():
            cause = f"{_shown(sdist.url)} is not the file that its index lists: its hash differs."
            raise GemdocsError(cause, "Try again.")
        return path

    def _releases(self, index: PackageIndex, package: str) -> list[Release]:
        url = index.url
        if index.is_projects and not url.startswith(_WEB):
            return []  # a project's file must not lead to the user's other files
        if not url.startswith((*_WEB, "file:")):
            url = Path(url).expanduser().absolute().as_uri()
        if not index.is_flat:
            url = f"{url.rstrip('/')}/{package}/"
        try:
            links = list(self._links(url, index))
        except ValueError as error:
            raise _failure(url, error) from None
        found = [listings.release_at(link, is_yanked, index, package) for link, is_yanked in links]
        return [release for release in found if release]

    def _links(self, url: str, index: PackageIndex) -> Iterator[tuple[str, bool]]:
        if url.startswith("file:") and _path_of(url).is_dir():
            if index.is_flat or not (_path_of(url) / "index.html").is_file():
                return ((file.as_uri(), False) for file in _path_of(url).iterdir())
            url += "index.html"
        listing = io.BytesIO()
        final_url = self._copy(url, index, listing, MAX_LISTING_BYTES)
        return listings.links_in(listing.getvalue(), final_url)

    def _copy(self, url: str, index: PackageIndex, target: IO[bytes], limit: int) -> str:
        """Gives the address where the request ended."""
        if url.startswith("file:") and not index.url.startswith(_WEB):
            if not _path_of(url).is_file():
                raise _AbsentError(f"{_shown(url)} does not exist.", "Check the index.")
            with _path_of(url).open("rb") as file:
                self._write(iter(lambda: file.read(MB), b""), target, limit, url)
            return url
        try:
            with closing(self._open(httpx.URL(url), index)) as reply:
                self._write(reply.iter_bytes(), target, limit, url)
                return str(reply.url)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise _failure(url, str(error) or type(error).__name__) from None

    def _open(self, url: httpx.URL, index: PackageIndex) -> httpx.Response:
        for _ in range(MAX_REDIRECTS + 1):
            if index.is_projects and self._visit.public_only:
                network.public_addresses(str(url))
            request = self._http.build_request("GET", url, headers={"Accept": _ACCEPT})
            reply = self._http.send(request, stream=True, auth=_login(url, index))
            if reply.is_success:
                return reply
            reply.close()
            if not reply.next_request:
                raise _refusal(url, reply.status_code)
            if url.scheme == "https" and reply.next_request.url.scheme != "https":
                raise _failure(url, "it redirects from https to http")
            url = reply.next_request.url
        raise _failure(url, f"it redirects more than {MAX_REDIRECTS} times")

    def _write(self, chunks: Iterator[bytes], target: IO[bytes], limit: int, url: str) -> None:
        for chunk in chunks:
            target.write(chunk)
            if target.tell() > limit:
                raise _failure(url, f"it is {too_large(limit)}")
            if time.monotonic() > self._deadline:
                raise _failure(url, f"it took longer than the limit of {DEADLINE} seconds")


def _login(url: httpx.URL, index: PackageIndex) -> tuple[str, str] | None:
    """An index's own login goes to its own host only. Any host gets what `.netrc` has for it."""
    home = httpx.URL(index.url)
    if (url.scheme, url.netloc) == (home.scheme, home.netloc):
        variable = "UV_INDEX_" + re.sub(r"[^A-Z0-9]", "_", index.name.upper())
        username = os.environ.get(f"{variable}_USERNAME", home.username)
        password = os.environ.get(f"{variable}_PASSWORD", home.password)
        if username or password:
            return username, password
    with suppress(OSError, netrc.NetrcParseError):
        if entry := netrc.netrc(os.environ.get("NETRC")).hosts.get(url.host):
            return entry[0], entry[2] or ""
    return None


def _path_of(url: str) -> Path:
    return Path(url2pathname(urlsplit(url).path))


def _shown(url: object) -> str:
    return shown(str(url).partition("#")[0])


def _refusal(url: httpx.URL, status: int) -> GemdocsError:
    kind = _AbsentError if status in (404, 410) else GemdocsError
    remedy = "Check your login for that index." if status in (401, 403) else "Try again later."
    return kind(f"{_shown(url)} answers HTTP {status}.", remedy)


def _failure(url: object, reason: object) -> GemdocsError:
    return GemdocsError(
        f"{_shown(url)} cannot be read: {label(str(reason))}.",
        "Check the network, and pip's and uv's configuration.",
    )
