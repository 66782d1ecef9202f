"""The package names in a project's manifests, read roughly and fast enough for a hook.

They only choose among sources that the user has added, so they need no trust.
"""

import os

from gemdocs_hooks.core import fastjson
from gemdocs_hooks.core.files import decode

LARGEST_MANIFEST = 200_000
_ENDS_OF_A_NAME = str.maketrans(dict.fromkeys("[<>=~!;,]{}#", " "))

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def comparable(package: str) -> str:
    return package.lower().replace("_", "-")


def declared_packages(cwd: str, manifests: "Sequence[str]") -> set[str]:
    """Of the manifests in this folder and above it, up to the repository's root."""
    found: set[str] = set()
    folder = os.path.realpath(cwd)
    while folder != os.path.dirname(folder):
        for name in manifests:
            found.update(_names_in(os.path.join(folder, name)))
        if os.access(os.path.join(folder, ".git"), os.F_OK):
            break
        folder = os.path.dirname(folder)
    # `@mastra/core` counts for Mastra, `@types/express` for Express, `x/gin` for Gin.
    parts = [part for name in found if "/" in name for part in name.lstrip("@").split("/")]
    return found.union(parts)


def _names_in(path: str) -> list[str]:
    if not os.access(path, os.R_OK) or not os.path.isfile(path):
        return []
    with open(path, "rb", buffering=0) as file:
        text = comparable(decode(file.read(LARGEST_MANIFEST)))
    return _json_names(text) if path.endswith(".json") else _line_names(text)


def _json_names(text: str) -> list[str]:
    try:
        fields = dict(fastjson.loads(text))
    except (ValueError, TypeError):
        return []
    groups = [group for key, group in fields.items() if str(key).endswith("dependencies")]
    names = [name for group in groups if isinstance(group, dict) for name in group]
    return [*names, str(fields.get("name", ""))]


def _line_names(text: str) -> list[str]:
    """A requirement starts a line or a quoted string, in each format that is not JSON."""
    names = []
    for line in text.replace("'", '"').splitlines():
        if line.lstrip().startswith(("#", "//", "description", "keywords")):
            continue
        for part in line.split('"'):
            words = part.lstrip(" \t-").removeprefix("require ").translate(_ENDS_OF_A_NAME).split()
            names += words[:1]
    return names
