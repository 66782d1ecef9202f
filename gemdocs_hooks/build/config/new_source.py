"""Turns what a user typed for a new source into its record in a settings file."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from gemdocs_hooks.build.config import settings_file
from gemdocs_hooks.build.config.settings import SOURCE_NAME_PATTERN, ProjectFile, Source
from gemdocs_hooks.build.indexing.phrasings import read_phrasings
from gemdocs_hooks.build.origins.kinds import origin_of
from gemdocs_hooks.build.origins.location import portable_path
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError


def from_typed(
    name: str,
    location: str,
    phrasings: str | os.PathLike[str] | None,
    project: str,
    options: Mapping[str, object],
) -> tuple[str, Source]:
    if not re.fullmatch(SOURCE_NAME_PATTERN, name):
        raise GemdocsError(
            f"{name[:80]!r} cannot name a source.",
            "Use up to 64 letters, digits, `.`, `_` and `-`.",
        )
    name = name.lower()
    location = origin_of(location).as_recorded(location, project)
    given = {"location": location, **options}
    if phrasings:
        read_phrasings([Path(os.path.expanduser(phrasings))])
        given["phrasings"] = portable_path(phrasings, project)
    known = settings_file.sources_of(project).get(name)
    if known and known.location != location:
        raise GemdocsError(
            f"A source named {name!r} exists, with another location.",
            f"Choose another name, or run {paths.command(f'remove {name}')} first.",
        )
    # Added again, a source keeps the options that are not given.
    fields = dict(known or {})
    for option, value in given.items():
        if value not in (None, []):
            fields[option] = value
    file = settings_file.validate(ProjectFile, {"sources": {name: fields}}, "The source")
    return name, file.sources[name]


def save(name: str, source: Source, project: str) -> None:
    known = dict(settings_file.sources_of(project).get(name, {}))
    fields = source.model_dump(exclude_defaults=True)
    with settings_file.editing(project) as content:
        sources = settings_file.mapping_under(content, "sources")
        written = settings_file.mapping_under(sources, settings_file.written_name(sources, name))
        written.update({key: value for key, value in fields.items() if value != known.get(key)})
