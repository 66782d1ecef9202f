"""Writes the parts of the manual that the code defines: `python -m docs.generate`."""

import inspect
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import click
from pydantic import BaseModel

from gemdocs_hooks import api
from gemdocs_hooks.build.config.settings import OVERRIDABLE, Labels, Settings, Source
from gemdocs_hooks.cli.main import main

FOLDER = Path(__file__).parent
MARK = "<!-- `python -m docs.generate` writes everything below. -->\n"


def pages() -> dict[Path, str]:
    """Each page as it should be. What is above its mark is written by hand."""
    parts = {"commands.md": _commands(), "settings.md": _settings(), "api.md": _api()}
    return {
        FOLDER / name: (FOLDER / name).read_text("utf-8").partition(MARK)[0]
        + MARK
        + "".join(f"\n{block}\n" for block in blocks)
        for name, blocks in parts.items()
    }


def _commands() -> Iterator[str]:
    shown = {name: command for name, command in sorted(main.commands.items()) if not command.hidden}
    rows = [(f"[`{n}`](#{n})", command.get_short_help_str(100)) for n, command in shown.items()]
    yield _table(("Command", "What it does"), rows)
    for name, command in shown.items():
        context = click.Context(command, info_name=f"gemdocs {name}", terminal_width=96)
        yield f"### {name}\n\n```text\n{command.get_help(context)}\n```"


def _settings() -> Iterator[str]:
    yield "## Keys"
    rows = [
        (*row, f"`GEMDOCS_{name.upper()}`" if name in OVERRIDABLE else "")
        for name, row in zip(Settings.model_fields, _keys(Settings), strict=True)
    ]
    yield _table(("Key", "Default", "Meaning", "Override"), rows)
    for key, model in ("sources", Source), ("pages", Labels):
        yield f"## Each entry of `{key}`"
        yield _table(("Key", "Default", "Meaning"), _keys(model))


def _keys(model: type[BaseModel]) -> Iterator[tuple[str, ...]]:
    for name, field in model.model_fields.items():
        default = "required" if field.is_required() else f"`{json.dumps(field.default)}`"
        yield f"`{name}`", default, field.description or ""


def _api() -> Iterator[str]:
    yield "## Functions"
    for function in filter(inspect.isfunction, (getattr(api, name) for name in api.__all__)):
        # Types are given by their bare names, however they were imported or quoted.
        signature = re.sub(r"\b(?:[a-z_]+\.)+(?=[A-Z])", "", str(inspect.signature(function)))
        signature = function.__name__ + re.sub(r"-> '(.*)'", r"-> \1", signature)
        yield f"```text\n{signature}\n```\n\n{inspect.getdoc(function)}"
    yield "## Records"
    modules = [import_module(f"{api.__name__}.{m.name}") for m in iter_modules(api.__path__)]
    classes = {c.__name__: c for m in modules for _, c in inspect.getmembers(m, inspect.isclass)}
    rows = [
        (
            f"`{name}`",
            ", ".join(f"`{field.name}`" for field in fields(record)),
            record.__doc__ or "",
        )
        for name, record in sorted(classes.items())
        if is_dataclass(record)
    ]
    yield _table(("Record", "Fields", "Meaning"), rows)


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [header, ("---",) * len(header), *rows]
    return "\n".join(f"| {' | '.join(' '.join(c.split()) for c in line)} |" for line in lines)


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8", newline="\n")
