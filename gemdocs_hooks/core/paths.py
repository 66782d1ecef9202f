"""Where things are. Nothing here creates a file."""

import os
import sys

from gemdocs_hooks.core.files import read_bytes

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
PROJECT_FILE = os.path.join(".gemini", "gemdocs.yaml")
SYSTEM_FOLDER = {
    "darwin": "/Library/Application Support/GeminiCli",
    "win32": "C:\\ProgramData\\gemini-cli",
}.get(sys.platform, "/etc/gemini-cli")


def shipped(*parts: str) -> str:
    """A file of the extension. It is beside the package, except in a wheel, which has it inside."""
    inside = os.path.join(PACKAGE, "extension")
    return os.path.join(inside if os.path.isdir(inside) else os.path.dirname(PACKAGE), *parts)


def gemini_home(*parts: str) -> str:
    """A path in the host's `~/.gemini`."""
    home = os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
    return os.path.join(os.path.abspath(home), ".gemini", *parts)


def system_settings() -> tuple[str, str]:
    """The host's system-wide settings file, and its file of system-wide defaults."""
    usual = os.path.join(SYSTEM_FOLDER, "settings.json")
    settings = os.path.abspath(os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or usual)
    defaults = os.path.join(os.path.dirname(settings), "system-defaults.json")
    return settings, os.path.abspath(os.environ.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or defaults)


def fixed(*parts: str) -> str:
    """A path in the one folder that every copy of gemdocs can find with no help."""
    return gemini_home("gemdocs", *parts)


def state(*parts: str) -> str:
    """A path in the state folder, which holds the user's settings and stored pages.

    Until the first sync has chosen that folder, the fixed folder stands in for it.
    """
    return os.path.join(chosen_state() or fixed(), *parts)


def chosen_state() -> str:
    if folder := os.environ.get("GEMDOCS_HOME"):
        return os.path.abspath(os.path.expanduser(folder))
    try:
        return os.fsdecode(read_bytes(fixed("state-folder"))).strip()
    except OSError:
        return ""


def derived(*parts: str) -> str:
    """A path in the part of the state folder that can be rebuilt."""
    return state("derived", *parts)


def settings_file() -> str:
    return state("settings.yaml")


def project_root(folder: str) -> str:
    """The nearest folder with a project file, at or above this one and within its repository."""
    folder = os.path.realpath(folder)
    while not os.path.isfile(os.path.join(folder, PROJECT_FILE)):
        if os.path.exists(os.path.join(folder, ".git")) or folder == os.path.dirname(folder):
            return ""
        folder = os.path.dirname(folder)
    return folder


def is_within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def command(arguments: str) -> str:
    """A gemdocs command for a message, spelt so that it runs with no `gemdocs` on PATH."""
    file = launcher()
    if not os.path.exists(file):
        return f"`gemdocs {arguments}`"
    home = os.path.expanduser("~")
    short = os.path.join("~", os.path.relpath(file, home)) if is_within(file, home) else file
    is_plain = all(character.isalnum() or character in "~/\\.-_:" for character in short)
    return f"`{short if is_plain else _quoted(file)} {arguments}`"


def launcher() -> str:
    """Given the bare name, PowerShell would pick the `sh` script."""
    return fixed("gemdocs.cmd" if sys.platform == "win32" else "gemdocs")


def _quoted(program: str) -> str:
    if sys.platform == "win32":
        return "& '" + program.replace("'", "''") + "'"
    return "'" + program.replace("'", "'\\''") + "'"
