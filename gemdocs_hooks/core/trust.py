"""Whether Gemini CLI trusts a folder, by the host's own rules."""

import os
import sys

from gemdocs_hooks.core import fastjson, host_settings, paths


def is_trusted(folder: str) -> bool:
    """The host also asks a connected IDE, which we cannot see."""
    decided = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
    if os.environ.get("GEMINI_RESTRICTED_MODE") == "true" or decided == "false":
        return False
    return decided == "true" or _is_listed_as_trusted(folder) or _trust_is_switched_off()


def trust_file() -> str:
    chosen = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
    return chosen or paths.gemini_home("trustedFolders.json")


def _trust_is_switched_off() -> bool:
    layers = host_settings.layers_in_force("")  # a project's own settings never grant trust
    _, is_on = host_settings.switch(layers, "security.folderTrust.enabled")
    return is_on is False


def _is_listed_as_trusted(folder: str) -> bool:
    """Of the rules that cover the folder, the one with the longest path decides."""
    levels = {}
    for rule, level in fastjson.read_object(trust_file()).items():
        levels[os.path.abspath(rule)] = level
    folder = _comparable(folder)
    for rule in sorted(levels, key=len, reverse=True):
        covered = os.path.dirname(rule) if levels[rule] == "TRUST_PARENT" else rule
        if paths.is_within(folder, _comparable(covered)):
            return levels[rule] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False


def _comparable(path: str) -> str:
    real = os.path.realpath(path)
    return real.lower() if sys.platform in ("win32", "darwin") else real
