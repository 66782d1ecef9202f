"""Works out which sources count here, and where each one's pages come from and are stored."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from gemdocs_hooks.build.config.settings import Settings, Source
from gemdocs_hooks.build.sources.location import kind_of, parse_npm
from gemdocs_hooks.build.store.shelf import Shelf, digest_of
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.files import stamp
from gemdocs_hooks.core.host import PACKAGE_NAME, version_numbers
from gemdocs_hooks.core.manifest import CLI_SOURCE, site_key

if TYPE_CHECKING:
    from gemdocs_hooks.core.manifest import KnownCli

FIRST_BUNDLED_VERSION = (0, 36)
_CORE_PACKAGE = f"{PACKAGE_NAME}-core"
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
    from gemdocs_hooks.build.sources import detect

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


def plan_site(settings: Settings) -> Planned:
    url = settings.cli_docs_url
    return replace(
        plan_source(CLI_SOURCE, Source(location=url)), cli=site_key(url), package=PACKAGE_NAME
    )


def plan_cli_docs(settings: Settings, cli: "KnownCli | None") -> Planned:
    """The docs that ship with the CLI; else that version's npm package; else the site."""
    site = plan_site(settings)
    if settings.cli_docs == "site" or not cli:
        return site
    site, path, version = replace(site, cli=cli["identity"]), Path(cli["path"]), cli["version"]
    if not version:
        return site
    core = Path(_CORE_PACKAGE, "dist", "docs")
    for folder in (path / "bundle/docs", path / "node_modules" / core, path.parent.parent / core):
        shipped = replace(site, source=Source(location=str(folder)), installed_version=version)
        if any(folder.rglob("*.md")) or (not path.exists() and shipped.shelf.exists()):
            return shipped
    is_bundled = version_numbers(version) >= FIRST_BUNDLED_VERSION
    package, folder_name = (PACKAGE_NAME, "bundle") if is_bundled else (_CORE_PACKAGE, "dist")
    source = Source(location=f"npm:{package}@{version}/{folder_name}/docs")
    packaged = replace(site, source=source, fallback=site)
    # Once the site has had to stand in, its pages serve until the CLI changes.
    tried = Shelf(packaged.shelf)
    return site if tried.error and not tried.pages and Shelf(site.shelf).pages else packaged
