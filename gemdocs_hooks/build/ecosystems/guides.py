"""The guides that a project's installed dependencies lead to."""

from dataclasses import dataclass
from pathlib import Path

from gemdocs_hooks.build.ecosystems.kinds import PROJECT_FILES, ecosystem_named
from gemdocs_hooks.build.ecosystems.projects import find_dependencies
from gemdocs_hooks.build.indexing.naming import source_name_of
from gemdocs_hooks.core.errors import GemdocsError


@dataclass(frozen=True)
class GuideOffer:
    """An installed dependency, and where its guide can be added from."""

    name: str
    source_name: str
    version: str
    location: str
    """Of its guide. One that names a package has no version, and follows the installed one."""
    pages: int
    """How many the package itself ships."""
    alternatives: tuple[str, ...] = ()
    """The locations to try, in order, if that one fails or has hardly any pages."""


def dependencies_with_guides(project: Path) -> list[GuideOffer]:
    found = find_dependencies(project.resolve())
    for missing in found.missing:
        if Path(missing.name).name in PROJECT_FILES and not found.packages:
            raise GemdocsError(f"{missing.name} cannot be read.", missing.cause)
    by_source_name: dict[str, GuideOffer] = {}
    for package in sorted(found.packages, key=lambda package: package.name):
        ecosystem = ecosystem_named(package.ecosystem)
        if locations := ecosystem.guides(package):
            name = source_name_of(package.name)
            pages = len(ecosystem.pages(package))
            first, *others = locations
            offer = GuideOffer(package.name, name, package.version, first, pages, tuple(others))
            by_source_name.setdefault(name, offer)
    return list(by_source_name.values())
