"""The installed dependencies that ship more docs than a README."""

import re
from dataclasses import dataclass
from pathlib import Path

from gemdocs_hooks.build.ecosystems.npm.documents import shipped_docs
from gemdocs_hooks.build.ecosystems.npm.manifest import MANIFEST
from gemdocs_hooks.build.ecosystems.npm.stacks import stack
from gemdocs_hooks.build.origins.docs_finder import has_more_than_the_usual
from gemdocs_hooks.core.errors import GemdocsError


@dataclass(frozen=True)
class Dependency:
    name: str
    source_name: str
    version: str
    location: str  # with no version, so that it follows the installed one
    pages: int


def dependencies_with_docs(project: Path) -> list[Dependency]:
    found = stack(project)
    for missing in found.missing:
        if Path(missing.name) == project.resolve() / MANIFEST:
            raise GemdocsError(f"{missing.name} is not a JSON object.", "Mend that file.")
    by_source_name: dict[str, Dependency] = {}
    for package in sorted(found.packages, key=lambda package: package.import_names):
        pages = shipped_docs(package).names
        if not has_more_than_the_usual(pages):
            continue
        name = package.import_names[0]
        source_name = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
        while source_name in by_source_name:
            source_name += "-2"
        dependency = Dependency(name, source_name, package.version, f"npm:{name}", len(pages))
        by_source_name[source_name] = dependency
    return list(by_source_name.values())
