"""From a distribution's record to a package: its own files, its import names, its fingerprint."""

import os
from pathlib import Path

from gemdocs_hooks.build.ecosystems.base import Package, fingerprint_of
from gemdocs_hooks.build.ecosystems.python.declared import ECOSYSTEM, normal_name
from gemdocs_hooks.build.ecosystems.python.installed import Distribution, distributions_in
from gemdocs_hooks.build.folders import real_path
from gemdocs_hooks.core.files import read_bytes

MODULE_SUFFIXES = (".py", ".pyi", ".so", ".pyd")
CODE_SUFFIXES = (*MODULE_SUFFIXES, ".pyx", ".pxi")
STUBS_SUFFIX = "-stubs"
_DOCUMENT_SUFFIXES = (".md", ".rst", ".mdx", ".markdown")
_DOCUMENT_NAMES = ("readme", "change", "history", "news")
# What gets into a wheel's top level by mistake.
_STRAYS = {"test", "tests", "testing", "doc", "docs", "example", "examples", "benchmarks", "setup"}
_LARGEST_NAMESPACE_FILE = 1500


def package_of(distribution: Distribution, installed: dict[str, Distribution]) -> Package:
    """A distribution, together with the type stubs that are installed for it."""
    site = distribution.site
    files = _own_files(distribution)
    import_names = _import_names(distribution, files)
    for stubs in _stubs_for(import_names, distribution, installed):
        files |= _own_files(stubs)
    # Its symbols hold what it takes from the packages that it needs, and what others add to it.
    needed = [installed.get(needed.name) for needed in distribution.requirements()]
    marks = [distribution.folder.name.lower(), *_additions(site, files)]
    marks += sorted({other.folder.name.lower() for other in needed if other})
    marks += sorted(map(" ".join, files.items()))
    fingerprint = fingerprint_of(*marks)
    return Package(
        ECOSYSTEM,
        distribution.name,
        distribution.version,
        "python",
        site,
        import_names,
        fingerprint,
        (*sorted(files), _metadata_file(distribution)),
    )


def neighbour(package: Package, import_name: str) -> Package | None:
    installed = distributions_in(package.root)
    top = import_name.partition(".")[0]
    namesake = installed.get(normal_name(top))
    for candidates in ([namesake] if namesake else [], installed.values()):
        for distribution in candidates:
            if _may_give(distribution, top):
                found = package_of(distribution, installed)
                if any(f"{import_name}.".startswith(f"{name}.") for name in found.import_names):
                    return found
    return None


def module_of(file: str) -> str:
    """The dotted name of the module that a file holds or describes, or ""."""
    if not file.endswith(MODULE_SUFFIXES):
        return ""
    *folders, name = file.split("/")
    if folders:
        folders[0] = folders[0].removesuffix(STUBS_SUFFIX)
    stem, _, suffix = name.partition(".")
    if "." in suffix and suffix.endswith((".py", ".pyi")):
        return ""
    parts = folders if stem == "__init__" else [*folders, stem]
    return ".".join(parts) if all(map(str.isidentifier, parts)) else ""


def is_stubs_only(package: Package) -> bool:
    modules = [file for file in package.files if module_of(file)]
    return bool(modules) and all(STUBS_SUFFIX + "/" in file for file in modules)


def _own_files(distribution: Distribution) -> dict[str, str]:
    """The modules and documents that it claims, and that really lie in site-packages."""
    listings: dict[str, set[str]] = {}
    own = {}
    for path, content_mark in distribution.recorded().items():
        folder, _, name = path.rpartition("/")
        if name.endswith(CODE_SUFFIXES) or _is_document(name.lower()):
            if folder not in listings:
                listings[folder] = _plain_files(distribution.site, folder)
            if name in listings[folder] and not path.startswith("/"):
                own[path] = content_mark
    return own


def _is_document(name: str) -> bool:
    if name.endswith(_DOCUMENT_SUFFIXES):
        return True
    return name.startswith(_DOCUMENT_NAMES) and "." not in name.removesuffix(".txt")


def _plain_files(site: Path, folder: str) -> set[str]:
    """The files in a folder, less links; and none if the way to the folder holds a link or `..`."""
    path = site / folder
    try:
        if not path.is_relative_to(site) or real_path(path) != path:
            return set()
        with os.scandir(path) as entries:
            return {entry.name for entry in entries if entry.is_file(follow_symlinks=False)}
    except (OSError, ValueError):
        return set()


def _import_names(distribution: Distribution, files: dict[str, str]) -> tuple[str, ...]:
    """Its outermost modules. A namespace's folder is shared, so what lies in it is named."""
    modules = {module_of(file) for file in files if not _declares_namespace(distribution, file)}
    modules.discard("")
    names: list[str] = []
    for module in sorted(modules):
        if not names or not module.startswith(names[-1] + "."):
            names.append(module)
    meant = list(filter(_is_meant_for_import, names))
    meant.sort(key=lambda name: (name.startswith("_"), normal_name(name) != distribution.name))
    return tuple(meant)


def _is_meant_for_import(name: str) -> bool:
    return name.partition(".")[0] not in _STRAYS and "__" not in name


def _declares_namespace(distribution: Distribution, file: str) -> bool:
    """Whether this is the `__init__.py` that each part of an old-style namespace ships."""
    if not file.endswith("/__init__.py") or file.count("/") > 1:
        return False
    path = distribution.site / file
    if not os.access(path, os.R_OK) or path.stat().st_size > _LARGEST_NAMESPACE_FILE:
        return False
    source = read_bytes(path)
    is_shared = b"extend_path" in source or b"declare_namespace" in source
    return is_shared and normal_name(path.parent.name) != distribution.name


def _stubs_for(
    import_names: tuple[str, ...], distribution: Distribution, installed: dict[str, Distribution]
) -> list[Distribution]:
    folders = {name.partition(".")[0] + STUBS_SUFFIX for name in import_names}
    present = [folder for folder in folders if os.path.isdir(distribution.site / folder)]
    found = []
    for other in installed.values():
        is_named_so = other.name.startswith("types-") or "stubs" in other.name
        if is_named_so and any(_may_give(other, folder) for folder in present):
            found.append(other)
    return found


def _may_give(distribution: Distribution, top: str) -> bool:
    if not distribution.record_text:
        return top in distribution.top_level()
    lines = "\n" + distribution.record_text
    return f"\n{top}/" in lines or f"\n{top}." in lines or f"\n{top}\\" in lines


def _additions(site: Path, files: dict[str, str]) -> list[str]:
    """What lies in the folders of its outer packages. Plug-ins install themselves there."""
    listed = []
    for file in sorted(files):
        if file.endswith("/__init__.py") and file.count("/") <= 3:
            listed += sorted(set(os.listdir((site / file).parent)) - {"__pycache__"})
    return listed


def _metadata_file(distribution: Distribution) -> str:
    name = "METADATA" if distribution.folder.suffix == ".dist-info" else "PKG-INFO"
    return f"{distribution.folder.name}/{name}"
