"""Has npm download a package's tarball."""

import base64
import hashlib
import re
from pathlib import Path
from typing import Any

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.ecosystems.npm.package_json import MANIFEST
from gemdocs_hooks.build.origins import network, programs
from gemdocs_hooks.build.origins.base import PrivateAddressError, shown
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.host import version_numbers
from gemdocs_hooks.core.logins import npm_logins
from gemdocs_hooks.core.safety import child_environment

_OPTIONS = (
    *("--ignore-scripts", "--dry-run=false", "--loglevel=error", "--no-update-notifier"),
    *("--prefer-online", "--fetch-retries=2", "--fetch-retry-mintimeout=500"),
    "--fetch-retry-factor=2",
    "--force",  # all that it does here is to make a project's `devEngines` a warning
)
# Without a backslash or a login, npm and Python cannot disagree about the host.
_WEB_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+/[^\s\\]*", re.ASCII)

NpmRelease = dict[str, Any]
"""A version's manifest, as a registry gives it."""


def pack(spec: str, scratch: Path, project: Path | None) -> Path:
    """Only a trusted project's own sources are fetched with that project's `.npmrc`."""
    options = [f"--pack-destination={scratch}"]
    if project is None:
        # Without both, npm climbs to the temporary folder's parents in search of an .npmrc.
        (scratch / MANIFEST).write_text("{}")
        options.append("--workspaces=false")
    env = child_environment(*npm_logins(str(project or "")))
    programs.run(["npm", "pack", *_OPTIONS, *options, "--", spec], project or scratch, env)
    for tarball in scratch.glob("*.tgz"):
        return tarball
    raise GemdocsError(f"npm wrote no tarball for {spec}.", "Check your npm configuration.")


def pack_public(spec: str, scratch: Path, project: Path) -> Path:
    """From a registry that the project chose, and that the user has not approved.

    npm takes whatever such a registry names as the tarball, even a folder on this machine. It also
    follows redirects, but the hash keeps those from bringing what the registry does not know.
    """
    dist = _newest_release(spec, project)["dist"]
    address = str(dist.get("tarball"))
    if not _WEB_ADDRESS.fullmatch(address):
        raise network.refusal(address, "the project's registry names it, and it is no web address")
    network.public_addresses(address)
    tarball = pack(address, scratch, project)
    if not _has_stated_hash(tarball, dist):
        raise PrivateAddressError(
            f"{shown(address)} was not read: the project's registry states no hash that fits it.",
            "Approve the source if you trust that registry.",
        )
    return tarball


def _newest_release(spec: str, project: Path) -> NpmRelease:
    env = child_environment(*npm_logins(str(project)))
    listing = programs.run(["npm", "view", *_OPTIONS, "--json", "--", spec], project, env)
    try:
        found = json_bytes.loads(listing)
    except ValueError:
        found = []
    releases = list(filter(_is_release, found if isinstance(found, list) else [found]))
    if not releases:
        raise GemdocsError(f"The registry has no release of {spec}.", "Check the version.")
    newest: NpmRelease = max(releases, key=lambda release: version_numbers(str(release["version"])))
    return newest


def _is_release(found: object) -> bool:
    return isinstance(found, dict) and "version" in found and isinstance(found.get("dist"), dict)


def _has_stated_hash(tarball: Path, dist: dict[str, Any]) -> bool:
    with tarball.open("rb") as file:
        if "integrity" not in dist:
            return bool(hashlib.file_digest(file, "sha1").hexdigest() == dist.get("shasum"))
        for algorithm in ("sha512", "sha1"):
            file.seek(0)
            digest = base64.b64encode(hashlib.file_digest(file, algorithm).digest()).decode()
            if f"{algorithm}-{digest}" in str(dist["integrity"]).split():
                return True
    return False
