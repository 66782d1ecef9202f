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
    site = replace(site, cli=cli["identity"])
    if not cli["version"]:
        return site
    return _plan_shipped(cli) or _plan_packaged(cli, site)


def _plan_shipped(cli: "KnownCli") -> Planned | None:
    """The stored pages of an install that is gone still serve."""
    path = Path(cli["path"])
    core = Path(_CORE_PACKAGE, "dist", "docs")
    for folder in (path / "bundle/docs", path / "node_modules" / core, path.parent.parent / core):
        shipped = replace(_plan(str(folder), cli["identity"]), installed_version=cli["version"])
        if any(folder.rglob("*.md")) or (not path.exists() and shipped.shelf.exists()):
            return shipped
    return None


def _plan_packaged(cli: "KnownCli", site: Planned) -> Planned:
    version = cli["version"]
    location = f"npm:{_CORE_PACKAGE}@{version}/dist/docs"
    if version_numbers(version) >= FIRST_BUNDLED_VERSION:
        location = f"npm:{PACKAGE_NAME}@{version}/bundle/docs"
    packaged = replace(_plan(location, site.cli), fallback=site)
    # Once the site has had to stand in, its pages serve until the CLI changes.
    tried = Shelf(packaged.shelf)
    return site if tried.error and not tried.pages and Shelf(site.shelf).pages else packaged
