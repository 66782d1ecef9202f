"""The manifest: which segments make up the index, and a snapshot of the settings.

A sync writes the segments first and replaces this one small file last.
"""

import os
from zlib import crc32

from gemdocs_hooks.core import fastjson, paths
from gemdocs_hooks.core.errors import DamagedIndexError, GemdocsError, NoIndexError
from gemdocs_hooks.core.files import publish, read_bytes

FORMAT = 1
INDEX_FOLDER = f"index-{FORMAT}"
CLI_SOURCE = "gemini-cli"
SITE = "site-"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class Snapshot(TypedDict):
        threshold: float
        budget: int
        notices: bool
        muted: list[str]
        ttl_hours: float
        offline: bool
        cli_docs: str
        cli_path: str

    class KnownCli(TypedDict):
        identity: str
        path: str
        version: str
        schema: str

    class Entry(TypedDict):
        """One source, at one version."""

        name: str
        version: str
        location: str
        shelf: str
        project: str
        cli: str
        """For the CLI's own docs: an install's identity, or a `site_key`."""
        package: str
        segments: list[str]
        pages: int
        error: str
        due: float | None
        follows_ttl: bool
        watched: dict[str, str]
        folder: str
        folder_stamp: str

    class Manifest(TypedDict):
        gemdocs: str
        written: float
        folder: str
        settings: Snapshot
        settings_stamp: str
        site: str
        projects: dict[str, str]
        clis: list[KnownCli]
        lexicon: str
        stamps: dict[str, str]
        entries: list[Entry]


def index_file(name: str = "") -> str:
    return paths.derived(INDEX_FOLDER, name)


def damage_marker() -> str:
    """A file by which a reader that met damage asks the next start for a repair."""
    return index_file("damaged")


def mark_damaged() -> None:
    try:
        publish(damage_marker(), b"", durable=False)
    except OSError:
        pass  # a read-only index cannot be mended either


def encode(manifest: "Manifest") -> bytes:
    body = fastjson.dumps(manifest).encode()
    return b"%08x\n%b" % (crc32(body), body)


def load() -> "Manifest":
    path = index_file("manifest")
    try:
        checksum, _, body = read_bytes(path).partition(b"\n")
    except (FileNotFoundError, NotADirectoryError):
        raise NoIndexError("There is no index yet.", f"Run {paths.command('sync')}.") from None
    if checksum != b"%08x" % crc32(body):
        raise DamagedIndexError(f"{path} is damaged.", f"Run {paths.command('reindex')}.")
    manifest: Manifest = fastjson.loads(body.decode())
    manifest["folder"] = os.path.dirname(path)
    return manifest


def current_settings(manifest: "Manifest") -> "Snapshot":
    """The snapshot, with the `GEMDOCS_*` overrides of this process."""
    settings = manifest["settings"].copy()
    for name, value in manifest["settings"].items():
        if text := os.environ.get(variable := f"GEMDOCS_{name.upper()}"):
            settings[name] = parse_value(variable, text, value)  # type: ignore[literal-required]
    return settings


def parse_value(name: str, text: str, default: object) -> object:
    """A variable's or an argument's text as a value of the setting's type."""
    text = text.strip()
    switches = dict.fromkeys(("1", "true", "yes", "on"), True)
    switches |= dict.fromkeys(("0", "false", "no", "off"), False)
    try:
        if isinstance(default, list):
            ids = (id.partition("/") for id in text.replace(",", " ").split())
            return [source.lower() + slash + path for source, slash, path in ids]
        if isinstance(default, bool):
            return switches[text.lower()]
        if not isinstance(default, int | float):
            return text
        if 0 <= (number := type(default)(text)) < float("inf"):
            return number
    except (KeyError, ValueError):
        pass
    wanted = "true or false" if isinstance(default, bool) else "a number, 0 or more"
    raise GemdocsError(f"{name} is {text[:40]!r}.", f"Set it to {wanted}.")


def trusted_project(cwd: str) -> str:
    """The root of the project that we are in, if it has sources and the host trusts it."""
    if not (root := paths.project_root(cwd)):
        return ""
    from gemdocs_hooks.core.trust import is_trusted

    return root if is_trusted(cwd) and is_trusted(root) else ""


def known_cli(manifest: "Manifest", identity: str = "") -> "KnownCli | None":
    """That install of the CLI or, given none, the one seen last."""
    clis = manifest["clis"]
    return next(
        (c for c in clis if not identity or identity in (c["identity"], c["version"])), None
    )


def site_key(url: str) -> str:
    return f"{SITE}{crc32(os.fsencode(url.strip())):08x}"


def active_entries(manifest: "Manifest", cwd: str, cli: str = "") -> "list[Entry]":
    """The sources that count in this folder, for this install of the CLI or else the last seen."""
    project = trusted_project(cwd) if manifest["projects"] else ""
    by_name = {CLI_SOURCE: docs} if (docs := _cli_docs(manifest, cli)) else {}
    for entry in manifest["entries"]:
        if entry["cli"] or entry["project"] not in ("", project):
            continue
        if entry["project"] or entry["name"] not in by_name:
            by_name[entry["name"]] = entry
    return list(by_name.values())


def _cli_docs(manifest: "Manifest", cli: str) -> "Entry | None":
    """The CLI's docs that this process asks for. Another's overrides add an entry beside them."""
    entries = {entry["cli"]: entry for entry in manifest["entries"] if entry["cli"]}
    known = known_cli(manifest, cli)
    wanted = installed = known["identity"] if known else ""
    if current_settings(manifest)["cli_docs"] == "site" or not manifest["clis"]:
        url = os.environ.get("GEMDOCS_CLI_DOCS_URL")
        wanted = site_key(url) if url else manifest["site"]
    if wanted in entries or not wanted:
        return entries.get(wanted)
    # Until those are indexed others stand in, and are due, so that the next start refreshes.
    for key in (installed, *[key for key in entries if key.startswith(SITE)]):
        if key in entries:
            return entries[key] | {"due": 0, "follows_ttl": False}
    return None
