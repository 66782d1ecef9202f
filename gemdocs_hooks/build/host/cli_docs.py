"""Where the docs of an installed Gemini CLI come from."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gemdocs_hooks.build.config.settings import Settings, Source
from gemdocs_hooks.build.plan import Planned, plan_source
from gemdocs_hooks.build.store.shelf import Shelf
from gemdocs_hooks.core.host import PACKAGE_NAME, version_numbers
from gemdocs_hooks.core.manifest import CLI_SOURCE, site_key

if TYPE_CHECKING:
    from gemdocs_hooks.core.records import KnownCli

FIRST_BUNDLED_VERSION = (0, 36)
_CORE_PACKAGE = f"{PACKAGE_NAME}-core"


def plan_site(settings: Settings) -> Planned:
    return _plan(settings.cli_docs_url, site_key(settings.cli_docs_url))


def _plan(location: str, cli: str) -> Planned:
    planned = plan_source(CLI_SOURCE, Source(location=location))
    return replace(planned, cli=cli, package=PACKAGE_NAME)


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
        shipped = replace(_plan(str(folder), site.cli), installed_version=version)
        if any(folder.rglob("*.md")) or (not path.exists() and shipped.shelf.exists()):
            return shipped
    is_bundled = version_numbers(version) >= FIRST_BUNDLED_VERSION
    package, folder_name = (PACKAGE_NAME, "bundle") if is_bundled else (_CORE_PACKAGE, "dist")
    location = f"npm:{package}@{version}/{folder_name}/docs"
    packaged = replace(_plan(location, site.cli), fallback=site)
    # Once the site has had to stand in, its pages serve until the CLI changes.
    tried = Shelf(packaged.shelf)
    return site if tried.error and not tried.pages and Shelf(site.shelf).pages else packaged
