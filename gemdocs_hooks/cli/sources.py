"""Commands that choose and shape the sources."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from gemdocs_hooks import api
from gemdocs_hooks.api.sources import SourceInfo
from gemdocs_hooks.cli.output import (
    columns,
    counted,
    json_option,
    progress_bar,
    say,
    say_aside,
    show,
)
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.reports import SourceChanges

if TYPE_CHECKING:
    from gemdocs_hooks.build.ecosystems.guides import GuideOffer

PAGES_NAMED = 20
project_option: Callable[[Any], Any] = click.option(
    "--project", is_flag=True, help="Use this project's .gemini/gemdocs.yaml, which a team commits."
)


@click.command()
@click.argument("arguments", nargs=-1, metavar="NAME [LOCATION]")
@project_option
@click.option(
    "--include", multiple=True, metavar="GLOB", help="Keep only pages whose path matches."
)
@click.option("--exclude", multiple=True, metavar="GLOB", help="Drop pages whose path matches.")
@click.option("--ttl-hours", type=float, help="This source's own time-to-live.")
@click.option("--phrasings", metavar="FILE", help="Ways that people ask for its passages.")
@click.option("--detect", is_flag=True, help="Choose among this project's dependencies' guides.")
@json_option
def add(arguments: tuple[str, ...], detect: bool, as_json: bool, **options: Any) -> None:
    """Fetch and index a source.

    LOCATION is a site, llms.txt or sitemap URL, a folder, npm:PACKAGE[@VERSION][/SUBFOLDER],
    pypi:NAME[==VERSION][/SUBFOLDER] or git+URL[@REF][#subdirectory=docs].

    With no LOCATION, NAME is an installed dependency, and its guide is added to the project. After
    --detect, give several of those, or `all`; with none given, it lists them and asks.
    """
    if detect or len(arguments) == 1:
        _add_detected(list(arguments), as_json, options | {"project": True})
        return
    if len(arguments) != 2:
        raise click.UsageError("Give a NAME and a LOCATION, or --detect.")
    with progress_bar() as progress:
        changes = api.add_source(*arguments, progress=progress, **options)
    show(changes, as_json, change_lines(changes))


@click.command("add-line", hidden=True)
@click.argument("line", default="")
@click.pass_context
def add_line(context: click.Context, line: str) -> None:
    """What /gemdocs:add runs. The host passes all that was typed as one word, and cannot answer."""
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise click.ClickException(f"{error}. Put quotes around each word that has one.") from None
    if not set(words) - {"--detect", "--project"}:
        say("\n".join(_offers(api.detect_sources())))
        return
    with add.make_context("add", words, context.parent) as inner:
        add.invoke(inner)


@click.command(short_help="Let a project's source read outside the project.")
@click.argument("name")
@json_option
def approve(name: str, as_json: bool) -> None:
    """Let a project's source read the place outside the project that it names."""
    with progress_bar() as progress:
        changes = api.approve(name, progress=progress)
    show(changes, as_json, change_lines(changes))


@click.command()
@click.argument("name")
@project_option
def remove(name: str, project: bool) -> None:
    """Forget a source and delete its stored pages."""
    api.remove_source(name, project=project)
    say(f"Removed {name}.")


@click.command()
@json_option
def sources(as_json: bool) -> None:
    """List the sources that count in this folder."""
    found = api.list_sources()
    rows = [_source_row(source) for source in found if source.location]
    errors = [f"{source.name}: {source.error}" for source in found if source.error]
    show(found, as_json, [*columns(rows), *errors])


def _source_row(source: SourceInfo) -> tuple[str, ...]:
    size = counted(source.pages, "page")
    owner = "project" if source.project else "user"
    if source.installed:
        size = f"{counted(source.symbols, 'symbol')}, {size}"
        owner = "installed"
    muted = "muted" if source.muted else ""
    return source.name, source.version, size, owner, muted, source.location


@click.command()
@click.argument("target", required=False, metavar="[SOURCE|ID]")
@click.option("--undo", is_flag=True, help="Let the hooks add it again.")
@json_option
def mute(target: str | None, undo: bool, as_json: bool) -> None:
    """Keep the hooks from adding a source or page."""
    if target:
        muted: Any = api.unmute(target) if undo else api.mute(target)
    else:
        muted = next(s.value for s in api.get_config().settings if s.name == "muted")
    show(muted, as_json, [f"Muted: {', '.join(muted) or 'nothing'}"])


@click.command()
@click.argument("id")
@click.option("--tag", "tags", multiple=True, help="A tag to file the page under.")
@click.option("--keyword", "keywords", multiple=True, help="Words by which a search finds it.")
@click.option("--alias", "aliases", multiple=True, help="Another id for it.")
@click.option("--remove", is_flag=True, help="Take these off instead.")
@json_option
def label(id: str, as_json: bool, **labels: Any) -> None:
    """Give a page your own tags, keywords or aliases."""
    page = api.label_page(id, **labels)
    show(
        page,
        as_json,
        [page.id, f"Tags: {', '.join(page.tags)}", f"Keywords: {', '.join(page.keywords)}"],
    )


def change_lines(source: SourceChanges) -> Iterator[str]:
    groups = {"added": source.added, "changed": source.changed, "removed": source.removed}
    counts = ", ".join(f"{len(ids):,} {verb}" for verb, ids in groups.items())
    yield (
        f"{source.name} {source.version}".strip() + f": {counted(source.pages, 'page')} ({counts})"
    )
    for verb, ids in groups.items():
        if len(ids) <= PAGES_NAMED:
            yield from (f"  {verb} {id}" for id in ids)
    yield from (f"  {note}" for note in source.notes)


def _add_detected(chosen: list[str], as_json: bool, options: dict[str, Any]) -> None:
    found = api.detect_sources()
    if not chosen:
        show(found, as_json, _offers(found))
        chosen = _ask_which() if found and not as_json else []
    added = [_add_guide(offer, options) for offer in _picked(found, chosen)]
    if added:
        _show_added(added, as_json)


def _add_guide(offer: "GuideOffer", options: dict[str, Any]) -> SourceChanges:
    """Its location is the package's word, not the user's, and so approves nothing."""
    try:
        return api.add_source(offer.source_name, offer.location, approve=False, **options)
    except GemdocsError as error:  # one guide that cannot be had must not cost the others
        return SourceChanges(offer.source_name, error=str(error))


def _show_added(added: list[SourceChanges], as_json: bool) -> None:
    lines: list[str] = []
    errors = []
    for changes in added:
        if changes.error:
            errors.append(f"{changes.name}: {changes.error}")
        else:
            lines += change_lines(changes)
    show(added, as_json, lines)
    if errors:
        raise click.ClickException("\n".join(errors))


def _offers(found: "list[GuideOffer]") -> Iterable[str]:
    rows = []
    for number, offer in enumerate(found, 1):
        # Of any other location, the size shows only once it is fetched.
        is_installed = offer.location.startswith("npm:")
        size = counted(offer.pages, "page") if is_installed else ""
        rows.append((number, offer.name, offer.version, offer.location, size))
    return columns(rows) if rows else ["No installed dependency leads to a guide."]


def _picked(found: "list[GuideOffer]", chosen: list[str]) -> "list[GuideOffer]":
    by_name: dict[str, GuideOffer] = {}
    for number, offer in enumerate(found, 1):
        by_name |= dict.fromkeys((str(number), offer.name.lower(), offer.source_name), offer)
    chosen = [name.lower() for name in chosen]
    if strange := [name for name in chosen if name not in (*by_name, "all")]:
        raise click.UsageError(
            f"{strange[0]!r} is not a dependency here that has a guide. "
            "For other docs, give a NAME and a LOCATION, as in `add notes ./docs`."
        )
    return found if "all" in chosen else [by_name[name] for name in chosen]


def _ask_which() -> list[str]:
    try:
        answer: str = click.prompt(
            "Add which? (numbers, names or all)", "", show_default=False, err=True
        )
    except click.Abort:
        say_aside("\nNothing was added. Name the ones to add after --detect, or give `all`.")
        return []
    return answer.replace(",", " ").split()
