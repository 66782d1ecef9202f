"""Which indexes pip and uv would ask, by their own files and variables. Neither program is run."""

import configparser
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs
from packaging.utils import canonicalize_name

from gemdocs_hooks.build.origins.base import label
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import read_text

PUBLIC_INDEX = "https://pypi.org/simple"
_PIP_FILE = "pip.ini" if os.name == "nt" else "pip.conf"
_PIP_SECTIONS = ("global", "install", "download")
_TRUE = ("1", "true", "yes", "on", "y", "t")
_NAMED_URL = re.compile(r"(?:(?P<name>[\w.-]+)=)?(?P<url>.+)")


class PackageIndex(NamedTuple):
    url: str
    name: str = ""
    """uv finds its login by this."""
    is_flat: bool = False
    """It is one list of files, as `find-links` names."""
    is_default: bool = False
    """It takes the public index's place."""
    is_final: bool = False
    """If it has the package, no later index is asked. So uv keeps a stranger's namesake out."""
    is_projects: bool = False


def pip_settings() -> dict[str, str]:
    """In pip's order: a later file overrides an earlier one, and a variable overrides all."""
    parser = configparser.RawConfigParser(strict=False)
    parser.optionxform = _pip_key  # type: ignore[assignment, method-assign]
    for file in filter(os.path.isfile, _pip_files()):
        try:
            parser.read_string(read_text(file))
        except configparser.Error as error:
            raise _unreadable(file, error) from None
    settings: dict[str, str] = {}
    for section in filter(parser.has_section, _PIP_SECTIONS):
        settings.update(parser.items(section))
    for variable, value in os.environ.items():
        if variable.startswith("PIP_") and value:
            settings[_pip_key(variable.removeprefix("PIP_"))] = value
    return settings


def _pip_key(written: str) -> str:
    return written.lower().replace("_", "-").removeprefix("--")


def _pip_files() -> list[str]:
    chosen = os.environ.get("PIP_CONFIG_FILE", "")
    if chosen == os.devnull:
        return []
    folders = platformdirs.site_config_dir("pip", False, multipath=True).split(os.pathsep)
    if sys.platform == "linux":
        folders.append("/etc")
    if not os.path.exists(chosen):
        folders += [os.path.expanduser(old) for old in ("~/pip", "~/.pip", "~/.config/pip")]
        folders.append(platformdirs.user_config_dir("pip", False, roaming=True))
    if environment := os.environ.get("VIRTUAL_ENV"):
        folders.append(environment)
    return [*(os.path.join(folder, _PIP_FILE) for folder in folders), chosen]


def indexes(package: str, pip: dict[str, str], project: Path | None) -> list[PackageIndex]:
    """In the order in which they are asked. `project` is a trusted one, whose own files count."""
    found = list(_uv_variables())
    for file, table in _uv_tables(project):
        try:
            is_projects = file.parent == project
            if pinned := _pinned_index(package, table):
                return [pinned._replace(is_projects=is_projects)]
            found += [index._replace(is_projects=is_projects) for index in _uv_indexes(table)]
        except (AttributeError, KeyError, TypeError) as error:
            raise _unreadable(file, f"an index is not written as uv takes it ({error})") from None
    found += [PackageIndex(url, is_flat=True) for url in pip.get("find-links", "").split()]
    if pip.get("no-index", "").lower() in _TRUE:
        return found
    found += [PackageIndex(url) for url in pip.get("extra-index-url", "").split()]
    return _default_last(found, pip.get("index-url", "").strip())


def _default_last(found: list[PackageIndex], pips_default: str) -> list[PackageIndex]:
    defaults = [index for index in found if index.is_default][:1]
    if pips_default:
        defaults.append(PackageIndex(pips_default))
    others = [index for index in found if not index.is_default]
    return [index for index in others + (defaults or [PackageIndex(PUBLIC_INDEX)]) if index.url]


def _uv_variables() -> Iterator[PackageIndex]:
    for variable in ("UV_INDEX", "UV_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"):
        is_default = variable in ("UV_DEFAULT_INDEX", "UV_INDEX_URL")
        for value in map(_NAMED_URL.fullmatch, os.environ.get(variable, "").split()):
            if value:
                yield PackageIndex(
                    value["url"], value["name"] or "", is_default=is_default, is_final=True
                )


def _uv_tables(project: Path | None) -> Iterator[tuple[Path, dict[str, Any]]]:
    for file in filter(os.path.isfile, _uv_files(project)):
        try:
            table = tomllib.loads(read_text(file))
            if file.name == "pyproject.toml":
                table = dict(table.get("tool", {}).get("uv", {}))
        except (ValueError, AttributeError, TypeError) as error:
            raise _unreadable(file, error) from None
        yield file, table


def _uv_files(project: Path | None) -> list[Path]:
    if chosen := os.environ.get("UV_CONFIG_FILE"):
        return [Path(chosen)]
    if os.environ.get("UV_NO_CONFIG", "").lower() in _TRUE:
        return []
    if os.name == "nt":
        folders = [os.environ.get("APPDATA"), os.environ.get("PROGRAMDATA")]
    else:
        user = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        folders = [user, *os.environ.get("XDG_CONFIG_DIRS", "/etc/xdg").split(":"), "/etc"]
    own = [project / "uv.toml", project / "pyproject.toml"] if project else []
    return own + [Path(folder, "uv", "uv.toml") for folder in folders if folder]


def _uv_indexes(table: dict[str, Any]) -> Iterator[PackageIndex]:
    for entry in table.get("index", []):
        index = _uv_index(entry)
        # One that is only for the packages pinned to it can still take the public index's place.
        yield index._replace(url="") if entry.get("explicit") else index
    for older_form in (table, table.get("pip", {})):
        for url in older_form.get("extra-index-url", []):
            yield PackageIndex(str(url), is_final=True)
        if "index-url" in older_form:
            yield PackageIndex(str(older_form["index-url"]), is_default=True, is_final=True)


def _uv_index(entry: dict[str, Any]) -> PackageIndex:
    is_flat = entry.get("format") == "flat"
    name = str(entry.get("name", ""))
    return PackageIndex(str(entry["url"]), name, is_flat, bool(entry.get("default")), is_final=True)


def _pinned_index(package: str, table: dict[str, Any]) -> PackageIndex | None:
    """The index that `[tool.uv.sources]` gives the package."""
    by_name = {entry.get("name"): entry for entry in table.get("index", [])}
    for name, sources in table.get("sources", {}).items():
        if canonicalize_name(name) != package:
            continue
        for source in sources if isinstance(sources, list) else [sources]:
            if "index" in source:
                return _uv_index(by_name[source["index"]])
    return None


def _unreadable(file: str | Path, error: object) -> GemdocsError:
    """To go on without it might ask the public index for a private package."""
    return GemdocsError(f"{file} cannot be read: {label(str(error))}.", "Mend that file.")
