"""Runs git against one remote, with a scratch repository that has no work tree and no hooks."""

import re
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urljoin, urlsplit

from gemdocs_hooks.build.origins import network, programs
from gemdocs_hooks.build.origins.base import label, shown
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import decode, read_text
from gemdocs_hooks.core.logins import GIT_LOGINS
from gemdocs_hooks.core.safety import child_environment

PROTOCOLS = ("https", "http", "ssh", "git", "file")
MAX_REDIRECTS = 5

_FORMAT_BY_HASH_LENGTH = {40: "sha1", 64: "sha256"}
_HASH = re.compile(r"[0-9a-fA-F]{4,64}")
_LISTING_PATH = "/info/refs"
_LOCATION_HEADER = re.compile(r"<= Recv header: location: *(\S+)", re.IGNORECASE)
# Set inside a git hook, these would turn our commands on the user's own repository.
_REPOSITORY = re.compile(r"GIT_(\w*DIR\w*|WORK_TREE|\w+_FILE|NAMESPACE|QUARANTINE_PATH)")
_SWITCHES = {
    "GIT_ALLOW_PROTOCOL": ":".join(PROTOCOLS),
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}


class Remote:
    def __init__(self, url: str, scratch: Path, public_only: bool) -> None:
        self._url = url
        self._scratch = scratch
        self._public_only = public_only
        self._settings = [f"core.hooksPath={scratch / 'none'}", "maintenance.auto=false"]
        inherited = child_environment(*GIT_LOGINS)
        self._env = {name: inherited[name] for name in inherited if not _REPOSITORY.fullmatch(name)}
        self._env |= _SWITCHES
        self._refs: dict[str, str] = {}

    def git(self, *arguments: str, stdin: bytes = b"", stdout: IO[bytes] | None = None) -> bytes:
        command = ["git", f"--git-dir={self._scratch / 'repository'}"]
        for setting in self._settings:
            command += ["-c", setting]
        return programs.run([*command, *arguments], self._scratch, self._env, stdin, stdout)

    def look_up(self, ref: str) -> str:
        """The hash that a ref points to now. "" for a commit's own hash, which never moves."""
        name = ref or "HEAD"
        self._refs = self._list("HEAD", name)
        # In the order of gitrevisions(7).
        for start in ("", "refs/", "refs/tags/", "refs/heads/"):
            if start + name in self._refs:
                return self._refs[start + name]
        if _HASH.fullmatch(ref):
            return ""
        cause = f"has no branch or tag named {label(ref)}" if ref else "has no default branch"
        raise GemdocsError(f"{shown(self._url)} {cause}.", "Name one that it has, after an `@`.")

    def is_tag(self, ref: str) -> bool:
        return f"refs/tags/{ref.removeprefix('refs/tags/')}" in self._refs

    def fetch(self, ref: str, tip: str) -> str:
        """Bring the commit that `look_up` found or, with no `tip`, whose hash starts with `ref`."""
        length = len(tip or self._refs.get("HEAD") or ref)
        # The two kinds of hash do not mix, and only a clone learns which kind a remote has.
        self._env["GIT_DEFAULT_HASH"] = _FORMAT_BY_HASH_LENGTH.get(length, "sha1")
        self.git("init", "--quiet", "--bare", "--template=")
        fetch = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"]
        if tip or len(ref) in _FORMAT_BY_HASH_LENGTH:
            self.git(*fetch, "--depth=1", "--", self._url, ref or "HEAD")
            return "FETCH_HEAD"
        # No server expands a short hash: only the history tells which commit it means.
        history = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]
        self.git(*fetch, "--", self._url, *history)
        return self._expand(ref)

    def _expand(self, short_hash: str) -> str:
        commits = decode(self.git("rev-list", "--all")).split()
        matching = [commit for commit in commits if commit.startswith(short_hash.lower())]
        if len(matching) == 1:
            return matching[0]
        count = "several commits" if matching else "no branch, tag or commit"
        raise GemdocsError(
            f"{shown(self._url)} has {count} named {short_hash}.", "Give the commit's full hash."
        )

    def _list(self, *patterns: str) -> dict[str, str]:
        if self._public_only and not self._url.startswith("file:"):
            listing = self._list_in_public(patterns)
        else:
            listing = self.git("ls-remote", "--", self._url, *patterns)
        rows = [line.partition("\t") for line in decode(listing).splitlines()]
        return {name: tip for tip, _, name in rows}

    def _list_in_public(self, patterns: tuple[str, ...]) -> bytes:
        """git would follow a redirect anywhere, so each is read from its trace and checked."""
        trace = self._scratch / "trace"
        self._env |= {"GIT_TRACE_CURL": str(trace), "GIT_TRACE_CURL_NO_DATA": "1"}
        for _ in range(MAX_REDIRECTS + 1):
            self._keep_to_public_addresses()
            trace.write_bytes(b"")
            try:
                return self.git("ls-remote", "--", self._url, *patterns)
            except GemdocsError:
                redirect = _LOCATION_HEADER.search(read_text(trace))
                if not redirect:
                    raise
                self._url = _redirected(self._url, redirect[1])
        raise GemdocsError(
            f"{shown(self._url)} redirects more than {MAX_REDIRECTS} times.", "Check the address."
        )

    def _keep_to_public_addresses(self) -> None:
        if not self._url.startswith("http"):
            network.public_addresses(unquote(self._url))
            return
        addresses = network.public_addresses(self._url)
        self._settings.append("http.followRedirects=false")
        if addresses:  # so that a second look-up of the name cannot give others
            self._settings.append(f"http.curloptResolve={_pinned(self._url, addresses)}")


def _pinned(url: str, addresses: list[str]) -> str:
    """HOST:PORT:ADDRESSES, as curl takes them."""
    parts = urlsplit(url)
    port = re.search(r":(\d+)$", parts.netloc)
    usual_port = 443 if parts.scheme == "https" else 80
    written = [f"[{address}]" if ":" in address else address for address in addresses]
    return f"{parts.hostname}:{port[1] if port else usual_port}:{','.join(written)}"


def _redirected(url: str, target: str) -> str:
    """The repository's new URL, from where the request for its refs was sent."""
    try:
        moved = urljoin(url.rstrip("/") + _LISTING_PATH, target).partition("?")[0]
    except ValueError:
        moved = target
    schemes = ("https://",) if url.startswith("https://") else ("https://", "http://")
    if not moved.startswith(schemes) or not moved.endswith(_LISTING_PATH):
        raise GemdocsError(
            f"{shown(url)} redirects to {shown(moved)}, which git may not follow.",
            "Check the address and your git credentials.",
        )
    return moved.removesuffix(_LISTING_PATH)
