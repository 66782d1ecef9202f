"""Finds the installed Gemini CLI, without running anything."""

import os

from gemdocs_hooks.core import fastjson
from gemdocs_hooks.core.files import read_bytes, read_text, stamp

PACKAGE_NAME = "@google/gemini-cli"


class Cli:
    """An npm package's folder with its version, or a lone executable, whose version is unknown."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.version = _package_version(path)
        self.identity = self.version or stamp(path)


def find_cli(chosen: str = "") -> Cli | None:
    """The CLI that the user chose, else the one that started this hook, else the one on PATH."""
    chosen = os.path.expanduser(chosen)
    if os.path.exists(chosen):
        return _cli_behind(chosen)
    script = _parent_script()
    if script and (package := _package_of(script)):
        return Cli(package)
    executable = _on_path()
    return _cli_behind(executable) if executable else None


def _cli_behind(executable: str) -> Cli:
    # A shim is a link to its version manager, which goes by the name that it is called by.
    return Cli(_package_of(executable) or os.path.abspath(executable))


def version_numbers(version: str) -> tuple[int, ...]:
    """`0.72.0-preview.1` gives (0, 72, 0)."""
    release = version.replace("+", "-").partition("-")[0]
    return tuple(int(number) for number in release.split(".") if number.isdecimal())


def _on_path() -> str:
    name = "gemini.cmd" if os.name == "nt" else "gemini"
    for folder in os.get_exec_path():
        # A relative entry would find the programs of whatever project we are in.
        if os.path.isabs(folder) and os.path.isfile(os.path.join(folder, name)):
            return os.path.join(folder, name)
    return ""


def _parent_script() -> str:
    """The script that our parent runs, if that is Node and the system lets us see it."""
    try:
        program, *arguments = read_bytes(f"/proc/{os.getppid()}/cmdline").split(b"\0")
    except OSError:
        return ""
    if os.path.basename(program).startswith((b"node", b"bun")):
        for word in arguments:
            if word and not word.startswith(b"-"):
                return os.fsdecode(word)
    return ""


def _package_of(executable: str) -> str:
    path = os.path.realpath(executable)
    folder = os.path.dirname(path)
    # On Windows npm puts a command file beside `node_modules`, in place of a link.
    beside = os.path.join(folder, "node_modules", *PACKAGE_NAME.split("/"))
    # Outermost first: before 0.36 the package's `dist` folder holds a copy of `package.json`.
    return next(filter(_package_version, [os.path.dirname(folder), folder, path, beside]), "")


def _package_version(folder: str) -> str:
    try:
        package = fastjson.loads(read_text(os.path.join(folder, "package.json")))
        return str(package["version"]) if package["name"] == PACKAGE_NAME else ""
    except (OSError, ValueError, KeyError, TypeError):
        return ""
