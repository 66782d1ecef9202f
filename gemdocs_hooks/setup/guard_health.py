"""How much of the installed CLI's configuration the guard can check."""

from typing import TYPE_CHECKING

from gemdocs_hooks.check.rules import load_rules
from gemdocs_hooks.core import manifest
from gemdocs_hooks.setup.finding import Finding, advice_to_run

if TYPE_CHECKING:
    from gemdocs_hooks.core.manifest import KnownCli


def examine_guard(cli: "KnownCli | None") -> Finding:
    rules = load_rules(manifest.index_file(cli["schema"]) if cli and cli["schema"] else None)
    if not rules.gap:
        return Finding("guard", "ok", f"It has the schema of {rules.version}")
    if rules.version:
        detail = f"It passes every write, as its rules do not cover Gemini CLI {rules.version}."
        return Finding("guard", "warn", detail, "Update whichever of the two is behind.")
    detail = "It passes every write, as it could not read the CLI's settings schema."
    return Finding("guard", "warn", detail, f"Install the CLI with npm. {advice_to_run('sync')}")
