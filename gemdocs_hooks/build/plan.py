"""Works out which sources count here, and where each one's pages come from and are stored."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from gemdocs_hooks.build.config.settings import Source
from gemdocs_hooks.build.origins.location import kind_of, parse_npm
from gemdocs_hooks.build.store.shelf import digest_of
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.files import stamp
from gemdocs_hooks.core.manifest import CLI_SOURCE

_ANY_KEY = "[0-9a-f]" * 8


@dataclass(frozen=True)
class Planned:
    name: str
    source: Source
    """Its paths are absolute, and its version is the installed one where it follows that."""
    project: str = ""
    cli: str = ""
    package: str = ""
    installed_version: str = ""
    """Set for docs that are read from an installed package, which change only when it does."""
    watched: dict[str, str] = field(default_factory=dict)
    fallback: "Planned | None" = None

    @property
    def shelf_name(self) -> str:
        return f"{shelf_group(self.project)}/{self.name}-{_key(self.source.location)}"

    @property
    def shelf(self) -> Path:
        return Path(paths.state("pages", self.shelf_name))

    @property
    def npm_folder(self) -> Path | None:
        """Only a trusted project's own sources are fetched with that project's `.npmrc`."""
        return Path(self.project) if self.project else None

    @property
    def is_local(self) -> bool:
        return kind_of(self.source.location) == "folder"

    @property
    def is_watched(self) -> bool:
        """A folder of the user's may change at any time."""
        return self.is_local and not self.installed_version

    @property
    def phrasing_files(self) -> list[Path]:
        shipped = Path(paths.shipped("index", "phrasings")).glob("*.tsv")
        own = [Path(self.source.phrasings)] if self.source.phrasings else []
        return (sorted(shipped) if self.name == CLI_SOURCE else []) + own


def shelf_group(project: str) -> str:
    """The folder below `pages` for a project's sources, or for the user's."""
    return f"project-{_key(project)}" if project else "user"


def shelves_in(project: str, name: str = "") -> list[Path]:
    """The folders of stored pages of a project's or the user's sources, or of the one so named."""
    shelves = Path(paths.state("pages", shelf_group(project))).glob(f"{name or '*'}-{_ANY_KEY}")
    return sorted(shelf for shelf in shelves if shelf.is_dir() and not shelf.is_symlink())


def _key(text: str) -> str:
    return digest_of(ascii(text).encode())[:8]


def plan_source(name: str, source: Source, project: str = "") -> Planned:
    def absolute(path: str) -> str:
        return os.path.abspath(Path(project or paths.state(), os.path.expanduser(path)))

    kind = kind_of(source.location)
    update = {"location": absolute(source.location)} if kind == "folder" else {}
    update |= {"phrasings": absolute(source.phrasings)} if source.phrasings else {}
    source = source.model_copy(update=update)
    watched = {source.phrasings: stamp(source.phrasings)} if source.phrasings else {}
    planned = Planned(name, source, project, package=name, watched=watched)
    if kind != "npm":
        return planned
    npm = parse_npm(source.location)
    planned = replace(planned, package=npm.name)
    return _following_installed(planned, npm.subfolder) if project and not npm.version else planned


def _following_installed(planned: Planned, subfolder: str) -> Planned:
    from gemdocs_hooks.build.origins import npm_detect as detect

    project = Path(planned.project)
    package = detect.installed_package(project, planned.package)
    nearest = project / "node_modules" / planned.package
    files = [str(folder / "package.json") for folder in (nearest, package or nearest)]
    planned = replace(planned, watched=planned.watched | {file: stamp(file) for file in files})
    if not package:
        return planned
    version = detect.installed_version(package)
    if docs := detect.docs_folder(package, subfolder):
        source = planned.source.model_copy(update={"location": str(docs)})
        return replace(planned, source=source, installed_version=version)
    location = f"npm:{planned.package}@{version}/{subfolder}".rstrip("/")
    parse_npm(location)
    return replace(planned, source=planned.source.model_copy(update={"location": location}))
