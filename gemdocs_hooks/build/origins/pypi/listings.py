"""The files that an index lists for a package (PEP 503 and 691), and the choice among them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

import lxml.etree
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, parse_sdist_filename, parse_wheel_filename
from packaging.version import Version

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.origins.pypi.index_settings import PackageIndex
from gemdocs_hooks.core.errors import GemdocsError

_OLDER_ARCHIVE = re.compile(r"\.(?:tgz|tar\.bz2|tar\.xz)$")
_ELSEWHERE = "Add its docs from its site or its repository."


class Release(NamedTuple):
    """One file of one version."""

    listed_by: PackageIndex
    url: str
    """Its fragment, if any, is its hash, as in `#sha256=...`."""
    version: Version
    is_sdist: bool
    is_yanked: bool


def links_in(listing: bytes, url: str) -> Iterator[tuple[str, bool]]:
    """Each file's URL, and whether it was yanked. Raises ValueError if this is no listing."""
    if listing.lstrip().startswith(b"{"):
        yield from _json_links(listing, url)
        return
    page = lxml.etree.HTML(listing or b"<html>")
    for anchor in [] if page is None else page.iter("a"):
        yield urljoin(url, anchor.get("href", "")), "data-yanked" in anchor.attrib


def _json_links(listing: bytes, url: str) -> Iterator[tuple[str, bool]]:
    try:
        for file in json_bytes.loads(listing)["files"]:
            digest = file.get("hashes", {}).get("sha256")
            link = urljoin(url, file["url"])
            hashed = f"{link.partition('#')[0]}#sha256={digest}" if digest else link
            yield hashed, bool(file.get("yanked"))
    except (KeyError, TypeError, AttributeError):
        raise ValueError("it is not a list of files") from None


def release_at(url: str, is_yanked: bool, index: PackageIndex, package: str) -> Release | None:
    """None unless the file's name says that it is this package's."""
    with suppress(ValueError):
        file = unquote(urlsplit(url).path).rpartition("/")[2]
        is_wheel = file.endswith(".whl")
        if is_wheel:
            name, version, *_ = parse_wheel_filename(file)
        else:
            name, version = parse_sdist_filename(_OLDER_ARCHIVE.sub(".tar.gz", file))
        if canonicalize_name(name) == package:
            return Release(index, url, version, not is_wheel, is_yanked)
    return None


def choose(releases: list[Release], package: str, wanted: SpecifierSet, is_pinned: bool) -> Release:
    """The source of the version that an installer would take. An older one's docs would mislead."""
    usable = [release for release in releases if is_pinned or not release.is_yanked]
    versions = list(wanted.filter({release.version for release in usable}))
    if not versions:
        raise _no_release(releases, package, wanted)
    version = Version(max(versions).public)
    for release in usable:
        if release.is_sdist and Version(release.version.public) == version:
            return release
    raise GemdocsError(f"{package} {version} has no source distribution, only wheels.", _ELSEWHERE)


def _no_release(releases: list[Release], package: str, wanted: SpecifierSet) -> GemdocsError:
    latest = max(release.version for release in releases)
    cause = f"has no release {wanted}" if wanted else "has only yanked releases"
    return GemdocsError(f"{package} {cause}.", f"The latest is {latest}.")
