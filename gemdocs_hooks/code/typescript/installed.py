"""What an installed package's own code shows, where its declarations are not proof enough.

Plain JavaScript may use what a package has and does not declare. So there, a name counts as
missing only if the package's code does not define it either.
"""

import os

from gemdocs_hooks.code.file_search import FileSearch, contents, is_assigned, is_quoted, occurrences
from gemdocs_hooks.code.typescript import disk
from gemdocs_hooks.code.typescript.exports import (
    NODE_TYPES,
    split_import_path,
    subpath_map,
    targets,
)
from gemdocs_hooks.core.symbols import SymbolTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

MOST_PASSED_ON = 600
_PASSING_ON = (b"export * from", b"export*from", b"module.exports = require(", b"Star(require(")
_NODE_CONDITIONS = {"import", "node", "default"}
_CONVERTED_BY_ESBUILD = (b"module.exports = __toCommonJS", b"0&&(module.exports=")
_REPLACING_EXPORTS = (
    *(b"module.exports =", b"module.exports=", b'"module.exports"', b"'module.exports'"),
    b"module['exports']",
)
_NOT_RUN = {"node_modules", "test", "tests", "docs"}
_EXPORTING_WORDS = (b" as", b"export", b"exports.", b"exports,")
_DECLARING_WORDS = (b"function", b"function*", b"class", b"const", b"let", b"var")
_BEFORE_METHOD = (b"\n", b"{", b"}", b",", b";", b"*", b"async", b"static", b"get", b"set")


class Installed:
    def __init__(self, importer: str, import_path: str, table: SymbolTable) -> None:
        self._importer = importer
        self._table = table
        self.name, self._subpath = split_import_path(import_path)
        self.folder = (
            "" if table.package == NODE_TYPES else disk.package_folder(importer, self.name)
        )
        """Empty for a module of Node's own, and for a package that is only its `@types`."""
        self._manifest = disk.read_config(self._path("package.json")) if self.folder else {}
        exports = self._manifest.get("exports")
        self.subpaths = subpath_map(exports) if exports else {}

    def lacks_path(self, is_type_only: bool) -> bool:
        if not self.folder or self._subpath == "." or any(c in self._subpath for c in "?!#"):
            return False
        if is_type_only and self._may_have_types():
            return False
        if self.subpaths:
            files = targets(self.subpaths, self._subpath, lambda condition: True)
            return not any(_has_file(self._path(file)) for file in files)
        is_mapped = isinstance(self._manifest.get("browser"), dict)
        return not is_mapped and not _has_file(self._path(self._subpath))

    def lacks_default(self, is_called: bool) -> bool:
        """Whether a default import fails, with whichever build of the module is loaded.

        Node gives CommonJS's `exports` as the default, which fails only if that is called.
        """
        scripts = [script for file in self._entry_files() for script in _builds_behind(file)]
        if not scripts or not all(scripts) or any(map(_has_default, scripts)):
            return False
        return is_called or self._is_module_everywhere(scripts)

    def _is_module_everywhere(self, scripts: list[bytes]) -> bool:
        in_node = targets(self.subpaths, self._subpath, _NODE_CONDITIONS.__contains__)
        node_script = contents(self._path(in_node[0])) if in_node else scripts[0]
        are_marked = all(_is_module(script) or b"__esModule" in script for script in scripts)
        return _is_module(node_script) and are_marked

    def exports(self, name: str) -> bool | None:
        """Whether the entry point, or a file that it passes on whole, may export a name.

        None if it passes on what cannot be read.
        """
        files = self._entry_files()
        for file in files:
            script = contents(file)
            if not script or len(files) > MOST_PASSED_ON:
                return None
            if any(is_export(*around) for around in occurrences(script, name)):
                return True
            files += [other for other in self._behind(file, script) if other not in files]
        return False if files else None

    def _behind(self, file: str, script: bytes) -> "Iterator[str]":
        """The files that a script passes on whole, its neighbours' too. "" if one is not found."""
        for path in _paths_passed_on(script):
            if path.startswith("."):
                yield _beside(file, path)
            else:
                yield from Installed(file, path, self._table)._entry_files() or [""]

    def is_static(self) -> bool:
        """Whether the entry point is made of ES modules alone, which list all their exports."""
        return self._manifest.get("type") == "module" and not any(
            file.endswith(".cjs") for file in self._entry_files()
        )

    def defines(
        self,
        name: str,
        is_definition: "Callable[[bytes, bytes], bool]",
        others: "Iterable[str]",
        search: FileSearch,
    ) -> bool | None:
        """Whether its code, or that of these other packages, may. None if that cannot be told."""
        if not self.folder:
            return None
        manifest = self._path("package.json")
        names = set(others)
        # Options are passed on, and declarations that others wrote do not show who does the work.
        if is_definition is is_read or any(other.startswith("@types/") for other in names):
            names.update(disk.section(self._manifest, "dependencies"))
        folders = {self.folder, *(disk.package_folder(manifest, other) for other in names)}

        def holds(data: bytes) -> bool:
            return any(is_definition(*around) for around in occurrences(data, name))

        found = search.any_file(sorted(folders - {""}), disk.SCRIPTS, _NOT_RUN, holds)
        return None if NODE_TYPES in names and not found else found  # Node's code is not here

    def _may_have_types(self) -> bool:
        types_name = "@types/" + self.name.removeprefix("@").replace("/", "__")
        folders = [self.folder, disk.package_folder(self._importer, types_name)]
        if "typesVersions" in self._manifest:
            return True
        return any(_has_file(os.path.join(each, self._subpath)) for each in filter(None, folders))

    def _entry_files(self) -> list[str]:
        files = [self._main_file()] if self.folder else []
        if self.subpaths:
            files = targets(self.subpaths, self._subpath, lambda name: not name.startswith("types"))
        return [self._path(file) for file in dict.fromkeys(files) if file.endswith(disk.SCRIPTS)]

    def _main_file(self) -> str:
        main = self._manifest.get("main", "index.js") if self._subpath == "." else self._subpath
        return str(main) if str(main).endswith(disk.SCRIPTS) else f"{main}.js"

    def _path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.folder, name))


