"""The parts of a location's spelling that several origins share."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from gemdocs_hooks.build.origins.base import label, shown
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError

EVERYTHING = "."
"""The subfolder that asks for every page. With no subfolder, the docs are looked for."""

_SECRET = re.compile(r"://[^/]*:[^/]*@|https?://[^/]*@|^https?://.*\?", re.IGNORECASE)


def tidy_subfolder(text: str) -> str:
    parts = [part for part in text.replace("\\", "/").split("/") if part not in ("", ".")]
    if ".." in parts:
        raise GemdocsError(
            f"The subfolder {label(text)!r} leads out of its source.", "Write it without `..`."
        )
    if not parts and text.strip("/"):
        return EVERYTHING
    return "/".join(parts)


def host_of(url: str) -> str:
    try:
        host = urlsplit(url).hostname
    except ValueError:
        host = None
    if not host:
        raise GemdocsError(f"{shown(url)} is not a valid URL.", "Check the address.")
    return host


def with_hosts(addresses: Iterable[str]) -> dict[str, str]:
    """By each address its host, which is "" for what is no URL."""
    hosts = {}
    for address in addresses:
        try:
            hosts[address] = host_of(address)
        except GemdocsError:
            hosts[address] = ""
    return hosts


def without_secrets(address: str, project: str) -> str:
    """The address as it is, unless it would put a login or a token into a project's file."""
    if project and _SECRET.search(address):
        raise GemdocsError(
            "The address holds a login or a query, and a project's file is meant to be committed.",
            "Add the source without `--project`.",
        )
    return address


def portable_path(typed: str | os.PathLike[str], project: str) -> str:
    """Inside a project, a path is relative to it, so that it holds in a teammate's clone."""
    absolute = Path(os.path.abspath(os.path.expanduser(typed)))
    if project and absolute.resolve().is_relative_to(project):
        return "./" + absolute.resolve().relative_to(project).as_posix()
    return str(absolute)


def absolute_path(recorded: str, project: str) -> str:
    """A path in a settings file starts at the project's root, or else at that file's folder."""
    return os.path.abspath(Path(project or paths.state(), os.path.expanduser(recorded)))
