"""Looks at each part that the hooks depend on."""

import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from gemdocs_hooks.check.rules import load_rules
from gemdocs_hooks.core import environment, fastjson, freshness, journal, manifest, paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.host import Cli, version_numbers
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.setup import extension

if TYPE_CHECKING:
    from gemdocs_hooks.core.manifest import Entry, KnownCli

OLDEST_CLI = "0.27.0"
LOG_LINES = 3


@dataclass(frozen=True)
class Finding:
    """One check's result. A `remedy` says what to do about a warning or a failure."""

    check: str
    status: Literal["ok", "warn", "fail"]
    detail: str
    remedy: str = ""


def examine(cli: "KnownCli | None") -> list[Finding]:
    return [*_program(), _host(cli), *_hooks(), *_index(cli), *_log()]


def _run(arguments: str) -> str:
    return f"Run {paths.command(arguments)}."


def _program() -> Iterator[Finding]:
    copy = Path(paths.shipped())
    yield Finding("gemdocs", "ok", f"{extension.version(copy)} in {copy}, run by {sys.executable}")
    state = os.path.normpath(paths.state())
    if os.path.exists(state) and not os.access(state, os.W_OK):
        yield Finding("state", "warn", f"{state} is read-only.", "Make it writable to refresh.")
    else:
        yield Finding("state", "ok", state)
    known = environment.known_environment()
    if known and environment.is_in_place(known):
        yield Finding("launcher", "ok", paths.fixed("gemdocs"))
    else:
        failure = environment.read_record(environment.SETUP_STATUS).get("failure")
        detail = f"Set-up failed: {failure}" if failure else "It is missing or out of date."
        yield Finding("launcher", "fail", detail, _run("sync"))


def _host(cli: "KnownCli | None") -> Finding:
    if not cli or not os.path.exists(cli["path"]):
        remedy = f"Put `gemini` on PATH, or run {paths.command('config cli_path PATH')}."
        return Finding("Gemini CLI", "fail", "It was not found.", remedy)
    if cli["version"] and version_numbers(cli["version"]) < version_numbers(OLDEST_CLI):
        detail = f"{cli['version']} cannot start gemdocs' hooks, so nothing is added to prompts."
        return Finding("Gemini CLI", "fail", detail, f"Upgrade it to {OLDEST_CLI} or later.")
    return Finding("Gemini CLI", "ok", f"{cli['version']} in {cli['path']}")


def _hooks() -> Iterator[Finding]:
    files = [paths.gemini_home("settings.json"), os.path.abspath(".gemini/settings.json")]
    layers = {file: fastjson.read_object(file) for file in files}
    pasted = [file for file in layers if "gemdocs-prompt" in str(layers[file].get("hooks"))]
    copy, ours = extension.running_copy(), extension.version(Path(paths.shipped()))
    if not copy and not pasted:
        yield Finding("hooks", "fail", "The extension is not installed.", _run("install"))
    elif not pasted and not extension.is_enabled(os.getcwd()):
        remedy = "Run `gemini extensions enable gemdocs`, with `--scope workspace` if need be."
        yield Finding("hooks", "fail", "The extension is disabled in this folder.", remedy)
    elif copy and pasted:
        yield Finding("hooks", "warn", f"They are in {pasted[0]} too.", "Delete them from there.")
    elif copy and (theirs := extension.version(copy)) != ours:
        remedy = f"Run {paths.command('install')} or `gemini extensions update gemdocs`."
        yield Finding(
            "hooks", "warn", f"They run from {copy}, which is {theirs}, not {ours}.", remedy
        )
    else:
        yield Finding("hooks", "ok", f"They run from {copy or pasted[0]}")
    for file, settings in layers.items():
        switches = found if isinstance(found := settings.get("hooksConfig"), dict) else {}
        if switches.get("enabled") is False:
            yield Finding(
                "hooks", "fail", f"{file} turns all hooks off.", "Remove `hooksConfig.enabled`."
            )
        for name in switches["disabled"] if isinstance(switches.get("disabled"), list) else []:
            if str(name).startswith("gemdocs-"):
                yield Finding(
                    "hooks", "warn", f"{file} turns {name} off.", f"Type /hooks enable {name}."
                )


def _index(cli: "KnownCli | None") -> Iterator[Finding]:
    installed = Cli(cli["path"]) if cli and os.path.exists(cli["path"]) else None
    try:
        with Index(os.getcwd()) as index:
            stale = freshness.why_stale(os.getcwd(), installed, walk_folders=True)
    except GemdocsError as error:
        yield Finding("index", "fail", error.cause, error.remedy)
        return
    if damage := freshness.why_unusable(index.manifest):
        yield Finding("index", "fail", damage, _run("sync"))
    elif stale:
        yield Finding("index", "warn", stale, _run("sync"))
    else:
        yield Finding("index", "ok", "Up to date")
    yield from (_source(entry, index.settings["muted"]) for entry in index.entries)
    yield _guard(manifest.known_cli(index.manifest))


def _source(entry: "Entry", muted: list[str]) -> Finding:
    name = f"source {entry['name']}"
    if entry["error"] or not entry["segments"]:
        detail = entry["error"] or "It has not been fetched."
        return Finding(name, "warn" if entry["segments"] else "fail", detail, _run("sync"))
    facts = [entry["version"], f"pages: {entry['pages']}", "muted" * (entry["name"] in muted)]
    return Finding(name, "ok", ", ".join(filter(None, facts)))


def _guard(cli: "KnownCli | None") -> Finding:
    rules = load_rules(manifest.index_file(cli["schema"]) if cli and cli["schema"] else None)
    if not rules.gap:
        return Finding("guard", "ok", f"It has the schema of {rules.version}")
    if rules.version:
        detail = f"It passes every write, as its rules do not cover Gemini CLI {rules.version}."
        return Finding("guard", "warn", detail, "Update whichever of the two is behind.")
    detail = "It passes every write, as it could not read the CLI's settings schema."
    return Finding("guard", "warn", detail, f"Install the CLI with npm. {_run('sync')}")


def _log() -> list[Finding]:
    """The last few kinds of failure since the index was written, which settled those before."""
    try:
        since = journal.timestamp(min(manifest.load()["written"], time.time()))
    except GemdocsError:
        since = ""
    recent = {line.partition(" ")[2]: line for line in journal.lines(journal.LOG) if line >= since}
    remedy = f"The whole log is {paths.derived(journal.LOG)}."
    return [Finding("log", "warn", line, remedy) for line in sorted(recent.values())[-LOG_LINES:]]
