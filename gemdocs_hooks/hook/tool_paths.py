"""Finds the file that a tool call means, by the host's own rules. Links are not followed."""

import os

from gemdocs_hooks.core.files import read_text

MOST_FOLDERS_SEARCHED = 500
LARGEST_FILE_SEARCHED = 2_000_000
_NEVER_SEARCHED = (".git", "node_modules", ".venv")


def resolve(written: str, cwd: str) -> str:
    """The absolute path for a tool's `file_path`."""
    path = os.path.join(cwd, _without_at_sign(written.replace("\0", ""), cwd))
    return os.path.normpath(_percent_decoded(path))


def search(written: str, cwd: str, old_text: str) -> str:
    """The file for a `replace` whose relative path leads nowhere, or "" if there is no single one.

    The host then takes the only file in the workspace whose path ends so. It skips what git
    ignores, and we skip what lacks the text to replace: on such a file the call fails anyway.
    """
    ending = _without_at_sign(written.replace("\0", ""), cwd).replace("\\", "/")
    found = []
    for path in _files_named(os.path.basename(ending), cwd):
        if path.replace(os.sep, "/").endswith(ending) and _holds(path, old_text):
            found.append(path)
    return found[0] if len(found) == 1 else ""


def _without_at_sign(path: str, cwd: str) -> str:
    """Models copy the `@` by which a user attaches a file. It stays where a name really has it."""
    if not path.startswith("@") or os.path.exists(os.path.join(cwd, path)):
        return path
    first_name = path.replace("\\", "/").partition("/")[0]
    if first_name != "@" and os.path.exists(os.path.join(cwd, first_name)):
        return path
    return path[1:].lstrip("/\\") or path


def _percent_decoded(path: str) -> str:
    """The host decodes the whole path as if it were a URL, or else none of it."""
    if "%" not in path:
        return path
    plain, *escaped = path.encode("utf-8", "replace").split(b"%")
    try:
        for part in escaped:
            (byte,) = bytes.fromhex(part[:2].decode())
            plain += bytes([byte]) + part[2:]
        return plain.decode().replace("\0", "")
    except ValueError:
        return path


def _files_named(name: str, root: str) -> list[str]:
    """In the folders nearest to the root."""
    from gemdocs_hooks.core.folders import entries_below

    files = []
    for entry in entries_below([root], _NEVER_SEARCHED, MOST_FOLDERS_SEARCHED):
        if entry.name == name and entry.is_file(follow_symlinks=False):
            files.append(entry.path)
    return files


def _holds(path: str, text: str) -> bool:
    try:
        if os.path.getsize(path) > LARGEST_FILE_SEARCHED:
            return False
        return text.replace("\r\n", "\n") in read_text(path).replace("\r\n", "\n")
    except OSError:
        return False
