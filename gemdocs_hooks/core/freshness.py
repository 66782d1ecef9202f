"""Says why the index needs a refresh, from file times and sizes alone."""

import os
import time
from zlib import crc32

from gemdocs_hooks.core import manifest as manifests
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import read_bytes, stamp
from gemdocs_hooks.core.host import Cli

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.manifest import Manifest

MOST_FILES_WATCHED = 200_000


def why_stale(cwd: str, cli: Cli | None, *, walk_folders: bool) -> str:
    """The first reason found, or nothing. Unless it may walk them, folders count as changed."""
    try:
        manifest = manifests.load()
    except GemdocsError as error:
        return error.cause
    if reason := why_unusable(manifest) or why_reconfigured(manifest, cwd):
        return reason
    known = manifests.known_cli(manifest, cli.identity) if cli else None
    if cli and not (known and os.path.exists(known["path"])):
        return "Gemini CLI has changed."
    now, settings = time.time(), manifests.current_settings(manifest)
    for entry in manifests.active_entries(manifest, cwd, cli.identity if cli else ""):
        if entry["due"] is not None and not settings["offline"]:
            due = entry["due"] + 3600 * settings["ttl_hours"] * entry["follows_ttl"]
            if not manifest["written"] <= now < due:  # a clock that jumped back makes it stale too
                return f"The pages of {entry['name']} are due for a refresh."
        if any(stamp(path) != known for path, known in entry["watched"].items()) or (
            entry["folder"]
            and not (walk_folders and folder_stamp(entry["folder"]) == entry["folder_stamp"])
        ):
            return f"The files of {entry['name']} have changed."
    return ""


def why_unusable(manifest: "Manifest") -> str:
    if manifest["gemdocs"] != gemdocs_stamp():
        return "gemdocs has changed."
    folder, stamps = manifest["folder"], manifest["stamps"]
    altered = any(stamp(os.path.join(folder, name)) != known for name, known in stamps.items())
    return "The index is damaged." if altered or os.path.exists(manifests.damage_marker()) else ""


def why_reconfigured(manifest: "Manifest", cwd: str) -> str:
    if manifest["settings_stamp"] != stamp(paths.settings_file()):
        return "The settings have changed."
    root = manifests.trusted_project(cwd)
    if root and manifest["projects"].get(root) != stamp(os.path.join(root, paths.PROJECT_FILE)):
        return "The project's sources have changed."
    return ""


def gemdocs_stamp() -> str:
    """Equal for equal copies of gemdocs, wherever and whenever they were installed."""
    # An update need not raise the version, so the data and the code that shape an index count too.
    code = [os.path.join(paths.PACKAGE, layer) for layer in ("core", "search", "build")]
    files = [file for folder in (paths.shipped("index"), *code) for file in _files(folder)]
    sizes = sorted((file.name, file.stat().st_size) for file in files)
    return f"{crc32(read_bytes(paths.shipped('gemini-extension.json')) + repr(sizes).encode()):08x}"


def folder_stamp(folder: str) -> str:
    stamps = sorted(f"{file.path}:{stamp(file)}" for file in _files(folder)) or [stamp(folder)]
    return f"{crc32(os.fsencode(''.join(stamps))):08x}"


def _files(root: str) -> "list[os.DirEntry[str]]":
    files: list[os.DirEntry[str]] = []
    folders = [root]
    while folders and len(files) < MOST_FILES_WATCHED:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    if not entry.is_dir(follow_symlinks=False):
                        files.append(entry)
                    elif entry.name not in (".git", "node_modules", "__pycache__"):
                        folders.append(entry.path)
        except OSError:
            continue  # the refresh names a folder that cannot be read
    return files
