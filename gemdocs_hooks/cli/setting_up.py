"""Commands that install gemdocs, configure it and say how it is doing."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from gemdocs_hooks import api
from gemdocs_hooks.api.messages import unknown
from gemdocs_hooks.cli.output import columns, counted, json_option, progress_bar, say, show
from gemdocs_hooks.cli.upkeep import sync_lines
from gemdocs_hooks.core import fastjson

if TYPE_CHECKING:
    from gemdocs_hooks.check.report import Report


@click.command()
def install() -> None:
    """Switch gemdocs on in Gemini CLI and build the index."""
    with progress_bar() as progress:
        done = api.install(progress)
    verb = "Adopted" if done.adopted else "Installed"
    say("\n".join([f"{verb} the extension in {done.extension}.", *sync_lines(done.sync)]))


@click.command()
def uninstall() -> None:
    """Remove the extension and what is derived."""
    say(f"Removed the extension. Your settings and stored pages stay in {api.uninstall()}.")


@click.command()
@click.argument("name", required=False)
@click.argument("value", required=False)
@json_option
def config(name: str | None, value: str | None, as_json: bool) -> None:
    """Show each setting and where it came from, or set one."""
    if name and value is not None:
        api.set_config(name, value)
    found = api.get_config()
    if not (settings := [setting for setting in found.settings if name in (None, setting.name)]):
        raise unknown("setting", name or "", [setting.name for setting in found.settings], "config")
    rows = [(s.name, _value(s.value), s.origin) for s in settings]
    show(settings[0] if name else found, as_json, [f"File: {found.file}", *columns(rows)])


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check each part, and name the remedy. Exits 1 on a failure."""
    findings = api.doctor()
    rows = [(f.status, f.check, f"{f.detail} {f.remedy}") for f in findings]
    show(findings, as_json, columns(rows))
    raise SystemExit(int(any(finding.status == "fail" for finding in findings)))


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@json_option
def check(paths: tuple[str, ...], as_json: bool) -> None:
    """Check Gemini CLI's configuration, or source files. Exits 1 on a mistake."""
    report = api.check(paths)
    show(report, as_json, _check_lines(report))
    raise SystemExit(int(bool(report.mistakes)))


@click.command()
@json_option
def stats(as_json: bool) -> None:
    """Show how often each source fired, and what that cost."""
    found = api.stats()
    summary = (
        f"Since {found.since}: {found.prompts_answered:,} of {counted(found.prompts, 'prompt')} "
        f"and {counted(found.tool_calls_answered, 'tool call')} got docs. "
        f"A hook took {found.median_ms} ms (median)."
    )
    rows = [
        (
            s.name,
            f"fired {counted(s.fired, 'time')}",
            counted(s.characters, "character"),
            f"{s.median_ms} ms",
        )
        for s in found.sources
    ]
    show(found, as_json, [summary, *columns(rows)] if found.since else ["No hook has run yet."])


@click.command(short_help="Answer a hook's event on stdin.")
@click.argument("name", default="")
def hook(name: str) -> None:
    """Answer the event on stdin, as the hooks or the one named would."""
    from gemdocs_hooks.hook.run import main

    main(name)


def _value(value: object) -> str:
    return ", ".join(value) or "none" if isinstance(value, dict) else fastjson.dumps(value)


def _check_lines(report: "Report") -> Iterator[str]:
    for mistake in report.mistakes:
        yield f"{mistake.path}:{mistake.line}: {mistake.cause}\n  Fix: {mistake.fix}"
    for override in report.overrides:
        winner, loser = override.winner, override.loser
        yield f"{override.key}: {winner.name} ({winner.path}) overrides {loser.name} ({loser.path})"
    yield from (f"Note: {note}" for note in report.notes)
    files, mistakes = len(report.files), len(report.mistakes)
    yield f"{counted(files, 'file')} checked, {counted(mistakes, 'mistake')}."
