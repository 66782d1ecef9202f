"""Checks of Gemini CLI's configuration, and of gemdocs itself."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gemdocs_hooks.core.errors import GemdocsError

if TYPE_CHECKING:
    from gemdocs_hooks.check.report import Report
    from gemdocs_hooks.check.rules import Rules
    from gemdocs_hooks.setup.doctor import Finding


def check(paths: Sequence[str | os.PathLike[str]] = ()) -> "Report":
    """Run the guard's checks on files or folders, or on the user's and this project's files."""
    from gemdocs_hooks.check.report import check_paths

    return check_paths([os.fspath(path) for path in paths], os.getcwd(), _rules())


def doctor() -> "list[Finding]":
    """Look at each part that the hooks depend on. Every failure comes with its remedy."""
    from gemdocs_hooks.build.host.installs import current_cli
    from gemdocs_hooks.build.workspace import Workspace
    from gemdocs_hooks.setup.doctor import Finding, examine

    try:
        workspace = Workspace(os.getcwd())
    except GemdocsError as error:
        cli = current_cli(os.environ.get("GEMDOCS_CLI_PATH", ""))
        return [Finding("settings", "fail", error.cause, error.remedy), *examine(cli)]
    findings = [Finding("project", "fail", error) for error in workspace.errors]
    findings += [
        Finding(subject, "warn", cause, remedy) for subject, cause, remedy in workspace.ignored
    ]
    return examine(workspace.cli) + findings


def _rules() -> "Rules":
    """From the last sync if that saw the CLI that is installed now; else straight from the CLI."""
    from gemdocs_hooks.check.rules import load_rules
    from gemdocs_hooks.core import manifest
    from gemdocs_hooks.core.host import find_cli

    try:
        index = manifest.load()
    except GemdocsError:
        index = None
    chosen = manifest.current_settings(index)["cli_path"] if index else ""
    cli = find_cli(chosen or os.environ.get("GEMDOCS_CLI_PATH", ""))
    known = manifest.known_cli(index, cli.identity if cli else "") if index else None
    if known and known["schema"]:
        return load_rules(manifest.index_file(known["schema"]))
    if not cli or not cli.version:
        return load_rules(None)
    import tempfile

    from gemdocs_hooks.build.host.installs import cached_schema

    with tempfile.TemporaryDirectory() as folder:
        return load_rules(os.path.join(folder, cached_schema(cli.path, cli.identity, folder, "")))
