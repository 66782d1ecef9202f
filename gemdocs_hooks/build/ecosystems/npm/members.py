"""The folders that npm, Yarn, Bun and pnpm take for the members of a workspace."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from gemdocs_hooks.build.ecosystems.manifest_values import ManifestTable, table_at
from gemdocs_hooks.build.ecosystems.npm.package_json import (
    MANIFEST,
    fields_in,
    read_small,
)
from gemdocs_hooks.build.folders import subfolders
from gemdocs_hooks.build.origins.ignoring import ignore_rules
from gemdocs_hooks.build.origins.tree import is_passed_over

PNPM_FILE = "pnpm-workspace.yaml"
MOST_FOLDERS_SEARCHED = 20_000
MOST_PATTERNS = 1000
DEEPEST_MEMBER = 8
_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")


def yaml_fields(file: Path) -> ManifestTable:
    """Every value is text, so that the version `1.10` stays what it is."""
    return _yaml_table(file) or {}


def is_broken_yaml(file: Path) -> bool:
    return _yaml_table(file) is None


def _yaml_table(file: Path) -> ManifestTable | None:
    data = read_small(file)
    if not data:
        return {}
    import yaml  # only pnpm's and Yarn's projects need it

    try:
        return table_at(yaml.load(data, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError):
        return None


def patterns_of(root: Path) -> list[str]:
    listed = yaml_fields(root / PNPM_FILE).get("packages") or fields_in(root).get("workspaces")
    if isinstance(listed, dict):  # Yarn's longer form
        listed = listed.get("packages")
    if not isinstance(listed, list):
        return []
    expanded = (pattern for text in listed if isinstance(text, str) for pattern in _expand(text))
    return list(islice(expanded, MOST_PATTERNS))


def _expand(pattern: str) -> Iterator[str]:
    """`{apps,libs}/*` gives `apps/*` and `libs/*`."""
    waiting = [pattern]
    while waiting:
        pattern = waiting.pop()
        found = _ALTERNATIVES.search(pattern)
        if not found:
            yield pattern
            continue
        for choice in found[1].split(","):
            waiting.append(pattern[: found.start()] + choice + pattern[found.end() :])


def matching(root: Path, patterns: list[str], folders: list[Path]) -> list[Path]:
    """Those of these folders below the root that are members."""
    # With the manifest's name at its end, a glob means the same to git as to a package manager.
    lines = []
    for pattern in sorted(patterns, key=lambda pattern: pattern.startswith("!")):
        sign = "!" if pattern.startswith("!") else ""
        lines.append(f"{sign}/{_bare(pattern)}/{MANIFEST}")
    rules = ignore_rules("\n".join(lines).encode(errors="replace"))
    return [folder for folder in folders if rules.match_file(folder.relative_to(root) / MANIFEST)]


def member_folders(root: Path, patterns: list[str]) -> list[Path]:
    depths = [DEEPEST_MEMBER if "**" in p else _bare(p).count("/") + 1 for p in patterns]
    return matching(root, patterns, folders_with_manifests(root, max(depths)))


def _bare(pattern: str) -> str:
    return pattern.removeprefix("!").replace("\\", "/").removeprefix("./").strip("/")


def folders_with_manifests(root: Path, depth: int) -> list[Path]:
    """Down to this depth below the root, and through no link."""
    found: list[Path] = []
    level = [root]
    room = MOST_FOLDERS_SEARCHED
    for _ in range(depth):
        level = list(islice((child for folder in level for child in _searched_in(folder)), room))
        room -= len(level)
        found += [folder for folder in level if os.path.isfile(folder / MANIFEST)]
    return found


def _searched_in(folder: Path) -> list[Path]:
    return [inner for inner in subfolders(folder) if not is_passed_over(inner.name)]
