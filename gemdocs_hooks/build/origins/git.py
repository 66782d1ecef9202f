"""One commit of a git repository. Nothing is checked out, so none of its code can run."""

import io
import os
import re
import tempfile
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from urllib.parse import parse_qs, unquote
from urllib.request import url2pathname

from gemdocs_hooks.build.origins import base, tree
from gemdocs_hooks.build.origins import location as spelling
from gemdocs_hooks.build.origins.base import Planned, Survey, Visit, label
from gemdocs_hooks.build.origins.git_remote import PROTOCOLS, Remote
from gemdocs_hooks.core.errors import GemdocsError

_LOCATION = re.compile(
    rf"git\+(?P<url>(?:{'|'.join(PROTOCOLS)})://(?!-)[^/#\s]*/[^@#\x00-\x1f]+)"
    r"(?:@(?P<ref>[^#]+))?(?:#(?P<options>.*))?"
)
# What git-check-ref-format allows, but for a start that would be an option or a forced refspec.
_REF = re.compile(r"(?![-+])(?!.*(?:\.\.|@\{))[^\x00-\x20\x7f~^:?*\[\\]*")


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
        return replace(planned, local_paths=_local_paths(url))
    # git decodes any other URL than an HTTP one before it looks for the host.
    return replace(planned, host=spelling.host_of(url if url.startswith("http") else unquote(url)))


def _local_paths(url: str) -> tuple[str, ...]:
    """git ignores the host of a `file:` URL, and tries its path with these endings too."""
    path = url2pathname("/" + url.split("/", 3)[3]).rstrip(os.sep)
    others = [path + ending for ending in ("/.git", ".git/.git", ".git")]
    return tuple(map(os.path.realpath, [path or os.sep, *filter(os.path.exists, others)]))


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
            found.pages = dict(visit.known)
            return found
        commit = remote.fetch(ref, tip)
        files = _list_pages(remote.git("ls-tree", "-r", "-l", "-z", commit))
        visible = tree.below(files, ".")
        root = subfolder or (tree.find_docs(visible) if tree.docs_folders(visible) else ".")
        return tree.collect(
            visit, _readable(tree.below(files, root), remote), found, visit.source.location
        )


def _list_pages(listing: bytes) -> dict[str, tree.File]:
    """Regular files only: links and submodules have other modes."""
    rows = re.finditer(rb"(?:^|\0)100\d+ blob (\w+) +(\d+)\t([^\0]+)", listing)
    files = {
        row[3].decode(errors="replace"): tree.File(int(row[2]), row[1].decode(), bytes)
        for row in rows
    }
    return {name: file for name, file in files.items() if tree.is_page(name)}


def _readable(files: dict[str, tree.File], remote: Remote) -> dict[str, tree.File]:
    """The same files, with one git process to read them all when the first is wanted."""

    @cache
    def blobs() -> dict[str, bytes]:
        sizes = {f.stamp: f.size for f in files.values() if f.size <= base.MAX_PAGE_BYTES}
        base.check_size(sum(sizes.values()))
        output = io.BytesIO(
            remote.git("cat-file", "--batch=", stdin="\n".join([*sizes, ""]).encode())
        )
        # Each comes between an empty header line and a line break.
        return {blob: output.read(size + 2)[1:-1] for blob, size in sizes.items()}

    def read(blob: str) -> bytes:
        return blobs()[blob]

    return {name: file._replace(read=partial(read, file.stamp)) for name, file in files.items()}
