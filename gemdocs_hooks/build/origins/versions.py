"""Tells the current version of some docs from the others, by their lower-case paths."""

import re

from gemdocs_hooks.build.origins.siblings import Siblings

# A bare number is more often a chapter or a year.
_NUMBERED = re.compile(
    r"(?:(?:v|version|release)[-_]?\d{1,4}|\d{1,4}(?=\.|x))(?:[._](?:\d{1,4}|x)|x)*"
    r"(?P<early>[-.]?(?:alpha|beta|rc|dev|pre|next|canary)[\w.-]*)?"
)
_CURRENT = ("stable", "version-stable", "current", "latest")
_NOT_CURRENT = (
    *("main", "master", "next", "dev", "devel", "develop", "canary", "nightly", "beta"),
    *("unstable", "unreleased", "legacy", "old", "archive", "archived"),
)
# Here each version's folder tells of that version, and all are part of today's docs.
_ABOUT_VERSIONS = re.compile(r"releases?(?:[-_]notes)?|change(?:s|logs?)|(?:migrat|upgrad)[\w-]*")
_SNAPSHOTS = "versioned_docs"  # Docusaurus keeps them beside `docs`


def other_versions(siblings: Siblings) -> list[str]:
    """The subfolders that hold other versions than the current one."""
    if _ABOUT_VERSIONS.fullmatch(siblings.parent.rpartition("/")[2]):
        return []
    return _snapshots(siblings) + _repeating(siblings)


def _snapshots(siblings: Siblings) -> list[str]:
    folders = siblings.folders()
    snapshots = sorted(name for name in folders if name.startswith(_SNAPSHOTS))
    return snapshots if "docs" in folders else snapshots[1:]


def _repeating(siblings: Siblings) -> list[str]:
    named = _by_preference(siblings.folders())
    if not named:
        return []
    current = siblings.beside(named)
    if not any(siblings.repeats(name, current) for name in named):
        current = siblings.pages[named.pop(0)]
    repeating = [name for name in named if siblings.repeats(name, current)]
    # Once the folders are known to be versions, one that was laid out differently is one too.
    numbered = [name for name in named if _NUMBERED.fullmatch(name)]
    return repeating + numbered if repeating else []


def _by_preference(folders: list[str]) -> list[str]:
    """The folders that are named as versions are, the likeliest to be current first."""
    numbered = sorted(filter(_NUMBERED.fullmatch, folders), key=_release_order, reverse=True)
    current = [name for name in _CURRENT if name in folders]
    others = [name for name in _NOT_CURRENT if name in folders]
    return current + numbered + others


def _release_order(name: str) -> tuple[bool, list[int]]:
    found = _NUMBERED.fullmatch(name)
    is_released = not (found and found["early"])
    return is_released, [int(number) for number in re.findall(r"\d{1,4}", name)]
