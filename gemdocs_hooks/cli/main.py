"""The `gemdocs` command, and the one place where its errors become an exit status."""

import errno
import io
import os
import sys
from typing import Any

import click

from gemdocs_hooks.cli import looking_up, setting_up, sources, upkeep
from gemdocs_hooks.core.dotenv import forget_projects_places, is_run_by_host
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.safety import visible, without_passwords


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except (GemdocsError, OSError) as error:
            if getattr(error, "errno", None) == errno.EPIPE:
                raise  # click ends quietly when the reader has gone
            raise click.ClickException(visible(without_passwords(str(error)))) from error


def _print_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from pathlib import Path

        from gemdocs_hooks.core.paths import shipped
        from gemdocs_hooks.setup.extension import version

        click.echo(f"gemdocs {version(Path(shipped()))}")
        context.exit()


@click.group(
    cls=_Commands,
    commands=[
        command
        for module in (looking_up, sources, upkeep, setting_up)
        for command in vars(module).values()
        if isinstance(command, click.Command)
    ],
    context_settings={"max_content_width": 100},
)
@click.option(
    "--version", is_flag=True, is_eager=True, expose_value=False, callback=_print_version,
    help="Show the version and exit.",
)  # fmt: skip
def main() -> None:
    """Puts the docs that answer a prompt in front of Gemini CLI's model."""
    forget_projects_places(os.getcwd(), and_routes=is_run_by_host())
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe would get a narrow code page
        sys.stdout.reconfigure(encoding="utf-8")
