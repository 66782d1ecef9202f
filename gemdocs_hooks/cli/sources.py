"""Commands that choose and shape the sources."""

import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from gemdocs_hooks import api
from gemdocs_hooks.api.sources import SourceInfo
from gemdocs_hooks.cli import guides
from gemdocs_hooks.cli.output import (
    change_lines,
    columns,
    counted,
    json_option,
    progress_bar,
    say,
    show,
)

if TYPE_CHECKING:
    pass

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
        guides.add_detected(list(arguments), as_json, options | {"project": True})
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
        say("\n".join(guides.offer_lines(api.detect_sources())))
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
