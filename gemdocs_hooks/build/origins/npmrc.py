"""Where a project's `.npmrc` sends npm, if the user's own does not."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from gemdocs_hooks.core.files import read_text
from gemdocs_hooks.core.logins import users_npmrc

_PLAIN_KEY = re.compile(r"[\w@:.~-]+", re.ASCII)
_PLAIN_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+(?:/[^\s$]*)?", re.ASCII | re.IGNORECASE)
_ROUTES = ("registry", "proxy", "https-proxy")
_OTHER_FILES = ("userconfig", "globalconfig", "prefix")


def projects_addresses(project: Path, package: str) -> list[str]:
    """Each registry or proxy that may be asked for a package.

    Where only npm could tell what a line means, the line itself stands for its address.
    """
    own = set(_settings(Path(users_npmrc())))
    found = []
    for file in _projects_files(project):
        settings = [setting for setting in _settings(file) if setting not in own]
        routes = _routes(settings, package)
        for key, value in settings:
            if key in routes and _PLAIN_ADDRESS.fullmatch(value):
                found.append(value)
            elif _is_unclear(key, value, routes):
                found.append(f"{file}: {key}={value}")
    return found


def _routes(settings: list[tuple[str, str]], package: str) -> list[str]:
    """The keys that say where this package comes from. `scope` lends one to a package with none."""
    scopes = [value for key, value in settings if key == "scope"]
    scopes.append(package.partition("/")[0])
    return [*_ROUTES, *(f"@{scope.lstrip('@')}:registry" for scope in scopes)]


def _is_unclear(key: str, value: str, routes: list[str]) -> bool:
    if key in routes:
        return value not in ("", "false", "null")
    if key == "scope":
        return not _PLAIN_KEY.fullmatch(value)
    return key in _OTHER_FILES or not _PLAIN_KEY.fullmatch(key)


def _projects_files(project: Path) -> list[Path]:
    """npm takes the one beside the nearest package.json, or else at its workspace's root."""
    files = [folder / ".npmrc" for folder in (project, *project.parents)]
    return [file for file in files if not Path.home().is_relative_to(file.parent)]


def _settings(file: Path) -> Iterator[tuple[str, str]]:
    """Without comments, and without the logins, whose keys start with `//`."""
    is_readable = os.path.isfile(file) and os.access(file, os.R_OK)
    for line in re.split(r"[\r\n]+", read_text(file) if is_readable else ""):
        key, equals, value = map(str.strip, line.partition("="))
        if equals and not key.startswith(("#", ";", "//")):
            yield key.removesuffix("[]"), re.split(r"\s[;#]", value)[0].strip().strip("\"'")
