"""The rules in force: those of the installed CLI, and ours from `index/rules/`."""

import functools
import json
import re
from dataclasses import dataclass, field
from typing import Any

from gemdocs_hooks.core.files import read_bytes
from gemdocs_hooks.core.paths import command, shipped

SCHEMA_FORMAT = 1
Schema = dict[str, Any]


@dataclass(frozen=True)
class Rules:
    """What one installed CLI accepts. The lists are empty when no schema could be read."""

    gap: str
    """Why only part can be checked. While it is not empty the guard passes every write."""
    version: str = ""
    settings: Schema = field(default_factory=dict)
    tools: tuple[str, ...] = ()
    tool_aliases: tuple[str, ...] = ()
    events: tuple[str, ...] = ()
    triggers: dict[str, list[str]] = field(default_factory=dict)

    def has(self, trait: str) -> bool:
        """Whether a behaviour that differs between versions is proven for this one."""
        return _release(self.version) == _release(table("versions")["traits"][trait])


def load_rules(schema_file: str | None) -> Rules:
    """The rules for the CLI whose `extract_schema` output is in this file. It never raises."""
    try:
        host = json.loads(read_bytes(schema_file)) if schema_file else {}
        if host["format"] == SCHEMA_FORMAT:
            return Rules(
                gap=_version_gap(host["version"]),
                version=host["version"],
                settings=dict(host["settings"]),
                tools=tuple(host["tools"]),
                tool_aliases=tuple(host["toolAliases"]),
                events=tuple(host["events"]),
                triggers=dict(host["triggers"]),
            )
    except (OSError, ValueError, LookupError, TypeError):
        pass
    return Rules(
        "No schema of an installed Gemini CLI is at hand, so the keys and values of settings, "
        "unknown keys, hook events and tool names were not checked. "
        f"Install the CLI and run {command('sync')}."
    )


@functools.cache
def table(name: str) -> dict[str, Any]:
    """One of our data files. Callers share it and must not change it."""
    return dict(json.loads(read_bytes(shipped("index", "rules", f"{name}.json"))))


def _version_gap(version: str) -> str:
    oldest, newest = table("versions")["oldest"], table("versions")["newest"]
    if _release(oldest) <= _release(version) <= _release(newest):
        return ""
    return (
        f"The rules cover Gemini CLI {oldest} to {newest}, not {version}, so only syntax, types "
        "and required fields were checked, and not unknown keys or allowed values."
    )


def _release(version: str) -> list[int]:
    """Major and minor: a patch release does not change a file format."""
    return [int(number) for number in re.findall(r"\d+", version)[:2]]
