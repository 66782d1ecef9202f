"""Which file of an installed package an import path leads to, as TypeScript would find it."""

import operator
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.formats.source_files import SourceFiles
from gemdocs_hooks.code.typescript.exports import files_under, subpath_map, targets

TYPESCRIPT_VERSION = (5, 9)
"""Decides between declarations that a package offers for several versions of TypeScript."""
DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
TYPESCRIPT = (".ts", ".mts", ".cts", ".tsx")
JAVASCRIPT = (".js", ".mjs", ".cjs", ".jsx")
MOST_ENTRY_DEPTH = 3

_TYPED_TWINS = {
    ".js": (".d.ts", ".ts", ".tsx"),
    ".jsx": (".d.ts", ".tsx"),
    ".mjs": (".d.mts", ".mts", ".d.ts"),
    ".cjs": (".d.cts", ".cts", ".d.ts"),
}
_PLATFORMS = (
    {"types", "import", "node", "default"},
    {"types", "require", "node", "default"},
    {"types", "import", "module", "browser", "svelte", "solid", "default"},
)
_INNER_FOLDER = re.compile(
    r"[._].*|(dist|lib|build|ts\d|esm?\d*\b|cjs|umd).*|src|source|out|types?|typings|bin|modern"
    r"|legacy|node|node_modules|internals?|tests?|examples?|common|compiled|vendor|v\d+\.\d+"
)
_COMPARISON = re.compile(r"(<=|>=|<|>|)\s*(\d+)(?:\.(\d+))?[\w.-]*")
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class PackageFiles:
    def __init__(self, package: Package, skip: Callable[[str, str], None]) -> None:
        self.package = package
        self.import_name = _import_name(package)
        self.files = SourceFiles(package, skip)
        self.manifest = self._manifest_in("")
        exports = self.manifest.get("exports")
        self._subpaths = subpath_map(exports) if exports else {}
        self._redirects = _redirects(self.manifest.get("typesVersions"))

    def entry_subpaths(self) -> list[str]:
        """What people import: `.`, `./server`. The shortest come first."""
        found = set(self._exported_subpaths() if self._subpaths else self._shallow_subpaths())
        # `./a.js` beside `./a` is mostly the same again, for another module system.
        found -= {path + ending for path in found for ending in JAVASCRIPT}
        return sorted(found | {"."}, key=lambda path: (path.count("/"), len(path), path))

    def declarations(self, subpath: str) -> list[str]:
        """The subpath's declaration file, and then the one for browsers if that is another."""
        if not self._subpaths:
            file = self._first(map(self.typed_file, self._redirected(subpath)))
            return [file] if file else []
        found = [self._exported(subpath, platform, self.typed_file) for platform in _PLATFORMS]
        best = self._first(found)
        if found[0] and found[2] not in ("", best):
            return [best, found[2]]
        return [best] if best else []

    def script(self, subpath: str) -> str:
        if not self._subpaths:
            return self.script_file(subpath)
        return self._first(self._exported(subpath, each, self.script_file) for each in _PLATFORMS)

    def private_import(self, name: str) -> str:
        """The declarations for `#name`, by the `imports` field."""
        imports = self.manifest.get("imports")
        if not isinstance(imports, dict):
            return ""
        return self._first(map(self.typed_file, targets(imports, name, _holds_on(_PLATFORMS[0]))))

    def typed_file(self, path: str) -> str:
        """The declarations for a file or folder, or "" if it has none."""
        return self._first(filter(self.files.has, self._typed_candidates(posixpath.normpath(path))))

    def script_file(self, path: str) -> str:
        path = posixpath.normpath(path)
        candidates = list(_with_endings(path, JAVASCRIPT))
        if path.endswith(JAVASCRIPT):
            candidates.insert(0, path)
        main = self._manifest_of(path).get("main")
        if isinstance(main, str):
            main = posixpath.normpath(posixpath.join(path, main))
            candidates[:0] = (
                [main] if main.endswith(JAVASCRIPT) else _with_endings(main, JAVASCRIPT)
            )
        return self._first(filter(self.files.has, candidates))

    def depends_on(self, name: str, field: str = "dependencies") -> bool:
        dependencies = self.manifest.get(field)
        return isinstance(dependencies, dict) and name in dependencies

    def _typed_candidates(self, path: str) -> Iterator[str]:
        yield from _typed_twins(path)
        manifest = self._manifest_of(path)
        for field in ("types", "typings", "main"):
            if isinstance(manifest.get(field), str):
                named = posixpath.normpath(posixpath.join(path, manifest[field]))
                yield from _typed_twins(named)
                yield f"{named}/index.d.ts"
        for ending in (".d.ts", ".ts", ".tsx"):
            yield posixpath.normpath(f"{path}/index{ending}")

    def _exported(self, subpath: str, platform: set[str], find: Callable[[str], str]) -> str:
        files = targets(self._subpaths, subpath, _holds_on(platform))
        found = self._first(map(find, files))
        if files and not found and find == self.typed_file:
            # Older packages name their declarations only outside `exports`.
            return self._first(map(find, self._redirected(subpath)))
        return found

    def _redirected(self, subpath: str) -> list[str]:
        """The paths that `typesVersions` gives for a subpath, and then the subpath."""
        name = subpath
        if subpath == ".":
            name = str(self.manifest.get("types") or self.manifest.get("typings") or "index.d.ts")
        return [*targets(self._redirects, posixpath.normpath(name), bool), subpath]

    def _exported_subpaths(self) -> Iterator[str]:
        names: list[str] = []
        for key, target in self._subpaths.items():
            if "*" not in key:
                yield key
                continue
            names = names or self.files.names(DECLARATIONS, _is_own_folder)
            for pattern in set(files_under(target, _holds_on(_PLATFORMS[0] | _PLATFORMS[1]))):
                subpaths = (key.replace("*", filling) for filling in _fillings(pattern, names))
                yield from filter(_is_outer, subpaths)

    def _shallow_subpaths(self) -> Iterator[str]:
        """With no `exports`, any file can be imported. Those outside build folders are meant to."""
        for name in self.files.names(DECLARATIONS, lambda folder: _is_outer(f"./{folder}/index")):
            stem = name[: name.rindex(".d.")]
            if stem != "index":
                yield "./" + stem.removesuffix("/index")
        for key in self._redirects:
            if "*" not in key and not key.endswith(DECLARATIONS):
                yield "./" + key.removeprefix("./")

    def _manifest_of(self, folder: str) -> dict[str, Any]:
        return self.manifest if folder == "." else self._manifest_in(folder + "/")

    def _manifest_in(self, prefix: str) -> dict[str, Any]:
        name = prefix + "package.json"
        try:
            manifest = json_bytes.loads(self.files.read(name) or b"{}")
        except ValueError:
            self.files.refuse(name, "it is not valid JSON")
            return {}
        return manifest if isinstance(manifest, dict) else {}

    @staticmethod
    def _first(names: Iterable[str]) -> str:
        return next(filter(None, names), "")


