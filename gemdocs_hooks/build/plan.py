"""Works out where a source's pages come from, and where they are stored."""

import os
from dataclasses import replace
from pathlib import Path

from gemdocs_hooks.build.config.settings import Source
from gemdocs_hooks.build.origins.base import Planned
from gemdocs_hooks.build.origins.kinds import origin_of
from gemdocs_hooks.build.origins.location import absolute_path
from gemdocs_hooks.build.store.shelf import shelf_group
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.files import stamp

__all__ = ["Planned", "plan_source", "shelves_in"]

_ANY_KEY = "[0-9a-f]" * 8


def plan_source(name: str, source: Source, project: str = "") -> Planned:
    """Uses no network. Raises GemdocsError if the location is misspelt."""
    planned = origin_of(source.location).plan(Planned(name, source, project))
    if not source.phrasings:
        return planned
    phrasings = absolute_path(source.phrasings, project)
    return replace(
        planned,
        source=planned.source.model_copy(update={"phrasings": phrasings}),
        watched=planned.watched | {phrasings: stamp(phrasings)},
        local_paths=(*planned.local_paths, os.path.realpath(phrasings)),
    )


def shelves_in(project: str, name: str = "") -> list[Path]:
    """The folders of stored pages of a project's or the user's sources, or of the one so named."""
    shelves = Path(paths.state("pages", shelf_group(project))).glob(f"{name or '*'}-{_ANY_KEY}")
    return sorted(shelf for shelf in shelves if shelf.is_dir() and not shelf.is_symlink())
