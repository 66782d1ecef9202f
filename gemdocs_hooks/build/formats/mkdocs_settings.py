"""What a site's `mkdocs.yml` says about includes."""

import posixpath
from typing import Any, NamedTuple

import yaml

from gemdocs_hooks.build.formats.base import Repository
from gemdocs_hooks.build.formats.includes import Includes, folders_upwards, nearest_file, remembered

MKDOCS_FILES = ("mkdocs.yml", "mkdocs.yaml")


class MkDocsSettings(NamedTuple):
    folders: list[str]
    dedents: bool


def plain_yaml(text: str | bytes) -> dict[str, Any]:
    """Every value is a string, list or dict, whatever its tag."""
    try:
        loaded = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return {}
    return loaded if isinstance(loaded, dict) else {}


def _read_mkdocs(repository: Repository, path: str) -> MkDocsSettings:
    extensions = plain_yaml(repository.read(path) or b"").get("markdown_extensions")
    settings: dict[str, Any] = {}
    for entry in extensions if isinstance(extensions, list) else [extensions]:
        for options in entry.values() if isinstance(entry, dict) else []:
            if isinstance(options, dict):
                settings |= options
    bases = settings.get("base_path", [])
    folders = []
    for base in bases if isinstance(bases, list) else [bases]:
        folders.append(_base_folder(posixpath.dirname(path), base))
    return MkDocsSettings(folders, settings.get("dedent_subsections") in ("true", "True"))


def _base_folder(project: str, base: object) -> str:
    if not isinstance(base, str):
        return project
    return posixpath.join(project, base.replace("$config_dir", ".").replace("$docs_dir", "docs"))


def mkdocs_settings(includes: Includes, page: str) -> MkDocsSettings:
    """Paths start from `base_path`, or else from where the build runs: a folder above the page."""
    repository = includes.repository
    above = folders_upwards(page)[::-1]
    path = nearest_file(repository, page, MKDOCS_FILES)
    if repository is None or not path:
        return MkDocsSettings(above, dedents=False)
    settings = remembered(repository, _read_mkdocs, path)
    return MkDocsSettings([*settings.folders, posixpath.dirname(path), *above], settings.dedents)
