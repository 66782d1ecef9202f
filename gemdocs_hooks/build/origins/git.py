"""One commit of a git repository. Nothing is checked out, so none of its code can run."""

import re
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import parse_qs, quote, unquote

from gemdocs_hooks.build.origins import archive, package_facts, published
from gemdocs_hooks.build.origins import location as spelling
from gemdocs_hooks.build.origins.base import MAX_PAGE_BYTES, Planned, Survey, Visit, label
from gemdocs_hooks.build.origins.git_folders import places_read
from gemdocs_hooks.build.origins.git_remote import PROTOCOLS, Remote
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import decode

_LOCATION = re.compile(
    rf"git\+(?P<url>(?:{'|'.join(PROTOCOLS)})://(?!-)[^/#\s]*/[^@#\x00-\x1f]+)"
    r"(?:@(?P<ref>[^#]+))?(?:#(?P<options>.*))?"
)
# What git-check-ref-format allows, but for a start that would be an option or a forced refspec.
_REF = re.compile(r"(?![-+])(?!.*(?:\.\.|@\{))[^\x00-\x20\x7f~^:?*\[\\]*")
_ROW = re.compile(rb"(?<![^\0])(?P<mode>\d+) blob (?P<blob>\w+) +(?P<size>\d+)\t(?P<name>[^\0]+)\0")
_LINK_MODE = b"120000"
_RELEASE_TAG = re.compile(r"(?:(?P<name>.+?)[-_@/])?v?(?P<version>\d+(?:\.\d+)+[\w.+-]*)")
_ADDRESS = re.compile(r"(?P<scheme>\w+)://(?:[^/]*@)?(?P<host>[^/]*)(?P<path>.*?)(?:\.git)?/?")
# Where each of these hosts shows a file, below the repository's own page.
_FILE_VIEWS = {
    "github.com": "blob",
    "gitlab.com": "-/blob",
    "codeberg.org": "src",
    "bitbucket.org": "src",
}


def parse(location: str) -> tuple[str, str, str]:
    """The repository's URL, the ref and the subfolder."""
    found = _LOCATION.fullmatch(location)
    if found:
        options = parse_qs(found["options"] or "", keep_blank_values=True)
        ref = unquote(found["ref"] or "")
        if options.keys() <= {"subdirectory", "egg"} and _REF.fullmatch(ref):
            return found["url"], ref, spelling.tidy_subfolder(options.get("subdirectory", [""])[0])
    raise GemdocsError(
        f"{label(location)!r} does not name a git repository.",
        f"Write git+URL[@REF][#subdirectory=docs], with one of {', '.join(PROTOCOLS)}.",
    )


def plan(planned: Planned) -> Planned:
    url = parse(planned.source.location)[0]
    if url.startswith("file:"):
        return replace(planned, local_paths=places_read(url) if planned.project else ())
    # git decodes any other URL than an HTTP one before it looks for the host.
    host = spelling.host_of(url if url.startswith("http") else unquote(url))
    return replace(planned, addresses={planned.source.location: host})


def as_recorded(location: str, project: str) -> str:
    parse(location)
    return spelling.without_secrets(location, project)


def survey(visit: Visit) -> Survey:
    url, ref, subfolder = parse(visit.source.location)
    with tempfile.TemporaryDirectory(prefix="gemdocs-") as scratch:
        remote = Remote(url, Path(scratch), visit.public_only)
        tip = remote.look_up(ref)
        found = Survey(version=ref or tip[:12], validator=tip or ref)
        if found.validator == visit.validator:
            return found.unchanged(visit, found.version)
        commit = remote.fetch(ref, tip)
        tree = _files_of(remote, commit, Path(scratch, "contents"))
        selection = published.select(tree, subfolder, or_readme=False)
        published.read(visit, selection, subfolder, partial(cite, url, ref), found)
        repository_name = url.rstrip("/").removesuffix(".git").rpartition("/")[2]
        name, version = package_facts.declared_package(tree, selection.top, repository_name)
    found.learn_package(name, _released(ref, name, version) if remote.is_tag(ref) else "")
    return found


def cite(url: str, ref: str, file: str) -> str:
    """A file's page on a host that we know, or else its repository, ref and path.

    The commit is left out, or each new one would change every page's citation.
    """
    parts = _ADDRESS.fullmatch(url.partition("?")[0])
    assert parts, "every URL has a scheme"
    if view := _FILE_VIEWS.get(parts["host"].lower()):
        place = quote(f"{ref or 'HEAD'}/{file}", safe="/@")
        return f"https://{parts['host']}{parts['path']}/{view}/{place}"
    return f"{parts['scheme']}://{parts['host']}{parts['path']}@{ref or 'HEAD'}/{file}"


def _released(tag: str, name: str, declared_version: str) -> str:
    """The package's version that a tag marks. Many manifests leave the version to the tag."""
    found = _RELEASE_TAG.fullmatch(tag.removeprefix("refs/tags/"))
    if not found:
        return ""
    if declared_version:
        return declared_version if found["version"] == declared_version else ""
    is_another_packages = found["name"] not in (None, name, "release", "rel")
    return "" if is_another_packages else found["version"]


def _files_of(remote: Remote, commit: str, contents: Path) -> archive.Archive:
    """The commit's files and links. A submodule is neither."""
    rows = list(_ROW.finditer(remote.git("ls-tree", "-r", "-l", "-z", commit)))
    sizes = {row["blob"]: int(row["size"]) for row in rows if int(row["size"]) <= MAX_PAGE_BYTES}
    archive.check_limits(len(rows), sum(sizes.values()))
    offsets = _write_blobs(remote, sizes, contents)
    tree = archive.Archive(contents)
    for row in rows:
        name = row["name"].decode(errors="replace")
        if not archive.is_plain(name):
            continue
        tree.add_file(name, offsets.get(row["blob"], 0), int(row["size"]), row["blob"].decode())
        if row["mode"] == _LINK_MODE:
            tree.add_link(name, decode(tree.read_small(name, archive.MAX_LINK_BYTES) or b"/"))
    return tree


def _write_blobs(remote: Remote, sizes: dict[bytes, int], contents: Path) -> dict[bytes, int]:
    """Gives the offset of each. git writes an empty line before it and a line break after it."""
    with contents.open("wb") as file:
        remote.git("cat-file", "--buffer", "--batch=", stdin=b"\n".join([*sizes, b""]), stdout=file)
    offsets = {}
    end = 0
    for blob, size in sizes.items():
        offsets[blob] = end + 1
        end += size + 2
    return offsets
