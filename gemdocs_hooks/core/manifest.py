"""The manifest: which files make up the index, and a snapshot of the settings.

A sync writes the other files first and replaces this one small file last.
"""

import os
from zlib import crc32

from gemdocs_hooks.core import fastjson, paths
from gemdocs_hooks.core.errors import DamagedIndexError, GemdocsError, NoIndexError
from gemdocs_hooks.core.files import publish, read_bytes

FORMAT = 2
INDEX_FOLDER = f"index-{FORMAT}"
CLI_SOURCE = "gemini-cli"
SITE = "site-"
_SWITCHES = {
    **dict.fromkeys(("1", "true", "yes", "on"), True),
    **dict.fromkeys(("0", "false", "no", "off"), False),
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import KnownCli, Manifest, Snapshot, SourceRecord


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


def encode_manifest(manifest: "Manifest") -> bytes:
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
        variable = f"GEMDOCS_{name.upper()}"
        if text := os.environ.get(variable):
            settings[name] = parse_value(variable, text, value)  # type: ignore[literal-required]
    return settings


def parse_value(name: str, text: str, default: object) -> object:
    """A variable's or an argument's text as a value of the setting's type."""
    text = text.strip()
    if isinstance(default, list):
        ids = [id.partition("/") for id in text.replace(",", " ").split()]
        return [source.lower() + slash + path for source, slash, path in ids]
    if isinstance(default, bool):
        if text.lower() not in _SWITCHES:
            raise GemdocsError(f"{name} is {text[:40]!r}.", "Set it to true or false.")
        return _SWITCHES[text.lower()]
    if isinstance(default, int | float):
        return _parse_number(name, text, type(default))
    return text


def _parse_number(name: str, text: str, kind: type[float]) -> float:
    try:
        number = kind(text)
    except ValueError:
        number = -1
    if not 0 <= number < float("inf"):
        raise GemdocsError(f"{name} is {text[:40]!r}.", "Set it to a number, 0 or more.")
    return number


def known_cli(manifest: "Manifest", identity: str = "") -> "KnownCli | None":
    """That install of the CLI or, given none, the one seen last."""
    for cli in manifest["clis"]:
        if not identity or identity in (cli["identity"], cli["version"]):
            return cli
    return None


def site_key(url: str) -> str:
    return f"{SITE}{crc32(os.fsencode(url.strip())):08x}"


def cli_docs(manifest: "Manifest", cli: str) -> "SourceRecord | None":
    """The CLI's docs that this process asks for. Another's overrides add a record beside them."""
    records = {record["cli"]: record for record in manifest["cli_docs"]}
    known = known_cli(manifest, cli)
    installed = known["identity"] if known else ""
    wanted = _wanted_site(manifest) or installed
    if wanted in records or not wanted:
        return records.get(wanted)
    # Until those are indexed others stand in, and are due, so that the next start refreshes.
    sites = [key for key in records if key.startswith(SITE)]
    for key in (installed, *sites):
        if key in records:
            records[key]["upkeep"].update({"due": 0, "follows_ttl": False})
            return records[key]
    return None


def _wanted_site(manifest: "Manifest") -> str:
    if manifest["clis"] and current_settings(manifest)["cli_docs"] != "site":
        return ""
    url = os.environ.get("GEMDOCS_CLI_DOCS_URL")
    return site_key(url) if url else manifest["site"]
