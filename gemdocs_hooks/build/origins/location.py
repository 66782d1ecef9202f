"""How a source's location is spelt. Light to import: no kind's libraries are loaded here."""

import re
from typing import Literal, NamedTuple
from urllib.parse import parse_qs, unquote

from gemdocs_hooks.build.origins.base import label
from gemdocs_hooks.core.errors import GemdocsError

Kind = Literal["folder", "npm", "git", "web"]

GIT_PROTOCOLS = ("https", "http", "ssh", "git", "file")
NPM_NAME = r"(?:@[A-Za-z0-9][\w.-]*/[\w.-]*\w[\w.-]*|[A-Za-z0-9][\w.-]*)"
_NPM = re.compile(rf"npm:({NPM_NAME})(?:@([\w^~<>=*][\w.+^~<>=*| -]*))?(?:/(.*))?", re.ASCII)
_GIT = re.compile(
    rf"git\+((?:{'|'.join(GIT_PROTOCOLS)})://(?!-)[^/#\s]*/[^@#\x00-\x1f]+)"
    r"(?:@(\w[\w./+@%-]*))?(?:#(.*))?"
)


class NpmLocation(NamedTuple):
    name: str
    version: str  # a version, range or tag, or ""
    subfolder: str

    @property
    def pinned(self) -> bool:
        return bool(re.fullmatch(r"[=v]?\d+\.\d+\.\d+([-+][\w.+-]+)?", self.version))


class GitLocation(NamedTuple):
    url: str
    ref: str
    subfolder: str


def kind_of(location: str) -> Kind:
    """Which kind of source this is. Raises GemdocsError if it is spelt as none."""
    if location.startswith("npm:"):
        parse_npm(location)
        return "npm"
    if location.startswith("git+"):
        parse_git(location)
        return "git"
    if re.match(r"https?://[^/\s]", location, re.IGNORECASE):
        return "web"
    # One letter before a colon is a Windows drive.
    if not location.strip() or re.match(r"[A-Za-z][\w+.@-]+:|.*\x00", location, re.DOTALL):
        raise GemdocsError(
            f"{label(location)!r} is not a location that gemdocs can read.",
            "Give an http(s) URL, a folder, npm:PACKAGE or git+URL.",
        )
    return "folder"


def parse_npm(location: str) -> NpmLocation:
    found = _NPM.fullmatch(location)
    # npm takes a version that ends like an archive for a file's name.
    if not found or re.search(r"\.(tgz|tar|tar.gz)\s*$", found[2] or "", re.IGNORECASE):
        raise GemdocsError(
            f"{label(location)!r} does not name a package in a registry.",
            "Write npm:PACKAGE[@VERSION][/SUBFOLDER], as in npm:fastify@5/docs.",
        )
    return NpmLocation(found[1], found[2] or "", _subfolder(found[3] or ""))


def parse_git(location: str) -> GitLocation:
    found = _GIT.fullmatch(location)
    options = parse_qs(found[3] or "", keep_blank_values=True) if found else {}
    ref = unquote(found[2] or "") if found else ""
    if not found or options.keys() - {"subdirectory", "egg"} or re.search(r"[^\w./+@#-]", ref):
        raise GemdocsError(
            f"{label(location)!r} does not name a git repository.",
            f"Write git+URL[@REF][#subdirectory=docs], with one of {', '.join(GIT_PROTOCOLS)}.",
        )
    return GitLocation(found[1], ref, _subfolder(options.get("subdirectory", [""])[0]))


def _subfolder(text: str) -> str:
    """A tidy relative path. "." asks for everything, and "" for the docs to be found."""
    parts = [part for part in text.replace("\\", "/").split("/") if part not in ("", ".")]
    if ".." in parts:
        raise GemdocsError(
            f"The subfolder {label(text)!r} leads out of its source.", "Write it without `..`."
        )
    return "/".join(parts) or ("." if text.strip("/") else "")
