"""Looks at each part that the hooks depend on."""

import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from gemdocs_hooks.core import environment, freshness, journal, manifest, paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.host import Cli, version_numbers
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.setup import extension
from gemdocs_hooks.setup.background import starts
from gemdocs_hooks.setup.finding import Finding, advice_to_run
from gemdocs_hooks.setup.guard_health import examine_guard
from gemdocs_hooks.setup.obstacles import examine_hooks

if TYPE_CHECKING:
    from gemdocs_hooks.core.records import KnownCli, SourceRecord

__all__ = ["Finding", "examine"]

OLDEST_CLI = "0.27.0"
LOG_LINES = 3
DEPENDENCIES_NAMED = 12


def examine(cli: "KnownCli | None") -> list[Finding]:
    return [*_program(), _host(cli), *examine_hooks(os.getcwd()), *_index(cli), *_log()]


def _program() -> Iterator[Finding]:
    copy = Path(paths.shipped())
    yield Finding("gemdocs", "ok", f"{extension.version(copy)} in {copy}, run by {sys.executable}")
    state = os.path.normpath(paths.state())
    if os.path.exists(state) and not os.access(state, os.W_OK):
        yield Finding("state", "warn", f"{state} is read-only.", "Make it writable to refresh.")
    else:
        yield Finding("state", "ok", state)
    yield _launcher()


def _launcher() -> Finding:
    known = environment.known_environment()
    if not known or not environment.is_in_place(known):
        failure = environment.read_record(environment.SETUP_STATUS).get("failure")
        detail = f"Set-up failed: {failure}" if failure else "It is missing or out of date."
        return Finding("launcher", "fail", detail, advice_to_run("sync"))
    if not starts(known["interpreter"]):
        detail = f"The hooks' Python, {known['interpreter']}, does not start."
        remedy = f"Delete {paths.fixed('python')}, and the hooks look for another."
        return Finding("launcher", "fail", detail, remedy)
    return Finding("launcher", "ok", paths.launcher())


def _host(cli: "KnownCli | None") -> Finding:
    if not cli or not os.path.exists(cli["path"]):
        remedy = f"Put `gemini` on PATH, or run {paths.command('config cli_path PATH')}."
        return Finding("Gemini CLI", "fail", "It was not found.", remedy)
    if cli["version"] and version_numbers(cli["version"]) < version_numbers(OLDEST_CLI):
        detail = f"{cli['version']} cannot start gemdocs' hooks, so nothing is added to prompts."
        return Finding("Gemini CLI", "fail", detail, f"Upgrade it to {OLDEST_CLI} or later.")
    return Finding("Gemini CLI", "ok", f"{cli['version']} in {cli['path']}")


def _index(cli: "KnownCli | None") -> Iterator[Finding]:
    installed = Cli(cli["path"]) if cli and os.path.exists(cli["path"]) else None
    try:
        with Index(os.getcwd()) as index:
            sources = _sources(index)
            stale = freshness.why_stale(os.getcwd(), installed, walk_folders=True)
    except GemdocsError as error:
        yield Finding("index", "fail", error.cause, error.remedy)
        return
    if stale == freshness.DAMAGED or freshness.why_unusable(index.manifest):
        yield Finding("index", "fail", stale, advice_to_run("sync"))
    elif stale:
        yield Finding("index", "warn", stale, advice_to_run("sync"))
    else:
        yield Finding("index", "ok", "Up to date")
    yield from sources
    yield examine_guard(manifest.known_cli(index.manifest))


def _sources(index: Index) -> list[Finding]:
    records = index.records()
    installed = [record for record in records if record["standing"] == "installed"]
    added = [_source(record, index) for record in records if record not in installed]
    return added + _dependencies(installed, index)


def _dependencies(installed: "list[SourceRecord]", index: Index) -> list[Finding]:
    findings = []
    with_docs = [
        f"{record['name']} {record['version']}" for record in installed if record["symbols"]
    ]
    if with_docs:
        detail = ", ".join(with_docs[:DEPENDENCIES_NAMED])
        if others := with_docs[DEPENDENCIES_NAMED:]:
            detail += f" and {len(others):,} more, which {paths.command('sources')} lists"
        findings.append(Finding("dependencies", "ok", detail))
    failed = {record["name"]: record["error"] for record in installed if record["error"]}
    for name, cause in (failed | index.missing).items():
        findings.append(Finding(f"dependency {name}", "warn", cause))
    return findings


def _source(record: "SourceRecord", index: Index) -> Finding:
    name = f"source {record['name']}"
    if record["error"] or not record["segments"]:
        detail = record["error"] or "It has not been fetched."
        return Finding(
            name, "warn" if record["segments"] else "fail", detail, advice_to_run("sync")
        )
    facts = [record["version"], f"pages: {record['pages']}"]
    if index.is_muted(record["name"]):
        facts.append("muted")
    return Finding(name, "ok", ", ".join(filter(None, facts)))


def _log() -> list[Finding]:
    """The last few kinds of failure since the index was written, which settled those before."""
    try:
        since = journal.timestamp(min(manifest.load()["written"], time.time()))
    except GemdocsError:
        since = ""
    recent = {line.partition(" ")[2]: line for line in journal.lines(journal.LOG) if line >= since}
    remedy = f"The whole log is {paths.derived(journal.LOG)}."
    return [Finding("log", "warn", line, remedy) for line in sorted(recent.values())[-LOG_LINES:]]
