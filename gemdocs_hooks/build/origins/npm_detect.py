"""The docs that a project's installed dependencies ship."""

import re
from dataclasses import dataclass
from pathlib import Path

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.origins import folder, tree
from gemdocs_hooks.build.origins.base import Survey, label
from gemdocs_hooks.build.origins.npm import MANIFEST, NPM_NAME, read_manifest
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import read_text
from gemdocs_hooks.core.paths import is_within

_DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")


@dataclass(frozen=True)
class Dependency:
    name: str
    source_name: str
    version: str
    location: str  # with no version, so that it follows the installed one
    pages: int


def installed_package(project: Path, name: str) -> Path | None:
    """The folder that Node would load this package from."""
    if not re.fullmatch(NPM_NAME, name, re.ASCII):
        return None
    start = project.absolute()
    packages = (above / "node_modules" / name for above in (start, *start.parents))
    return next((package for package in packages if (package / MANIFEST).is_file()), None)


def installed_version(package: Path) -> str:
    return label(str(read_manifest((package / MANIFEST).read_bytes()).get("version", "")))


def docs_folder(package: Path, subfolder: str = "") -> Path | None:
    """The folder, or lone README, that gives a folder source the pages of the npm source."""
    root = subfolder or tree.find_docs(folder.list_files(str(package), Survey()))
    docs = package / root
    inside = is_within(str(docs.resolve()), str(package.resolve()))
    return docs if root and inside and docs.exists() else None


def dependencies_with_docs(project: Path) -> list[Dependency]:
    """The installed direct dependencies whose docs are more than a README."""
    manifest = project / MANIFEST
    if not manifest.is_file():
        return []
    try:
        fields = dict(json_bytes.loads(read_text(manifest)))
    except (ValueError, TypeError):
        raise GemdocsError(f"{manifest} is not a JSON object.", "Mend that file.") from None
    groups = (fields.get(field) for field in _DEPENDENCY_FIELDS)
    found: dict[str, Dependency] = {}
    for name in sorted({name for group in groups if isinstance(group, dict) for name in group}):
        if not (package := installed_package(project, name)):
            continue
        files = folder.list_files(str(package), Survey())
        if not tree.docs_folders(files).total():
            continue
        source_name = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
        while source_name in found:
            source_name += "-2"
        pages = len(tree.choose(tree.below(files, tree.find_docs(files))))
        version = installed_version(package)
        found[source_name] = Dependency(name, source_name, version, f"npm:{name}", pages)
    return list(found.values())
