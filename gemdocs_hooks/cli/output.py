"""Results go to stdout; progress, notes and errors go to stderr."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from gemdocs_hooks.core import fastjson
from gemdocs_hooks.core.reports import SourceChanges
from gemdocs_hooks.core.safety import visible

PAGES_NAMED = 20
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def say(text: str = "") -> None:
    click.echo(visible(text))


def say_aside(text: str) -> None:
    click.echo(visible(text), err=True)


def show(result: object, as_json: bool, lines: Iterable[str]) -> None:
    """Print records as JSON, or else the lines that describe them."""
    if as_json:
        click.echo(fastjson.dumps(result, default=vars))
    elif text := "\n".join(lines):
        say(text)


def columns(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each source that reports progress. rich is imported only then."""
    with ExitStack() as stack:
        bars: Any = None
        tasks: dict[str, int] = {}

        def update(name: str, done: int, total: int) -> None:
            nonlocal bars
            if bars is None:
                from rich import progress
                from rich.console import Console

                parts = ("{task.description}", progress.BarColumn(), progress.MofNCompleteColumn())
                bars = stack.enter_context(progress.Progress(*parts, console=Console(stderr=True)))
            if name not in tasks:
                tasks[name] = bars.add_task(name)
            bars.update(tasks[name], completed=done, total=total)

        yield update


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
