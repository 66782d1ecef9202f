"""Finds and reads the manifests and settings of a JavaScript project and of its packages."""

import os

from gemdocs_hooks.code.file_search import any_file, contents, folders_above, occurrences
from gemdocs_hooks.core import fastjson
from gemdocs_hooks.core.files import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["any_file", "contents", "occurrences"]

SCRIPTS = (".js", ".mjs", ".cjs", ".jsx")
TYPED = (".ts", ".tsx", ".mts", ".cts")


def nearest(path: str, name: str) -> str:
    """The file of this name in the nearest folder above a path that has one, or ""."""
    candidates = (os.path.join(folder, name) for folder in folders_above(path))
    return next(filter(os.path.isfile, candidates), "")


def package_folder(importer: str, name: str) -> str:
    manifest = nearest(importer, f"node_modules/{name}/package.json")
    return os.path.realpath(os.path.dirname(manifest)) if manifest else ""


def read_config(path: str) -> "dict[str, Any]":
    """A package.json or a tsconfig.json, which may have comments and trailing commas."""
    text = decode(contents(path))
    if not path.endswith("package.json"):
        text = "".join(fastjson.blank_comments(text).split()).replace(",}", "}").replace(",]", "]")
    try:
        value = fastjson.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def section(config: "dict[str, Any]", key: str) -> "dict[str, Any]":
    value = config.get(key)
    return value if isinstance(value, dict) else {}
