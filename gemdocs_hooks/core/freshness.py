"""Says why the index needs a refresh, from file times and sizes alone."""

import os
import time
from zlib import crc32

from gemdocs_hooks.core import manifest as manifests
from gemdocs_hooks.core import paths, scopes
from gemdocs_hooks.core.build_stamp import gemdocs_stamp
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import stamp, walk_files
from gemdocs_hooks.core.host import Cli

DAMAGED = "The index is damaged."
DEPENDENCIES_CHANGED = "The project's dependencies have changed."

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import Manifest, Upkeep


def why_stale(cwd: str, cli: Cli | None, *, walk_folders: bool) -> str:
    """The first reason found, or nothing. Unless it may walk them, folders count as changed."""
    try:
        manifest = manifests.load()
        reason = why_unusable(manifest) or why_reconfigured(manifest, cwd)
        return (
            reason or _why_cli_changed(manifest, cli) or _why_due(manifest, cwd, cli, walk_folders)
        )
    except GemdocsError as error:
        return error.cause


def why_unusable(manifest: "Manifest") -> str:
    if manifest["gemdocs"] != gemdocs_stamp():
        return "gemdocs has changed."
    is_marked = os.path.exists(manifests.damage_marker())
    return DAMAGED if is_marked or _has_changed(manifest["stamps"], manifest["folder"]) else ""


def earlier_indexes() -> list[str]:
    """The folders that hold an index in an earlier format, which nothing here reads."""
    folders = [paths.derived(f"index-{number}") for number in range(1, manifests.FORMAT)]
    return list(filter(os.path.isdir, folders))


def why_reconfigured(manifest: "Manifest", cwd: str) -> str:
    if manifest["settings_stamp"] != stamp(paths.settings_file()):
        return "The settings have changed."
    for key in _scope_keys(manifest, cwd):
        if key not in manifest["scopes"] or _has_changed(manifest["scopes"][key]["watched"]):
            is_stack = key.startswith(scopes.STACK)
            return DEPENDENCIES_CHANGED if is_stack else "The project's sources have changed."
    return ""


def _scope_keys(manifest: "Manifest", cwd: str) -> list[str]:
    reads_dependencies = manifests.current_settings(manifest)["dependencies"]
    return scopes.keys_in_force(manifest, cwd, reads_dependencies)


def _why_cli_changed(manifest: "Manifest", cli: Cli | None) -> str:
    if not cli:
        return ""
    known = manifests.known_cli(manifest, cli.identity)
    return "" if known and os.path.exists(known["path"]) else "Gemini CLI has changed."


def _why_due(manifest: "Manifest", cwd: str, cli: Cli | None, walk_folders: bool) -> str:
    docs = manifests.cli_docs(manifest, cli.identity if cli else "")
    sources = [(docs["name"], docs["upkeep"])] if docs else []
    for key in _scope_keys(manifest, cwd):
        tables = scopes.ScopeTables(manifest["folder"], key, manifest["scopes"][key])
        watched = tables.watched()
        tables.close()
        if _has_changed(watched["stamps"], manifest["folder"]):
            return DAMAGED
        sources += watched["upkeep"]
    for name, upkeep in sources:
        if _is_due(manifest, upkeep):
            return f"The pages of {name} are due for a refresh."
        if _has_changed(upkeep["watched"]) or _has_folder_changed(upkeep, walk_folders):
            return f"The files of {name} have changed."
    return ""


def _is_due(manifest: "Manifest", upkeep: "Upkeep") -> bool:
    due = upkeep["due"]
    if due is None:
        return False
    settings = manifests.current_settings(manifest)
    if upkeep["follows_ttl"]:
        due += 3600 * settings["ttl_hours"]
    # A clock that jumped back makes it stale too.
    return not settings["offline"] and not manifest["written"] <= time.time() < due


def _has_changed(stamps: dict[str, str], folder: str = "") -> bool:
    return any(watch(os.path.join(folder, path)) != known for path, known in stamps.items())


def watch(path: str) -> str:
    """A file's stamp or, for a path that ends in a separator, one of the folders in that folder."""
    if not path.endswith(os.sep):
        return stamp(path)
    _, folders, _ = next(os.walk(path), ("", [], []))
    return f"{crc32(ascii(sorted(f for f in folders if f[0] not in '._')).encode()):08x}"


def _has_folder_changed(upkeep: "Upkeep", may_walk: bool) -> bool:
    if not upkeep["folder"]:
        return False
    return not may_walk or folder_stamp(upkeep["folder"]) != upkeep["folder_stamp"]


def folder_stamp(folder: str) -> str:
    stamps = sorted(f"{file.path}:{stamp(file)}" for file in walk_files(folder)) or [stamp(folder)]
    return f"{crc32(os.fsencode(''.join(stamps))):08x}"
