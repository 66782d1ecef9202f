"""Where in its repository an installed package's version may be."""

import re

from gemdocs_hooks.build.ecosystems.base import Package

_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def _repository_at(location: str, package: Package, commit: str) -> list[str]:
    """At the commit if that is known, or else at each usual tag, and last at its head."""
    if _COMMIT.fullmatch(commit):
        return [f"{location}@{commit}"]
    tags = (f"v{package.version}", package.version, f"{package.name}@{package.version}")
    return [*(f"{location}@{tag}" for tag in tags), location]


def at_version(links: list[str], package: Package, commit: str = "") -> list[str]:
    """Of a manifest's links, a site stays as it is, and a repository is taken at the version."""
    locations = []
    for link in links:
        locations += _repository_at(link, package, commit) if link.startswith("git+") else [link]
    return locations
