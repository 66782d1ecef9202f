"""Finds the library's module, class or function that a message names."""

import sys

from gemdocs_hooks.code.failures.sighting import LibraryCall
from gemdocs_hooks.code.failures.wordings import is_plain_name
from gemdocs_hooks.core.symbols import SymbolTable
from gemdocs_hooks.search.explanations.scene import Scene

_DECLARING = (b"class", b"def", b"function", b"interface", b"type", b"struct", b"enum", b"fn")
_BEFORE_A_METHOD_IN_GO = b")"
_SOURCE_FILES = (".py", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".rs", ".go")
_NOT_THE_PROJECTS = {"node_modules", "site-packages", ".git", ".venv", "target", "vendor", "dist"}
# Rust's messages leave out the path of these, as of any type whose name is unique.
_STANDARD_TYPES = {"Box", "Error", "Iter", "Map", "Option", "Range", "Result", "String", "Vec"}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def by_path(scene: Scene, spelt: str) -> LibraryCall | None:
    """For a name that starts with its package, as `numpy.ndarray` does, or Go's `gin.Context`."""
    path = _in_full(scene, spelt)
    table = table_of(scene, path)
    symbol = table.resolve(path) if table else None
    return LibraryCall(table, symbol) if table and symbol else None


def table_of(scene: Scene, path: str) -> SymbolTable | None:
    if not is_plain_name(path):
        return None
    folder, slash, last = path.rpartition("/")
    return scene.table_for(path) or scene.table_for(folder + slash + last.partition(".")[0])


def by_last_name(scene: Scene, spelt: str) -> list[LibraryCall]:
    """For a name without its package, as `Series` or `Client.get`, unless it is the project's."""
    first, _, rest = spelt.partition(".")
    if not first.isidentifier() or _is_standard(scene, first) or _is_from_elsewhere(scene, first):
        return []
    found = list(filter(None, [_in_table(table, first, rest) for table in _tables_in_reach(scene)]))
    found = found or _beside_imports(scene, spelt)
    return found if found and not _may_be_the_projects(scene, first) else []


def _beside_imports(scene: Scene, spelt: str) -> list[LibraryCall]:
    """A library also hands out objects of classes that it does not make public."""
    if scene.failure.language != "python":
        return []
    modules = [*scene.imports, *[path.rpartition(".")[0] for path in scene.imports]]
    found = [by_path(scene, f"{module}.{spelt}") for module in dict.fromkeys(modules)]
    return list(filter(None, found))[:1]


def _in_table(table: SymbolTable, first: str, rest: str) -> LibraryCall | None:
    for start in sorted(table.namesakes(first), key=lambda symbol: symbol.kind == "module"):
        is_member = start.kind in ("method", "property", "variable")
        if not is_member and (symbol := table.resolve(f"{start.name}.{rest}".rstrip("."))):
            return LibraryCall(table, symbol)
    return None


def methods_named(scene: Scene, name: str) -> list[LibraryCall]:
    """Of the libraries that the file imports, for a failure that names no type."""
    found = []
    for table in dict.fromkeys(filter(None, map(scene.table_for, scene.imports))):
        found += [LibraryCall(table, s) for s in table.namesakes(name) if s.kind == "method"]
    return found if found and name.isidentifier() and not _may_be_the_projects(scene, name) else []


def _in_full(scene: Scene, spelt: str) -> str:
    """Go names a package as it names itself, or as the file's import renames it."""
    alias, dot, rest = spelt.partition(".")
    if scene.failure.language != "go" or "/" in spelt:
        return spelt
    paths = scene.imports
    if not scene.path:
        paths = [path for record in scene.installed() for path in record["import_names"]]
    for path in paths:
        if f'{alias} "{path}"' in scene.text or _is_package_named(scene, path, alias):
            return path + dot + rest
    return ""


def _is_package_named(scene: Scene, path: str, name: str) -> bool:
    table = scene.table_for(path)
    package = table.get(path) if table else None
    return package is not None and package.signature.startswith(f"package {name} ")


def _tables_in_reach(scene: Scene) -> list[SymbolTable]:
    """Of the library where the run ended; else of those that the file imports; else of all."""
    ended_in = [frame.package for frame in scene.failure.library_frames[-1:]]
    for paths in (ended_in, scene.imports):
        if tables := list(dict.fromkeys(filter(None, map(scene.table_for, paths)))):
            return tables
    return list(filter(None, map(scene.index.symbols, scene.installed())))


def _is_standard(scene: Scene, name: str) -> bool:
    """Python has none of these, and JavaScript imports a library's."""
    if name not in _STANDARD_TYPES or scene.failure.language == "python":
        return False
    return scene.failure.language != "typescript" or name not in scene.imported_names


def _is_from_elsewhere(scene: Scene, name: str) -> bool:
    """Whether the file takes this name from Python's own library, or imports it from no package."""
    for path in scene.imports:
        module = path.partition(".")[0]
        is_standard = scene.failure.language == "python" and module in sys.stdlib_module_names
        if is_standard and f"{module}.{name}" in scene.text:
            return True
    for line in scene.text.splitlines():
        words = line.replace(",", " ").split()
        if words[:1] == ["from"] and name in words[3:] and not scene.table_for(words[1]):
            return True
    return False


def _may_be_the_projects(scene: Scene, name: str) -> bool:
    from gemdocs_hooks.code.typescript import disk

    openings = (_BEFORE_A_METHOD_IN_GO,) if scene.failure.language == "go" else _DECLARING

    def declares(data: bytes) -> bool:
        return any(before.endswith(openings) for before, _ in disk.occurrences(data, name))

    return may_be_in_project(scene, declares)


def may_be_in_project(scene: Scene, holds: "Callable[[bytes], bool]") -> bool:
    """Whether it holds of one of the project's source files, or they are too many to tell."""
    from gemdocs_hooks.code.typescript import disk

    if holds(scene.text.encode("utf-8", "replace")):
        return True
    return disk.any_file([scene.project], _SOURCE_FILES, _NOT_THE_PROJECTS, holds) is not False
