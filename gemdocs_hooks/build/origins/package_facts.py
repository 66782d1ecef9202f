"""What a package says of itself in its own manifest, whatever its language."""

import ast
import posixpath
import re
import tomllib
import warnings
from collections.abc import Callable, Iterator, Mapping
from configparser import ConfigParser
from configparser import Error as ConfigError
from typing import Any, TypeGuard

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.origins.docs_finder import DOCS_NAME
from gemdocs_hooks.build.origins.tree import Tree, folders_above
from gemdocs_hooks.core.files import decode

MAX_MANIFEST_BYTES = 5_000_000
_NAME = re.compile(r"@?\w[\w./~-]{0,213}", re.ASCII)
_VERSION = re.compile(r"\d[\w.+!-]{0,63}", re.ASCII)
_ENTRY_POINTS = {"main", "module", "exports", "bin", "types", "typings", "files", "browser"}
_PRIVATE_CLASSIFIER = "Private ::"
_FORGE = re.compile(
    r"(?:git\+)?(?:\w+://)?(?:git@)?(?:www\.)?(github\.com|gitlab\.com|codeberg\.org)[:/]"
    r"([\w.-]+/[\w.-]+?)(?:\.git)?(?:[/#].*)?"
)
_SITE = re.compile(r"https?://[^\s/@]+(?:/[!-~]*)?")
_LINK_LABEL = re.compile(r"doc|home|source|repo|code|github", re.IGNORECASE)

PackageFacts = dict[str, Any]
"""`name`, `version` and `links`, as the manifest gives them. Empty for a private package."""


def declared_package(tree: Tree, top: str, likely_name: str = "") -> tuple[str, str]:
    """The name and version of the public package that holds this folder; "" for what is unknown.

    In a monorepo, that may be the member which has the repository's name.
    """
    folders = list(reversed(folders_above(f"{top}/")))
    if likely_name:
        folders += [f"packages/{likely_name}", f"crates/{likely_name}", likely_name]
    for folder in folders:
        if any(map(DOCS_NAME.fullmatch, folder.split("/"))):
            continue  # a manifest there is for building the docs
        for facts in _manifests_in(tree, folder):
            if name := _matching(_NAME, facts.get("name")):
                return name, _matching(_VERSION, facts.get("version"))
    return "", ""


def is_private_distribution(tree: Tree) -> bool:
    metadata = tree.read_small("PKG-INFO", MAX_MANIFEST_BYTES)
    return metadata is not None and not _core_metadata(decode(metadata))


def links(tree: Tree) -> list[str]:
    """The locations of the package's site and repository."""
    found = []
    for facts in _manifests_in(tree, ""):
        found += facts.get("links", [])
    return _locations(found)


def links_in_metadata(fields: Mapping[str, Any]) -> list[str]:
    """The same, from the core metadata of a Python distribution."""
    return _locations([*_by_use(fields.get("project_urls", {})), fields.get("home_page")])


def _locations(links: list[object]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(location_of, links))))[:2]


def location_of(link: object) -> str:
    """A manifest's link as a source's location, or ""."""
    forge = _FORGE.fullmatch(str(link))
    return f"git+https://{forge[1]}/{forge[2]}" if forge else _matching(_SITE, link)


def _manifests_in(tree: Tree, folder: str) -> Iterator[PackageFacts]:
    for name, read in MANIFESTS.items():
        data = tree.read_small(posixpath.join(folder, name), MAX_MANIFEST_BYTES)
        if data is None:
            continue
        try:
            yield read(decode(data))
        except (ValueError, TypeError, AttributeError, SyntaxError, RecursionError, ConfigError):
            continue  # it is no manifest, whatever its name


def _matching(pattern: re.Pattern[str], value: object) -> str:
    return value if isinstance(value, str) and pattern.fullmatch(value) else ""