def _import_name(package: Package) -> str:
    """What the package is imported by: `@scope/a` for `@types/scope__a`."""
    if not package.name.startswith("@types/"):
        return package.import_names[0] if package.import_names else package.name
    name = package.name.removeprefix("@types/")
    return "@" + name.replace("__", "/") if "__" in name else name


def _typed_twins(path: str) -> Iterator[str]:
    stem, ending = posixpath.splitext(path)
    if ending in TYPESCRIPT:
        yield path
        yield f"{stem}.d{ending}"
    for twin in _TYPED_TWINS.get(ending, ()):
        yield stem + twin
    for twin in _TYPED_TWINS[".js"]:
        yield path + twin


def _with_endings(path: str, endings: tuple[str, ...]) -> Iterator[str]:
    for stem in (path, f"{path}/index"):
        for ending in endings:
            yield posixpath.normpath(stem + ending)


def _fillings(pattern: str, declarations: list[str]) -> Iterator[str]:
    """What the `*` of an `exports` target stands for, in each file that has declarations."""
    front, star, back = pattern.partition("*")
    if not star:
        return
    for twin in _typed_twins("*" + back):
        ending = twin.removeprefix("*")
        for name in declarations if ".d." in ending else ():
            if name.startswith(front) and name.endswith(ending):
                yield name[len(front) : -len(ending)]


def _is_own_folder(folder: str) -> bool:
    return not folder.endswith("node_modules")


def _is_outer(subpath: str) -> bool:
    parts = subpath.split("/")[1:]
    return len(parts) <= MOST_ENTRY_DEPTH and not any(map(_INNER_FOLDER.fullmatch, parts[:-1]))


def _holds_on(platform: set[str]) -> Callable[[str], bool]:
    def holds(condition: str) -> bool:
        if condition.startswith("types@"):
            return _allows_our_typescript(condition.removeprefix("types@"))
        return condition in platform

    return holds


def _redirects(types_versions: object) -> dict[str, object]:
    if isinstance(types_versions, dict):
        for versions, redirects in types_versions.items():
            if _allows_our_typescript(versions) and isinstance(redirects, dict):
                return redirects
    return {}


def _allows_our_typescript(versions: str) -> bool:
    for sign, major, minor in _COMPARISON.findall(versions):
        compare = _OPERATORS.get(sign, operator.eq)
        if not compare(TYPESCRIPT_VERSION, (int(major), int(minor or 0))):
            return False
    return True
