"""Checks of Gemini CLI's configuration, and of gemdocs itself."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gemdocs_hooks.api import code_checks, trusting
from gemdocs_hooks.api.access import read_new_dependencies
from gemdocs_hooks.api.messages import warn
from gemdocs_hooks.core.errors import GemdocsError

if TYPE_CHECKING:
    from gemdocs_hooks.check.report import Report
    from gemdocs_hooks.check.rules import HostRules
    from gemdocs_hooks.core.host import Cli
    from gemdocs_hooks.setup.doctor import Finding


def check(paths: Sequence[str | os.PathLike[str]] = ()) -> "Report":
    """Check configuration files or folders, or by default the user's and this project's.

    A Python, JavaScript or TypeScript file is checked against the installed packages, and so is
    each one in a folder, if packages are indexed here.
    """
    from dataclasses import replace

    from gemdocs_hooks.check.report import CheckedFile, Report, check_paths

    given = [os.fspath(path) for path in paths]
    sources = [os.path.abspath(path) for path in filter(code_checks.is_source_file, given)]
    others = [path for path in given if not code_checks.is_source_file(path)]
    report = Report((), (), (), ())
    if others or not sources:
        report = check_paths(others, os.getcwd(), _rules())
    found, unread = code_checks.sources_in(list(filter(os.path.isdir, others)))
    sources = list(dict.fromkeys(sources + found))
    report = replace(report, notes=(*report.notes, *unread))
    if not sources:
        return report
    mistakes, notes = code_checks.check_sources(sources)
    return replace(
        report,
        files=(*report.files, *(CheckedFile(path, "source") for path in sources)),
        mistakes=(*report.mistakes, *mistakes),
        notes=(*report.notes, *notes),
    )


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
    read_new_dependencies()
    findings = [Finding("project", "fail", error) for error in workspace.errors]
    findings += [
        Finding(subject, "warn", cause, remedy) for subject, cause, remedy in workspace.ignored
    ]
    findings += [Finding("project", "warn", request) for request in workspace.requests.values()]
    if cause := trusting.why_dependencies_are_unread():
        findings.append(Finding("dependencies", "warn", cause, trusting.REMEDY))
    return examine(workspace.cli) + findings


def _cli_and_schema() -> "tuple[Cli | None, str]":
    from gemdocs_hooks.core import manifest
    from gemdocs_hooks.core.host import find_cli

    try:
        index = manifest.load()
    except GemdocsError:
        return find_cli(os.environ.get("GEMDOCS_CLI_PATH", "")), ""
    cli = find_cli(manifest.current_settings(index)["cli_path"])
    known = manifest.known_cli(index, cli.identity if cli else "")
    return cli, manifest.index_file(known["schema"]) if known and known["schema"] else ""


def _rules() -> "HostRules":
    """From the last sync if that saw the CLI that is installed now; else straight from the CLI."""
    from gemdocs_hooks.check.rules import load_rules

    cli, schema_file = _cli_and_schema()
    if schema_file:
        return load_rules(schema_file)
    if not cli or not cli.version:
        return load_rules(None)
    import tempfile

    from gemdocs_hooks.build.host.installs import cached_schema

    with tempfile.TemporaryDirectory() as folder:
        try:
            file = cached_schema(cli.path, cli.identity, folder, "")
        except GemdocsError as error:  # syntax and source files can be checked without it
            warn(str(error))
            return load_rules(None)
        return load_rules(os.path.join(folder, file))
