"""The rules in force: what the installed CLI has shown that it accepts, in our words.

`index/rules/` never decides by itself that a key or value is wrong. It holds the claims that a
sync tests on the install's loaders, and the wording for the install's own schemas.
"""

import functools
import json
from dataclasses import dataclass, field
from typing import Any

from gemdocs_hooks.core.files import read_bytes
from gemdocs_hooks.core.paths import shipped

SCHEMA_FORMAT = 2
Schema = dict[str, Any]
# A key that takes any value, and that no message offers as a choice.
UNLISTED: Schema = {"unlisted": True}
# What the guard cannot check without each schema.
_SCHEMAS = {
    "settings": "settings",
    "agent": "subagents",
    "command": "commands",
    "policy": "policies",
}


@dataclass(frozen=True)
class HostRules:
    """What one installed CLI accepts. A field is empty where the install did not reveal it."""

    version: str = ""
    schemas: dict[str, Schema] = field(default_factory=dict)
    tools: list[str] = field(default_factory=list)
    tool_aliases: list[str] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    triggers: dict[str, list[str]] = field(default_factory=dict)
    hook_types: list[str] = field(default_factory=list)
    keys_read: dict[str, list[str]] = field(default_factory=dict)
    """For an object that the CLI does not validate, by its title: the keys that its code reads."""
    unset_variables: dict[str, list[str]] = field(default_factory=dict)
    """For a kind of file: the `${variables}` that the CLI gives no value there."""
    claims: dict[str, bool] = field(default_factory=dict)
    """For each claim in `claims.json` that could be tested: whether the install refuses that."""
    assumes: bool = False
    """Whether to go by what held for earlier releases where the install has shown nothing.

    `gemdocs check` does. The guard never does.
    """

    def refuses(self, loader: str, claim: str) -> bool:
        """Whether to count this as a mistake, such as `refuses("settings", "trailing comma")`."""
        tested = self.claims.get(f"{loader}: {claim}")
        if tested is not None:
            return tested
        untested = rule_table("claims")["claims"][loader][claim].get("untested")
        return untested == "deny" or (untested == "report" and self.assumes)

    @property
    def gaps(self) -> list[str]:
        """The parts of the configuration on which the install has shown too little."""
        gaps = [f"the keys of {files}" for n, files in _SCHEMAS.items() if n not in self.schemas]
        tested = {claim.partition(":")[0] for claim in self.claims}
        others = {
            "manifests": "extension" in tested and self.keys_read.get("extension"),
            "hooks": "hooks" in tested and self.events,
            "skills": "skill" in tested,
            "tool names": self.tools,
        }
        return gaps + [part for part, is_known in others.items() if not is_known]


def load_rules(schema_file: str | None) -> HostRules:
    """The rules for the CLI whose `extract_schema` output is in this file. It never raises."""
    if not schema_file:
        return HostRules()
    try:
        fields = json.loads(read_bytes(schema_file))
        return HostRules(**fields["rules"]) if fields["format"] == SCHEMA_FORMAT else HostRules()
    except (OSError, ValueError, LookupError, TypeError):
        return HostRules()


@functools.cache
def rule_table(name: str) -> dict[str, Any]:
    """One of our data files. Callers share it and must not change it."""
    return dict(json.loads(read_bytes(shipped("index", "rules", f"{name}.json"))))