def is_export(before: bytes, after: bytes) -> bool:
    if before.endswith(_EXPORTING_WORDS) or is_quoted(before, after):
        return True
    if is_assigned(before, after):
        return not before.endswith((b"prototype.", b"this."))
    if before.endswith(_DECLARING_WORDS):
        return b"export " in before.rpartition(b"\n")[2]
    is_listed = before.endswith((b"\n", b"{", b",")) and after.startswith((b",", b"}"))
    return is_listed or (after.startswith(b":") and not before.endswith(b"."))


def is_member(before: bytes, after: bytes) -> bool:
    if before.endswith(_BEFORE_METHOD) and (after.startswith((b"=", b";")) or _has_body(after)):
        return True
    return is_assigned(before, after) or is_export(before, after)


def _has_body(after: bytes) -> bool:
    """Whether parameters follow, as for a method, and not the arguments of a call."""
    inside, closer, rest = after.partition(b")")
    is_call = b"function" in inside or (bool(closer) and not rest.lstrip().startswith(b"{"))
    return after.startswith(b"(") and not is_call


def is_read(before: bytes, after: bytes) -> bool:
    """Any mention, since an option can be read in many ways."""
    return True


def _builds_behind(file: str) -> list[bytes]:
    """An entry point's code, or that of the builds between which it only chooses."""
    script = contents(file)
    if b"module.exports = require(" in script and b"exports.default" not in script:
        return [contents(_beside(file, path)) for path in _paths_passed_on(script)]
    return [script]


def _paths_passed_on(script: bytes) -> "Iterator[str]":
    """By `export *` and its likes."""
    for mark in _PASSING_ON:
        for rest in script.split(mark)[1:]:
            written = rest[:200].lstrip()
            yield written[1:].partition(written[:1] or b" ")[0].decode(errors="replace")


def _beside(file: str, path: str) -> str:
    """The script that a relative path leads to. "" for any other path."""
    script = path if path.endswith(disk.SCRIPTS) else f"{path}.js"
    found = os.path.normpath(os.path.join(os.path.dirname(file), script))
    return found if path.startswith(".") else ""


def _has_file(path: str) -> bool:
    """With any ending, or none."""
    folder, name = os.path.split(os.path.normpath(path))
    try:
        entries = os.listdir(folder)
    except (OSError, ValueError):
        return False
    stem = name.removesuffix(".js")
    return any(entry == name or entry.startswith(f"{stem}.") for entry in entries)


def _is_module(script: bytes) -> bool:
    marks = (b"\nexport ", b";export{", b"}export{")
    return script.startswith(b"export ") or any(mark in script for mark in marks)


def _has_default(script: bytes) -> bool:
    for before, after in occurrences(script, "default"):
        is_listed = before.endswith((b"\n", b"{", b",")) and after.startswith((b",", b"}", b": ()"))
        is_named = before.endswith((b'exports, "', b'exports["', b"exports['", b"exports, '"))
        if before.endswith(_EXPORTING_WORDS) or is_listed or is_named:
            return True
    if any(mark in script for mark in _CONVERTED_BY_ESBUILD):
        return False
    return any(mark in script for mark in _REPLACING_EXPORTS)