def _package_json(text: str) -> PackageFacts:
    fields = json_bytes.loads(text)
    if fields.get("private"):
        return {}
    repository = fields.get("repository")
    address = repository.get("url") if isinstance(repository, dict) else repository
    shorthand = re.fullmatch(r"(?:github:)?([\w-]+/[\w.-]+)", str(address))
    found = [fields.get("homepage"), f"github.com/{shorthand[1]}" if shorthand else address]
    if _ENTRY_POINTS.isdisjoint(fields):  # perhaps an application, whose name means nothing
        return {"links": found}
    return {"name": fields.get("name"), "version": fields.get("version"), "links": found}


def _core_metadata(text: str) -> PackageFacts:
    from packaging.metadata import parse_email

    fields = parse_email(text)[0]
    if _PRIVATE_CLASSIFIER in " ".join(fields.get("classifiers", [])):
        return {}
    found = [*_by_use(fields.get("project_urls", {})), fields.get("home_page")]
    return {"name": fields.get("name"), "version": fields.get("version"), "links": found}


def _pyproject(text: str) -> PackageFacts:
    tables = tomllib.loads(text)
    poetry = tables.get("tool", {}).get("poetry", {})
    fields = poetry | tables.get("project", {})
    is_built = "build-system" in tables and poetry.get("package-mode", True)
    is_package = is_built and tables.get("tool", {}).get("uv", {}).get("package", True)
    if not is_package or _PRIVATE_CLASSIFIER in " ".join(fields.get("classifiers", [])):
        return {}
    found = _by_use(fields.get("urls", {}))
    return {"name": fields.get("name"), "version": fields.get("version"), "links": found}


def _by_use(links: dict[str, str]) -> list[str]:
    """The links that may lead to docs, the docs' own first."""
    labels = sorted(filter(_LINK_LABEL.search, links), key=lambda label: "doc" not in label.lower())
    return [links[label] for label in labels]


def _setup_cfg(text: str) -> PackageFacts:
    parser = ConfigParser(interpolation=None)
    parser.read_string(text)
    if _PRIVATE_CLASSIFIER in parser.get("metadata", "classifiers", fallback=""):
        return {}
    return {key: parser.get("metadata", key, fallback="") for key in ("name", "version")}


def _setup_py(text: str) -> PackageFacts:
    """What it gives `setup` as plain text, or by a constant. It is parsed, and never run."""
    if _PRIVATE_CLASSIFIER in text:
        return {}
    with warnings.catch_warnings(action="ignore"):
        module = ast.parse(text)
    constants = {
        ast.unparse(line.targets[0]): line.value
        for line in module.body
        if isinstance(line, ast.Assign)
    }
    facts = {}
    for call in filter(_is_setup_call, ast.walk(module)):
        for keyword in call.keywords:
            value = constants.get(ast.unparse(keyword.value), keyword.value)
            if isinstance(value, ast.Constant):
                facts[str(keyword.arg)] = value.value
    return {"name": facts.get("name"), "version": facts.get("version"), "links": [facts.get("url")]}


def _is_setup_call(node: ast.AST) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and ast.unparse(node.func) in ("setup", "setuptools.setup")


def _cargo_toml(text: str) -> PackageFacts:
    fields = tomllib.loads(text).get("package", {})
    if not fields.get("publish", True):
        return {}
    found = [fields.get("documentation"), fields.get("homepage")]
    return {"name": fields.get("name"), "version": fields.get("version"), "links": found}


def _go_mod(text: str) -> PackageFacts:
    """Only a module whose path starts with a host can be fetched by others."""
    module = re.search(r'^module\s+"?([\w-]+\.[^\s"]+)', text, re.MULTILINE)
    return {"name": module[1]} if module else {}


# A package.json often lies beside another language's manifest, for a few tools.
MANIFESTS: dict[str, Callable[[str], PackageFacts]] = {
    "PKG-INFO": _core_metadata,
    "pyproject.toml": _pyproject,
    "setup.cfg": _setup_cfg,
    "setup.py": _setup_py,
    "go.mod": _go_mod,
    "Cargo.toml": _cargo_toml,
    "package.json": _package_json,
}
