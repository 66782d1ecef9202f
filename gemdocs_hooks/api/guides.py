"""Adds a dependency's guide to the project, from the best of the places that it may be in."""

import os
from typing import TYPE_CHECKING, Any

from gemdocs_hooks.api.sources import add_source, remove_source
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.reports import SourceChanges

if TYPE_CHECKING:
    from gemdocs_hooks.build.ecosystems.guides import GuideOffer

FEWEST_PAGES = 3


def add_guide(offer: "GuideOffer", options: dict[str, Any]) -> SourceChanges:
    """From the first of its locations that gives a guide, or else the first that gives any page."""
    from gemdocs_hooks.build.config import settings_file
    from gemdocs_hooks.build.origins.kinds import origin_of

    cwd = os.path.realpath(os.getcwd())
    is_new = offer.source_name not in settings_file.sources_of(paths.project_root(cwd) or cwd)
    waiting = [offer.location, *offer.alternatives]
    thin_location = ""
    errors = []
    while waiting:
        location = waiting.pop(0)
        changes = _add_from(location, offer, options)
        if changes.error:
            errors.append(changes)
            continue
        # Another tag of the same repository would have no more.
        waiting = [other for other in waiting if origin_of(other) is not origin_of(location)]
        if not (is_new and waiting and 0 < changes.pages < FEWEST_PAGES):
            return changes
        thin_location = thin_location or location
        remove_source(offer.source_name, project=True)
    return _add_from(thin_location, offer, options) if thin_location else errors[0]


def _add_from(location: str, offer: "GuideOffer", options: dict[str, Any]) -> SourceChanges:
    """The location is the package's word, not the user's, and so approves nothing."""
    try:
        changes = add_source(offer.source_name, location, approve=False, **options)
    except GemdocsError as error:  # one guide that cannot be had must not cost the others
        return SourceChanges(offer.source_name, error=str(error))
    if location != offer.location:
        changes.notes.insert(0, f"Taken from {location}, since {offer.location} gave no guide.")
    return changes
