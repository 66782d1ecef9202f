"""One commit of a git repository. Nothing is checked out, so none of its code can run."""

import io
import re
import tempfile
from functools import cache, partial
from pathlib import Path

from gemdocs_hooks.build.origins import base, programs, tree
from gemdocs_hooks.build.origins.base import Survey, Visit
from gemdocs_hooks.build.origins.location import GIT_PROTOCOLS, parse_git
from gemdocs_hooks.core.logins import GIT_LOGINS
from gemdocs_hooks.core.safety import child_environment

# Set inside a git hook, these would turn our commands on the user's own repository.
_REPOSITORY = re.compile(r"GIT_(\w*DIR\w*|WORK_TREE|\w+_FILE|NAMESPACE|QUARANTINE_PATH)")
_SWITCHES = {
    "GIT_ALLOW_PROTOCOL": ":".join(GIT_PROTOCOLS),
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}


def survey(visit: Visit) -> Survey:
    url, ref, subfolder = parse_git(visit.source.location)
    with tempfile.TemporaryDirectory(prefix="gemdocs-") as scratch:
        git = partial(_git, Path(scratch))
        git("init", "--quiet", "--bare", "--template=")
        # Where the ref points; a commit's own hash is listed nowhere, and never moves.
        tips = git("ls-remote", "--", url, ref or "HEAD").decode(errors="replace")
        found = Survey(version=ref or tips[:12], validator=base.label(tips) or ref)
        if visit.validator and found.validator == visit.validator:
            found.pages = dict(visit.known)
            return found
        shallow = ("--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules")
        git("fetch", *shallow, "--", url, ref or "HEAD")
        files = _list_pages(git("ls-tree", "-r", "-l", "-z", "FETCH_HEAD"))
        visible = tree.below(files, ".")
        root = subfolder or (tree.find_docs(visible) if tree.docs_folders(visible) else ".")
        return tree.collect(
            visit, _readable(tree.below(files, root), git), found, visit.source.location
        )


def _git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    env = child_environment(*GIT_LOGINS)
    env = {name: value for name, value in env.items() if not _REPOSITORY.fullmatch(name)}
    settings = ["-c", f"core.hooksPath={folder / 'none'}", "-c", "maintenance.auto=false"]
    command = ["git", f"--git-dir={folder}", *settings, *arguments]
    return programs.run(command, folder, env | _SWITCHES, stdin)


def _list_pages(listing: bytes) -> dict[str, tree.File]:
    """Regular files only: links and submodules have other modes."""
    rows = re.finditer(rb"(?:^|\0)100\d+ blob (\w+) +(\d+)\t([^\0]+)", listing)
    files = {
        row[3].decode(errors="replace"): tree.File(int(row[2]), row[1].decode(), bytes)
        for row in rows
    }
    return {name: file for name, file in files.items() if tree.is_page(name)}


def _readable(files: dict[str, tree.File], git: partial[bytes]) -> dict[str, tree.File]:
    """The same files, with one git process to read them all when the first is wanted."""

    @cache
    def blobs() -> dict[str, bytes]:
        sizes = {f.stamp: f.size for f in files.values() if f.size <= base.MAX_PAGE_BYTES}
        base.check_size(sum(sizes.values()))
        output = io.BytesIO(git("cat-file", "--batch=", stdin="\n".join([*sizes, ""]).encode()))
        # Each comes between an empty header line and a line break.
        return {blob: output.read(size + 2)[1:-1] for blob, size in sizes.items()}

    def read(blob: str) -> bytes:
        return blobs()[blob]

    return {name: file._replace(read=partial(read, file.stamp)) for name, file in files.items()}
