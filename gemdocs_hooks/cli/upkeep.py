"""Commands that keep the stored pages and the index right."""

from collections.abc import Callable, Iterator

import click

from gemdocs_hooks import api
from gemdocs_hooks.api.auditing import Audit
from gemdocs_hooks.api.syncing import refresh_in_background
from gemdocs_hooks.cli.output import change_lines, counted, json_option, progress_bar, say, show
from gemdocs_hooks.core.paths import command
from gemdocs_hooks.core.reports import DriftReport, SyncReport


@click.command()
@click.argument("names", nargs=-1, metavar="[SOURCE]...")
@click.option("--force", is_flag=True, help="Revalidate every page now, stale or not.")
@json_option
def sync(names: tuple[str, ...], force: bool, as_json: bool) -> None:
    """Refresh stale pages and update the index."""

    def run() -> SyncReport:
        with progress_bar() as progress:
            return api.sync(force, names=names, progress=progress)

    _show_sync(run, as_json)


@click.command()
@json_option
def reindex(as_json: bool) -> None:
    """Rebuild the index from the stored pages, offline."""
    _show_sync(api.reindex, as_json)


@click.command(hidden=True)
@click.option("--cwd", required=True)
@click.option("--cli", default="")
@click.option("--fetch/--no-fetch", default=True)
def refresh(cwd: str, cli: str, fetch: bool) -> None:
    """What SessionStart runs in the background."""
    refresh_in_background(cwd, cli, fetch=fetch)


@click.command()
@json_option
def verify(as_json: bool) -> None:
    """Check the index against the stored pages. Exits 1 on a problem."""
    result = api.verify()
    show(
        result,
        as_json,
        result.problems or [f"The index matches all {counted(result.pages, 'stored page')}."],
    )
    raise SystemExit(int(bool(result.problems)))


@click.command()
@click.option("--clean", is_flag=True, help="Mend what is found.")
@click.option("--dry-run", is_flag=True, help="With --clean, only say what would be mended.")
@json_option
def drift(clean: bool, dry_run: bool, as_json: bool) -> None:
    """Compare the stored pages with their sources."""
    try:
        report = api.cleanup_drift(dry_run=dry_run or not clean)
    except api.DriftError as error:
        show(error.report, as_json, _drift_lines(error.report))
        raise
    ending = (
        "Mended."
        if clean and not dry_run
        else f"Nothing was changed. {command('drift --clean')} mends this."
    )
    show(report, as_json, [*_drift_lines(report), ending if report.has_drift else "No drift."])


@click.command()
@click.option(
    "--queries", metavar="FILE", help="One query a line, perhaps with a tab and the right page."
)
@json_option
def audit(queries: str | None, as_json: bool) -> None:
    """Report pages, phrasings and tags that do no good."""
    report = api.audit(queries)
    show(report, as_json, _audit_lines(report))


@click.command("clear-cache")
def clear_cache() -> None:
    """Remove what is derived. Settings and stored pages stay."""
    api.clear_cache()
    say(f"Removed the index. The next start rebuilds it, and so does {command('reindex')}.")


def sync_lines(report: SyncReport) -> list[str]:
    return [*(line for source in report.sources for line in change_lines(source)), *report.notes]


def _show_sync(run: Callable[[], SyncReport], as_json: bool) -> None:
    try:
        report = run()
    except api.SyncError as error:
        show(error.report, as_json, sync_lines(error.report))
        raise
    show(report, as_json, sync_lines(report))


def _drift_lines(report: DriftReport) -> Iterator[str]:
    kinds = {name: items for name, items in vars(report).items() if name != "errors"}
    return (f"{name.removesuffix('s'):8} {item}" for name, items in kinds.items() for item in items)


def _audit_lines(report: Audit) -> Iterator[str]:
    for name, items in vars(report).items():
        if isinstance(items, list):
            yield f"{name.replace('_', ' ').capitalize()}: {len(items)}"
            yield from (f"  {item}" for item in items)
    if rates := report.hit_rates:
        yield f"Queries: {rates.queries}, found {rates.found:.0%}, hook fired {rates.fired:.0%}"
        yield from (f"  missed: {query}" for query in rates.missed)
