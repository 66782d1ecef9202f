"""Whether Gemini CLI trusts a folder, by the host's own rules."""

import os
import sys

from gemdocs_hooks.core import fastjson, paths


def is_trusted(folder: str) -> bool:
    """The host also asks a connected IDE, which we cannot see."""
    decided = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
    if os.environ.get("GEMINI_RESTRICTED_MODE") == "true" or decided == "false":
        return False
    return decided == "true" or _trust_is_switched_off() or _is_listed_as_trusted(folder)


def _trust_is_switched_off() -> bool:
    # A project's own settings are left out: they never grant trust.
    system, defaults = paths.system_settings()
    for file in (system, paths.gemini_home("settings.json"), defaults):
        value: object = fastjson.read_object(file)
        for key in ("security", "folderTrust", "enabled"):
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            return value is False
    return False


def _is_listed_as_trusted(folder: str) -> bool:
    listing = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
    rules = fastjson.read_object(listing or paths.gemini_home("trustedFolders.json"))
    for rule in sorted(rules, key=len, reverse=True):
        covered = os.path.normpath(rule)
        if rules[rule] == "TRUST_PARENT":
            covered = os.path.dirname(covered)
        if paths.is_within(_comparable(folder), _comparable(covered)):
            return rules[rule] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False


def _comparable(path: str) -> str:
    real = os.path.realpath(path)
    return real.lower() if sys.platform in ("win32", "darwin") else real
