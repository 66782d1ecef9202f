"""How much of the installed CLI's configuration the guard can check."""

from typing import TYPE_CHECKING

from gemdocs_hooks.check.rules import load_rules
from gemdocs_hooks.core import manifest
from gemdocs_hooks.setup.finding import Finding, advice_to_run

if TYPE_CHECKING:
    from gemdocs_hooks.core.records import KnownCli


def examine_guard(cli: "KnownCli | None") -> Finding:
    rules = load_rules(manifest.index_file(cli["schema"]) if cli and cli["schema"] else None)
    if not rules.version:
        detail = "It checks only syntax, as it could not read the installed CLI's rules."
        remedy = f"Install the CLI with npm. {advice_to_run('sync')}"
        return Finding("guard", "warn", detail, remedy)
    if rules.gaps:
        detail = f"It could not read the rules of {rules.version} for {', '.join(rules.gaps)}."
        return Finding("guard", "warn", detail, "Update gemdocs. Until then it checks the rest.")
    return Finding("guard", "ok", f"It has the schema of {rules.version}")
